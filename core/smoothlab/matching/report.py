"""What a search found, in words, with that arithmetic beside ours."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from fractions import Fraction
from itertools import zip_longest
from textwrap import TextWrapper
from typing import Any, NamedTuple

from smoothlab.explanation.export import finite
from smoothlab.explanation.notation import TEXT, counted, decimal, from_log10
from smoothlab.explanation.records import Number
from smoothlab.matching.calculation import Calculation, Factor, Ratio, log10
from smoothlab.matching.changes import PLAUSIBLE, USUAL, Change, Changes
from smoothlab.matching.products import PROBABILITY, Form, Product
from smoothlab.matching.target import Target
from smoothlab.model.score import READABLE_DIGITS, power_of_ten
from smoothlab.output import Column, Table, aligned, inert

_ITEM = TextWrapper(78, "  - ", "    ", break_long_words=False, break_on_hyphens=False)
_UNBROKEN = re.compile(r" = (?=[\d,]+[:,.](?!\d))|= | [-+×/] ")
_SHOWN = 3  # Ties that get their arithmetic...
_NAMED = 8  # ...and that are named at all, in text.


class Worked(NamedTuple):
    """One factor, with its figures put in."""

    factor: Factor
    arithmetic: str
    value: Number | None  # None if it is not scored.


class Derivation(NamedTuple):
    """One way from the counts to a number."""

    calculation: Calculation
    slips: Changes
    product: Product

    @classmethod
    def whole(cls, calculation: Calculation) -> Derivation:
        return cls(calculation, (), Product((), tuple(range(len(calculation.factors)))))

    def lines(self) -> list[Worked]:
        values = self.calculation.values(self.slips)
        ratios = self.calculation.ratios(self.slips, exact=True)
        lines = []
        for at, (factor, value) in enumerate(zip(self.calculation.factors, values, strict=True)):
            text = _written(ratios[at]) if ratios else TEXT.number(value)
            if at not in self.product.places:
                lines.append(Worked(factor, "left out", None))
            elif places := self.product.decimals:
                rounded = self.product.rounded(float(value))
                lines.append(Worked(factor, f"{text} ≈ {rounded:.{places}f}", rounded))
            else:
                lines.append(Worked(factor, text, value))
        return lines

    def as_data(self) -> dict[str, Any]:
        lines = self.lines()
        log, fraction = _product(lines)
        return {
            "factors": [
                {
                    "word": line.factor.word,
                    "history": list(line.factor.history),
                    "arithmetic": line.arithmetic,
                    "value": None if line.value is None else float(line.value),
                }
                for line in lines
            ],
            "log10_probability": finite(log),
            "fraction": None if fraction is None else str(fraction),
            "form": self.product.form.name,
            "value": finite(_in_form(lines, self.product.form)),
        }


class Match(NamedTuple):
    changes: Changes
    derivation: Derivation

    @property
    def rarity(self) -> int:
        return sum(change.rarity for change in self.changes)

    @property
    def is_figure(self) -> bool:
        """Whether the number is a step of the working, and no product."""
        return any(change.axis == "figure" for change in self.changes)

    @property
    def is_ours(self) -> bool:
        """Whether it is our own result, at most written another way."""
        product = self.derivation.product
        rewritten = all(change.axis in ("form", "rounding") for change in self.changes)
        return rewritten and not (product.decimals or product.form.more_tokens)


class Section(NamedTuple):
    """A part of the report. Its table has `factor` and `ours`, and may have `yours`."""

    opening: Sequence[str] = ()
    changes: Sequence[str] = ()
    remark: str = ""
    table: Table | None = None

    def text(self) -> str:
        lines = [*map(inert, self.opening), *map(_item, self.changes)]
        if self.remark:
            lines.append(f"  {self.remark}")
        if self.table is not None:
            lines += ["", *(f"    {line}" for line in aligned(self.table))]
        return "\n".join(lines)


@dataclass(frozen=True)
class Matches:
    target: Target
    ours: Derivation
    matches: list[Match]  # All have the same number of changes: the fewest that fit.
    searched: int  # The most changes that were tried together.
    tried: int
    vague: bool  # Whether the number has so few digits that luck could explain a match.
    left_out: list[str]
    crowded: bool  # Whether many numbers as brief as this one would find some match.

    @property
    def found(self) -> bool:
        return bool(self.matches)

    @property
    def agrees(self) -> bool:
        """Whether our probability already is that number."""
        return self.found and not self.matches[0].changes

    @property
    def slip(self) -> Change | None:
        """The one change that explains the number, if it has no rival and is not likely luck."""
        if not self.found or self.vague or len(self.matches[0].changes) != 1:
            return None
        best, *others = self.matches
        is_ahead = all(other.rarity > best.rarity for other in others)
        is_common = best.rarity <= (USUAL if self.crowded else PLAUSIBLE)
        return best.changes[0] if is_ahead and is_common else None

    def __str__(self) -> str:
        return self.text()

    def text(self) -> str:
        """Safe to print on a terminal."""
        return "\n\n".join(section.text() for section in self.sections()) + "\n"

    def sections(self) -> Iterator[Section]:
        ours = self.ours.lines()
        if self.agrees or not self.found:
            yield Section([self._verdict(ours)], table=self.our_table())
        else:
            yield Section([self._verdict(ours)])
            yield from self._explanations(ours)
        if notes := list(self._notes()):
            yield Section(notes)

    def our_table(self) -> Table:
        ours = self.ours.lines()
        factors = Column("factor", "", [*(str(line.factor) for line in ours), _total(ours)])
        arithmetic = [*(line.arithmetic for line in ours), _product_text(ours)]
        return Table(factors, Column("ours", "", arithmetic))

    def _verdict(self, ours: list[Worked]) -> str:
        number, ties = self.target.text, len(self.matches)
        changes = counted(self.searched, "change")
        if self.agrees:
            return f"{number} is our answer too: {_product_text(ours)}."
        if not self.found:
            return f"Nothing fits {number}, in {self.tried:,} tries of up to {changes}. Ours is:"
        if self.matches[0].is_ours:
            same = f"{number} is our answer too, written another way."
            return f"{same} {ties} explanations tie, with {changes} each." if ties > 1 else same
        if self.matches[0].is_figure and self.searched == 1:
            others = f" {ties} explanations fit; the likeliest is first." if ties > 1 else ""
            return f"{number} is in our working too.{others}"
        if ties > 1 and self.matches[0].rarity < self.matches[1].rarity:
            return f"{ties} explanations of {number} have {changes} each; the likeliest is first."
        if ties > 1:
            return f"{ties} explanations of {number} tie, with {changes} each."
        return f"{number} is what you get with {changes}:"

    def _explanations(self, ours: list[Worked]) -> Iterator[Section]:
        shown: dict[tuple[tuple[str, ...], ...], int] = {}
        for number, each in enumerate(self.matches[:_NAMED], start=1):
            changes, yours = each
            opening = [f"Explanation {number}"] if self.matches[1:] else []
            section = Section(opening, [change.text for change in changes])
            if each.is_figure:
                yield section
                continue
            rows = _side_by_side(ours, yours.lines(), yours.product.form)
            if (cells := tuple(zip(*rows, strict=True))) in shown:
                remark = f"The arithmetic is that of explanation {shown[cells]}."
                section = section._replace(remark=remark)
            elif len(shown) < _SHOWN:
                shown[cells] = number
                names, titles = ("factor", "ours", "yours", "differs"), ("", "ours", "yours", "")
                section = section._replace(
                    table=Table(*map(Column, names, titles, cells, strict=True))
                )
            yield section
        if rest := len(self.matches[_NAMED:]):
            yield Section([f"And {rest} more."])

    def _notes(self) -> Iterator[str]:
        if self.vague:
            what = "a match can be luck" if self.found else "more changes would fit by luck alone"
            yield f"With so few digits, {what}. Give more digits, or the fraction."
        if not self.found:
            yield "Check that the corpus is the same; if your exercise states V, give it too."
        if not self.agrees:
            yield from (f"Not tried: {what}." for what in self.left_out)

    def as_data(self) -> dict[str, Any]:
        return {
            "number": self.target.text,
            "found": self.found,
            "agrees": self.agrees,
            "ours": self.ours.as_data(),
            "matches": [
                {"changes": [change.text for change in each.changes], **each.derivation.as_data()}
                for each in self.matches
            ],
            "most_changes": self.searched,
            "tried": self.tried,
            "too_few_digits": self.vague,
            "left_out": self.left_out,
        }


def _item(text: str) -> str:
    """Wrapped, but not inside `c(h) = 3` or `r* / N`."""
    whole = _UNBROKEN.sub(lambda found: found[0].replace(" ", "\0"), inert(text))
    return _ITEM.fill(whole).replace("\0", " ")


def _written(ratio: Ratio) -> str:
    """`(1 + 1) / (3 + 9) = 2/12`: not reduced, so that it can be checked against the counts."""
    count, added, total, extra = (decimal(number, 8) for number in ratio)
    above, below = decimal(ratio.seen + ratio.added, 8), decimal(ratio.total + ratio.extra, 8)
    if not ratio.added:
        return f"{above}/{below}" if ratio.total else "0"
    divisor = f"({total} + {extra})" if ratio.extra else total
    return f"({count} + {added}) / {divisor} = {above}/{below}"


def _product(lines: list[Worked]) -> tuple[float, Fraction | None]:
    values = [line.value for line in lines if line.value is not None]
    log = sum(map(log10, values))
    exact = math.prod(values) if log > -READABLE_DIGITS else None
    short = isinstance(exact, Fraction) and 1 < exact.denominator < 10**READABLE_DIGITS
    return log, Fraction(exact) if short and exact else None


def _total(lines: list[Worked]) -> str:
    return "product" if len(lines) > 1 else "result"


def _product_text(lines: list[Worked]) -> str:
    log, fraction = _product(lines)
    return f"{fraction} = {from_log10(log, 4)}" if fraction else from_log10(log, 4)


def _in_form(lines: list[Worked], form: Form) -> float:
    scored = sum(line.value is not None for line in lines)
    value = power_of_ten(form.size(_product(lines)[0], scored))
    return -value if form.scale and not form.name.startswith("-") else value


def _side_by_side(ours: list[Worked], yours: list[Worked], form: Form) -> list[list[str]]:
    rows: list[list[str]] = []
    left, right = ([line.factor.word.lower() for line in lines] for lines in (ours, yours))
    for _, a, b, c, d in SequenceMatcher(None, left, right, autojunk=False).get_opcodes():
        rows += [_row(*pair) for pair in zip_longest(ours[a:b], yours[c:d])]
    if all(row[-1] for row in rows) or sum(line.value is not None for line in yours) == 1:
        rows = [[*row[:-1], ""] for row in rows]
    rows.append([_total(ours), _product_text(ours), _product_text(yours), ""])
    if form != PROBABILITY:
        our_form = form._replace(more_tokens=form.more_tokens and 0)
        figures = _in_form(ours, our_form), _in_form(yours, form)
        rows.append([form.name, *(decimal(figure, 6) for figure in figures), ""])
    return rows


def _row(ours: Worked | None, yours: Worked | None) -> list[str]:
    either = ours or yours
    assert either
    left, right = (line.arithmetic if line else "left out" for line in (ours, yours))
    if yours and yours.value is not None and yours.factor[:2] != either.factor[:2]:
        right = f"{yours.factor} = {right}"
    same = ours and yours and ours.arithmetic == yours.arithmetic
    return [str(either.factor), left, right, "" if same else "← differs"]
