"""States, documents, tables without counts, and methods that wrap others or have arrays."""

from fractions import Fraction

import numpy as np
import pytest

import smoothlab
from extra_methods import EXTRA, registered
from reference import Reference
from smoothlab.counts.backoff_table import BackoffTable
from smoothlab.counts.counts import Counts
from smoothlab.counts.trie import Trie
from smoothlab.methods.basis import Basis
from smoothlab.methods.catalogue.add_k import AddK
from smoothlab.methods.catalogue.witten_bell import WittenBell
from smoothlab.methods.marks import level
from smoothlab.methods.query import Query
from smoothlab.tuning import HeldOut, fit

LINES = ["a b c", "b c a", "a a b", "c"]


@pytest.fixture(autouse=True)
def with_extra_methods():
    with registered():
        yield


def state_after(model, text, fragment=False):
    state = model.start(fragment)
    for word in text.split():
        state = model.advance(state, word)[1]
    return state


def test_histories_that_predict_alike_have_one_state():
    model = smoothlab.train(LINES, order=3)
    assert state_after(model, "a b c") == state_after(model, "c c b c", fragment=True)
    assert state_after(model, "a b </s>") == model.start() != model.start(fragment=True)
    with pytest.raises(smoothlab.InputError, match="can't be predicted"):
        model.advance(model.start(), "<s>")


@pytest.mark.parametrize("method", ["mle", "witten-bell", "kneser-ney", "katz", "skip-gram"])
def test_a_fragments_first_words_have_short_histories(method):
    model = smoothlab.train(LINES, method, 3)
    reference = Reference([line.split() for line in LINES], method, 3)
    for history in [(), ("a",), ("a", "b")]:
        state = state_after(model, " ".join(history), fragment=True)
        for word, expected in reference.row(history).items():
            assert 10 ** model.advance(state, word)[0] == pytest.approx(float(expected))


def test_memory_crosses_sentences_and_never_documents():
    cache, plain = (smoothlab.train(LINES, method, 2) for method in ("test-cache", "witten-bell"))
    first = plain.score("c").tokens[0].probability
    remembered = pytest.approx(3 / 4 * first + 1 / 4 * 1 / 3)
    assert 10 ** cache.advance(state_after(cache, "c a b </s>"), "c")[0] == remembered
    ids = cache.reader.stream(["c a b", "c"])
    assert 10 ** cache.predictor.score(ids)[0][4] == remembered
    assert 10 ** cache.predictor.score(ids, np.array([4]))[0][4] == pytest.approx(first)
    assert cache.vary(method="test-mixture").predictor.remembers
    assert not plain.predictor.remembers


def test_a_new_formula_inherits_no_arpa_form(tmp_path):
    with pytest.raises(smoothlab.SettingError, match="no exact ARPA form"):
        smoothlab.train(LINES, "test-cache").save(tmp_path / "cache.arpa")


def test_an_explanation_keeps_the_mixing_step_and_each_parts_remark():
    token = smoothlab.load("coding", method="test-cache", order=2).explain("i like i")[2]
    root, cache, *levels = token.rungs
    unigram = (1 + Fraction(8, 9)) / (12 + 8)
    assert root.probability == token.probability == unigram / 2 * 3 / 4 + Fraction(1, 2) / 4
    assert (cache.title, cache.remarks) == ("cache", ["Seen 1 times in this text."])
    assert (cache.figures["share"], cache.contribution) == (1 / 4, 1 / 8)
    assert [rung.title for rung in levels] == ["Order 2", "Order 1", "Below the unigrams"]


def test_only_a_part_over_the_same_counts_has_a_ladder():
    token = smoothlab.load("coding", method="test-mixture", order=2).explain("i like i")[2]
    _, kneser_ney, _, classes = token.rungs
    assert [rung.history for rung in kneser_ney.below] == [("like",), (), ()]
    assert sum(rung.contribution for rung in kneser_ney.below) == kneser_ney.probability
    assert [(rung.label, rung.below) for rung in classes.below[1:]] == [("classes", [])]


def test_an_unmarked_level_of_another_trie_is_not_taken_for_an_ngram(monkeypatch):
    def formula(self, query):
        inner = self.of_classes
        classes = query.translated(inner.counts, query.order, self.arrays["class_of"])
        g = classes.grams(inner.tallies(1))
        return level(g, g.count / g.total) / 4

    monkeypatch.setattr(EXTRA["test-classes"], "formula", formula)
    token = smoothlab.train(LINES, "test-classes").explain("b")[0]
    assert all(rung.label and "count" not in rung.figures for rung in token.rungs)
    assert token.rungs[1].contribution == pytest.approx(3 / 14 / 4)  # b is the only even id.


