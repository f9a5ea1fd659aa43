import os
from pathlib import Path

import pytest

if os.name != "posix":  # These drive a pseudo-terminal or send signals.
    collect_ignore = ["terminal", "cli/test_process.py"]


@pytest.fixture(scope="session")
def outside():
    """The folder of outside data: the Penn Treebank, books, ARPA files and published tables."""
    folder = os.environ.get("SMOOTHLAB_TEST_DATA")
    if not folder:
        pytest.skip("SMOOTHLAB_TEST_DATA does not name the folder of outside data")
    return Path(folder)


@pytest.fixture(autouse=True)
def skip_without_named_pipes(monkeypatch):
    if not hasattr(os, "mkfifo"):
        monkeypatch.setattr(os, "mkfifo", lambda *_: pytest.skip("no named pipes"), raising=False)
