import gzip
import math
from collections import Counter
from pathlib import Path

import pytest

import smoothlab

LAPLACE = ("coding", "-m", "laplace", "-n", "2")


def test_explain_in_each_format(cli):
    command = ("explain", *LAPLACE, "I like mathematics")
    assert "(0 + 1) / (1 + 9)" in cli(*command).out
    assert r"\frac{1}{1500}" in cli(*command, "--format", "latex").out
    assert "1/1500" in cli(*command, "--format", "markdown").out
    assert cli(*command, "--json").data["fraction"] == "1/1500"
    assert len(cli(*command, "--word", "Like", "--json").data["tokens"]) == 1


def test_explain_finds_another_answer_or_says_that_nothing_fits(cli):
    command = ("explain", *LAPLACE, "I like mathematics", "--match")
    assert "end marker" in cli(*command, "1/1800").out
    assert cli(*command, "-10.55", "--json").data["found"]
    assert not cli(*command, "7/1000003", "--json").data["found"]


def test_next_is_best_first_and_sums_to_one(cli):
    words = cli("next", *LAPLACE, "I", "like", "--all", "--json").data
    assert words[0] == {"token": "coding", "probability": 0.2}
    assert [word["probability"] for word in words] == [0.2] + [0.1] * 8
    assert len(cli("next", *LAPLACE, "--top", "3", "--json").data) == 3
    assert "zebra" in cli("next", *LAPLACE, "zebra").err


def test_generation_is_seeded_and_follows_the_smoothed_distribution(cli):
    command = ("generate", *LAPLACE, "--prefix", "I like", "--max-tokens", "1", "--seed", "1")
    lines = cli(*command, "--count", "1000").out.splitlines()
    drawn = Counter(lines)
    assert len(drawn) == 9
    assert 160 < drawn["i like coding"] < 240
    assert [each["text"] for each in cli(*command, "--count", "5", "--json").data] == lines[:5]
    assert cli(*command, "--temperature", "0").out == "i like coding\n"


def test_the_seed_in_the_note_repeats_the_run(cli):
    first = cli("generate", "town", "--count", "3")
    assert cli("generate", "town", "--count", "3", "--seed", first.err.split()[-1]).out == first.out


def test_ngrams_are_listed_filtered_and_sorted(cli):
    assert cli("ngrams", *LAPLACE, "--top", "1", "--json").data == [
        {"words": ["coding", "</s>"], "count": 2, "unsmoothed": 1, "smoothed": 0.272727272727}
    ]
    found = cli("ngrams", *LAPLACE, "--containing", "Likes", "--sort", "words", "--json").data
    names = ["likes coding", "likes mathematics", "prakriti likes", "she likes"]
    assert [" ".join(each["words"]) for each in found] == names
    assert len(cli("ngrams", *LAPLACE, "--length", "1", "--all", "--json").data) == 8


def test_the_overview_and_the_grid(cli):
    overview = cli("ngrams", *LAPLACE, "--overview", "--json").data
    assert (overview["sentences"], overview["words"], overview["types"]) == (3, 9, 7)
    assert overview["orders"][1] == {"order": 2, "ngrams": 11, "singletons": 10}
    assert (
        "5 types became <unk>" in cli("ngrams", "coding", "--overview", "--unk", "min-count:2").out
    )
    grid = cli("ngrams", *LAPLACE, "--grid", "I like", "--cells", "reconstituted", "--csv").out
    assert grid.splitlines()[:2] == ["reconstituted,i,like,</s>", "<s>,0.5,0.25,0.25"]


def test_perplexity_with_and_without_unknown_words(cli):
    result = cli("perplexity", *LAPLACE, "-", "--json", stdin="I like zebras\n\n").data
    assert result["perplexity"] == pytest.approx((6 * 5 * 10 * 9) ** (1 / 4), rel=1e-11)
    assert result["perplexity_known"] == pytest.approx((6 * 5 * 9) ** (1 / 3), rel=1e-11)
    assert (result["tokens"], result["unknown"], result["sentences"]) == (4, 1, 1)
    text = cli("perplexity", *LAPLACE, "-", stdin="I like zebras").out
    assert "25%" in text
    assert "4 tokens: 3 words + 1 end marker" in text


