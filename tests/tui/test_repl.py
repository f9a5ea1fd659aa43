"""The prompt's commands and its toolbar. tests/terminal runs it as a process."""

import json
from pathlib import Path

import pytest

from smoothlab_tui import commands
from smoothlab_tui.repl import Repl
from smoothlab_tui.session import opening
from smoothlab_tui.session.completion import completions_of
from smoothlab_tui.session.history import history


@pytest.fixture
def repl():
    bench = opening.default_bench()
    for line in "/open coding", "/order 2", "/method laplace":
        commands.run(bench, line)
    return Repl(bench)


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("She likes coding", "P = 1/605"),  # 2/12 × 2/10 × 2/11 × 3/11
        ("/method mle", "0 because of “like mathematics”"),
        ("/unk none", "P = 8/8019"),
        ("/why", "(0 + 1) / (1 + 9)"),
        ("/word i", "(1 + 1) / (3 + 9)"),
        ("/match 1/1800", "count of the end marker"),
        ("/methods", "Laplace 0.000667 6.22"),
        ("/next", "</s> 0.2000 █"),
        ("/grid", "<s> 1 0 0 0"),
        ("/ngrams", "coding </s> 2 1.0000 0.2727"),
        ("/plot good-turing", "1 10 10.000 10.000 0.2000"),
        ("/find likes", "Prakriti [likes] mathematics"),
        ("/add", "P = 54/17303"),
        ("/pins", "I like mathematics 1/1500"),
        ("/help", "/temperature T"),
        ("[/b] \x1b[2J", r"[/b] \x1b[2J"),
    ],
)
def test_each_line_gets_its_answer(repl, capsys, line, answer):
    repl.enter("I like mathematics")
    capsys.readouterr()
    repl.enter(line)
    assert answer in " ".join(capsys.readouterr().out.split())


def test_every_method_is_got_ready_on_a_larger_corpus(repl, capsys):
    Path("large.txt").write_text("a b c\n" * 12_000)
    for line in "/open large.txt", "a b c /methods":
        repl.enter(line)
    out = " ".join(capsys.readouterr().out.split())
    assert "Unsmoothed 1.000 1.00" in out and "preparing" not in out


def test_errors_go_to_standard_error(repl, capsys):
    repl.enter("/order 0")
    repl.enter("/focus")
    out, err = capsys.readouterr()
    assert not out and "from 1 to 32" in err and "only on the screen" in err


def test_the_toolbar_scores_what_is_being_typed(repl):
    [(_, text)] = repl.toolbar("I like math")
    assert "P = 1/1500" in text and "provisional" in text


def test_one_completer_serves_words_and_commands(repl):
    def offered(text):
        return [
            each.text
            for each in completions_of(commands.LineCompleter(repl.bench), text, len(text))
        ]

    assert offered("She Li") == ["Likes", "Like"]
    assert offered("/meth") == ["/method ", "/methods"]
    assert offered("a /method kn") == ["kneser-ney", "modified-kneser-ney"]


def answer(repl, capsys, *lines):
    for line in lines:
        repl.enter(line)
        out, err = capsys.readouterr()
        assert not err
    return " ".join(out.split())


@pytest.mark.parametrize(
    ("lines", "written"),
    [
        (["/find likes"], "coding,2,Prakriti ,likes, mathematics"),
        (["/ngrams", "/pin She likes coding"], "She likes coding,-2.78175537465"),  # 1/605
        (["/ngrams", "I like coding"], "coding,like,1,1,0.2"),
        (["I like mathematics /match 1/1800"], "factor,ours,yours"),
    ],
)
def test_export_writes_what_was_printed_last(repl, capsys, lines, written):
    answer(repl, capsys, *lines, "/export out.csv")
    assert written in Path("out.csv").read_text("utf-8")


@pytest.mark.parametrize(
    "change", ["I like coding", "/method mle", "/order 1", "/open town", "/add"]
)
def test_a_match_clears_when_what_it_was_about_changes(repl, capsys, change):
    assert "end marker" in answer(repl, capsys, "I like mathematics /match 1/1800", "/view match")
    shown = answer(repl, capsys, change, "/view match")
    assert "end marker" not in shown and "/match 1/1800 looks again" in shown


def figures_on_a_share(repl, capsys, *lines):
    """What /test prints after these lines, and each method's perplexity."""
    shown = answer(repl, capsys, *lines, "/test 20%")
    answer(repl, capsys, "/export test.json --replace")
    return shown, {
        row["method"]: row["perplexity"] for row in json.loads(Path("test.json").read_text())
    }


@pytest.mark.parametrize(
    "history",
    [
        ["/tune", "/open town", "/set k=0.01"],
        ["/set k=0.01", "/tune", "/undo"],
        ["/tune", "/set k=0.01"],
    ],
)
def test_the_users_own_values_are_tested_whatever_was_tuned_before(repl, capsys, history):
    _, own = figures_on_a_share(repl, capsys, "/open town", "/method add-k", "/set k=0.01")
    shown, found = figures_on_a_share(repl, capsys, "/set default", *history)
    assert found == own and "tuning saw" not in shown


def test_only_values_tuned_on_the_test_text_are_set_aside(repl, capsys):
    lines = "/open town", "/method add-k", "/set k=0.01", "/method absolute-discounting"
    _, untuned = figures_on_a_share(repl, capsys, *lines)
    for lines in ["/tune"], ["/method laplace"]:
        shown, found = figures_on_a_share(repl, capsys, *lines)
        assert found == untuned and shown.count("as tuning saw this text") == 1


