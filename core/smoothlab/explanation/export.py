"""An explanation written out: as text, Markdown or LaTeX, or as data for JSON."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from smoothlab.errors import SettingError, one_of
from smoothlab.explanation.notation import (
    DIGITS,
    TEXT,
    as_counted,
    counted,
    decimal,
    from_log10,
    short_fraction,
)
from smoothlab.explanation.parts import parts_of, parts_table, worked_out
from smoothlab.explanation.records import GAP, PROBABILITY, SCORE, Equation, Name, Number
from smoothlab.explanation.sentence import Explanation, TokenExplanation, vocabulary_contents
from smoothlab.explanation.styles import STYLES, Steps, Text
from smoothlab.methods.parameters import written
from smoothlab.methods.terms import Symbol
from smoothlab.output import Column, Table

# The ladder's columns: a figure's role, and its title. Each means the same under every method.
_FIGURES = {
    "count": "count",
    "continuation": "continuation",
    "total": "total",
    "discount": "discount",  # Is taken from the count.
    "kept": "kept",  # Multiplies the count.
    "weight": "backoff",  # Multiplies the order below.
    "share": "weight",  # Multiplies a mixture's part.
}
JOINT_NOTE = "Textbooks stop at the joint figure, r*/N. P is normalised, so that its row sums to 1."
_LONGEST_DENOMINATOR = 10**7  # For programs.
_MOST_FACTORS = 12  # In a product that is written out.
_LETTERS = {"h": "h", "w": "w", "hw": "hw"}
_GAP = Name(Symbol(GAP, "any word: this level skips that position"), (), "")


def write(
    explanation: Explanation, style: str = "text", tokens: Iterable[int] | None = None
) -> str:
    """The sentence's score, then the arithmetic of each token, or of those with these indices."""
    page = STYLES[one_of("style", style, STYLES)]
    chosen = {place: explanation[place] for place in _places(explanation, tokens)}
    sections = [_summary(page, explanation)]
    for place, token in chosen.items():
        number = f"{place + 1}. " if len(explanation) > 1 or not explanation.asked else ""
        sections += _token(page, number, token, explanation.method.normalised)
    if names := legend(chosen.values()):
        rounded = f"h is the history and w the word. Decimals are rounded to {DIGITS} figures."
        sections.append([page.heading("Symbols"), page.legend(names), page.sentences([rounded])])
    return page.page(sections)


def _places(explanation: Explanation, tokens: Iterable[int] | None) -> Sequence[int]:
    places = range(len(explanation))
    try:
        return places if tokens is None else [places[index] for index in tokens]
    except IndexError:
        raise SettingError(
            f"The sentence has {len(places)} scored tokens. Choose among those."
        ) from None


def _summary(page: Text, explanation: Explanation) -> list[str]:
    method, score = explanation.method, explanation.score
    settings = [method.title, f"order {method.order}"]
    settings += [f"{name} = {value}" for name, value in _parameters(explanation).items()]
    lines = [f"{', '.join(settings)}. {vocabulary_contents(method.basis)}."]
    if explanation.asked and len(explanation) == 1:
        return [page.heading(score.text.strip(), depth=0), page.sentences(lines + method.notes())]
    if explanation.asked:
        lines.append("The words are scored one after another, and no marker is added.")
    if explanation.to_blame:
        blamed = dict.fromkeys(" ".join([*c.history, c.word]) for c in explanation.to_blame)
        totals = f"The product is 0 because of {', '.join(f'“{ngram}”' for ngram in blamed)}."
    elif method.normalised:
        totals = (
            f"log10 P = {decimal(score.log10_probability)}, or {decimal(score.bits)} bits; "
            f"perplexity {decimal(score.perplexity)} over {counted(score.length, 'token')}."
        )
    else:
        totals = f"log10 S = {decimal(score.log10_probability)}. It is a score, not a probability."
    return [
        page.heading(f"“{score.text.strip()}”", depth=0),
        page.sentences(lines),
        page.equations([product(page, explanation)]),
        page.sentences([totals, *method.notes()]),
    ]


def _parameters(explanation: Explanation) -> dict[str, str]:
    """Those that are short enough to list; a tuned table shows in the arithmetic."""
    method = explanation.method
    values = {
        name: written(value, DIGITS)
        for name, value in method.values.items()
        if (name in method.given or isinstance(value, str | float | int))
        and not method.parameter(name).bulky
    }
    return {name: text if len(text) < 40 else "a table" for name, text in values.items()}


def product(page: Text, explanation: Explanation) -> Steps:
    notation, score = page.notation, explanation.score
    letter = "P" if explanation.method.normalised else "S"
    exact = short_fraction(score.fraction or 0)

    def factor(place: int) -> str:
        token = explanation[place]
        if score.fraction is None:
            return notation.decimal(token.probability)
        if token.rungs and (counts := as_counted(token.rungs[0].equations[0])):
            return notation.ratio(*counts)
        fraction = short_fraction(token.probability)
        return notation.fraction(fraction) if fraction else notation.decimal(token.probability)

    if len(explanation) > _MOST_FACTORS:
        factors = [*map(factor, range(_MOST_FACTORS - 2)), "...", factor(-1)]
    else:
        factors = list(map(factor, range(len(explanation))))
    steps = [notation.operation("*", "", "").join(factors)] if factors else []
    steps += [notation.fraction(exact)] if exact else []
    steps.append(page.number(from_log10(score.log10_probability, DIGITS)))
    return [letter, *dict.fromkeys(steps)]


