"""A block's unknown words, as its tokeniser spells them."""

import numpy as np

from smoothlab.support.arrays import Ints
from smoothlab.text.blocks import Block
from smoothlab.text.chunks import chunks_of
from smoothlab.text.encoder import Encoder
from smoothlab.text.vocabulary import UNKNOWN, Vocabulary


def unknown_words(block: Block, vocabulary: Vocabulary) -> list[str]:
    """In order, with repeats. The block is encoded again, with an id for each of them."""
    words: list[bytes] = []

    def find(text: bytes) -> Ints:
        ids = vocabulary.find(text)
        if len(unknown := np.flatnonzero(ids == UNKNOWN)):
            ids[unknown] = len(vocabulary) + len(words) + np.arange(len(unknown))
            words.extend(map(chunks_of(text).__getitem__, unknown.tolist()))
        return ids

    ids = Encoder(find).encode(block).ids
    found = (ids[ids >= len(vocabulary)] - len(vocabulary)).tolist()
    return [words[at].decode(errors="surrogatepass") for at in found]