def test_tuned_values_are_set_aside_after_saving_too(repl, capsys):
    _, untuned = figures_on_a_share(repl, capsys, "/open town", "/method add-k")
    lines = "/tune", "/save tuned.smoothlab --with-text", "/open coding", "/open tuned.smoothlab"
    shown, found = figures_on_a_share(repl, capsys, *lines)
    assert found == untuned and "Add-k: k at the defaults" in shown


def test_at_a_terminal_unsaved_text_is_not_lost_at_the_first_try(repl, capsys, monkeypatch):
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    assert "/save corpus.txt" in answer(repl, capsys, "/paste a b / c d", "/quit")
    assert not answer(repl, capsys, "/quit")


def test_a_view_that_fails_does_not_stay_open(repl, capsys):
    for line in "/ngrams", "/filter a b c", "/classes zebra", "/export last.json":
        repl.enter(line)
    assert len(json.loads(Path("last.json").read_text())) == 11  # 12 bigrams, one of them twice.


def test_a_model_without_counts_is_tested_alone(repl, capsys):
    Path("test.txt").write_text("I like mathematics\n")
    lines = "/method witten-bell", "/save coding.arpa", "I like mathematics", "/open coding.arpa"
    answer(repl, capsys, *lines)
    expected = repl.bench.view.score.perplexity
    assert f"ARPA model {expected:.2f}" in answer(repl, capsys, "/test test.txt")


@pytest.mark.parametrize("view", ["/forms", "/collocates", "/dispersion"])
def test_every_view_of_a_narrowed_search_says_so(repl, capsys, view):
    answer(repl, capsys, "/find likes", "/near she")
    assert "near “she”" in answer(repl, capsys, view)


def test_a_column_widens_for_a_long_figure(repl, capsys):
    # Eight histories were seen, and 11 bigrams.
    assert "0 7,999,989 " in answer(repl, capsys, "/vocabulary-size 1000000", "/table good-turing")


def test_the_unknown_token_is_not_offered_as_its_own_spelling(repl, capsys):
    assert "near" not in answer(repl, capsys, "I like <unk>")


@pytest.mark.parametrize("command", ["/read", "/keywords", "/against"])
def test_a_second_text_takes_options_and_is_never_written_over(repl, capsys, command):
    Path("texts").mkdir()
    Path("texts/old.txt").write_bytes(written := "I like café\n".encode("latin-1"))
    answer(repl, capsys, f"{command} texts/old.txt --encoding latin-1", "I like coding")
    repl.enter("/export texts/old.txt --replace")
    assert capsys.readouterr().err and Path("texts/old.txt").read_bytes() == written


def test_the_remedy_for_a_test_texts_encoding_works(repl, capsys):
    Path("old.txt").write_bytes("I like café\n".encode("latin-1"))
    repl.enter("/test old.txt")
    assert "--input-encoding cp1252" in capsys.readouterr().err
    assert "4 tokens" in answer(repl, capsys, "/test old.txt --input-encoding cp1252")
    assert "4 tokens" in answer(
        repl, capsys, "/open coding --input-encoding cp1252", "/test old.txt"
    )


def test_a_model_that_was_tuned_and_pruned_can_be_used(repl, capsys):
    Path("dev.txt").write_text("I like mathematics\nShe likes mathematics\n")
    lines = "/method kneser-ney", "/prune 0,1", "/tune dev.txt", "I like coding"
    before = answer(repl, capsys, *lines).partition("perplexity")[0].split()[-2]
    lines = "/save pruned.smoothlab", "/open pruned.smoothlab", "/methods", "I like coding"
    assert f"{before} bits" in answer(repl, capsys, *lines)
    assert "flatters" in answer(repl, capsys, "/test dev.txt")


def test_a_table_can_be_tested_and_tuned_on_with_the_option_that_is_asked_for(repl, capsys):
    Path("new.csv").write_text("id,text\n1,I like maths\n2,She loves coding\n")
    repl.enter("/test new.csv")
    assert "--column NAME" in capsys.readouterr().err
    assert "8 tokens" in answer(repl, capsys, "/test new.csv --column text")
    assert "known test tokens" in answer(repl, capsys, "/curve order new.csv --column text")
    assert "tuned on new.csv" in answer(
        repl, capsys, "/method add-k", "/tune new.csv --column text"
    )


def test_the_overview_calls_characters_tokens(repl, capsys):
    shown = answer(repl, capsys, "/paste aba", "/tokens chars", "/overview")
    assert "1 sentence, 3 tokens, 2 types" in shown


def test_undoing_a_new_reading_takes_no_sentence_out(repl, capsys):
    shown = answer(repl, capsys, "/add I like tea", "/tokens chars", "/undo")
    assert "Back to coding as it was." in shown and "4 sentences" in shown
    assert "Took the added sentence out." in answer(repl, capsys, "/undo")


def test_the_history_ignores_case_as_its_completions_do(repl, capsys):
    for line in "The Bus", "a train", "the bus":
        history().store_string(line)
    assert answer(repl, capsys, "/history BUS") == "The Bus the bus"


def test_the_first_steps_name_commands_since_the_arrows_do_nothing_here(repl, capsys):
    repl.enter("/words")
    shown = capsys.readouterr().out
    assert "/method next  another smoothing method" in shown
    assert "↑" not in shown
