"""The ensemble with all of its parts, which only a corpus of some size has."""

import math
from random import Random

import numpy as np
import pytest

import smoothlab
from reference import Reference
from smoothlab import Corpus, Files, InputError, SettingError
from smoothlab.formats.saved.container import Container, write_container
from smoothlab.methods.catalogue import ensemble
from smoothlab.methods.ensemble import panel
from smoothlab.methods.ensemble.chains import Chain, Chains, count_chains
from smoothlab.methods.ensemble.gate import Opinions, fit_gate, weights
from smoothlab.methods.query import Query


def story(seed, sentences):
    """Sentences whose nouns and verbs keep to one of forty topics for a while."""
    random = Random(seed)
    for number in range(sentences):
        if number % 25 == 0:
            topic = random.randrange(40)
        subject, thing = (f"n{topic}x{int(random.random() ** 2 * 8)}" for _ in range(2))
        verb = f"v{topic if random.random() < 0.6 else random.randrange(40)}"
        first, second = random.choice(["the", "a"]), random.choice(["the", "my"])
        yield f"{first} {subject} {verb} {second} {thing}"


def document(seed, sentences):
    return " </s> ".join(story(seed, sentences))


def probabilities(score):
    return [token.probability for token in score.tokens]


@pytest.fixture(scope="module")
def untuned():
    return smoothlab.train(Corpus(list(story(0, 2500)), tokens="whitespace"), "ensemble", 5)


@pytest.fixture(scope="module")
def tuned(untuned):
    return smoothlab.tune(untuned, [document(1, 400)]).model


def test_a_chain_of_words_is_modified_kneser_ney():
    sentences = [line.split()[: 1 + number % 5] for number, line in enumerate(story(0, 60))]
    model, reference = smoothlab.train(sentences), Reference(sentences, "modified-kneser-ney", 3)
    chain, no_classes = [Chain("words", "w w, w")], np.zeros((0, len(model.vocabulary)), np.int32)
    table = count_chains(model.counts, 3, chain, no_classes)
    chains = Chains(model.method.basis, chain, no_classes, table)
    for words in (sentences[4], sentences[4][::-1], ["the", "yak"]):
        found = chains.find(Query(model.trie, 3, model.reader.sentence(words)[1])).probability[0]
        assert found == pytest.approx(list(map(float, reference.sentence(words))), rel=1e-6)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"markers": "none", "unk": "none"},
        {"markers": "start", "unk": "min-count:9", "order": 3},
        {"markers": "end", "order": 2},
        {"order": 1},
    ],
    ids=str,
)
def test_rows_sum_to_one_and_agree_with_scores(tuned, settings):
    model = tuned.vary(**settings, parameters=tuned.settings.parameters)
    text = document(2, 6) + " yak </s> " + document(3, 3)
    ids = model.reader.sentence(text)[1].tolist()
    rows = [model.predictor.row(tuple(ids[:at])) for at in range(len(ids))]
    assert [math.fsum(row) for row in rows] == pytest.approx([1] * len(ids), abs=1e-12)
    assert min(row[model.outcomes].min() for row in rows) > 0
    end = model.vocabulary.ids["</s>"]
    from_rows = [row[w] for row, w in zip(rows, ids, strict=True) if model.scores_end or w != end]
    assert probabilities(model.score(text)) == pytest.approx(from_rows, rel=1e-9, abs=0)


def test_a_long_document_scores_the_same_in_any_blocks(tuned, monkeypatch):
    text = document(4, 1500)  # Longer than the topic's horizon.
    expected = probabilities(tuned.score(text))
    monkeypatch.setattr(panel, "_BLOCK", 1001)
    monkeypatch.setattr(ensemble, "_MOST_HELD", 4003)
    assert probabilities(tuned.score(text + " the"))[:-2] == pytest.approx(expected[:-1], rel=1e-9)


