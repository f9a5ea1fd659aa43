"""A search pattern, as the word ids that may stand at each place.

A pattern is words with spaces between them. Each is cut by the corpus's tokeniser, so it may be
several tokens, and its alternatives may differ in length. A branch is one choice of lengths.
"""

import math
import re
from collections.abc import Sequence
from itertools import accumulate, chain, pairwise, product
from typing import NamedTuple

import numpy as np

from smoothlab.errors import InputError
from smoothlab.search.spellings import ANY_ONE, ANY_RUN, left_out, spellings
from smoothlab.support.arrays import Flags, Ints
from smoothlab.support.caching import remembered
from smoothlab.support.progress import report
from smoothlab.text.splitters import CHUNK
from smoothlab.text.stream import translation
from smoothlab.text.tokeniser import SPACE, Tokeniser
from smoothlab.text.vocabulary import END, START, UNKNOWN, Vocabulary

MOST_BRANCHES = 64
MOST_WILDCARDS = 32

_SIGN = re.compile(r"\\[*?|\\]|[*?|]")
_OR = "\n"  # No word holds one.
_MEANINGS = {"*": ANY_RUN, "?": ANY_ONE, "|": _OR}
_AS_IT_IS = "\\="  # Before one token, which the tokeniser might not give back if it were typed.
_MARKERS = ("<s>", "</s>")

Choices = tuple[str, ...]  # The tokens, with any wildcards, that may stand at one place.


class Branch(NamedTuple):
    slots: list[Ints]  # For each place, the ids that may stand there.
    bounds: list[int]  # The slot at which each word of the pattern starts, and the last one's end.


class Pattern(NamedTuple):
    words: list[str]  # As typed.
    variable: list[int]  # Which of them have wildcards or alternatives.
    branches: list[Branch]  # Longest first.

    def __str__(self) -> str:
        return " ".join(word.removeprefix(_AS_IT_IS) for word in self.words)


def escaped(text: str) -> str:
    """The pattern that matches just this text."""
    return re.sub(r"(?<!\S)(\?)(?!\S)|[*?|\\]", lambda sign: sign[1] or "\\" + sign[0], text)


def pattern_of(tokens: Sequence[str], tokeniser: Tokeniser) -> str:
    """The pattern that matches just these tokens."""
    if tokeniser.splitter:
        return " ".join(_AS_IT_IS + token for token in tokens)
    return escaped(("" if tokeniser.spaced else " ").join(tokens))


def is_literal(pattern: str) -> bool:
    """Whether it stands for one phrase at most."""
    return "<unk>" not in pattern and not any(map(_varies, pattern.split()))


def parse(
    pattern: str,
    tokeniser: Tokeniser,
    vocabulary: Vocabulary,
    punctuation: bool = True,
    known: Vocabulary | None = None,
) -> Pattern:
    """Without `punctuation`, no wildcard matches any. <unk> matches all that `known` lacks."""
    words = [word for word in CHUNK.findall(pattern) if tokeniser.splitter or tokeniser.split(word)]
    if not words:
        raise InputError("The pattern has no words. Give some, such as: look* at")
    shapes = [_shapes(word, tokeniser, before) for before, word in pairwise(["", *words])]
    if math.prod(map(len, shapes)) > MOST_BRANCHES:
        raise InputError(
            f"The pattern's alternatives of several tokens combine in over {MOST_BRANCHES} ways. "
            "Search for a part of it."
        )
    places = {choices for word in shapes for shape in word for choices in shape} | {(SPACE,)}
    if sum(map(_is_wild, {token for choices in places for token in choices})) > MOST_WILDCARDS:
        raise InputError(
            f"The pattern has over {MOST_WILDCARDS} different words with wildcards. Use fewer."
        )
    unwanted = left_out(vocabulary, punctuation).copy()
    if tokeniser.spaced and SPACE in vocabulary.ids:
        unwanted[vocabulary.ids[SPACE]] = True
    ids = {choices: _ids(choices, vocabulary, unwanted, known) for choices in places}
    branches = []
    for chosen in product(*shapes):
        parts = _joined(chosen, tokeniser)
        slots = [ids[choices] for choices in chain(*parts)]
        branches.append(Branch(slots, [0, *accumulate(map(len, parts))]))
    variable = [at for at, word in enumerate(words) if _varies(word)]
    return Pattern(words, variable, sorted(branches, key=lambda branch: -len(branch.slots)))


