"""The one definition of a token, for training, test and typed text alike."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import Any, SupportsIndex

lazy import regex

from smoothlab.errors import one_of
from smoothlab.text.sentences import sentence_end
from smoothlab.text.splitters import (
    CHUNK,
    FUNCTION,
    HUGGING_FACE,
    Function,
    HuggingFace,
    Splitter,
    Tokens,
)

TOKEN_KINDS = ("words", "whitespace", "chars")
SENTENCE_MODES = ("auto", "lines", "prose")
TokenRule = str | Callable[[str], Tokens]  # A kind of tokens, or a function that finds them.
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
_BETWEEN_SENTENCES = re.compile(r"(\n|</?s>)")
RUNS_ON = "\uffff"  # No text has it. It marks a space that opens a line inside a sentence.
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
def _pattern(kind: str) -> regex.Pattern[str]:
    return regex.compile("\n|" + _PATTERNS[kind], regex.VERSION1)


@dataclass(frozen=True)
class Tokeniser:
    """A model's conventions for reading text."""

    kind: str = "words"
    keep_case: bool = False
    sentences: str = "auto"
    splitter: Splitter | None = None  # For the kinds that are not ours.

    def __post_init__(self) -> None:
        if self.kind.startswith(HUGGING_FACE) or self.kind == FUNCTION:
            name = self.kind.removeprefix(HUGGING_FACE)
            usual = Function() if self.kind == FUNCTION else HuggingFace(name)
            vars(self).update(keep_case=False, splitter=self.splitter or usual)
        else:
            one_of("kind of tokens", self.kind, (*TOKEN_KINDS, f"{HUGGING_FACE}NAME_OR_FILE"))
        one_of("way to find sentences", self.sentences, SENTENCE_MODES)

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        """`AS_GIVEN` is told from its equals by identity."""
        return "AS_GIVEN" if self is AS_GIVEN else super().__reduce_ex__(protocol)

    @property
    def finds_sentences(self) -> bool:
        """Whether punctuation ends a sentence. Otherwise each line is one."""
        return self.sentences == "prose" or (self.sentences == "auto" and self.kind != "whitespace")

    @property
    def options(self) -> list[str]:
        """The same, as it is given on the command line."""
        return [*self.token_options, "--sentences", self.sentences]

    @property
    def token_options(self) -> list[str]:
        """Those that decide what a token is."""
        return ["--tokens", self.kind, *(["--keep-case"] if self.keep_case else [])]

    def changed(self, tokens: TokenRule | None, keep_case: bool | None = None) -> Tokeniser:
        """With the options that were given. `whitespace` tokens keep their case in any event."""
        if callable(tokens):
            return Tokeniser(FUNCTION, False, self.sentences, Function(tokens))
        kind = str(tokens or self.kind)
        keeps = self.keep_case if keep_case is None or kind == "whitespace" else bool(keep_case)
        return Tokeniser(kind, keeps, self.sentences, self.splitter if kind == self.kind else None)

    @property
    def is_verbatim(self) -> bool:
        """Whether, after `prepared`, its tokens are just what stands between white space."""
        return self.kind == "whitespace" or self.splitter is not None

    def normalise(self, text: str) -> str:
        if self.is_verbatim:
            return text
        # Lower case leaves the dot of a Turkish İ as an accent on the i.
        return plain(text if self.keep_case else text.lower().replace("i\u0307", "i"))

    def prepared(self, lines: str) -> str:
        """The same lines, such that no token reaches across white space.

        Under `chars`, each gap is written out as a token. A splitter gets a sentence at a time.
        """
        if self.splitter is None:
            return _GAP.sub(f" {SPACE} ", plain(lines)) if self.spaced else lines
        pieces = _BETWEEN_SENTENCES.split(lines)
        sentences = [piece.strip().replace(RUNS_ON, " ") for piece in pieces[::2]]
        pieces[::2] = self.splitter.split(sentences)
        return " ".join(pieces).removesuffix(" ")

    def split(self, text: str) -> list[str]:
        if self.kind != "whitespace":
            text = self.prepared(text.replace("\n", " "))
        if not self.is_verbatim:
            return self.split_chunks(text)
        return text.split() if text.isprintable() else CHUNK.findall(text)

    def split_chunks(self, text: str) -> list[str]:
        """Under `words` or `chars`. A newline comes back as a token."""
        tokens = _pattern(self.kind).findall(self.normalise(text))
        return [MARKER_SPELLINGS.get(token, token) for token in tokens] if "<" in text else tokens

    def spans(self, text: str, tokens: list[str]) -> list[tuple[int, int]]:
        """Where the text's tokens are written. An end marker or a gap has no width."""
        if self.splitter:
            ends = sentence_end(False).finditer(text) if self.finds_sentences else ()
            return list(self.splitter.spans(text, tokens, [end.end() for end in ends]))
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
            yield from ((found[0], found.span()) for found in CHUNK.finditer(text))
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
        if self.splitter:
            return self.splitter.appended(tokens).removeprefix(" ")
        return "".join(tokens).replace(SPACE, " ") if self.spaced else " ".join(tokens)

    def continuation(self, text: str, tokens: list[str]) -> str:
        """What to add to `text`, as it is typed, for these tokens to come next."""
        if self.spaced or not text.strip():
            return self.join(tokens)
        added = self.splitter.appended(tokens) if self.splitter else f" {self.join(tokens)}"
        return added.removeprefix(" ") if text[-1].isspace() else added

    def unfinished(self, text: str) -> str:
        """The end of `text`, as typed, that more typing could make into a longer word."""
        if not (self.has_words and text) or text[-1].isspace():
            return ""
        chunk = text.rsplit(maxsplit=1)[-1]
        if self.is_verbatim:
            return chunk
        word = regex.search(rf"(?r){_LETTER}(?:{_LETTER}|['’])*\Z", chunk, regex.VERSION1)
        return word[0] if word else ""

    @property
    def has_words(self) -> bool:
        """Whether a token is a word, after which a typist wants a space."""
        return not (self.spaced or isinstance(self.splitter, HuggingFace))

    @property
    def spaced(self) -> bool:
        """Whether the gaps between words are tokens too."""
        return self.kind == "chars"


AS_GIVEN = Tokeniser("whitespace", sentences="lines")  # For lists of tokens.
