"""Every example in the help and the docs runs, and the equivalents equal their originals."""

import re
import shlex
import shutil
import subprocess
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

import smoothlab
from smoothlab_tui.cli.app import COMMANDS

DOCS = Path(__file__).parents[2] / "docs"
MANUAL = (DOCS / "commands.md").read_text("utf-8")
COMPARING = (DOCS / "comparing-texts.md").read_text("utf-8")
COMING_FROM = (DOCS / "coming-from.md").read_text("utf-8")


@pytest.fixture
def shell(cli):
    """Runs as much of a shell's language as the examples use, and returns standard output."""

    def call(line):
        words, piped = shlex.split(line.partition(" > ")[0], comments=True), ""
        if words[0] == "cat":
            return Path(words[1]).read_text("utf-8")
        if words[0] == "echo":
            piped, words = words[1] + "\n", words[3:]
        if words[0] == "printf":
            piped, words = words[1].replace("\\n", "\n"), words[3:]
        result = cli(*words[1:], stdin=piped)
        assert result.status == 0, f"{line}\n{result.err}"
        assert result.out, line
        return result.out

    return call


def blocks(kind, page=MANUAL):
    return "".join(re.findall(rf"```{kind}\n(.*?)```", page, re.DOTALL))


def equivalents(heading):
    """The code in both columns of the first table under a heading."""
    table = re.search(rf"## {heading}\n.*?\|---\|---\|\n(.*?)\n\n", COMING_FROM, re.DOTALL)[1]
    return [re.match(r"\| `(.*?)`.*? \| `(.*?)`", row).groups() for row in table.splitlines()]


@pytest.mark.parametrize("command", COMMANDS)
def test_the_examples_in_the_help(cli, shell, monkeypatch, command):
    monkeypatch.setenv("COLUMNS", "200")
    examples = re.findall(r"^  ((?:smoothlab|echo) .*)", cli(command, "--help").out, re.MULTILINE)
    assert examples
    for example in examples:
        if example.strip() != "smoothlab repl":  # That one waits to be typed at.
            shell(example)


def test_the_main_help_and_the_manual_name_every_command(cli):
    listed = cli("--help").out
    assert "smoothlab coding -m laplace -n 2" in listed
    for command in COMMANDS:
        assert f"│ {command} " in listed
        assert f"`smoothlab {command} " in MANUAL


@pytest.mark.parametrize(
    "example", blocks("console", MANUAL + COMPARING).split("$ ")[1:], ids=lambda text: text[:40]
)
def test_the_manual_shows_real_output(shell, example):
    line, _, shown = example.partition("\n")
    assert shell(line) == shown


@pytest.mark.parametrize(
    "name", ["arpa", "commands", "comparing-texts", "mixing", "saved-models", "screen", "tuning"]
)
def test_the_other_examples_in_the_manual(shell, name):
    lines = blocks("sh", (DOCS / f"{name}.md").read_text("utf-8")).splitlines()
    assert lines
    for line in lines:
        shell(line)


def test_the_python_in_the_readme(capsys):
    exec(blocks("python", (DOCS.parent / "README.md").read_text("utf-8")), {})
    assert "P(asleep | cat is)" in capsys.readouterr().out


def test_the_python_that_compares_texts():
    names = {}
    exec(blocks("python", COMPARING), names)
    assert names["first"].unknown


def test_every_link_has_its_target_and_the_readme_links_every_page():
    readme, pages = DOCS.parent / "README.md", list(DOCS.glob("*.md"))
    assert [page for page in pages if f"(docs/{page.name}" not in readme.read_text("utf-8")] == []
    for page in [*DOCS.parent.glob("*.md"), *pages]:
        for name, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text("utf-8")):
            target = (page.parent / (name or page.name)).read_text("utf-8").lower()
            headings = re.findall(r"^#+ (.*)", target, re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
            assert not anchor or anchor in anchors, f"{page.name}: {name}#{anchor}"


def test_the_design_names_only_files_and_folders_that_exist():
    root = DOCS.parent
    bases = [root, *(root / "core").iterdir(), *(root / "tui").iterdir()]
    names = re.findall(
        r"(?<=[ `\n])[\w/]+(?:/|\.py)(?=[ `\n])", (DOCS / "design.md").read_text("utf-8")
    )
    bases.append(root / "core/smoothlab/methods")
    assert len(names) > 30
    assert [name for name in names if not any((base / name).exists() for base in bases)] == []


@pytest.mark.parametrize("heading", ["lmplz, build_binary and query", "ngram-count and ngram"])
def test_the_equivalent_commands(shell, heading):
    for _, ours in equivalents(heading):
        shell(ours)


def test_the_equivalent_options(shell):
    Path("words.txt").write_text("the\nbus\n")
    options = re.findall(r"^\| `-.*?` \| `(-.*?)`", COMING_FROM, re.MULTILINE)
    assert len(options) == 6
    for option in options:
        shell(f"smoothlab score book.txt bus {option}")


@pytest.mark.skipif(not shutil.which("query"), reason="KenLM's query is not on the PATH")
def test_query_reports_the_same_perplexities(cli, shell):
    shell(equivalents("lmplz, build_binary and query")[0][1])
    theirs = subprocess.check_output("query -v summary book.arpa < other-book.txt", shell=True)
    ours = cli("perplexity", "book.arpa", "other-book.txt", "--json").data
    figures = [float(line.split()[-1]) for line in theirs.splitlines()[:4]]
    names = ("perplexity", "perplexity_known", "unknown", "tokens")
    assert figures == pytest.approx([ours[name] for name in names], rel=1e-4)


def test_the_kenlm_module_gives_the_same(shell):
    theirs, ours = {"kenlm": pytest.importorskip("kenlm")}, {"smoothlab": smoothlab}
    shell("smoothlab train book.txt -o book.arpa")
    (opening, our_opening), *calls = equivalents("The kenlm module")
    exec(opening, theirs)
    exec(our_opening, ours)
    for call, our_call in calls:
        np.testing.assert_allclose(eval(our_call, ours), eval(call, theirs), 1e-4, err_msg=call)


def test_nltk_gives_the_same_once_it_has_its_v():
    theirs = vars(pytest.importorskip("nltk.lm")) | vars(
        pytest.importorskip("nltk.lm.preprocessing")
    )
    text = [["I", "like", "coding"], ["She", "likes", "coding"]]
    theirs |= {"text": text, "bigrams": [b for s in text for b in pairwise(["<s>", *s, "</s>"])]}
    ours = {"smoothlab": smoothlab, "text": text}
    (opening, our_opening), *calls, (_, generation) = equivalents("nltk.lm")
    exec(opening, theirs)
    exec(our_opening, ours)
    assert isinstance(eval(generation, ours), str)
    ours["model"] = ours["model"].vary(vocabulary_size=ours["model"].vocabulary_size + 1)
    for call, our_call in calls:
        assert eval(our_call, ours) == pytest.approx(eval(call, theirs)), call
