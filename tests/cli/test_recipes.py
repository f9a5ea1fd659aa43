"""Everything on the page of recipes runs, and gives what it shows."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from subwords import tiny_tokeniser

PAGE = (Path(__file__).parents[2] / "docs" / "recipes.md").read_text("utf-8")


def blocks(kind):
    return re.findall(rf"```{kind}\n(.*?)```", PAGE, re.DOTALL)


SHOWN = [each.split("\n", 1) for each in "".join(blocks("console")).split("$ ")[1:]]


@pytest.fixture(autouse=True)
def files(folder):
    for line, shown in SHOWN:
        if line.startswith("cat "):
            Path(line.removeprefix("cat ")).write_text(shown, "utf-8")
    Path("words.txt").write_text("<eps> 0\n<UNK> 1\nthe 2\nbus 3\n#0 4\n<s> 5\n</s> 6\n")


def test_the_output_is_real(cli):
    commands = [(line, shown) for line, shown in SHOWN if line.startswith("smoothlab ")]
    assert len(commands) == 2
    for line, shown in commands:
        assert cli(*shlex.split(line)[1:]).out == shown


@pytest.mark.parametrize("block", blocks("sh"), ids=["Kaldi", "subwords"])
def test_the_commands_run(cli, folder, block):
    if "hf:" in block:
        tiny_tokeniser(folder)
    for line in block.splitlines():
        result = cli(*shlex.split(line)[1:])
        assert result.status == 0, result.err


def test_the_python():
    examples = doctest.DocTestParser().get_doctest(PAGE, {}, "recipes", None, 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert (failed, tried > 15) == (0, True)
