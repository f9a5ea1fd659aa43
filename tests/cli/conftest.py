import io
import json
import os
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

import smoothlab_data
from smoothlab_tui.cli.app import run


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def lines(self):
        """Standard output as JSON Lines, with none of the constants that only Python accepts."""
        assert self.status == 0, self.err
        return [json.loads(line, parse_constant=pytest.fail) for line in self.out.split("\n")[:-1]]

    @property
    def data(self):
        (only,) = self.lines
        return only


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The working folder, with the files that the examples in the help and the docs name."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    for variable in ("HOME", "USERPROFILE", "XDG_DATA_HOME", "XDG_STATE_HOME"):
        monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    town = smoothlab_data.corpus_text("town").splitlines(keepends=True)
    Path("book.txt").write_text("".join(town[0::6]), "utf-8")
    Path("other-book.txt").write_text(
        "".join(town[1::12]) + "A heron ate my sandwich.\n" * 2, "utf-8"
    )
    Path("dev.txt").write_text("".join(town[2::24]) + "Our kettle sings flat.\n" * 30, "utf-8")
    Path("items.csv").write_text("item,condition,sentence\n1,seen,I like coding\n", "utf-8")
    return tmp_path


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs a command line in this process."""

    def call(*arguments, stdin=b""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data))))
        status = run([str(argument) for argument in arguments])
        return Result(status, *capsys.readouterr())

    return call
