"""A mixture's parts, as a table."""

from smoothlab.explanation.notation import decimal
from smoothlab.explanation.records import Rung
from smoothlab.explanation.sentence import TokenExplanation
from smoothlab.output import Column, Table


def parts_of(token: TokenExplanation) -> list[Rung]:
    """Those that add most come first. There are none unless the token's rungs are all parts."""
    mixed = all(rung.label for rung in token.rungs) and not any(
        rung.contribution for rung in token.rungs[:1]
    )
    return sorted(token.rungs[1:], key=lambda rung: -rung.contribution) if mixed else []


def parts_table(parts: list[Rung]) -> Table:
    figures = {
        "probability": [part.probability for part in parts],
        "weight": [part.figures["share"] for part in parts],
        "contribution": [part.contribution for part in parts],
    }
    return Table(
        Column("part", "part", [part.label for part in parts]),
        *(Column(name, name, list(map(float, each)), decimal) for name, each in figures.items()),
        Column("remark", "why", [" ".join(part.remarks) for part in parts]),
    )


def worked_out(token: TokenExplanation) -> list[Rung]:
    """The rungs that have arithmetic to show. A part's own ladder takes its place."""
    if not parts_of(token):
        return token.rungs
    rungs = token.rungs[:1]
    for part in token.rungs[1:]:
        rungs += [part] if part.equations[0].expression.operator else part.below
    return rungs