def test_fitted_values_are_tuned_and_saved_as_an_array(tmp_path):
    tuning = smoothlab.tune(smoothlab.train(LINES, "test-mixture"), ["b b b b b b", "c c c c c"])
    assert tuning.after < tuning.before
    tuning.model.save(path := tmp_path / "m.smoothlab")
    assert smoothlab.load(path).settings == tuning.model.settings
    assert repr(tuning.model.settings.parameters["weights"][0][0]).encode() not in path.read_bytes()


def test_tuning_a_mixture_leaves_a_parts_parameter_of_the_same_name_alone():
    class Blend(AddK):
        def formula(self, query):
            return (super().formula(query) + AddK(self.basis, {"k": 0.01}).formula(query)) / 2

    model = smoothlab.load("town", order=2)
    method = Blend(Basis(model.counts, 2), {})
    held_out = HeldOut(method, model.reader.stream(["the town is the river", "a the a"] * 200))
    grid = [held_out.perplexity(method.with_values({"k": k})) for k in np.geomspace(0.01, 100, 60)]
    assert held_out.perplexity(method.with_values(fit(method, held_out))) < min(grid) * 1.001


def without_text(model, **replaced):
    """The method over just the arrays that it saves."""
    counts, arrays = model.counts, model.predictor.arrays()
    bare = Counts(counts.vocabulary, counts.markers, counts.starts, arrays | replaced)
    return type(model.method)(Basis(bare, model.order), {})


@pytest.mark.parametrize("method", ["skip-gram", "test-classes", "test-mixture"])
def test_saved_arrays_are_enough_and_are_checked(method):
    model = smoothlab.train(LINES, method, 3)
    ids, again = model.reader.sentence("a b z c")[1], without_text(model)
    assert again.ready
    found = again.probability(Query(again.counts, 3, ids)).value
    assert found == pytest.approx([token.probability for token in model.score("a b z c").tokens])
    own = model.method.arrays_to_save()
    assert own
    for name, array in own.items():
        spoiled = [array.astype(np.float32)]
        if array.dtype.kind == "i":
            spoiled.append(np.full_like(array, -1))
        for wrong in spoiled:
            with pytest.raises(smoothlab.InputError, match="damaged"):
                without_text(model, **{name: wrong}).prepare()


def test_a_table_alone_can_stand_under_a_methods_settings():
    model = smoothlab.train(LINES, "kneser-ney", 3, d=0.5, prune="0,1")
    counts = model.counts
    shape = {"first_child": counts.first_child, "suffix": counts.suffix}
    table = BackoffTable(
        Trie(counts.vocabulary, "both", counts.starts, shape), 3, model.table.arrays
    )
    alone = smoothlab.Model(model.corpus, model.settings, table)
    assert (alone.has_counts, alone.method.title) == (False, "Kneser-Ney")
    reference = Reference([line.split() for line in LINES], "kneser-ney", 3, d=0.5, prune=(0, 1))
    expected = pytest.approx(list(map(float, reference.sentence(["a", "b", "b"]))))
    assert [token.probability for token in alone.explain("a b b")] == expected
    assert [token.probability for token in alone.score("a b b").tokens] == expected
    for change in ({"order": 2}, {"d": 0.1}, {"method": "katz"}):
        with pytest.raises(smoothlab.SettingError, match="needs counts"):
            alone.vary(**change)


def test_backoff_allows_for_a_formula_that_looks_at_the_word():
    class Favourite(WittenBell):
        def own(self, g):
            return super().own(g) * g.quantity(None, g.words % 2)

    counts = smoothlab.train(["a b"], order=1).counts
    method, query = Favourite(Basis(counts, 1), {}), Query(counts, 1, np.array([3], np.int32))
    a, b = method.distribution(query)[-2:]
    assert a - b == pytest.approx(1 / (3 + 3))


def test_a_negative_number_of_words_is_refused():
    model = smoothlab.train(["we like tea", "we like toast"])
    with pytest.raises(smoothlab.SettingError, match="at least 0"):
        model.completions("we like", "t", top=-1)
    with pytest.raises(smoothlab.SettingError, match="at least 0"):
        model.generate(most=-1)
