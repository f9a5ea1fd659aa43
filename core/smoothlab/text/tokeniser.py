"""The one definition of a token, for training, test and typed text alike."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING

from smoothlab.errors import one_of

if TYPE_CHECKING:
    import regex

TOKEN_KINDS = ("words", "whitespace", "chars")
SENTENCE_MODES = ("auto", "lines", "prose")
SPACE = "␣"  # The token for a gap between words, under `chars`.
MARKER_SPELLINGS = {
    "<s>": "<s>",
    "<S>": "<s>",
    "</s>": "</s>",
    "</S>": "</s>",
    "<e>": "</s>",
    "<E>": "</s>",
    "<unk>": "<unk>",
    "<UNK>": "<unk>",
}

_MARKER = "|".join(MARKER_SPELLINGS)
# Scripts written without spaces have no words to find, so each character is a token.
_LETTER = r"[\w--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]]"
_WORD = rf"(?![\p{{M}}\u200c\u200d]){_LETTER}+(?:(?:'|(?<=\d)[.,](?=\d)){_LETTER}+)*"
# \X alone would count back over every flag before the one that it is at.
_CHARACTER = r"\p{GCB=Prepend}|\p{GCB=RI}{1,2}[\p{GCB=Extend}\p{GCB=SM}\u200d]*|(?=\S)\X"
_PATTERNS = {
    "words": f"{_MARKER}|{_WORD}|{_CHARACTER}",
    "chars": f"{_MARKER}|{_CHARACTER}",
    "characters": rf"{_CHARACTER}|\s",
}
_ASCII_CHUNK = re.compile(r"\S+", re.ASCII)
_BOUNDARIES = [spelling for spelling, marker in MARKER_SPELLINGS.items() if marker != "<unk>"]
_GAP = re.compile(
    "".join(f"(?<!{marker})" for marker in _BOUNDARIES)
    + rf"(?<=\S)[^\S\n]++(?=\S)(?!{'|'.join(_BOUNDARIES)})"
)
# Typography that a reader doesn't see as different text: quotes, soft and fixed hyphens,
# zero-width spaces, direction marks and stray byte-order marks.
_PLAIN = {
    **dict.fromkeys("‘’ʼ", "'"),
    **dict.fromkeys("“”", '"'),
    **dict.fromkeys("\u2010\u2011", "-"),
    **dict.fromkeys("\u00ad\u200e\u200f\u2060\ufeff", ""),
    "\u200b": " ",
    "…": "...",
}


def plain(text: str) -> str:
    """The text in NFC, with plain quotes and no invisible hints."""
    if text.isascii():
        return text
    for fancy, simple in _PLAIN.items():
        text = text.replace(fancy, simple)
    return unicodedata.normalize("NFC", text)


@cache
def _pattern(kind: str) -> "regex.Pattern[str]":
    import regex

    return regex.compile("\n|" + _PATTERNS[kind], regex.VERSION1)


@dataclass(frozen=True)
class Tokeniser:
    """A model's conventions for reading text. No token reaches across white space."""

    kind: str = "words"
    keep_case: bool = False
    sentences: str = "auto"

    def __post_init__(self) -> None:
        one_of("kind of tokens", self.kind, TOKEN_KINDS)
        one_of("way to find sentences", self.sentences, SENTENCE_MODES)

    @property
    def finds_sentences(self) -> bool:
        """Whether punctuation ends a sentence. Otherwise each line is one."""
        return self.sentences == "prose" or (self.sentences == "auto" and self.kind != "whitespace")

    @property
    def options(self) -> list[str]:
        """The same, as it is given on the command line."""
        case = ["--keep-case"] if self.keep_case else []
        return ["--tokens", self.kind, *case, "--sentences", self.sentences]

    def changed(self, kind: str | None, keep_case: bool | None) -> "Tokeniser":
        """With the options that were given. `whitespace` tokens keep their case in any event."""
        kind = kind or self.kind
        is_kept = keep_case is None or kind == "whitespace"
        return Tokeniser(kind, self.keep_case if is_kept else bool(keep_case), self.sentences)

    def normalise(self, text: str) -> str:
        if self.kind == "whitespace":
            return text
        # Lower case leaves the dot of a Turkish İ as an accent on the i.
        return plain(text if self.keep_case else text.lower().replace("i\u0307", "i"))

    def with_gaps(self, text: str) -> str:
        """Under `chars`, the text with each gap between words written out as a token."""
        return _GAP.sub(f" {SPACE} ", plain(text)) if self.spaced else text

    def split(self, text: str) -> list[str]:
        if self.kind == "whitespace":
            return text.split() if text.isprintable() else _ASCII_CHUNK.findall(text)
        return self._found(self.with_gaps(text.replace("\n", " ")))

    def split_chunks(self, chunks: str) -> list[str]:
        """Split many chunks at once: each ends in a newline, which comes back as a token."""
        if self.kind == "whitespace":
            return chunks.replace("\n", " \n ").split(" ")[:-1]
        return self._found(chunks)

    def _found(self, text: str) -> list[str]:
        tokens = _pattern(self.kind).findall(self.normalise(text))
        return [MARKER_SPELLINGS.get(token, token) for token in tokens] if "<" in text else tokens

    def spans(self, text: str, tokens: list[str]) -> list[tuple[int, int]]:
        """Where the text's tokens are written. An end marker or a gap has no width."""
        spans, end = [], 0
        written = self._written(text)
        for token in tokens:
            if token == "</s>" or (token == SPACE and self.spaced):
                spans.append((end, end))
                continue
            # Markers that were written out are passed over.
            found = (s for word, s in written if word == token or word[0] not in f"<{SPACE}")
            spans.append(next(found, (end, end)))
            end = spans[-1][1]
        return spans

    def _written(self, text: str) -> Iterator[tuple[str, tuple[int, int]]]:
        if self.kind == "whitespace":
            yield from ((found[0], found.span()) for found in _ASCII_CHUNK.finditer(text))
            return
        text = text.replace("\n", " ")
        # Normalising can change lengths, so places are carried over a character at a time.
        pieces = [] if text.isascii() else _pattern("characters").findall(text)
        before = [0, *accumulate(map(len, pieces))]
        after = [0, *accumulate(len(self.normalise(piece)) for piece in pieces)]
        for found in _pattern(self.kind).finditer(self.normalise(text)):
            start, end = found.span()
            if pieces:
                start = before[bisect_right(after, start) - 1]
                end = before[min(bisect_left(after, end), len(pieces))]
            yield MARKER_SPELLINGS.get(found[0], found[0]), (start, end)

    def join(self, tokens: list[str]) -> str:
        """Text that splits into these tokens."""
        return "".join(tokens).replace(SPACE, " ") if self.spaced else " ".join(tokens)

    def unfinished(self, text: str) -> str:
        """The end of `text`, as typed, that more typing could make into a longer word."""
        if self.spaced or not text or text[-1].isspace():
            return ""
        chunk = text.rsplit(maxsplit=1)[-1]
        if self.kind == "whitespace":
            return chunk
        import regex

        word = regex.search(rf"(?r){_LETTER}(?:{_LETTER}|['’])*\Z", chunk, regex.VERSION1)
        return word[0] if word else ""

    @property
    def spaced(self) -> bool:
        """Whether the gaps between words are tokens too."""
        return self.kind == "chars"


AS_GIVEN = Tokeniser("whitespace", sentences="lines")  # For lists of tokens.
