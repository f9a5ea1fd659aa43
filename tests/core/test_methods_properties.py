"""What holds for every registered method, on tiny and odd corpora drawn from a seed."""

import ast
import math
import operator
import os
from collections import Counter
from fractions import Fraction
from functools import cache
from random import Random
from typing import NamedTuple

import numpy as np
import pytest

import smoothlab
from extra_methods import EXTRA, registered
from reference import DEFAULTS, Reference
from smoothlab.explanation.notation import TEXT
from smoothlab.explanation.records import OPERATIONS
from smoothlab.methods import backoff
from smoothlab.text.vocabulary import ROOT

METHODS = smoothlab.all_methods() | EXTRA
SEEDS = range(int(os.environ.get("SMOOTHLAB_TEST_SEEDS", 24)))
ODD = [
    ["a"],
    ["a a a a a a a"],
    ["a b"] * 4,
    ["a b c d e f"],
    ["a", "b", "c"],
    ["a a", "a b", "b a", "b b"],
    ["a <unk> b", "<unk>", "b a"],
    ["a b c", "b c a", "c a"] * 2,
]
ORDERS = (3, 6, 2, 9, 1, 2, 4, 3, 2, 5, 3)
MARKERS = ("both", "start", "end", "none")
UNKS = ("open", "none", "rarest:1", "min-count:3", "top:2", "open", "top:0")
PARAMETERS = {
    "add-k": [{"k": 0.01}, {"k": 3}],
    "stupid-backoff": [{"alpha": 0.9}, {"min_count": 2}],
    "absolute-discounting": [{"d": 0.3}, {"d": 1}],
    "kneser-ney": [{"d": 0.75}],
    "modified-kneser-ney": [{"discounts": (0.4, 1.2, 2)}, {"strength": 1.5}],
    "good-turing": [{"estimator": "raw"}, {"confidence": 0.5}],
    "katz": [{"max_count": 2}, {"max_count": 1}],
    "church-gale": [{"buckets_per_decade": 1}],
    "class-based": [{"classes": 2}, {"classes": 5, "weight": 0.8}],
    "cache": [{"tau": 2}, {"lambda1": 0.5, "lambda2": 0.3, "lambda3": 0}],
}

every_method = pytest.mark.parametrize("method", METHODS)


@pytest.fixture(autouse=True, scope="module")
def with_extra_methods():
    with registered():
        yield


class Case(NamedTuple):
    sentences: list[list[str]]
    method: str
    order: int
    settings: dict
    probes: list[list[str]]
    model: smoothlab.Model

    def __repr__(self):
        return repr(self[:-1])


def draw_sentences(random, seed):
    if seed < len(ODD):
        return [line.split() for line in ODD[seed]]
    words = "abcdefghijkl"[: random.randint(2, 12)]
    weights = [1 / rank**1.5 for rank in range(1, len(words) + 1)]
    lengths = (random.randint(1, 7) for _ in range(random.randint(1, 30)))
    return [random.choices(words, weights, k=length) for length in lengths]


def draw_settings(random, seed, method, order):
    settings = {"markers": MARKERS[seed % 4], "unk": UNKS[seed % 7]}
    if seed % 5 == 4:
        settings["vocabulary_size"] = random.randint(14, 20)
    if METHODS[method].can_prune and seed % 3 == 2:
        settings["prune"] = random.choice([(0, 1), (0, 0, 1), (0, 1, 3), (0, 99)])
    if method == "interpolation" and seed % 2:
        cuts = [0, *sorted(random.sample(range(1, 20), order)), 20]
        settings["lambdas"] = tuple(np.diff(cuts) / 20)
    elif method in PARAMETERS and random.random() < 0.4:
        settings |= random.choice(PARAMETERS[method])
    return settings


