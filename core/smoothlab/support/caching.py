"""Results that are worked out once, and kept with the object that they came from."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, cast

_MISSING = sentinel("_MISSING")


def remembered[Function: Callable[..., Any]](function: Function) -> Function:
    """Keep each result for as long as the first argument lives, by the other arguments.

    A function that reads nothing but its arguments can't be given a stale result.
    """

    @wraps(function)
    def recall(owner: object, *arguments: Hashable) -> Any:
        results, key = owner.__dict__.setdefault("_remembered", {}), (recall, arguments)
        if (result := results.get(key, _MISSING)) is _MISSING:
            result = results[key] = function(owner, *arguments)
        return result

    return cast(Function, recall)


def is_remembered(function: Callable[..., Any], owner: object, *arguments: Hashable) -> bool:
    return (function, arguments) in vars(owner).get("_remembered", ())
