"""A way in which someone's working can differ from ours."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import Any, NamedTuple

# How often people make a change. Among explanations with as many changes, the commoner comes first.
USUAL, PLAUSIBLE, RARE = 0, 1, 2


class Change(NamedTuple):
    """Changes on one axis exclude each other."""

    axis: str
    value: Any
    text: str
    rarity: int = PLAUSIBLE
    kind: str = ""  # The same without this corpus's words and figures, if `text` has any.


Changes = tuple[Change, ...]


def combined(changes: Sequence[Change], size: int) -> Iterator[Changes]:
    """Every way to make exactly this many changes."""
    axes: dict[str, list[Change]] = {}
    for change in changes:
        axes.setdefault(change.axis, []).append(change)
    for chosen in combinations(axes.values(), size):
        yield from product(*chosen)


def by_axis(changes: Changes) -> dict[str, Any]:
    return {change.axis: change.value for change in changes}
