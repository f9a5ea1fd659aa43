"""`--unk`: which training words become <unk>."""

import numpy as np

from smoothlab.errors import SettingError
from smoothlab.files.sources import input_files
from smoothlab.support.arrays import Ints
from smoothlab.text.tokeniser import MARKER_SPELLINGS, Tokeniser
from smoothlab.text.vocabulary import FIRST_WORD, Vocabulary

UNK_FORMS = ("open", "rarest:N", "min-count:N", "top:N", "list:FILE", "none")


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
        blocks = (block for file in input_files([argument]) for block in file.blocks())
        listed = {token for block in blocks for token in tokeniser.split(block)}
        return Vocabulary(sorted(listed - MARKER_SPELLINGS.keys()))
    frequencies, first_seen = frequencies[FIRST_WORD:], first_seen[FIRST_WORD:]
    if policy == "min-count":
        kept = np.flatnonzero(frequencies >= int(argument))
    elif policy == "rarest":
        kept = np.lexsort((first_seen, frequencies))[int(argument) :]
    else:
        kept = np.lexsort((first_seen, -frequencies))[: int(argument)]
    return Vocabulary(vocabulary.words[FIRST_WORD + word] for word in np.sort(kept).tolist())
