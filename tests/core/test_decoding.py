"""States, beams and the quick total: against the reference and KenLM, interpreted and compiled."""

import random
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest

import smoothlab
from reference import Reference
from smoothlab.counts.backoff_table import BackoffTable
from smoothlab.support import kernels

LINES = ["a b c", "b c a", "a a b", "c"]


@pytest.fixture(params=["interpreted", "compiled"])
def both_ways(request, monkeypatch):
    seconds = 0 if request.param == "compiled" else np.inf
    monkeypatch.setattr(kernels, "SECONDS_WORTH_COMPILING", seconds)


def walk(model, words, fragment=False):
    state, logs = model.start(fragment), []
    for word in words:
        log10, state = model.advance(state, word)
        logs.append(log10)
    return logs, state


def random_lines(generator, words, count):
    return [" ".join(generator.choices(words, k=generator.randint(1, 9))) for _ in range(count)]


@pytest.mark.parametrize(
    ("method", "order", "settings"),
    [
        ("kneser-ney", 4, {}),
        ("kneser-ney", 3, {"prune": (0, 1)}),
        ("katz", 3, {"markers": "none"}),
        ("witten-bell", 3, {"markers": "end"}),
        ("witten-bell", 2, {"markers": "start", "unk": "none"}),
        ("witten-bell", 1, {}),
        ("laplace", 3, {}),
    ],
)
def test_steps_and_totals_are_the_references(method, order, settings, both_ways):
    generator = random.Random(order)
    lines = random_lines(generator, "abcde", 30)
    model = smoothlab.train(lines, method, order, **settings)
    reference = Reference([line.split() for line in lines], method, order, **settings)
    for line in random_lines(generator, "abcdez", 20):
        expected = list(map(float, reference.sentence(line.split())))
        logs, state = walk(model, [*line.split(), "</s>"])
        assert 10 ** np.array(logs[: len(expected)]) == pytest.approx(expected)
        assert state == model.start()
        score = model.score(f"{line}\n{line}")
        assert score.probability == pytest.approx(np.prod(expected) ** 2, abs=0, rel=1e-9)
        assert [token.probability for token in score.tokens] == pytest.approx(expected * 2)


@pytest.mark.parametrize("method", smoothlab.all_methods())
def test_a_beam_is_its_hypotheses_one_by_one(method, both_ways):
    model, generator = smoothlab.train(LINES, method, 3), random.Random(1)
    states = [model.start(), model.start(fragment=True)] * (150 if model.method.has_table else 3)
    for _ in range(4):
        words = generator.choices(["a", "b", "c", "z", "</s>"], k=len(states))
        singly = list(map(model.advance, states, words, strict=True))
        log10, states = model.advance_many(states, words)
        assert log10.tolist() == pytest.approx([log for log, _ in singly])
        assert states == [state for _, state in singly]
    assert model.advance_many([], [])[1] == []


def test_a_state_forgets_what_can_make_no_difference():
    model = smoothlab.train(LINES, "kneser-ney", 4)
    states = [walk(model, text.split())[1] for text in ("c b c", "z b c", "b b c", "a b c", "b c")]
    assert states[0] == states[1] == states[2]
    assert len(set(states)) == 3
    assert walk(model, ["a", "z"])[1] == model.start(fragment=True)


def test_ids_as_words():
    model = smoothlab.train([[7, 8, 9], [8, 9, 7], [7, 7]], "witten-bell", 2)
    log10, _ = model.advance_many([model.start()] * 3, np.array([7, 9, 1000]))
    unigrams = np.array([4 + 4 / 5, 2 + 4 / 5, 4 / 5]) / (11 + 4)
    assert 10**log10 == pytest.approx((np.array([2, 0, 0]) + 2 * unigrams) / (3 + 2))
    assert walk(model, [7, np.int64(8)]) == walk(model, ["7", "8"])


@pytest.mark.parametrize("method", ["kneser-ney", "laplace"])
def test_bad_input(method, both_ways):
    model = smoothlab.train(LINES, method, 3)
    start = model.start()
    for state in (10**6, -1, 10**30, None, (10**6,)):
        with pytest.raises(smoothlab.InputError, match="not a state"):
            model.advance(state, "a")
        with pytest.raises(smoothlab.InputError, match="not a state"):
            model.advance_many([start, state], ["a", "a"])
    for word, said in [
        (-1, "from 0"),
        ("a b", "white space"),
        (["a"], "one string"),
        ("", "empty"),
    ]:
        with pytest.raises(smoothlab.InputError, match=said):
            model.advance(start, word)
    for words, said in [(["a"], "one word for each"), ("ab", "list of words")]:
        with pytest.raises(smoothlab.InputError, match=said):
            model.advance_many([start, start], words)