def test_an_infinite_perplexity_is_null_and_explained(cli):
    Path("test.txt").write_text("\nI like coding\nI like Python\n")
    result = cli("perplexity", "coding", "test.txt", "-m", "mle", "-n", "2", "--json")
    assert result.data["perplexity"] is None
    assert "to blame is: like python" in result.err


def test_the_penn_treebank_figure(cli, outside):
    train, test = (next(outside.rglob(f"ptb.{part}.txt*")) for part in ("train", "test"))
    result = cli("perplexity", train, test, "-n", "5", "--tokens", "whitespace", "--json").data
    assert result["perplexity"] == pytest.approx(141.186, abs=5e-4)


def test_compare_ranks_every_method_on_known_words(cli):
    result = cli("compare", "coding", "-", "-n", "2", "--json", stdin="I like mathematics")
    found = {row["method"]: row for row in result.data}
    assert set(found) == set(smoothlab.all_methods())
    assert found["laplace"]["perplexity"] == pytest.approx(1500**0.25)
    assert found["laplace"]["unknown_rate"] == 0
    assert found["mle"]["perplexity"] is found["stupid-backoff"]["perplexity"] is None
    known = [row["perplexity_known"] or math.inf for row in result.data]
    assert known == sorted(known)
    assert "Fallback at order" in result.err


def test_compare_shows_each_method_before_and_after_tuning_on_a_pipe(cli):
    command = ("compare", "book.txt", "other-book.txt", "-n", "2", "--json")
    untuned = {row["method"]: row["perplexity_known"] for row in cli(*command).data}
    tuned = cli(*command, "--heldout", "-", stdin=Path("dev.txt").read_bytes()).data
    assert {row["method"]: row["perplexity_known_untuned"] for row in tuned} == untuned
    assert sum(row["perplexity_known"] != untuned[row["method"]] for row in tuned) >= 4


def test_models_are_ranked_on_the_same_tokens_over_one_vocabulary(cli):
    Path("a.txt").write_text("x x y\n")
    Path("b.txt").write_text("z z z w x\n")
    command = ("compare", "a.txt", "-", "--against", "b.txt", "-n", "1", "-m", "laplace", "--json")
    found = {row["model"]: row for row in cli(*command, stdin="x z q").data}
    # a has 4 tokens and V = 4; its <unk> stands for z, w and the rest. b has 6 and V = 5.
    assert found["a.txt"]["perplexity_known"] == pytest.approx((8 / 3 * 8 * 3 * 8 / 2) ** (1 / 3))
    assert found["b.txt"]["perplexity_known"] == pytest.approx(
        (11 / 2 * 11 / 4 * 11 / 2) ** (1 / 3)
    )
    assert found["b.txt"]["perplexity"] == pytest.approx((11**4 / 16 * 2) ** (1 / 4))
    assert [(row["tokens"], row["unknown"]) for row in found.values()] == [(4, 1), (4, 1)]
    closed = cli(*command, "--unk", "none", stdin="x z").data
    assert [row["model"] for row in closed] == ["b.txt", "a.txt"] and closed[1]["zeros"] == 1


def test_a_model_of_another_script_is_not_ranked_first(cli, outside):
    english, hindi = (next(outside.rglob(f"udhr_{name}.txt")) for name in ("eng", "hin"))
    Path("q.txt").write_text("The quick brown fox jumps over the lazy dog.\n")
    options = ("--against", hindi, "--tokens", "chars", "-n", "4", "--json")
    first, second = cli("compare", english, "q.txt", *options).data
    assert first["model"] == str(english) and first["unknown"] == second["unknown"]


@pytest.mark.parametrize("option", [("--tokens", "chars"), ("--markers", "none")])
def test_models_that_score_different_tokens_are_not_ranked(cli, option):
    cli("train", "book.txt", *option, "-o", "other.smoothlab")
    result = cli("compare", "book.txt", "other-book.txt", "--against", "other.smoothlab")
    assert result.status == 1 and f"the same {option[0]}" in result.err