@cache
def case(method, seed, defaults=False):
    random = Random(seed)
    sentences = draw_sentences(random, seed)
    order = ORDERS[seed % len(ORDERS)]
    order = min(order, 6 if seed < len(ODD) else 4) if METHODS[method].on_request else order
    settings = {} if defaults else draw_settings(random, seed, method, order)
    probes = [random.choice(sentences)[:6], random.choices("aaabbcz", k=random.randint(1, 5))]
    model = smoothlab.train(sentences, method, order, **settings)
    return Case(sentences, method, order, settings, probes, model)


def cases(method, defaults=False):
    return [case(method, seed, defaults) for seed in SEEDS]


def prefixes(each):
    return {" ".join(words[:n]) for words in each.probes for n in range(len(words) + 1)}


def probabilities(score):
    return [token.probability for token in score.tokens]


def outcomes_row(model, prefix):
    return {word.token: word.probability for word in model.next_words(prefix, top=None)}


@every_method
def test_by_default_rows_sum_to_one_and_nothing_gets_zero(method):
    for each in cases(method, defaults=True):
        outcomes = {word for sentence in each.sentences for word in sentence} | {"</s>", "<unk>"}
        for prefix in prefixes(each):
            row = outcomes_row(each.model, prefix)
            assert row.keys() == outcomes, each
            assert min(row.values()) > 0 or method == "mle", (each, prefix)
            if METHODS[method].normalised and (method != "mle" or any(row.values())):
                assert math.fsum(row.values()) == pytest.approx(1, abs=1e-12), (each, prefix)


@pytest.mark.parametrize("method", [name for name in METHODS if METHODS[name].normalised])
def test_rows_sum_to_one_under_every_convention(method):
    for each in cases(method):
        for prefix in prefixes(each):
            row = outcomes_row(each.model, prefix)
            total = math.fsum(row.values())
            if method == "mle" or each.settings.get("estimator") == "raw":
                assert total < 1 + 1e-12, (each, prefix)
                continue
            assert min(row.values()) > 0, (each, prefix)
            if "vocabulary_size" in each.settings:
                assert total < 1, (each, prefix)
                assert any("rows sum to 1 only with" in note for note in each.model.notes)
            else:
                assert total == pytest.approx(1, abs=1e-12), (each, prefix)


@every_method
def test_a_v_that_is_too_small_is_refused_or_gives_positive_numbers_and_a_note(method):
    for each in cases(method, defaults=True)[::2]:
        for size in (1, 2):
            try:
                model = each.model.vary(vocabulary_size=size)
            except smoothlab.SettingError as error:
                assert "V can't be less" in str(error)
                continue
            assert any("rows don't sum to 1" in note for note in model.notes)
            for prefix in prefixes(each):
                row = outcomes_row(model, prefix)
                assert all(0 < p < math.inf or method == "mle" for p in row.values()), (each, size)


@every_method
def test_the_order_of_lines_does_not_matter(method):
    for each in cases(method):
        if each.settings["unk"].startswith(("rarest", "top")):
            continue  # Their ties go by first appearance.
        shuffled = Random(1).sample(each.sentences, len(each.sentences))
        other = smoothlab.train(shuffled, method, each.order, **each.settings)
        assert other.notes == each.model.notes
        for text in map(" ".join, each.probes):
            expected = probabilities(each.model.score(text))
            assert probabilities(other.score(text)) == pytest.approx(expected, rel=1e-12), each


def advanced(model, tokens, fragment=False):
    state, found = model.start(fragment), []
    for token in tokens:
        log10, state = model.advance(state, token)
        found.append(10**log10)
        hash(state)
    return found


