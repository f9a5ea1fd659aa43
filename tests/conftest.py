import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def outside():
    """The folder of outside data: the Penn Treebank, books, ARPA files and published tables."""
    folder = os.environ.get("SMOOTHLAB_TEST_DATA")
    if not folder:
        pytest.skip("SMOOTHLAB_TEST_DATA does not name the folder of outside data")
    return Path(folder)
