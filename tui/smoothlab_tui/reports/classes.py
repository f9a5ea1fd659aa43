"""Words that behave alike."""

from smoothlab import Model, exploration
from smoothlab.output import Column, Table
from smoothlab_tui.reports.figures import counted
from smoothlab_tui.reports.report import Report


def classes(
    model: Model,
    word: str,
    number: int | None = None,
    top: int | None = None,
    punctuation: bool = True,
) -> Report:
    """Every class with its commonest words; or, given a word, all of the words of its class."""
    top = top if word else top or 10
    found = exploration.classes(
        model, word or None, number=number, top=top, punctuation=punctuation
    )
    # A class that is nearly all one common word shows little, so such ones come last.
    found.sort(key=lambda each: each.counts[0] - each.tokens)

    def data() -> list[dict[str, object]]:
        return [each._asdict() for each in found]

    if word:
        [one] = found
        size = f"{counted(one.size, 'word')}, {counted(one.tokens, 'token')}"
        table = Table(Column("word", "word", one.words), _whole("count", one.counts))
        return Report(f"Words like “{word}”", table, [f"Class {one.number}: {size}."], data=data)
    table = Table(
        _whole("class", [each.number for each in found]),
        _whole("size", [each.size for each in found]),
        _whole("tokens", [each.tokens for each in found]),
        Column("words", "commonest words", [" ".join(each.words) for each in found]),
    )
    return Report("Words that behave alike", table, data=data)


def _whole(name: str, values: list[int]) -> Column:
    return Column(name, name, values, "{:,}".format)