@every_method
def test_every_route_agrees(method, tmp_path):
    for number, each in enumerate(cases(method)):
        model = each.model
        model.save(tmp_path / f"{number}.smoothlab")
        saved = smoothlab.load(tmp_path / f"{number}.smoothlab")
        for words in [*each.probes, [*each.probes[0][:3], "</s>", *each.probes[1][:3]]]:
            text = " ".join(words)
            explanation = model.explain(text)
            tokens = model.reader.sentence(text)[0]
            scored = [at for at, token in enumerate(tokens) if model.scores_end or token != "</s>"]
            ids, one_by_one = model.reader.sentence(text)[1].tolist(), advanced(model, tokens)
            rows = (model.predictor.row(model.predictor.after((), ids[:at])) for at in scored)
            routes = {
                "terms": [float(token.probability) for token in explanation],
                "score": probabilities(model.score(text)),
                "score_many": probabilities(model.score_many(["a b", text, "a"])[1]),
                "advance": [one_by_one[at] for at in scored],
                "row": [row[ids[at]] for at, row in zip(scored, rows, strict=True)],
                "saved": probabilities(saved.score(text)),
            }
            if "</s>" not in words:
                rows = (model.distribution(" ".join(words[:at])) for at in scored)
                routes["distribution"] = [r[ids[at]] for at, r in zip(scored, rows, strict=True)]
            wanted = pytest.approx(probabilities(explanation.score), rel=1e-9, abs=0)
            for route, found in routes.items():
                assert found == wanted, (route, text, each)


@every_method
def test_next_words_are_the_same_from_remembered_rows(method, monkeypatch):
    monkeypatch.setattr(backoff, "_LONG_ROW", 1)
    model = smoothlab.train(["a b c", "a b a", "b b c a", "c a b b"], method, 3)
    for before in 2 * ["a b", "b b", "c a", "", "a", "c b", "b"]:
        row = model.distribution(before)
        for word in "abc":
            scored = model.explain(f"{before} {word}").score.tokens[-2]
            assert row[model.vocabulary.ids[word]] == pytest.approx(scored.probability)


@every_method
def test_a_line_scores_the_same_in_any_block(method):
    model = case(method, len(ODD), defaults=True).model
    lines = ["a b a c", "b", "", "c c z a", "a a b"]
    blocks = list(model.score_stream(lines * 60))
    assert len(blocks) > 1
    found = np.concatenate([block.log10_probabilities for block in blocks])
    assert found == pytest.approx([model.score(line).log10_probability for line in lines] * 60)


@every_method
def test_a_fragment_scores_the_same_by_every_route(method):
    for each in cases(method)[::2]:
        predictor, words = each.model.predictor, each.probes[0]
        ids = each.model.reader.sentence(" ".join(words))[1]
        expected = pytest.approx(advanced(each.model, words, fragment=True), rel=1e-9, abs=0)
        twice = np.array([ROOT, *ids] * 2, np.int32)
        documents = np.array([len(ids) + 1])
        query = predictor.query(twice, documents)
        for log10, _ in (predictor.score(twice, documents), predictor.by_formula(query)):
            assert log10[0] == log10[len(ids) + 1] == 0
            assert 10 ** log10[1 : len(ids)] == expected, each
            assert 10 ** log10[len(ids) + 2 : -1] == expected, each
        states = (
            predictor.after(predictor.start(True), ids[:n].tolist()) for n in range(len(words))
        )
        assert [predictor.row(state)[w] for state, w in zip(states, ids, strict=False)] == expected


@pytest.mark.parametrize("method", DEFAULTS)
def test_it_equals_the_reference(method):
    for each in cases(method):
        model = each.model
        reference = Reference(each.sentences, method, each.order, **each.settings)
        for words in each.probes:
            text, expected = " ".join(words), reference.sentence(words)
            explanation = model.explain(text)
            wanted = pytest.approx(list(map(float, expected)), rel=1e-9, abs=0)
            assert probabilities(explanation.score) == wanted, (text, each)
            if model.method.has_table:
                logs = model.table.score(model.reader.sentence(text)[1])[0]
                assert list(10 ** logs[: len(expected)]) == wanted, (text, each)
            for token, exact in zip(explanation, expected, strict=True):
                if isinstance(token.probability, Fraction) and isinstance(exact, Fraction):
                    assert token.probability == exact, (text, each)
            if (fraction := explanation.score.fraction) is not None:
                assert fraction == pytest.approx(math.prod(expected), rel=1e-12), (text, each)