def _token(page: Text, number: str, token: TokenExplanation, normalised: bool) -> list[list[str]]:
    name = Name(PROBABILITY if normalised else SCORE, token.context.history, token.context.word)
    title, notes = f"{number}{name} = {TEXT.result(token.probability)}", token.notes
    if token.joint:
        title += f"; {token.joint.name} = {TEXT.result(token.joint.value)}"
        notes = [JOINT_NOTE, *notes]
    parts = [page.heading(title), page.sentences(notes)]
    layered = len(token.rungs) > 1
    for rung in worked_out(token):
        label = [f"{rung.title}:"] if layered else []
        opening = " ".join(label + rung.notes[:1])
        parts.append(page.sentences([opening, *rung.notes[1:]] if opening else []))
        parts.append(page.equations([page.notation.steps(each) for each in rung.equations]))
        if rung.asides:
            parts.append(page.sentences(["Behind these figures:"]))
            parts.append(page.equations([page.notation.steps(each) for each in rung.asides]))
        parts.append(page.sentences(rung.remarks))
    if layered:
        name_of_table = "The parts" if parts_of(token) else "The ladder"
        parts.append(page.sentences([f"{name_of_table}, whose contributions sum to the result:"]))
        parts.append(page.table(ladder(token)))
    return [[*parts, page.sentences([str(token.mass)] if token.mass else [])]]


def ladder(token: TokenExplanation) -> Table:
    """A row for each order, from the top, with the columns that this method fills; or the parts."""
    if parts := parts_of(token):
        return parts_table(parts)
    rungs = token.rungs
    word = token.context.word
    ngrams = [r.label or (" ".join([*r.history, word]) if r.order else "1/V") for r in rungs]
    figures = {
        role: [float(rung.figures[role]) if role in rung.figures else None for rung in rungs]
        for role in _FIGURES
        if any(role in rung.figures for rung in rungs)
    } | {"contribution": [float(rung.contribution) for rung in rungs]}
    return Table(
        Column("order", "order", [None if r.label else r.order for r in rungs], absent=""),
        Column("n-gram", "n-gram", ngrams),
        *(
            Column(role, _FIGURES.get(role, role), values, decimal, absent="")
            for role, values in figures.items()
        ),
    )


def legend(tokens: Iterable[TokenExplanation]) -> list[Name]:
    """Each symbol that these tokens use, once, with h and w for its words.

    Where it is written differently with no history, its meaning says so.
    """
    rungs = [rung for token in tokens for rung in worked_out(token)]
    used = [name for rung in rungs for name in rung.names() if name.symbol.meaning]
    bare = {name.symbol for name in used if name.template != name.symbol.text}
    names = []
    for symbol in dict.fromkeys(name.symbol for name in used):
        meaning = symbol.meaning
        if symbol in bare:
            meaning += f" (written {symbol.bare.format(**_LETTERS)} if h is empty)"
        names.append(Name(Symbol(symbol.text.format(**_LETTERS), meaning), (), ""))
    return [*names, _GAP] if any(GAP in rung.history for rung in rungs) else names


def as_data(explanation: Explanation, tokens: Iterable[int] | None = None) -> dict[str, Any]:
    """What JSON can hold: the logarithm of 0 and an infinite perplexity are None."""
    method, score = explanation.method, explanation.score
    chosen = [(place, explanation[place]) for place in _places(explanation, tokens)]
    return {
        "text": score.text,
        "method": method.name,
        "order": method.order,
        "parameters": {
            name: value
            for name, value in method.values.items()
            if value is not None and not method.parameter(name).bulky
        },
        "vocabulary_size": method.basis.size,
        "probability": score.probability,
        "log10_probability": finite(score.log10_probability),
        "fraction": None if score.fraction is None else str(score.fraction),
        "perplexity": finite(score.perplexity) if method.normalised else None,
        "notes": method.notes(),
        "tokens": [
            {"unknown": score.tokens[place].unknown, **_token_data(token)}
            for place, token in chosen
        ],
        "symbols": [
            {"symbol": str(name), "meaning": name.symbol.meaning}
            for name in legend(token for _, token in chosen)
        ],
    }


def finite(number: float) -> float | None:
    return number if math.isfinite(number) else None


def fraction_text(number: Number) -> str | None:
    exact = isinstance(number, Fraction | int) and number.denominator < _LONGEST_DENOMINATOR
    return str(number) if exact else None


def _token_data(token: TokenExplanation) -> dict[str, Any]:
    mass = token.mass
    return {
        "token": token.token,
        "word": token.context.word,
        "history": list(token.context.history),
        "probability": float(token.probability),
        "fraction": fraction_text(token.probability),
        "joint": token.joint and _equation_data(token.joint),
        "notes": token.notes,
        "mass": mass and {**mass._asdict(), "history": list(mass.history), "text": str(mass)},
        "ladder": [
            {
                "order": rung.order,
                **({"label": rung.label} if rung.label else {}),
                "history": list(rung.history),
                "probability": float(rung.probability),
                **{role: float(figure) for role, figure in rung.figures.items()},
                "contribution": float(rung.contribution),
                "equations": list(map(_equation_data, rung.equations)),
                "asides": list(map(_equation_data, rung.asides)),
                "notes": rung.notes + rung.remarks,
            }
            for rung in token.rungs
        ],
    }


def _equation_data(equation: Equation) -> dict[str, Any]:
    return {
        "name": str(equation.name),
        "formula": TEXT.formula(equation),
        "filled": TEXT.filled(equation),
        "value": float(equation.value),
        "fraction": fraction_text(equation.value),
    }