def _read(word: str) -> str:
    """With its signs resolved. A question mark alone is in no word, so it is no wildcard."""
    signs = _SIGN.sub(lambda sign: _MEANINGS.get(sign[0], sign[0][-1]), word)
    return _OR.join("?" if part == ANY_ONE else part for part in signs.split(_OR))


def _varies(word: str) -> bool:
    text = _read(word)
    return not word.startswith(_AS_IT_IS) and (_OR in text or _is_wild(text))


def _tokenised(text: str, tokeniser: Tokeniser, before: str) -> list[list[str]]:
    """The ways in which one alternative may have been cut into tokens."""
    if tokeniser.spaced and ANY_RUN in text:
        raise InputError(
            "Each token is a character here, so * could match without bound. "
            "Write ? for each character, or \\* for an asterisk."
        )
    if tokeniser.spaced:  # A character may be several code points.
        return [tokeniser.split(text.replace(ANY_ONE, ANY_RUN))]
    if tokeniser.splitter is None:
        return [tokeniser.split(text)]
    if text in (ANY_RUN, *_MARKERS) or (_is_wild(text) and tokeniser.has_words):
        return [[text]]
    if _is_wild(text):
        raise InputError(
            "A word may be any number of these tokens, so * and ? can't stand inside one. "
            "Search with --tokens words, or write \\* and \\? for the signs."
        )
    # A subword that follows a space may differ from one that opens a sentence.
    opening, inside = tokeniser.split(text), tokeniser.split(f"a {text}")
    inside = inside[len(tokeniser.split("a")) :]
    if not before and inside[1:] == opening:  # The space is a token alone: both would match.
        return [opening]
    return [inside] if before not in ("", *_MARKERS) else [inside, opening]


def _shapes(word: str, tokeniser: Tokeniser, before: str) -> list[list[Choices]]:
    """The alternatives of one token share a shape. A marker, or a longer one, has its own."""
    if word.startswith(_AS_IT_IS):
        return [[(word.removeprefix(_AS_IT_IS),)]]
    cuts = (_tokenised(part, tokeniser, before) for part in _read(word).split(_OR))
    alternatives = list(dict.fromkeys(map(tuple, chain(*cuts))))
    if not all(alternatives):
        raise InputError(
            "| needs a word on each side, with no space, as in cat|dog. For the sign, write \\|."
        )
    single = [tokens for tokens in alternatives if len(tokens) == 1 and tokens[0] not in _MARKERS]
    shapes: list[list[Choices]] = [[tuple(chain(*single))]] if single else []
    return shapes + [[(token,) for token in each] for each in alternatives if each not in single]


def _joined(words: Sequence[list[Choices]], tokeniser: Tokeniser) -> list[list[Choices]]:
    """With the gaps between words, where those are tokens; and `</s> <s>` as one boundary."""
    parts = [words[0]]
    for before, word in pairwise(words):
        neighbours = before[-1][0], word[0][0]
        if neighbours == ("</s>", "<s>"):
            word = word[1:]
        elif tokeniser.spaced and not {*neighbours} & {*_MARKERS}:
            parts[-1] = [*parts[-1], (SPACE,)]
        parts.append(word)
    return parts


def _is_wild(token: str) -> bool:
    return ANY_RUN in token or ANY_ONE in token


def _ids(
    choices: Choices, vocabulary: Vocabulary, unwanted: Flags, known: Vocabulary | None
) -> Ints:
    if len(choices) == 1 and not _is_wild(choices[0]) and choices[0] != "<unk>":
        return np.array([vocabulary.ids[word] for word in choices if word in vocabulary.ids], int)
    allowed = np.zeros(len(vocabulary), np.bool_)
    for token in choices:
        if _is_wild(token):
            report("Searching")
            found = spellings(vocabulary).matching(token)
            allowed[found[~unwanted.take(found)]] = True
            allowed[UNKNOWN] |= token == ANY_RUN
        elif token in vocabulary.ids:
            allowed[vocabulary.ids[token]] = True
    if "<unk>" in choices and known is not None and known is not vocabulary:
        allowed |= _lacked(known, vocabulary)
    return np.flatnonzero(allowed)


@remembered
def _lacked(known: Vocabulary, vocabulary: Vocabulary) -> Flags:
    lacked: Flags = translation(vocabulary, known) == UNKNOWN
    return lacked


def is_marker(slot: Ints) -> bool:
    return len(slot) == 1 and slot[0] in (START, END)


def as_flags(slot: Ints, vocabulary: Vocabulary) -> Flags:
    allowed = np.zeros(len(vocabulary), np.bool_)
    allowed[slot] = True
    return allowed
