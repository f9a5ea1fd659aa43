"""Tokens that someone else's code finds: a Hugging Face tokeniser, or the user's own function."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np

from smoothlab.errors import InputError, SettingError

HUGGING_FACE, FUNCTION = "hf:", "function"  # As kinds of tokens.
Tokens = Iterable[str | int]
Span = tuple[int, int]
CHUNK = re.compile(r"\S+", re.ASCII)

# No model file can hold white space in a token, so a subword's is written as a picture of it.
_PICTURES = str.maketrans(" \t\n\v\f\r", "␠␉␊␋␌␍")
_NEXT_WORDS = re.compile(r"(?:\s*\S*){3}")
_AFTER_A_GAP = re.compile(r"(?<!\s)\s*+(\S+)")
_LINE_BREAK = re.compile(r"[ \t]*[\r\n]+[ \t]*")
_MARKERS = re.compile("</?s>")


def text_of(record: str | Tokens, splitter: Splitter | None = None) -> str:
    """Tokens, or a splitter's ids, as the text that white space cuts into just those."""
    if isinstance(record, str):
        return record
    if isinstance(record, bytes | bytearray) or not np.iterable(record):
        raise InputError(f"A sentence must be a string or a list of tokens, not {record!r:.40}.")
    tokens: list[Any] = list(record.tolist() if hasattr(record, "tolist") else record)
    if not all(isinstance(token, str) for token in tokens):
        if all(type(token) is int for token in tokens) and min(tokens) >= 0 and not splitter:
            return " ".join(map(str, tokens))
        tokens = [_spelled(token, splitter) for token in tokens]
    if CHUNK.findall(text := " ".join(tokens)) != tokens:
        odd = next(token for token in tokens if not CHUNK.fullmatch(token))
        raise InputError(
            f"The token {odd!r:.40} is empty or has white space in it, which no model file can "
            "hold. Write its spaces as another sign, such as _ or ▁."
        )
    return text


def _spelled(token: Any, splitter: Splitter | None) -> str:
    is_id = type(token) is int or (isinstance(token, Integral) and not isinstance(token, bool))
    if isinstance(token, str) or (is_id and token >= 0):
        return splitter.token(int(token)) if is_id and splitter else str(token)
    remedy = "Take out any padding" if is_id else "Give strings, or ids"
    raise InputError(f"A token can't be {token!r:.40}. {remedy}: an id is a whole number from 0.")


class Splitter:
    def split(self, sentences: Sequence[str]) -> list[str]:
        """Each sentence as its tokens, between spaces."""
        raise NotImplementedError

    def appended(self, tokens: Sequence[str]) -> str:
        """What these tokens add to a text that they follow."""
        return "".join(f" {token}" for token in tokens)

    def token(self, id: int) -> str:
        """The token that one of its own ids stands for."""
        return str(id)

    def surface(self, token: str) -> str:
        """The token as it would be written."""
        return token

    def spans(self, text: str, tokens: Sequence[str], ends: Sequence[int]) -> Iterator[Span]:
        """A splitter gives no offsets, so each word takes tokens until it has its own length.

        Sentences stop at `ends`. A token that isn't written as it is spelt is placed in its word.
        """
        text = _MARKERS.sub(lambda marker: " " * len(marker[0]), text)
        sentences = pairwise([0, *ends, len(text)])
        words = [word for span in sentences for word in _AFTER_A_GAP.finditer(text, *span)]
        bare = map(_length, self.split([word[1] for word in words]))
        with_gaps = map(_length, self.split([_LINE_BREAK.sub(" ", word[0]) for word in words]))
        lengths = zip(words, bare, with_gaps, strict=True)
        at = end = left = 0
        opens = True  # A sentence, whose gap no token holds.
        for token in tokens:
            if token == "</s>":
                opens = True
                yield at, at
                continue
            while left <= 0 and (following := next(lengths, None)):
                word, alone, with_gap = following
                (at, end), left = word.span(1), alone if opens else with_gap
            opens, left = False, left - _length(token)
            letters = self.surface(token).strip().lower()
            start = _folded(text[at:end]).find(letters) if letters else -1
            if start < 0:
                yield (max(0, min(at, end - 1)),) * 2
            else:
                yield at + start, (at := at + start + len(letters))