def test_a_share_is_left_out_and_tested_on(cli):
    Path("four.txt").write_text("a b\na c\nb a\na b\n")
    options = ("25%", "-m", "laplace", "-n", "1", "--json")
    by_hand = (14 / 4 * 14 / 3 * 14 / 4) ** (1 / 3)  # The other lines have 9 tokens, and V = 5.
    assert cli("perplexity", "four.txt", *options).data["perplexity"] == pytest.approx(by_hand)
    found = {row["method"]: row for row in cli("compare", "four.txt", *options).data}
    assert found["laplace"]["perplexity"] == pytest.approx(by_hand)
    assert "Give it alone" in cli("compare", "four.txt", "25%", "--against", "town").err


def test_a_phrase_longer_than_the_order_says_so(cli):
    result = cli("ngrams", *LAPLACE, "--containing", "I like coding")
    assert result.status == 1 and "longer than the order" in result.err and "least 3" in result.err


@pytest.mark.parametrize("heldout", ["dev.txt", "20%", "0.2"])
def test_tuning_is_reported_saved_and_blind_to_the_test_text(cli, heldout):
    options = ("-m", "add-k", "--heldout", heldout)
    trained = cli("train", "book.txt", *options, "-o", "tuned.smoothlab", "--json")
    assert "before tuning" in trained.err
    assert trained.data["parameters"]["k"] != "0.5"
    saved = cli("perplexity", "tuned.smoothlab", "other-book.txt", "--json")
    assert saved.data == cli("perplexity", "book.txt", "other-book.txt", *options, "--json").data


@pytest.mark.parametrize("name", ["m.smoothlab", "m.arpa", "m.arpa.gz", "m.counts.gz"])
def test_a_written_model_brings_its_own_order_and_scores_the_same(cli, name):
    assert cli("train", "book.txt", "-n", "5", "-o", name).out.startswith(f"Wrote {name}")
    sentence = Path("book.txt").read_text("utf-8").splitlines()[3]
    direct = cli("score", "book.txt", sentence, "-n", "5", "--json").data["log10_probability"]
    reopened = cli("score", name, sentence, "--tokens", "words", "--json")
    assert reopened.data["log10_probability"] == pytest.approx(direct, abs=1e-4)
    assert "order 5" in reopened.err


def listed_ngrams(name):
    lines = gzip.decompress(Path(name).read_bytes()).decode().splitlines()
    return sum(int(line.split("=")[1]) for line in lines if line.startswith("ngram "))


def test_entropy_pruning(cli):
    cli("train", "book.txt", "-o", "whole.arpa.gz")
    cli("train", "book.txt", "-o", "sized.arpa.gz", "--target-size", "600")
    cli("train", "book.txt", "-o", "cut.arpa.gz", "--entropy-threshold", "1e-3")
    assert listed_ngrams("sized.arpa.gz") == 600
    assert listed_ngrams("cut.arpa.gz") < listed_ngrams("whole.arpa.gz")


def test_mixing_with_given_weights(cli):
    Path("a.txt").write_text("x x y\n")
    Path("b.txt").write_text("x y y y y\n")
    options = ("-n", "1", "-m", "witten-bell", "--weights", "0.25,0.75", "-o", "m.arpa")
    assert cli("mix", "a.txt", "b.txt", *options, "--json").data["weights"] == [0.25, 0.75]
    found = {row["token"]: row["probability"] for row in cli("next", "m.arpa", "--json").data}
    by_hand = 0.25 * (2 + 3 / 4) / (4 + 3) + 0.75 * (1 + 3 / 4) / (6 + 3)
    assert found["x"] == pytest.approx(by_hand, rel=1e-5)


def test_a_fitted_mixture_beats_its_parts(cli):
    command = ("mix", "book.txt", "dev.txt", "--heldout", "other-book.txt", "-o", "m.arpa")
    made = cli(*command, "--json").data
    assert made["heldout_perplexity"] < min(made["part_perplexities"])
    assert "the mixture" in cli(*command).out


def test_methods_come_from_the_registry(cli):
    assert [each["name"] for each in cli("methods", "--json").data] == list(smoothlab.all_methods())
    assert "-p k=0.5" in cli("methods", "add-k").out


