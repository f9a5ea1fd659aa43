"""Results that are worked out once, and kept with the object that they came from."""

import sys
from collections.abc import Callable, Hashable
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar, cast

if TYPE_CHECKING or sys.version_info >= (3, 12):
    from functools import cached_property
else:

    class cached_property:
        """Without the lock that Python 3.11 shares among all instances of a class."""

        def __init__(self, compute: Callable[[Any], Any]) -> None:
            self._compute = compute
            self.__doc__ = compute.__doc__

        def __get__(self, instance: Any, owner: type) -> Any:
            if instance is None:
                return self
            value = instance.__dict__[self._compute.__name__] = self._compute(instance)
            return value


__all__ = ["cached_property", "is_remembered", "remembered"]

Function = TypeVar("Function", bound=Callable[..., Any])
_MISSING = object()


def remembered(function: Function) -> Function:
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
