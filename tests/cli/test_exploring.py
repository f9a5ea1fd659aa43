"""find, collocates and keywords; and the page on them, which runs as it is written."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs/exploring.md").read_text("utf-8")


def blocks(language):
    return "".join(re.findall(rf"(?ms)^```{language}\n(.*?)^```$", PAGE))


@pytest.fixture(autouse=True)
def texts(folder):
    Path("texts").mkdir()
    Path("texts/a.txt").write_text("The Fox ran, and ran.\nA fox hid!\n", "utf-8")
    Path("texts/b.txt").write_text("Hens saw the \x1b[31m fox.\n", "utf-8")


@pytest.mark.parametrize("example", blocks("console").split("$ ")[1:], ids=lambda text: text[:40])
def test_the_page_shows_real_output(cli, example):
    line, _, shown = example.partition("\n")
    assert cli(*shlex.split(line)[1:]).out == shown


def test_the_python_on_the_page():
    examples = doctest.DocTestParser().get_doctest(blocks("pycon"), {}, "exploring", "", 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert (failed, tried > 5) == (0, True)


def test_hits_as_json_lines(cli):
    assert cli(
        "find", "texts/a.txt", "f?x", "--json", "--context", "1", "--sort", "right"
    ).lines == [
        {"file": "texts/a.txt", "line": 2, "left": "A ", "match": "fox", "right": " hid!"},
        {"file": "texts/a.txt", "line": 1, "left": "The ", "match": "Fox", "right": " ran,"},
    ]
    assert cli("find", "texts", "zebra", "--json").lines == []
    assert cli("find", "texts", "zebra", "--csv").out == "file,line,left,match,right\n"


def test_hits_line_up_and_cannot_steer_the_terminal(cli):
    lines = cli("find", "texts", "fox").out.splitlines()[1:]
    assert [line.split()[0] for line in lines] == ["a:1", "a:2", "b:1"]
    assert len({line.lower().index("fox") for line in lines}) == 1
    assert "\x1b" not in "".join(lines)


def test_counts(cli):
    assert cli("find", "texts", "fox", "--count").out == "3\n"
    assert cli("find", "texts", "fox *", "--count", "--no-punctuation", "--json").data == {
        "count": 2
    }
    assert cli("find", "texts", "fox", "--near", "The", "--window", "1", "--count").out == "1\n"


def test_a_search_says_that_it_ignores_a_models_options(cli):
    found = cli("find", "texts", "ran", "--count", "--unk", "top:1", "-n", "2", "--keep-case")
    assert found.out == "2\n"
    assert "ignores --order, --unk." in found.err


def test_the_other_views_of_a_search(cli):
    assert cli("find", "texts", "fox|ran", "--forms", "--csv").out == "form,count\nfox,3\nran,2\n"
    spread = cli("find", "texts/a.txt", "fox", "--dispersion", "--no-punctuation", "--json").data
    assert spread == [{"document": "texts/a.txt", "count": 2, "words": 8, "per_thousand": 250}]
    (longest,) = cli("find", "texts/a.txt", "Why? a FOX hid*", "--longest", "--json").data
    assert (longest["match"], longest["count"], longest["line"]) == ("a FOX hid", 1, 2)


def test_collocates_and_keywords_have_their_fields(cli):
    found = cli(
        "collocates", "texts/a.txt", "ran", "--window", "1", "--no-punctuation", "--json"
    ).data
    assert [(row["word"], row["count"]) for row in found] == [("and", 1), ("fox", 1)]
    assert list(found[0]) == ["word", "count", "log_likelihood", "t_score", "mi", "log_dice"]
    assert (found[0]["mi"], found[0]["t_score"]) == (2, 0.75)  # E = 2 × 1/8.
    first, *_ = cli("keywords", "texts/a.txt", "texts/b.txt", "--json").data
    assert list(first) == ["word", "count", "reference_count", "log_likelihood", "log_ratio"]
    assert (first["word"], first["count"], first["reference_count"]) == ("ran", 2, 0)


def test_no_punctuation_in_ngrams_and_next_words(cli):
    ngrams = cli("ngrams", "texts/a.txt", "-n", "2", "--all", "--no-punctuation", "--json").data
    expected = {"<s> the", "the fox", "fox ran", "and ran", "<s> a", "a fox", "fox hid"}
    assert {" ".join(ngram["words"]) for ngram in ngrams} == expected
    every, bare = (
        cli("next", "texts/a.txt", "the fox ran", "--top", top, "--json", *more).data
        for top, more in (("99", []), ("3", ["--no-punctuation"]))
    )
    assert every[0]["token"] == ","
    assert bare == [row for row in every if row["token"] not in ",.!"][:3]
    classes = cli("classes", "texts/a.txt", "--classes", "3", "--no-punctuation", "--json").data
    listed = {word for each in classes for word in each["words"]} - {"<unk>"}
    assert listed == {"the", "fox", "ran", "and", "a", "hid"}
    printed = cli("repl", "texts/a.txt", "--no-punctuation", stdin="/ngrams 2\n").out
    assert "7 bigrams" in printed


def test_ngrams_are_ranked_over_all_of_them(cli):
    asked = "ngrams", "texts/a.txt", "-n", "1", "--top", "1", "--json", "--no-punctuation"
    assert cli(*asked, "--sort", "words", "--reverse").data[0]["words"] == ["the"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["find", "texts", "fox|"], "each side"),
        (["find", "texts", ""], "no words"),
        (["find", "texts", "fox", "--count", "--forms"], "Choose one"),
        (["find", "texts", "fox *", "--fillers", "3"], "from 1 to 2"),
        (["find", "texts", "fox", "--near", "rat-hole"], "3 tokens"),
        (["find", "m.smoothlab", "fox"], "--with-text"),
        (["collocates", "m.arpa", "fox"], "--with-text"),
        (["keywords", "texts", "m.arpa"], "no counts of words"),
        (["keywords", "-", "-"], "only once"),
    ],
)
def test_refusals(cli, arguments, message):
    for name in ("m.smoothlab", "m.arpa"):
        cli("train", "texts", "-o", name)
    result = cli(*arguments)
    assert (result.status, result.out) == (1, "")
    assert message in result.err


def test_a_pattern_that_may_have_been_meant_otherwise_gets_a_note(cli):
    assert "For a question mark" in cli("find", "texts", "who ran?").err
    assert "within one sentence" in cli("find", "texts", "ran. A fox").err


def test_a_model_saved_with_its_text_is_searched_even_if_pruned(cli):
    cli("train", "texts", "--prune", "0,1", "--with-text", "-o", "m.smoothlab")
    assert (
        cli("find", "m.smoothlab", "fox", "--json").lines
        == cli("find", "texts", "fox", "--json").lines
    )
