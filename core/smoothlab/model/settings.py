"""What makes a model of a corpus: the method, its parameters, the order and the conventions."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

from smoothlab.counts.trie import MARKERS
from smoothlab.errors import SettingError, one_of
from smoothlab.methods.parameters import Value
from smoothlab.methods.registry import DEFAULT_METHOD, method_named
from smoothlab.model.tuned_on import TunedOn
from smoothlab.support.limits import MAX_ORDER
from smoothlab.text.unknowns import GivenWords, parse_unk

IMPORTED = "arpa"  # The method of a model that was read from an ARPA file.


@dataclass(frozen=True)
class Settings:
    """Checked when made. Numbers, `prune` and parameters may be given as they would be typed."""

    method: str = DEFAULT_METHOD
    order: int = 3
    parameters: Mapping[str, Value] = field(default_factory=dict)
    markers: str = "both"
    unk: str = "open"
    vocabulary_size: int | None = None
    prune: tuple[int, ...] = ()
    tuned_on: TunedOn | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        one_of("markers", self.markers, MARKERS)
        if isinstance(self.unk, Iterable) and not isinstance(self.unk, str):
            vars(self)["unk"] = GivenWords.of(self.unk)
        parse_unk(self.unk)
        checked: dict[str, Any] = {
            "order": _whole("The order", self.order, 1, MAX_ORDER),
            "prune": _thresholds(self.prune),
        }
        if (size := self.vocabulary_size) is not None:
            checked["vocabulary_size"] = _whole("The vocabulary size", size, 1, 10**12)
        if self.method != IMPORTED:
            checked["parameters"] = method_named(self.method).parse(self.parameters)
        elif self.parameters:
            raise SettingError("An ARPA model has no parameters. Open the text to change them.")
        vars(self).update(checked)

    def changed(self, **changes: Any) -> Settings:
        """Any name that isn't a setting is a parameter, and None resets one.

        Another method starts from its default parameters. So does another order, if they were given
        order by order.
        """
        settings = {f.name: changes.pop(f.name) for f in fields(self) if f.name in changes}
        method = settings.get("method", self.method)
        kept = dict(self.parameters) if method == self.method else {}
        if str(settings.get("order", self.order)) != str(self.order) and any(
            name == "lambdas" or (isinstance(value, tuple) and len(value) > 1)
            for name, value in kept.items()
        ):
            kept = {}
        parameters = dict(settings.pop("parameters", kept))
        for name, value in changes.items():
            known_as = name if method == IMPORTED else method_named(method).parameter(name).name
            parameters[known_as] = value
        new = replace(self, parameters=parameters, **settings)
        if self.tuned_on is None or "tuned_on" in settings:
            return new
        same = tuple(
            name
            for name in self.tuned_on.parameters
            if method == self.method and new.parameters.get(name) == self.parameters.get(name)
        )
        return replace(new, tuned_on=self.tuned_on._replace(parameters=same) if same else None)


def _whole(name: str, given: Any, least: int, most: int) -> int:
    text = str(given).strip()
    if text.isdecimal() and len(text) < 19 and least <= int(text) <= most:
        return int(text)
    raise SettingError(f"{name} can't be {given!r}. Give a whole number from {least} to {most:,}.")


def _thresholds(given: str | int | Iterable[int]) -> tuple[int, ...]:
    figures = str(given).replace(",", " ").split() if isinstance(given, str | int) else given
    prune = tuple(_whole("A --prune figure", figure, 0, 10**9) for figure in figures)
    if prune and (prune[0] or list(prune) != sorted(prune)):
        raise SettingError(
            "--prune starts with 0, for the unigrams, and never goes down, as in 0,0,1. "
            "To drop rare words, use --unk min-count:N."
        )
    return prune if any(prune) else ()
