import inspect
import os
import re
from pathlib import Path

import pytest

POSIX = hasattr(os, "mkfifo")
NEEDS_POSIX = re.compile(r"mkfifo|/dev/fd/|import (pexpect|pty|resource)|signal\.SIG")

# Not the user's own cache.
os.environ.setdefault("NUMBA_CACHE_DIR", str(Path(__file__).parent / "__pycache__" / "kernels"))

if not POSIX:  # These drive a pseudo-terminal throughout.
    collect_ignore = ["terminal", "cli/test_process.py"]


def pytest_runtest_setup(item):
    if not POSIX and (need := NEEDS_POSIX.search(inspect.getsource(item.function))):
        pytest.skip(f"this system has no {need[0]}")


@pytest.fixture(scope="session")
def outside():
    """The folder of outside data: the Penn Treebank, books, ARPA files and published tables."""
    folder = os.environ.get("SMOOTHLAB_TEST_DATA")
    if not folder:
        pytest.skip("SMOOTHLAB_TEST_DATA does not name the folder of outside data")
    return Path(folder)
