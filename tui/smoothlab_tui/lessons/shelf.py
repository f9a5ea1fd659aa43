"""The lessons that come with smoothlab."""

from functools import cache
from os.path import isfile
from pathlib import Path

import smoothlab_data
from smoothlab import InputError


@cache
def built_in() -> dict[str, Path]:
    """In teaching order, which the number before each file's name gives."""
    files = sorted((smoothlab_data.FOLDER / "lessons").glob("*.lesson"))
    return {file.stem.partition("-")[2]: file for file in files}


@cache
def titles() -> dict[str, str]:
    firsts = {name: path.read_text("utf-8").partition("\n")[0] for name, path in built_in().items()}
    return {name: first.lstrip("# ") for name, first in firsts.items()}


def find(name: str) -> Path:
    if isfile(name):  # noqa: PTH113
        return Path(name)
    if name in built_in():
        return built_in()[name]
    raise InputError(
        f"There is no lesson {name!r}. Check the path, or choose from: {', '.join(built_in())}."
    )
