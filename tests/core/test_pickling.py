"""Models, scores and states sent to other processes."""

import inspect
import multiprocessing
import pickle
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

import smoothlab
from smoothlab.comparison import compare

LINES = ["we like tea", "we like jam", "they like tea"]
TEXTS = ["We like jam", "", "They like cake! We like the zebra."]


def sent(value):
    return pickle.loads(pickle.dumps(value))


def figures(score):
    return score.log10_probability, score.tokens, score.words, score.length, score.unknown


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = smoothlab.train(LINES, "witten-bell", 3)
    for name in ("m.smoothlab", "m.arpa", "m.counts"):
        model.save(name)
    model.save("text.smoothlab", with_text=True)
    model.vary(prune="0,1").save("pruned.smoothlab")
    (tmp_path / "m.txt").write_text("\n".join(LINES))
    return tmp_path


MODELS = {
    "trained": lambda: smoothlab.train(LINES, "kneser-ney", 3, unk="min-count:2"),
    "tuned": lambda: smoothlab.tune(smoothlab.load("town", method="add-k"), "10%").model,
    "text": lambda: smoothlab.load("m.txt", keep_case=True, order=2).vary(method="add-k", k=0.3),
    "saved": lambda: smoothlab.load("m.smoothlab"),
    "pruned": lambda: smoothlab.load("pruned.smoothlab"),
    "arpa": lambda: smoothlab.load("m.arpa").vary(order=2),
    "counts": lambda: smoothlab.load("m.counts", method="katz"),
    "of counts": lambda: smoothlab.train(smoothlab.Corpus.read("m.counts"), "katz"),
    "of saved counts": lambda: smoothlab.train(smoothlab.Corpus.read("m.smoothlab"), "laplace"),
    "of saved text": lambda: smoothlab.train(smoothlab.Corpus.read("text.smoothlab"), order=4),
    "mixed": lambda: (
        smoothlab.mix([smoothlab.load("m.arpa"), smoothlab.load("town")], [0.5, 0.5]).model
    ),
    "remembering": lambda: smoothlab.load("m.txt", method="cache").after("jam jam jam"),
    "ensemble": lambda: smoothlab.train(LINES, "ensemble"),
}


@pytest.mark.parametrize("kind", MODELS)
def test_a_model_arrives_the_same(kind, folder, monkeypatch):
    model = MODELS[kind]()
    expected = [model.score(text).log10_probability for text in TEXTS]
    model.score_many(TEXTS), model.generate(seed=1)
    state = model.advance(model.start(), "we")[1]
    monkeypatch.chdir(folder.parent)
    other = sent(model)
    assert other is not model
    assert other.settings == model.settings
    assert [other.score(text).log10_probability for text in TEXTS] == pytest.approx(expected)
    assert other.advance(sent(state), "like") == model.advance(state, "like")
    assert sent(model).predictor is other.predictor


def test_a_model_from_a_file_travels_as_its_path(folder):
    smoothlab.load("town").save("town.smoothlab")
    assert len(pickle.dumps(smoothlab.load("town.smoothlab").vary(order=2))) < 2000


@pytest.mark.parametrize("kind", ["trained", "saved", "remembering"])
def test_scores_travel_without_their_model(kind, folder):
    model = MODELS[kind]()
    for fragment in (False, True):
        scores = model.score_many(TEXTS, fragment=fragment)
        singly = [model.score(text, fragment=fragment) for text in TEXTS]
        assert b"Model" not in pickle.dumps([scores, scores[2], *singly])
        assert list(map(figures, sent(sent(singly)))) == list(map(figures, singly))
        assert list(map(figures, sent(sent(scores)))) == list(map(figures, scores))
        assert figures(sent(sent(scores)[2])) == figures(scores[2])
        assert sent(scores).spellings[0] == scores.spellings[0]


def test_scores_keep_their_entropies_and_know_tokens_from_text():
    model = smoothlab.train(LINES, "laplace", 2)
    scores = model.score_many([["we", "like"]])
    with pytest.raises(smoothlab.SettingError, match="before pickling"):
        sent(scores).words(entropy=True)
    entropies = scores.token_entropies.tolist()
    assert sent(scores).token_entropies.tolist() == entropies
    assert sent(scores)[0].bits_per_byte is sent(scores[0]).bits_per_byte is None


def test_other_results():
    model = smoothlab.train(LINES, "laplace", 2)
    assert sent(model.score("we like jam")).fraction == Fraction(1, 200)
    for result in (model.perplexity(TEXTS), model.next_words("we")):
        assert sent(result) == result
    for text in ("we like jam", "P(jam | like)"):
        assert str(sent(model.explain(text))) == str(model.explain(text))
    tuning = smoothlab.tune(smoothlab.load("town", method="add-k"), "10%")
    assert sent(tuning).curve() == tuning.curve()
    rows = list(compare(model, TEXTS))
    assert [row.result for row in sent(rows)] == [row.result for row in rows]


def test_a_method_from_the_users_file_is_run_where_it_arrives(folder):
    source = Path(inspect.getfile(smoothlab.method_named("laplace"))).read_text("utf-8")
    (folder / "mine.py").write_text(source, "utf-8")
    try:
        pickled = pickle.dumps(smoothlab.load("m.txt", method="mine.py", order=2))
    finally:
        del smoothlab.all_methods()["my-laplace"]
    program = (
        "import pickle, sys; print(pickle.load(sys.stdin.buffer).score('we like jam').fraction)"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", program], input=pickled).strip() == b"1/200"
    )


def test_a_pool_under_spawn(folder):
    model, lost, changed = map(smoothlab.load, ["m.smoothlab", "m.arpa", "m.txt"])
    (folder / "m.arpa").unlink()
    (folder / "m.txt").write_text("other words")
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        scores = pool.map_async(model.score, TEXTS, chunksize=1).get(60)
        assert list(map(figures, scores)) == [figures(model.score(text)) for text in TEXTS]
        for stale, said in [(lost, r"m\.arpa is gone"), (changed, r"m\.txt has changed")]:
            with pytest.raises(smoothlab.InputError, match=said):
                pool.map_async(stale.score, TEXTS).get(60)


def test_a_model_is_sent_after_its_corpus_has_counted_a_phrase():
    model = smoothlab.train(LINES, "witten-bell")
    assert model.corpus.count("we like") == 2
    assert sent(model).corpus.count("like tea") == 2
