"""The Python interface: its tutorial, its usual misuses, and its use from several threads."""

import doctest
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import pytest

import smoothlab
import smoothlab_data
from smoothlab import Corpus, InputError

TUTORIAL = Path(__file__).parents[2] / "docs" / "library.md"


def test_the_tutorial(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = doctest.testfile(
        str(TUTORIAL), module_relative=False, optionflags=doctest.ELLIPSIS, encoding="utf-8"
    )
    assert result.attempted > 40
    assert not result.failed


@pytest.fixture(params=["Corpus", "train", "score_many", "score_stream", "perplexity"])
def takes_sentences(request):
    owner = smoothlab if hasattr(smoothlab, request.param) else smoothlab.load("coding")
    call = getattr(owner, request.param)
    return (lambda given: list(call(given))) if request.param == "score_stream" else call


@pytest.mark.parametrize("given", ["we ran", b"we ran", Path("a.txt"), None, [3], [b"we"], [[1.5]]])
def test_what_is_not_sentences(takes_sentences, given):
    with pytest.raises(
        InputError, match=r"Expected sentences|must be a string|Give strings, or ids"
    ):
        takes_sentences(given)


def test_the_remedy_for_a_path_works(takes_sentences, tmp_path):
    (path := tmp_path / "a.txt").write_text("we ran\n")
    with pytest.raises(InputError, match=r"smoothlab\.Files\(path\)"):
        takes_sentences(path)
    assert takes_sentences(smoothlab.Files(path))


def test_a_spent_generator():
    sentences = (sentence for sentence in ["we ran"])
    model = smoothlab.train(sentences)
    for call in (Corpus, smoothlab.train, model.perplexity):
        with pytest.raises(InputError, match="generator"):
            call(sentences)


def test_any_iterable_of_strings_or_token_lists(tmp_path):
    (path := tmp_path / "a.txt").write_text("we ran\nwe sat\n")
    with path.open() as lines:
        for given in (lines, ("we ran", ["we", "sat"]), map(str.split, ["we ran", "we sat"])):
            text = Corpus(given).text
            assert [text.sentence(0), text.sentence(1)] == [["we", "ran"], ["we", "sat"]]


@pytest.mark.parametrize("saved", [False, True])
@pytest.mark.parametrize("method", ["modified-kneser-ney", "katz", "church-gale", "skip-gram"])
def test_threads_can_share_a_model_from_its_first_use(method, saved, tmp_path):
    lines = [line.replace("the", "a") for line in smoothlab_data.corpus_text("town").split("\n")]
    shares = [lines[start:60:6] for start in range(6)]

    def work(model, share):
        numbers = [model.score(line).log10_probability for line in share]
        numbers += model.score_many(share * 3).log10_probabilities.tolist()
        numbers += [float(model.explain(line)[1].probability) for line in share[:2]]
        numbers += [model.next_words(line[:9], 1)[0].probability for line in share[:3]]
        return [*numbers, model.perplexity(share).perplexity]

    alone = smoothlab.load("town", method=method)
    expected = [work(alone, share) for share in shares]
    alone.save(tmp_path / "m.smoothlab")
    model = smoothlab.load(tmp_path / "m.smoothlab" if saved else "town", method=method)
    together, interval = Barrier(len(shares)), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(len(shares)) as pool:
            found = list(pool.map(lambda share: (together.wait(), work(model, share))[1], shares))
    finally:
        sys.setswitchinterval(interval)
    for one, wanted in zip(found, expected, strict=True):
        assert one == pytest.approx(wanted, rel=1e-9)
