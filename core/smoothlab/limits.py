"""The stated limits, and the check that work will fit in memory."""

from smoothlab.errors import InputError

MAX_ORDER = 32
MAX_TOKENS = 2_000_000_000  # Positions in the text are 32-bit.
MAX_NGRAMS = 2_000_000_000  # So are the trie's nodes.
MAX_LINE_CHARACTERS = 200_000_000
MAX_TYPED_CHARACTERS = 10_000

_ALWAYS_FITS = 100_000_000


def require_memory(needed: int, purpose: str, remedy: str) -> None:
    """Refuse work that needs `needed` more bytes than this process can have."""
    if needed > _ALWAYS_FITS and needed > (available := available_memory()):
        raise InputError(
            f"{purpose} needs about {needed / 1e9:.1f} GB of memory, "
            f"and {available / 1e9:.1f} GB is available. {remedy}"
        )


def available_memory() -> int:
    import psutil

    return psutil.virtual_memory().available
