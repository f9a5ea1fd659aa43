"""The figures in a caption, such as {P} or {count san francisco}: always the engine's own."""

import re
from collections.abc import Callable
from typing import NamedTuple

from smoothlab import ABSENT, InputError, Model, SettingError, method_named, one_of
from smoothlab.explanation import Number, decimal, from_log10, short_fraction
from smoothlab.exploration import phrase_ids
from smoothlab_tui.commands.command import whole
from smoothlab_tui.reports import figures
from smoothlab_tui.session.view import View

_PIECE = re.compile(r"\{\{|\}\}|\{[^{}]*\}|[{}]|[^{}]+")


class Figure(NamedTuple):
    """`{name argument @method}`."""

    name: str
    argument: str
    method: str


class Asked(NamedTuple):
    view: View
    model: Model
    argument: str

    @property
    def sentence(self) -> str:
        return self.argument or self.view.sentence


def _exact(number: Number) -> str:
    fraction = short_fraction(number)
    return str(fraction) if fraction and fraction.denominator < 100 else decimal(number, 3)


def _probability(asked: Asked) -> str:
    word, bar, history = asked.argument.partition("|")
    if not bar:
        score = asked.model.explain(asked.sentence).score
        return str(short_fraction(score.fraction or 0) or from_log10(score.log10_probability))
    if len(asked.model.tokeniser.split(word)) != 1:
        raise InputError("One word goes before the bar. Write {P word | the words before it}.")
    explanation = asked.model.explain(f"{history} {word}")
    at = len(asked.model.reader.sentence(history)[0]) - 1
    if at >= len(explanation):
        raise InputError(f"{word.strip()} is not scored under these markers. Name another word.")
    return _exact(explanation[at].probability)


def _factors(asked: Asked) -> str:
    return " × ".join(_exact(token.probability) for token in asked.model.explain(asked.sentence))


def _node(asked: Asked, longest: int) -> int:
    ids = phrase_ids(asked.model, asked.argument)
    if not 0 < len(ids) <= longest:
        raise SettingError(
            f"This figure takes 1 to {longest} words at this order. Raise the order."
        )
    return ABSENT if ABSENT in ids else asked.model.counts.node(ids)


def _moved(asked: Asked) -> str:
    explanation = asked.model.explain(asked.view.sentence)
    mass = explanation[asked.view.focus].mass if len(explanation) else None
    if mass is None:
        raise SettingError("No mass moves here. Choose a seen history, and a method that smooths.")
    return figures.percent(mass.moved)


def _counts_of_counts(asked: Asked) -> str:
    r = whole(asked.argument, "r in {N r}", 10**12)
    return f"{asked.model.counts.frequencies(asked.model.order).at(r):,}"


def _singletons(asked: Asked) -> str:
    found = asked.model.counts.frequencies(asked.model.order)
    return figures.percent(found.at(1) / max(1, found.tokens))


def _adjusted(asked: Asked) -> str:
    r = whole(asked.argument, "r in {r* r}", 10**12)
    found = asked.model.counts.frequencies(asked.model.order)
    if not found.at(r):
        raise SettingError(f"Nothing was seen {r} times, so it has no r*. Choose another r.")
    return decimal((r + 1) * found.at(r + 1) / found.at(r), 2)


def _value(asked: Asked) -> str:
    method = asked.model.method
    if not (parameter := method.parameter(asked.argument)).steps:
        raise SettingError(f"{parameter.name} is not one number. Name the dial's parameter.")
    return decimal(method.setting(parameter.name), 3)


FIGURES: dict[str, Callable[[Asked], str]] = {
    "P": _probability,
    "factors": _factors,
    "bits": lambda a: figures.amount(a.model.explain(a.sentence).score.bits),
    "perplexity": lambda a: figures.amount(a.model.explain(a.sentence).score.perplexity),
    "moved": _moved,
    "count": lambda a: f"{a.model.counts.count[_node(a, a.model.order)]:,}",
    "contexts": lambda a: f"{a.model.counts.continuation[_node(a, a.model.order - 1)]:,}",
    "N": _counts_of_counts,
    "r*": _adjusted,
    "singletons": _singletons,
    "ngrams": lambda a: f"{a.model.counts.frequencies(a.model.order).types:,}",
    "value": _value,
    "V": lambda a: f"{a.model.vocabulary_size:,}",
    "types": lambda a: f"{a.model.vocabulary.types:,}",
    "words": lambda a: f"{a.model.corpus.require_text().words:,}",
    "sentences": lambda a: f"{a.model.corpus.require_text().sentences:,}",
}


def parse_caption(text: str) -> list[str | Figure]:
    return list(map(_piece, _PIECE.findall(text)))


def _piece(piece: str) -> str | Figure:
    if piece in ("{", "}"):
        raise InputError(f"A {piece} has no partner. For the sign itself, write {piece * 2}.")
    if piece in ("{{", "}}"):
        return piece[0]
    if not piece.startswith("{"):
        return piece
    asked, _, method = piece[1:-1].partition(" @")
    name, _, argument = asked.strip().partition(" ")
    method = method.strip() and method_named(method.strip()).name
    return Figure(one_of("figure", name, FIGURES), argument.strip(), method)


def fill(caption: str, view: View) -> str:
    return "".join(p if isinstance(p, str) else _worked(p, view) for p in parse_caption(caption))


def _worked(figure: Figure, view: View) -> str:
    model = view.model
    if figure.method:
        model.require_counts()
        model = model.vary(**vars(view.state.model_set.settings_for(figure.method, model.settings)))
    return FIGURES[figure.name](Asked(view, view.recalling(model), figure.argument))
