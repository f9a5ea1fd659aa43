"""The prompt's commands and its toolbar. tests/terminal runs it as a process."""

from pathlib import Path

import pytest

from smoothlab_tui import commands
from smoothlab_tui.repl import Repl
from smoothlab_tui.session import opening
from smoothlab_tui.session.completion import completions_of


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
        ("/methods", "Laplace 6.67e-04 6.22"),
        ("/next", "</s> 0.2 █"),
        ("/grid", "<s> 1 0 0 0"),
        ("/ngrams", "coding </s> 2 1 0.2727"),
        ("/plot good-turing", "1 10 10 10"),
        ("/find likes", "prakriti [likes] mathematics"),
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