@pytest.mark.parametrize(
    "method", sorted(DEFAULTS.keys() - {"good-turing", "church-gale", "cache"})
)
def test_rational_methods_work_in_fractions(method):
    for each in cases(method, defaults=True)[: len(ODD)]:
        words = each.probes[1]
        found = [token.probability for token in each.model.explain(" ".join(words))]
        assert all(isinstance(p, Fraction | int) for p in found), each
        assert found == Reference(each.sentences, method, each.order).sentence(words), each


@pytest.mark.parametrize("method", sorted(METHODS.keys() - EXTRA.keys()))  # Those go by ids.
def test_a_list_of_words_is_the_vocabulary(method, tmp_path):
    (path := tmp_path / "words.txt").write_text("a\nb\nnever\n")
    lines = ["a b c", "c d a", "b b"]
    model = smoothlab.train(lines, method, 2, unk=f"list:{path}")
    by_hand = ["a b <unk>", "<unk> <unk> a", "b b"]
    same = smoothlab.train(by_hand, method, 2, vocabulary_size=5)
    row = outcomes_row(model, "a")
    assert row.keys() == {"a", "b", "never", "<unk>", "</s>"}
    assert sum(row.values()) == pytest.approx(1) or not METHODS[method].normalised
    assert probabilities(model.score("a c b")) == pytest.approx(probabilities(same.score("a c b")))


def calculated(text):
    """What a calculator makes of a printed line."""
    signs = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}

    def value(node):
        if isinstance(node, ast.BinOp):
            return signs.get(type(node.op), operator.truediv)(value(node.left), value(node.right))
        return ast.literal_eval(node)

    return value(ast.parse(text.replace("×", "*"), mode="eval").body)


def from_leaves(expression, known):
    """Work an expression out from its counts and parameters, through every named part."""
    if expression.name in known and known[expression.name] is not expression:
        return from_leaves(known[expression.name], known)
    if not expression.operator:
        return expression.value
    return OPERATIONS[expression.operator](*(from_leaves(e, known) for e in expression.operands))


@every_method
def test_an_explanations_terms_reproduce_the_score(method):
    for each in cases(method):
        text = " ".join(each.probes[1][:3])
        for token, scored in zip(
            each.model.explain(text), each.model.score(text).tokens, strict=True
        ):
            score = pytest.approx(scored.probability, rel=1e-9, abs=0)
            assert sum(rung.contribution for rung in token.rungs) == score, (text, each)
            if not token.rungs:
                continue
            known = {e.name: e.expression for rung in token.rungs for e in rung.equations}
            if each.order < 5:  # Skip-gram's levels are shared, and this walks them as a tree.
                assert from_leaves(token.rungs[0].equations[0].expression, known) == score, each
            for equation in (e for rung in token.rungs for e in rung.equations + rung.asides):
                printed = TEXT.filled(equation)
                value = pytest.approx(float(equation.value), rel=2e-3, abs=0)
                try:
                    assert calculated(printed) == value, (printed, text, each)
                except ZeroDivisionError:
                    assert each.settings.get("estimator") == "raw"  # Every r* of the row is 0.
                    assert equation.value == 0
                    assert any("divisor is 0" in n for rung in token.rungs for n in rung.notes)


@pytest.mark.parametrize("method", sorted(DEFAULTS.keys() - {"stupid-backoff", "cache"}))
def test_the_mass_moved_is_what_the_unseen_words_have(method):
    checked = Counter()
    for each in cases(method, defaults=True)[: len(ODD) + 4]:
        reference = Reference(each.sentences, method, each.order)
        for token in each.model.explain(" ".join(each.probes[1])):
            if token.mass:
                seen = reference.successors(token.mass.history)
                row = reference.row(token.context.history)
                moved = sum(p for word, p in row.items() if word not in seen)
                assert token.mass.seen_types == len(seen) > 0, each
                assert token.mass.moved == pytest.approx(float(moved), abs=1e-9), each
            checked[bool(token.mass)] += 1
    assert checked[True] > 10
