"""Words that behave alike: those that have the same kinds of neighbours."""

from typing import NamedTuple, cast

from smoothlab.counts.clustering import find_classes
from smoothlab.counts.counts import Counts
from smoothlab.errors import InputError, check_top
from smoothlab.methods.catalogue.class_based import ClassBased
from smoothlab.methods.word_classes import WordClasses, usual_number
from smoothlab.model.model import Model
from smoothlab.search.near_words import near_words
from smoothlab.search.spellings import left_out
from smoothlab.support.arrays import Ints
from smoothlab.support.caching import remembered
from smoothlab.text.vocabulary import FIRST_WORD, UNKNOWN


class WordClass(NamedTuple):
    number: int  # From 1, by falling `tokens`.
    size: int  # How many different words it has.
    tokens: int  # How often they occur in all.
    words: list[str]  # The commonest first.
    counts: list[int]


def classes(
    model: Model,
    word: str | None = None,
    *,
    number: int | None = None,
    top: int | None = 10,
    punctuation: bool = True,
) -> list[WordClass]:
    """Every class, or the one that holds `word`, each with its `top` words (None for all).

    They are the classes that `class-based` uses, with `number` as its `classes`.
    """
    counts, method = model.require_counts(), model.method
    check_top(top)
    wanted = None if word is None else _seen_word(model, word)
    if number is None and isinstance(method, ClassBased):
        found = method.classes
    else:
        given = ClassBased.parse({"classes": number}).get("classes") or usual_number(counts)
        found = WordClasses(method.basis, _found(counts, int(cast(float, given))))
    unlisted = left_out(counts.vocabulary, punctuation)
    if wanted is not None and unlisted[wanted]:
        raise InputError(f"{word!r} is punctuation, which is being left out. Give another word.")
    numbers = range(FIRST_WORD, found.ids) if wanted is None else [int(found.class_of[wanted])]
    listed = []
    for each in numbers:
        members = found.members(each)
        if not len(shown := members[~unlisted.take(members)]):
            continue
        words = [counts.vocabulary.words[member] for member in shown[:top].tolist()]
        tallies = counts.count[shown[:top]].tolist()
        tokens = int(found.total[each])
        listed.append(WordClass(each - FIRST_WORD + 1, len(members), tokens, words, tallies))
    return listed


@remembered
def _found(counts: Counts, number: int) -> Ints:
    return find_classes(counts, number)


def _seen_word(model: Model, word: str) -> int:
    ids = model.reader.sentence(word)[1][:-1].tolist()
    if len(ids) != 1:
        raise InputError(f"{word!r} is not one word. Give one word, or none to see every class.")
    is_unknown = ids[0] <= UNKNOWN and word.strip() != "<unk>"
    if is_unknown or not model.counts.count[ids[0]]:
        near = near_words(model.vocabulary, model.tokeniser.normalise(word))
        remedy = f"Did you mean {' or '.join(map(repr, near))}?" if near else "Try another word."
        raise InputError(f"{word!r} is not among the counted words, so it has no class. {remedy}")
    return int(ids[0])