def test_a_table_of_either_width(both_ways):
    model = smoothlab.train(LINES, "kneser-ney", 3)
    narrow = {name: logs.astype(np.float32) for name, logs in model.table.arrays.items()}
    other = smoothlab.Model(model.corpus, model.settings, BackoffTable(model.trie, 3, narrow))
    reference = Reference([line.split() for line in LINES], "kneser-ney", 3)
    expected = np.log10(list(map(float, reference.sentence(["a", "b", "a"]))))
    for each in (model, other):
        assert walk(each, ["a", "b", "a", "</s>"])[0] == pytest.approx(expected, abs=1e-6)
        assert each.score("a b a").log10_probability == pytest.approx(expected.sum(), abs=1e-6)


@pytest.mark.parametrize("unk", ["open", "none", "list:words.txt"])
def test_a_total_is_the_same_as_by_the_formula(unk, both_ways, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    odd = ["é", "中文", "a\xa0b", *("x" * n for n in (7, 8, 9, 11, 12, 16, 17, 40))]
    (tmp_path / "words.txt").write_text("\n".join(["<UNK>", "a", "b", *odd]), "utf-8")
    lines = random_lines(generator := random.Random(0), ["a", "b", "c", *odd], 40)
    model = smoothlab.train([line.split(" ") for line in lines], "kneser-ney", 3, unk=unk)
    texts = [
        *("a", "b", "", " a\tb ", "a\rb", "a  b ", "\ud800", "<s> a b </s>", "a </s> <s> b"),
        *("a <unk>", "a <UNK> b", "a " * 255, "a " * 256, "a b " * 900, *lines),
        *random_lines(generator, [*odd, *(f"{word}y" for word in odd)], 20),
    ]
    expected = [model.explain(text).score.log10_probability for text in texts]
    assert model.table
    assert [model.score(text).log10_probability for text in texts] == pytest.approx(expected)


def test_a_kernel_is_compiled_again_when_a_subroutine_changes(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    imports = "from smoothlab.support.kernels import Kernel, subroutine\n"
    kernel = "from part import part\n@Kernel\ndef f(): return part()\nprint(f.sized(1e9)())"
    (tmp_path / "main.py").write_text(imports + kernel)
    for answer in ("1", "22"):
        (tmp_path / "part.py").write_text(f"{imports}@subroutine\ndef part(): return {answer}")
        printed = subprocess.check_output([sys.executable, tmp_path / "main.py"], text=True)
        assert printed.strip() == answer


def test_a_small_job_compiles_nothing():
    program = (
        "import smoothlab, sys; m = smoothlab.load('town'); m.advance(m.start(), 'a');"
        "m.advance_many([m.start()] * 20, ['a'] * 20); m.score('a').tokens; m.generate();"
        "sys.exit('llvmlite' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


@pytest.fixture(params=["test.arpa", "test_nounk.arpa", 2, 3, 5])
def arpa_and_lines(request, tmp_path):
    generator = random.Random(str(request.param))
    if isinstance(request.param, str):
        path = request.getfixturevalue("outside") / "arpa" / request.param
        words = smoothlab.load(path).vocabulary.words[smoothlab.FIRST_WORD :]
        known = ["looking on a little more loin", "also would consider higher looking"]
        unknown = [] if "nounk" in request.param else ["zebra"] * 3
        return path, [*known, *random_lines(generator, [*words, *unknown], 200)]
    corpus = smoothlab.Corpus(random_lines(generator, "abcdefg", 200), tokens="whitespace")
    model = smoothlab.train(corpus, order=request.param, prune="0,0,1")
    model.save(path := tmp_path / "model.arpa")
    return path, random_lines(generator, "abcdefgz", 200)


@pytest.mark.parametrize("fragment", [False, True])
def test_kenlms_base_score(arpa_and_lines, fragment, both_ways):
    kenlm = pytest.importorskip("kenlm", reason="the kenlm module is not installed")
    path, lines = arpa_and_lines
    model, peer = smoothlab.load(path), kenlm.Model(str(path))
    for line in lines:
        state, expected = kenlm.State(), []
        (peer.NullContextWrite if fragment else peer.BeginSentenceWrite)(state)
        for word in (words := [*line.split(), "</s>"]):
            expected.append(peer.BaseScore(state, word, state := kenlm.State()))
        assert walk(model, words, fragment)[0] == pytest.approx(expected, abs=1e-5)


@pytest.mark.skipif(not shutil.which("query"), reason="KenLM's query is not on PATH")
def test_kenlms_query_without_markers(arpa_and_lines):
    path, lines = arpa_and_lines
    text, model = "\n".join([*lines, ""]), smoothlab.load(path)
    done = subprocess.run(
        ["query", "-n", path], input=text, capture_output=True, text=True, check=True
    )
    expected = [float(log) for log in re.findall(r"=\d+ \d+ (\S+)\t", done.stdout)]
    scores = model.score_many(lines, fragment=True)
    found = [token.log10_probability for score in scores for token in score.tokens]
    assert found == pytest.approx(expected, abs=1e-5)
    perplexity = float(re.search(r"including OOVs:\t(\S+)", done.stdout)[1])
    assert model.perplexity(lines, fragment=True).perplexity == pytest.approx(perplexity, rel=1e-5)