@dataclass(frozen=True)
class Function(Splitter):
    """A model that was saved with one opens without it, since a file holds no code."""

    function: Callable[[str], Tokens] | None = None

    def split(self, sentences: Sequence[str]) -> list[str]:
        if self.function is None and any(sentences):
            raise SettingError(
                "This model's tokens came from a function, which its file can't hold. Give it "
                "again, as in smoothlab.load(path, tokens=function), or give lists of tokens."
            )
        return [text_of(self._tokens(sentence)) if sentence else "" for sentence in sentences]

    def spans(self, text: str, tokens: Sequence[str], ends: Sequence[int]) -> Iterator[Span]:
        """A function may join words, as in `new_york`, or be missing. Then tokens are sought."""
        if self.function:
            pieces = [text[start:end] for start, end in pairwise([0, *ends, len(text)])]
            by_word = "".join(self.split(_MARKERS.sub(" ", " ".join(pieces)).split()))
            if by_word.replace(" ", "").startswith("".join(tokens).replace("</s>", "")):
                return super().spans(text, tokens, ends)
        return _sought(_folded(text), tokens)

    def _tokens(self, sentence: str) -> Tokens:
        assert self.function
        if isinstance(tokens := self.function(sentence), str):
            raise InputError("The function for tokens gave a string. Have it return a list.")
        return tokens


@dataclass(frozen=True)
class HuggingFace(Splitter):
    name: str
    saved: str | None = field(default=None, compare=False, repr=False)  # Its `definition`.

    def __reduce__(self) -> tuple[Any, ...]:
        return HuggingFace, (self.name, self.definition)

    @cached_property
    def definition(self) -> str:
        """Its tokenizer.json."""
        if self.saved:
            return self.saved
        if not self.name:
            raise SettingError("Name a tokeniser after hf:, as in hf:openai-community/gpt2.")
        path, tokenizer = Path(self.name).expanduser(), _library()
        try:
            if path.exists() or path.suffix == ".json":
                file = path / "tokenizer.json" if path.is_dir() else path
                return str(tokenizer.from_file(str(file)).to_str())
            return str(tokenizer.from_pretrained(self.name).to_str())
        except Exception as error:  # The library raises no narrower kind.
            raise InputError(
                f"Can't load the tokeniser {self.name!r}: {_cause(error)}. Give the path of a "
                "tokenizer.json, or the name of a model on the Hugging Face Hub."
            ) from None

    @cached_property
    def _tokenizer(self) -> Any:
        # Every token counts, and is the same each time.
        settings = json.loads(self.definition) | {"padding": None, "truncation": None}
        if "dropout" in settings["model"]:
            settings["model"]["dropout"] = None
        library = _library()
        try:
            tokenizer = library.from_str(json.dumps(settings))
        except Exception as error:
            raise InputError(
                f"Can't read the tokeniser {self.name!r} that the model holds: {_cause(error)}. "
                "A later library may have saved it: pip install --upgrade tokenizers"
            ) from None
        return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {token.translate(_PICTURES): id for token, id in self._tokenizer.get_vocab().items()}

    @cached_property
    def _tokens(self) -> dict[int, str]:
        return {id: token for token, id in self._ids.items()}

    def split(self, sentences: Sequence[str]) -> list[str]:
        whole = [sentence.encode(errors="replace").decode() for sentence in sentences]
        found = self._tokenizer.encode_batch(whole, add_special_tokens=False)
        return [" ".join(map(self._tokens.__getitem__, encoding.ids)) for encoding in found]

    @cached_property
    def _opening(self) -> list[int]:
        """A first word, since decoders treat the first token apart."""
        return list(self._tokenizer.encode("a", add_special_tokens=False).ids)

    def appended(self, tokens: Sequence[str]) -> str:
        def decoded(ids: list[int]) -> str:
            return str(self._tokenizer.decode([*self._opening, *ids], skip_special_tokens=False))

        return decoded([self._ids[t] for t in tokens if t in self._ids])[len(decoded([])) :]

    def token(self, id: int) -> str:
        if id not in self._tokens:
            raise InputError(f"The tokeniser {self.name} has no id {id}. Give one of its own.")
        return self._tokens[id]

    def surface(self, token: str) -> str:
        return self.appended([token])


def _sought(text: str, tokens: Sequence[str]) -> Iterator[Span]:
    """Each token's letters and digits, or else its signs, at or just after the one before."""
    at = 0
    for token in tokens:
        parts = re.findall(r"[^\W_]+", _folded(token)) or [token]
        letters = re.compile(r"[\W_]*".join(map(re.escape, parts)))
        nearby = _NEXT_WORDS.match(text, at)
        assert nearby
        found = None if token == "</s>" else letters.search(text, at, nearby.end() + len(token))
        yield found.span() if found else (at, at)
        at = found.end() if found else at


def _length(tokens: str) -> int:
    """Without the signs for a space, it is the same however a word is cut."""
    return len(tokens) - sum(map(tokens.count, " Ġ▁␠"))


def _folded(text: str) -> str:
    """In lower case, with every character in its place."""
    return "".join(sign.lower()[0] for sign in text)


def _cause(error: Exception) -> str:
    return re.split(r"\n|\. ", str(error).strip())[0][:200].rstrip(".")


def _library() -> Any:
    try:
        from tokenizers import Tokenizer
    except ImportError:
        raise SettingError(
            "Hugging Face tokenisers need the optional extra `subwords`. "
            "Install it, or the library itself: pip install tokenizers"
        ) from None
    return Tokenizer