def test_a_token_never_influences_its_own_or_any_earlier_probability(tuned):
    words = document(5, 12).split()
    ids = tuned.reader.sentence(words)[1]
    whole = tuned.predictor.score(ids)[0]
    for at in (0, 15, 16, 17, 32, 50):
        changed = np.append(ids[:at], ids[at:][::-1])
        found = tuned.predictor.score(changed)[0]
        assert found[:at] == pytest.approx(whole[:at], rel=1e-9)
        # One row, made without the token, has the figure of whichever comes.
        row = tuned.predictor.row(tuple(ids[:at].tolist()))
        assert 10 ** np.array([whole[at], found[at]]) == pytest.approx(row[[ids[at], changed[at]]])


@pytest.mark.parametrize("method", ["class-based", "cache", "ensemble"])
def test_weights_depend_on_the_history_alone(tuned, method):
    model = tuned.vary(method=method).after(document(6, 8))
    seen = next(story(6, 1)).split()[1]

    def weights_for(word):
        rungs = model.explain(f"the {word} v3")[1].rungs
        return {rung.label: rung.figures["share"] for rung in rungs[1:]}

    assert sum(weights_for(seen).values()) == pytest.approx(1)
    for other in ("n39x7", "my", "yak"):
        assert weights_for(other) == pytest.approx(weights_for(seen), rel=1e-12)


@pytest.mark.parametrize("method", ["class-based", "cache", "ensemble"])
def test_test_text_never_influences_a_fit_or_another_document(method):
    def fitted(tests):
        model = smoothlab.train(list(story(0, 1800)), method)
        scored_first = [model.perplexity([test]) for test in tests]
        model = smoothlab.tune(model, [document(1, 50)]).model
        assert all(result.tokens for result in scored_first)
        return model.settings.parameters, model.score_many([*tests, document(8, 9)])[len(tests)]

    (parameters, score), (again, after_others) = fitted([]), fitted([document(8, 30)] * 2)
    assert again == parameters
    assert probabilities(after_others) == pytest.approx(probabilities(score), rel=1e-9)


def test_without_memory_each_sentence_stands_alone(tuned):
    model, lines = tuned.vary(memory="off"), list(story(7, 9))
    assert not model.predictor.remembers
    apart = [p for line in lines for p in probabilities(model.score(line))]
    assert probabilities(model.score(" </s> ".join(lines))) == pytest.approx(apart, rel=1e-12)


def test_tuning_fits_the_same_gate_for_no_memory_either_way(untuned, tuned):
    alone = smoothlab.tune(untuned.vary(memory="off"), [document(1, 400)]).model
    text = document(9, 5)
    expected = probabilities(alone.score(text))
    assert probabilities(tuned.vary(memory="off").score(text)) == pytest.approx(expected, rel=1e-6)


def test_each_step_predicts_better(untuned, tuned):
    models = untuned.vary(method="modified-kneser-ney"), tuned.vary(memory="off"), tuned
    plain, without, with_memory = (m.perplexity([document(9, 300)]).perplexity for m in models)
    assert with_memory < without < plain
    assert with_memory < untuned.perplexity([document(9, 300)]).perplexity < plain


def test_the_gate_learns_when_to_trust_each_part():
    """The first part is right nine times in ten when x is 1, and twice in ten when it is -1."""
    x = np.repeat([1.0, -1.0], 10_000)
    right = np.arange(20_000) % 10 < np.where(x > 0, 9, 2)
    said = Opinions(np.array([right, ~right], float), np.zeros((2, len(x))), np.array([x**2, x]))
    assert weights(said, fit_gate(said))[0, [0, -1]] == pytest.approx([0.9, 0.2], abs=0.015)


def test_every_part_is_explained(tuned):
    line = next(story(0, 1))
    token = tuned.after(" </s> ".join([line] * 4)).explain(line)[4]
    rungs = {rung.label: rung for rung in token.rungs[1:]}
    assert list(rungs) == panel.NAMES
    for rung in rungs.values():
        assert rung.contribution == pytest.approx(rung.figures["share"] * rung.probability)
    assert sum(rung.contribution for rung in rungs.values()) == pytest.approx(token.probability)
    words, said = line.split(), {name: rung.remarks[0] for name, rung in rungs.items()}
    assert said["words and classes"] == f"Seen in training after “{' '.join(words[:4])}”."
    assert said["broad classes"].startswith("Behaves like “n")
    assert said["broad classes on topic"].endswith("times as likely.")
    history = " ".join(words[2:4])
    assert (
        said["trigram cache"] == f"Seen 4 times after “{history}” in this text, last 6 words ago."
    )
    assert said["passage trigrams"].startswith(f"Follows “{history}” in ")