@pytest.mark.parametrize(
    ("arguments", "called"),
    [
        ([], ("run_screen", [], {})),
        (
            ["coding", "-m", "add-k", "-p", "k=2", "--unk", "none", "--test", "book.txt"],
            (
                "run_screen",
                ["coding"],
                {"method": "add-k", "parameters": {"k": "2"}, "unk": "none", "test": "book.txt"},
            ),
        ),
        (["./score", "--keep-case"], ("run_screen", ["./score"], {"keep_case": True})),
        (["repl", "--heldout", "10%"], ("run_repl", [], {"heldout": "10%"})),
        (["demo", "zeros", "--plain"], ("run_demo", "zeros", True)),
    ],
)
def test_only_the_options_given_reach_the_workbench(cli, monkeypatch, arguments, called):
    Path("score").write_text("a file with a command's name\n")
    calls = []
    monkeypatch.setattr(f"smoothlab_tui.launch.{called[0]}", lambda *given: calls.append(given))
    assert cli(*arguments).status == 0
    assert calls == [called[1:]]


def test_orders_that_fall_back_alike_share_a_note(cli):
    def fallbacks(*options):
        notes = cli("score", "coding", "a", *options).err.splitlines()
        return [note.split(":")[0] for note in notes if "Fallback" in note]

    assert fallbacks() == ["Fallback at orders 1, 2", "Fallback at order 3"]
    assert fallbacks("-n", "5") == ["Fallback at orders 1, 2", "Fallback at orders 3 to 5"]


@pytest.mark.parametrize("command", ["perplexity", "compare"])
def test_values_tuned_on_the_test_text_are_set_aside(cli, command):
    options = ("-m", "add-k", "--json")
    kept = ["--with-text"] if command == "compare" else []  # Skip-grams are counted in the text.
    cli("train", "book.txt", *options, *kept, "--heldout", "dev.txt", "-o", "tuned.smoothlab")
    text = Path("dev.txt").read_text("utf-8") + "One line more.\n"
    untuned = cli(command, "book.txt", "-", *options, stdin=text).data
    saved = cli(command, "tuned.smoothlab", "-", "--json", stdin=text)
    assert saved.data == untuned and "k at the defaults, as tuning saw this text" in saved.err
    fitted_now = cli(command, "book.txt", "-", *options, "--heldout", "dev.txt", stdin=text)
    assert fitted_now.data == untuned
    assert "tuning saw" not in cli(command, "tuned.smoothlab", "other-book.txt").err


def test_a_test_share_is_left_out_before_tuning(cli):
    command = ("perplexity", "town", "10%", "-m", "add-k", "--json")
    tuned = cli(*command, "--heldout", "10%")
    assert tuned.data["perplexity_known"] < cli(*command).data["perplexity_known"]
    assert "tuning saw" not in tuned.err


@pytest.mark.parametrize("command", ["perplexity", "compare", "curve"])
def test_a_share_of_repeated_sentences_is_called_so(cli, command):
    Path("twice.txt").write_text("".join(f"word{n} is here\n" * 2 for n in range(20)))
    Path("once.txt").write_text("".join(f"word{n} is here\n" for n in range(40)))
    assert "100% of the test text is repeated" in cli(command, "twice.txt", "10%").err
    assert "repeated" not in cli(command, "once.txt", "10%").err


def test_tokens_that_may_not_suit_a_file_get_a_note(cli):
    Path("raw.txt").write_text("The bus, The Cat.\n")
    cli("train", "town", "-o", "own.arpa")
    assert (
        "was made with --tokens words"
        in cli("perplexity", "own.arpa", "raw.txt", "--keep-case").err
    )
    assert "was made with" not in cli("perplexity", "own.arpa", "raw.txt", "--tokens", "words").err
    Path("other.arpa").write_text(Path("own.arpa").read_text().partition("\n")[2])
    assert "try --tokens words" in cli("perplexity", "other.arpa", "raw.txt").err
    assert "try --tokens" not in cli("perplexity", "other.arpa", "raw.txt", "--tokens", "words").err


def test_a_share_gives_the_vocabulary_that_is_left(cli):
    Path("ten.txt").write_text("".join(f"word{n}\n" for n in range(10)))
    assert "Without that share, V = 11:" in cli("perplexity", "ten.txt", "10%").err
