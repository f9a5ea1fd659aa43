import math

import pytest

import smoothlab
from arpa_reference import Arpa, kenlm_scores, sentences, token_scores
from smoothlab.mixing import mix

FIRST, SECOND = sentences(1, 120, "abcdef"), sentences(2, 120, "fgahbi")
HELD_OUT = sentences(3, 60, "abcdef") + sentences(4, 20, "fgahbi")


def written(model, path):
    model.save(path)
    return Arpa(path)


def share(part, ngram, outcomes):
    """A part's probability, with that of <unk> shared among the words that it lacks."""
    known = part.known(ngram)
    lacked = sum(part.known([word]) == ("<unk>",) for word in outcomes)
    return part.p(known) / (lacked if known[-1] == "<unk>" else 1)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"order": 1},
        {"order": 5, "method": "katz", "prune": "0,0,1"},
        {"unk": "rarest:2"},
        {"unk": "none"},
        {"markers": "end"},
    ],
    ids=str,
)
def test_the_file_lists_the_weighted_mean_and_rows_sum_to_one(settings, tmp_path):
    models = [smoothlab.train(FIRST), smoothlab.train(SECOND, **settings)]
    parts = [written(model, tmp_path / "part.arpa") for model in models]
    mixed = mix(models, [0.7, 0.3]).model
    file = written(mixed, path := tmp_path / "mixed.arpa")
    assert file.logs.keys() == parts[0].logs.keys() | parts[1].logs.keys()
    for ngram in file.logs.keys() - {("<s>",)}:
        first, second = (share(part, ngram, file.outcomes) for part in parts)
        assert file.p(ngram) == pytest.approx(0.7 * first + 0.3 * second, rel=1e-5)
    assert file.worst_row() < 1e-6
    assert mixed.distribution("a zebra f").sum() == pytest.approx(1)
    assert kenlm_scores(path, HELD_OUT) == pytest.approx(token_scores(mixed, HELD_OUT), abs=1e-4)


def test_fitted_weights_are_the_best_and_beat_each_part(tmp_path):
    models = [smoothlab.train(FIRST), smoothlab.train(SECOND)]
    parts = [written(model, tmp_path / f"{n}.arpa") for n, model in enumerate(models)]
    mixture = mix([tmp_path / "0.arpa", models[1]], heldout=[*HELD_OUT, "", "zebra"])
    outcomes = {*parts[0].outcomes, *parts[1].outcomes}
    lines = [("<s>", *line.split(), "</s>") for line in HELD_OUT]
    ngrams = [line[:stop] for line in lines for stop in range(2, len(line) + 1)]
    ngrams.append(("<s>", "zebra", "</s>"))
    chances = [[share(part, ngram, outcomes) for part in parts] for ngram in ngrams]

    def perplexity(weight):
        logs = [math.log(weight * a + (1 - weight) * b) for a, b in chances]
        return math.exp(-sum(logs) / len(logs))

    best = min((step / 500 for step in range(501)), key=perplexity)
    assert mixture.weights == pytest.approx((best, 1 - best), abs=0.002)
    assert mixture.tokens == len(ngrams)
    assert mixture.part_perplexities == pytest.approx((perplexity(1), perplexity(0)), rel=1e-5)
    assert mixture.perplexity < min(mixture.part_perplexities)


def test_weights_are_equal_by_default_and_given_ones_are_only_measured():
    models = [smoothlab.train(text) for text in (FIRST, SECOND, ["x y"])]
    assert mix(models).weights == pytest.approx([1 / 3] * 3)
    mixture = mix(models, "0.5, 0.25, 0.25", HELD_OUT)
    assert mixture.weights == (0.5, 0.25, 0.25)
    assert mixture.perplexity == pytest.approx(mixture.model.perplexity(HELD_OUT).perplexity)


def test_a_model_mixed_with_itself_is_unchanged():
    model = smoothlab.train(FIRST, order=4)
    mixed = mix([model, model], [0.2, 0.8]).model
    assert token_scores(mixed, HELD_OUT) == pytest.approx(token_scores(model, HELD_OUT))


def test_closed_vocabularies_stay_closed_even_where_every_word_follows(tmp_path):
    models = [smoothlab.train(text, unk="none") for text in (["a a b", "a"], ["b b a", "a b"])]
    mixed = mix(models).model
    assert mixed.settings.unk == "none"
    assert written(mixed, tmp_path / "mixed.arpa").worst_row() < 1e-6


def test_outside_files_whose_rows_are_off_mix_into_rows_that_sum_to_one(outside, tmp_path):
    sources = [outside / "arpa" / name for name in ("test.arpa", "turtle.lm", "104.lm.gz")]
    assert written(mix(sources).model, tmp_path / "mixed.arpa").worst_row() < 1e-5


def test_a_small_text_adapts_a_general_model(outside):
    lines = (outside / "books/alice.txt").read_text(encoding="utf-8-sig").splitlines()
    parts = [smoothlab.load(outside / "books/sherlock.txt"), smoothlab.train(lines[:800])]
    mixed = mix(parts, heldout=lines[800:1200]).model
    both = set(parts[0].vocabulary.words) & set(parts[1].vocabulary.words)
    test = [line for line in lines[1200:] if both.issuperset(mixed.tokeniser.split(line))]
    assert mixed.perplexity(test).perplexity < min(p.perplexity(test).perplexity for p in parts)


@pytest.mark.parametrize(
    "weights", ["0.5,0.4", "1", "1.5,-0.5", "nan,1", "a,b", [0.5] * 3, 0.5, ""]
)
def test_bad_weights_are_refused_before_any_file_is_opened(weights):
    with pytest.raises(smoothlab.SettingError, match="2 numbers from 0 to 1"):
        mix(["absent.arpa", "missing.arpa"], weights)


@pytest.mark.parametrize(
    ("other", "heldout", "cause"),
    [
        ({"method": "laplace"}, None, "no exact ARPA form"),
        ({"tokens": "chars"}, None, "same --tokens"),
        ({"markers": "none"}, None, "same --markers"),
        ({}, "10%", "Can't hold out"),
        ({}, [], "no word that the models know"),
        ({}, ["zebra"], "no word that the models know"),
        ({}, FIRST, "part of the training text"),
    ],
)
def test_what_cannot_be_mixed_says_why(other, heldout, cause):
    with pytest.raises(smoothlab.SmoothlabError, match=cause):
        mix([smoothlab.train(FIRST), smoothlab.load("coding", **other)], heldout=heldout)


def test_one_model_is_not_enough():
    with pytest.raises(smoothlab.SettingError, match="at least two"):
        mix("town")


def test_a_mixture_never_overwrites_one_of_its_parts(tmp_path):
    smoothlab.train(FIRST).save(path := tmp_path / "part.arpa")
    with pytest.raises(smoothlab.OutputError):
        mix([path, "coding"]).model.save(path)