def test_it_says_which_parts_a_small_or_large_corpus_has(untuned, monkeypatch):
    assert untuned.vary(memory="off").notes == []
    assert "use memory" in untuned.notes[0]
    assert "this small, the ensemble has only" in smoothlab.train(["a b"], "ensemble").notes[0]
    monkeypatch.setattr(ensemble, "_CHAIN_TOKENS", 2 * untuned.counts.tokens)
    monkeypatch.setattr(ensemble, "_TOPIC_TOKENS", 100)
    large = untuned.vary(order=4)
    assert large.notes[:1] == [
        "On a corpus this large, the ensemble has only these parts: "
        "words and classes; broad classes; the caches."
    ]
    assert large.after(document(2, 9)).distribution("the").sum() == pytest.approx(1)


def test_a_cancelled_build_keeps_nothing_half_made():
    model = smoothlab.train(list(story(0, 30)), "ensemble")

    def cancel(stage, _):
        if "ensemble" in stage:
            raise KeyboardInterrupt

    with smoothlab.reporting(cancel), pytest.raises(KeyboardInterrupt):
        model.prepare()
    assert not model.method.ready
    assert model.distribution("the").sum() == pytest.approx(1)


def test_a_gate_of_the_wrong_shape_is_refused(untuned):
    with pytest.raises(SettingError, match="let tuning set it"):
        untuned.vary(gate="1,2;3,4")


def test_it_is_saved_and_reopened_exactly(tuned, tmp_path):
    tuned.save(tmp_path / "all.smoothlab")
    saved, text = smoothlab.load(tmp_path / "all.smoothlab"), document(2, 9)
    assert saved.corpus.text is None
    for memory in ("on", "off"):
        found, expected = (m.vary(memory=memory).score(text) for m in (saved, tuned))
        assert probabilities(found) == probabilities(expected)
    assert saved.after(text).generate(seed=1) == tuned.after(text).generate(seed=1)


@pytest.mark.parametrize("name", ["class_of", "first_child", "outcome", "first", "passage"])
def test_no_saved_index_can_lead_out_of_bounds(tuned, name, tmp_path):
    tuned.save(path := tmp_path / "all.smoothlab")
    container = Container("all", path.read_bytes())
    arrays = {key: container[key].copy() for key in container}
    next(array for key, array in arrays.items() if key.endswith(f".{name}"))[-1] = 1 << 30
    with (tmp_path / "bad.smoothlab").open("wb") as file:
        write_container(file, container.description, arrays)
    with pytest.raises(InputError, match="damaged"):
        smoothlab.load(tmp_path / "bad.smoothlab").score("the")


def test_the_treebank_figures(outside):
    """Published count-based bests are 125.5 without memory and 108.7 with it."""
    train, valid, test = (
        outside / "ptb" / f"ptb.{part}.txt" for part in ("train", "valid", "test")
    )
    model = smoothlab.train(
        Corpus.read(train, tokens="whitespace"), "ensemble", 5, heldout=Files(valid)
    )
    assert model.perplexity(Files(test)).perplexity < 87
    assert model.vary(memory="off").perplexity(Files(test)).perplexity < 118
    assert model.vary(method="cache").perplexity(Files(test)).perplexity < 120
    assert model.vary(method="class-based").perplexity(Files(test)).perplexity < 130


def test_untuned_from_one_book_to_the_other(outside):
    model = smoothlab.train(Corpus.read(outside / "books" / "sherlock.txt"), order=5)
    test = Files(outside / "books" / "alice.txt")
    plain, mixed = (m.perplexity(test) for m in (model, model.vary(method="ensemble")))
    assert mixed.perplexity_known < 0.75 * plain.perplexity_known
