"""The examples in the pages on methods and explanations are run as they are written."""

import doctest
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import smoothlab
import smoothlab.methods.catalogue
from reference import DEFAULTS

DOCS = Path(__file__).parents[2] / "docs"


def page(name):
    return (DOCS / name).read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page(name), re.DOTALL | re.MULTILINE)


@pytest.fixture(params=[smoothlab.methods.catalogue, smoothlab.methods], ids=["in", "beside"])
def new_method(request, tmp_path, monkeypatch):
    """The page's own method, as one more file in the catalogue or beside it."""
    (source,) = blocks("methods.md", "python")
    (tmp_path / "documented.py").write_text(source, encoding="utf-8")
    folder = request.param
    monkeypatch.setattr(folder, "__path__", [*folder.__path__, str(tmp_path)])
    smoothlab.all_methods.cache_clear()
    yield
    smoothlab.all_methods.cache_clear()
    sys.modules.pop(f"{folder.__name__}.documented", None)


@pytest.mark.parametrize("name", ["methods.md", "memory.md", "explaining.md"])
def test_the_python_examples(name, new_method):
    source = "\n".join(blocks(name, "pycon"))
    result = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(source, {}, name, name, 0)
    )
    assert result.attempted == page(name).count(">>> ") > 0
    assert not result.failed


def test_the_new_method_prunes_and_has_an_arpa_form(new_method, tmp_path):
    model = smoothlab.load("coding", method="dirichlet", prune="0,1")
    assert model.distribution("she likes").sum() == pytest.approx(1)
    model.save(tmp_path / "new.arpa")
    exported = smoothlab.load(tmp_path / "new.arpa").score("she likes coding")
    assert exported.probability == pytest.approx(model.score("she likes coding").probability, 1e-4)


@pytest.mark.parametrize(
    "block", blocks("explaining.md", "console"), ids=["explain", "one", "match"]
)
def test_the_commands(block):
    command, expected = block.split("\n", 1)
    arguments = [sys.executable, "-m", "smoothlab_tui", *shlex.split(command)[2:]]
    assert subprocess.check_output(arguments, encoding="utf-8") == expected


def test_every_shipped_method_and_parameter_is_on_the_page():
    for name in DEFAULTS:
        for each in (
            name,
            *(parameter.name for parameter in smoothlab.all_methods()[name].parameters),
        ):
            assert f"`{each}`" in page("methods.md") + page("memory.md")
