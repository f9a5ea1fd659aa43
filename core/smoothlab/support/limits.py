"""The stated limits."""

MAX_ORDER = 32
MAX_TOKENS = 2_000_000_000  # Positions in the text are 32-bit.
MAX_NGRAMS = 2_000_000_000  # So are the trie's nodes.
MAX_LINE_CHARACTERS = 200_000_000
MAX_TYPED_CHARACTERS = 10_000
