import math

import pytest

import smoothlab
from arpa_reference import Arpa, kenlm_scores, sentences, token_scores, with_parts


@pytest.fixture(
    params=[("modified-kneser-ney", ""), ("katz", ""), ("witten-bell", "0,0,1")], ids=str
)
def saved(request, tmp_path):
    """Save one model with some pruning, and read the file back."""
    method, prune = request.param
    model = smoothlab.train(sentences(3, 150), method, 4, prune=prune)

    def save(**pruning):
        model.save(tmp_path / "model.arpa", **pruning)
        return Arpa(tmp_path / "model.arpa")

    return save


@pytest.mark.parametrize("threshold", [1e-5, 3e-4, 2e-3, 1])
def test_a_threshold_keeps_what_the_slow_computation_keeps(saved, threshold):
    whole, small = saved(), saved(entropy_threshold=threshold)
    kept = [g for g in whole.logs if len(g) == 1 or math.expm1(whole.loss(g)) >= threshold]
    assert small.logs == {ngram: whole.logs[ngram] for ngram in with_parts(kept)}
    assert len(small.logs) < len(whole.logs)
    assert small.worst_row() < 1e-6


@pytest.mark.parametrize("size", [11, 12, 40, 41, 42, 150])
def test_a_target_size_is_met_exactly_with_the_most_useful(saved, size, tmp_path):
    whole, small = saved(), saved(target_size=size)
    assert len(small.logs) == size
    assert with_parts(small.logs) == small.logs.keys()
    assert small.worst_row() < 1e-6
    losses = {ngram: whole.loss(ngram) for ngram in whole.logs if len(ngram) > 1}
    ranked = sorted(losses, key=losses.get, reverse=True)
    first_lost = next(at for at, ngram in enumerate(ranked) if ngram not in small.logs)
    best = [g for g in ranked if losses[g] >= losses[ranked[first_lost]] * (1 - 1e-4)]
    assert len(with_parts(best) | {(word,) for word in ["<s>", *whole.outcomes]}) > size
    tests, path = sentences(4), tmp_path / "model.arpa"
    expected = token_scores(smoothlab.load(path), tests)
    assert kenlm_scores(path, tests) == pytest.approx(expected, abs=1e-4)


def test_pruning_nothing_changes_nothing(saved):
    assert vars(saved(entropy_threshold=0)) == vars(saved()) == vars(saved(target_size=10**9))


def test_with_both_the_stricter_holds(saved):
    assert len(saved(entropy_threshold=1e-9, target_size=30).logs) == 30
    assert len(saved(entropy_threshold=1, target_size=30).logs) == 11


@pytest.mark.parametrize(
    "pruning",
    [{"entropy_threshold": bad} for bad in (-1, math.nan, math.inf, "small")]
    + [{"target_size": bad} for bad in (0, 2.5, 4)],
    ids=str,
)
def test_bad_limits_are_refused(pruning, tmp_path):
    with pytest.raises(smoothlab.SettingError, match="can't be"):
        smoothlab.train(["a b c"]).save(tmp_path / "model.arpa", **pruning)
    assert not list(tmp_path.iterdir())


def test_outside_files_can_be_pruned(outside, tmp_path):
    for source in (outside / "arpa").iterdir():
        model = smoothlab.load(source)
        model.save(path := tmp_path / "model.arpa", target_size=len(model.vocabulary) + 5)
        assert len(Arpa(path).logs) <= len(model.vocabulary) + 5
        assert all(map(math.isfinite, kenlm_scores(path, ["go forward"])))
