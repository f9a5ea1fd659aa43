"""`--unk`: which training words become <unk>."""

import re
import zlib

import numpy as np

from smoothlab.errors import InputError, SettingError
from smoothlab.files.sources import input_files
from smoothlab.files.word_lists import listed_words
from smoothlab.support.arrays import Ints
from smoothlab.text.splitters import Tokens, text_of
from smoothlab.text.tokeniser import AS_GIVEN, Tokeniser
from smoothlab.text.vocabulary import FIRST_WORD, MARKER_IDS, UNKNOWN, Vocabulary

UNK_FORMS = ("open", "rarest:N", "min-count:N", "top:N", "list:FILE", "none")
_KALDI_SYMBOLS = {"<eps>", "#0"}
_UNKNOWN = re.compile(r"<unk>|\[unk\]", re.IGNORECASE)


class GivenWords(str):
    """The rule `list:FILE`, for words that came from Python and so have no file."""

    words: frozenset[str]

    @classmethod
    def of(cls, given: Tokens) -> GivenWords:
        stripped = (word.strip() if isinstance(word, str) else word for word in given)
        words = sorted(set(AS_GIVEN.split(text_of(word for word in stripped if word != ""))))
        digest = zlib.crc32(" ".join(words).encode(errors="surrogatepass"))
        rule = cls(f"list:{len(words)}-words-{digest:08x}")
        rule.words = frozenset(words)
        return rule


def parse_unk(unk: str) -> tuple[str, str]:
    """The policy's name and its argument."""
    policy, _, argument = str(unk).partition(":")
    if (
        unk in ("open", "none")
        or (policy == "list" and argument)
        or (f"{policy}:N" in UNK_FORMS and argument.isdecimal() and len(argument) < 19)
    ):
        return policy, argument
    raise SettingError(
        f"Can't read --unk {unk!r}. Use one of {', '.join(UNK_FORMS)}, where N is a whole number."
    )


def restrict(
    vocabulary: Vocabulary, unk: str, frequencies: Ints, first_seen: Ints, tokeniser: Tokeniser
) -> Vocabulary:
    """The vocabulary that the policy leaves. Ties go by first appearance."""
    policy, argument = parse_unk(unk)
    if policy in ("open", "none"):
        return vocabulary
    if policy == "list":
        listed = unk.words if isinstance(unk, GivenWords) else _listed(argument)
        return _word_list(argument, listed, tokeniser)
    frequencies, first_seen = frequencies[FIRST_WORD:], first_seen[FIRST_WORD:]
    if policy == "min-count":
        kept = np.flatnonzero(frequencies >= int(argument))
    elif policy == "rarest":
        kept = np.lexsort((first_seen, frequencies))[int(argument) :]
    else:
        kept = np.lexsort((first_seen, -frequencies))[: int(argument)]
    return vocabulary.keeping(FIRST_WORD + np.sort(kept))


def _listed(source: str) -> frozenset[str]:
    words = frozenset(word for file in input_files([source]) for word in listed_words(file))
    return words - _KALDI_SYMBOLS


def _word_list(source: str, listed: frozenset[str], tokeniser: Tokeniser) -> Vocabulary:
    own = set() if "<unk>" in listed else set(filter(_UNKNOWN.fullmatch, listed))
    # A list for subwords holds subwords.
    words = set((AS_GIVEN if tokeniser.splitter else tokeniser).split(" ".join(listed - own)))
    words -= MARKER_IDS.keys()
    if not words:
        raise InputError(f"The word list {source} has no words. Give one word on each line.")
    return Vocabulary(sorted(words), dict.fromkeys(sorted(own), UNKNOWN))
