"""Results that are kept with the object that they were worked out from."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


def remembered(function: Function) -> Function:
    """Keep each result for as long as the first argument lives, by the other arguments.

    A function that reads nothing but its arguments can't be given a stale result.
    """

    @wraps(function)
    def recall(owner: object, *arguments: Hashable) -> Any:
        results, key = vars(owner).setdefault("_remembered", {}), (recall, arguments)
        try:
            return results[key]
        except KeyError:
            pass
        return results.setdefault(key, function(owner, *arguments))

    return cast(Function, recall)


def is_remembered(function: Callable[..., Any], owner: object, *arguments: Hashable) -> bool:
    return (function, arguments) in vars(owner).get("_remembered", ())
