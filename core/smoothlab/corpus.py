"""What models are made from: a text, or counts alone, opened from any source."""

from collections.abc import Iterable
from functools import cached_property
from typing import Self

import numpy as np

from smoothlab.countable import WITH_TEXT, Countable, Tallied
from smoothlab.counts.counts import Counts
from smoothlab.errors import InputError, SettingError
from smoothlab.files.atomic import check_output, writing
from smoothlab.files.kinds import MODEL_KINDS
from smoothlab.files.sources import Source
from smoothlab.formats.conventions import Conventions, read_conventions, tokeniser_for
from smoothlab.formats.saved.contents import Saved, read_saved
from smoothlab.support.arrays import Array, Flags
from smoothlab.support.memory import require_room_for_text
from smoothlab.text.blocks import Block, record_blocks
from smoothlab.text.documents import Documents
from smoothlab.text.inputs import Files, Sentences, blocks_of
from smoothlab.text.splitters import FUNCTION
from smoothlab.text.stream import Text
from smoothlab.text.tokeniser import AS_GIVEN, Tokeniser, TokenRule
from smoothlab.text.vocabulary import END, Vocabulary
lazy from smoothlab.formats.counts.reading import read_counts
lazy from smoothlab.search.hits import Hits
lazy from smoothlab.search.pattern import parse
lazy from smoothlab.search.phrases import Match, Phrases
lazy from smoothlab.search.scanning import scan
lazy from smoothlab.search.spellings import left_out
lazy from smoothlab.text.training_text import read_text

_RUNS = 4


class Corpus(Countable):
    """Documents to learn from: strings, lists of tokens, or `Files`. It is counted on demand."""

    written: Documents | None = None  # None too where only the tokens were kept.
    sentence_mode = "lines"  # Or `prose`, if its sentences turned out not to be just its lines.
    sources: tuple[Source, ...] = ()  # The files that it came from, which saving never overwrites.

    def __init__(
        self,
        texts: Sentences,
        /,
        *,
        tokens: TokenRule | None = None,
        keep_case: bool = False,
        sentences: str = "auto",
        name: str = "",
        keep_written: bool = True,
    ) -> None:
        """`tokens` are `words`, unless all of the text comes as lists of tokens."""
        tokeniser, size = Tokeniser(sentences=sentences).changed(tokens, keep_case), 0
        if isinstance(texts, Files):
            tokeniser, size, self.sources = texts.rule(tokeniser), texts.size, texts.paths
            require_room_for_text(texts.name, texts.expected_tokens(tokeniser), order=1)
            name = name or texts.name
        if self._read(name, tokeniser, blocks_of(texts, tokeniser), size, keep_written):
            self.tokeniser = tokeniser if tokens else Tokeniser("whitespace")

    def __repr__(self) -> str:
        return f"<Corpus {self.name}>"

    @classmethod
    def read(
        cls,
        *sources: Source,
        tokens: TokenRule | None = None,
        keep_case: bool | None = None,
        sentences: str | None = None,
        encoding: str | None = None,
        column: str | None = None,
        kind: str | None = None,
    ) -> Corpus:
        """Read files (plain or compressed), folders, `-`, or built-in corpora.

        A counts table or a saved model gives its own corpus, and its own conventions.
        """
        files = Files(*sources, sentences=sentences, encoding=encoding, column=column, kind=kind)
        if (kind := kind_of_source(files)) == "text":
            return cls(files, tokens=tokens, keep_case=bool(keep_case))
        if kind == "counts":
            return cls.of_counts(files, tokens, keep_case)
        if kind == "saved" and isinstance((saved := read_saved(files.files[0])).trie, Counts):
            return cls.of_saved(saved, files, tokens, keep_case)
        raise InputError(
            f"{files.name} is an ARPA model or a pruned one, with no text or counts to train on. "
            "Open it with smoothlab.load."
        )

    @classmethod
    def of(
        cls, name: str, tokeniser: Tokeniser, text: Text | None, sources: tuple[Source, ...] = ()
    ) -> Self:
        corpus = cls.__new__(cls)
        corpus.name, corpus.tokeniser, corpus.text, corpus.sources = name, tokeniser, text, sources
        return corpus

    @classmethod
    def of_counts(cls, files: Files, tokens: TokenRule | None, keep_case: bool | None) -> Self:
        recorded = {read_conventions(file, files.encoding) for file in files.files}
        if len(recorded - {None}) > 1:
            raise InputError(
                f"{files.name} were counted under different conventions, so they can't be added "
                "up. Count the texts again with the same options."
            )
        stated = next(filter(None, recorded), None)
        own, tokeniser = stated or Conventions(), tokeniser_for(files, stated, tokens, keep_case)
        is_normalised = tokeniser == own.tokeniser and None not in recorded
        counts, first_seen = read_counts(
            files.files, AS_GIVEN if is_normalised else tokeniser, files.encoding, files.column
        )
        corpus = cls.of(files.name, tokeniser, None, files.paths)
        corpus.tallied = Tallied(counts, own, first_seen)
        corpus.keep(counts, own.unk)
        return corpus

    @classmethod
    def of_saved(
        cls, saved: Saved[Array], files: Files, tokens: TokenRule | None, keep_case: bool | None
    ) -> Self:
        own, unk = saved.tokeniser, saved.settings["unk"]
        asked = own.changed(tokens, keep_case)
        is_same = asked == own or asked.kind == own.kind == FUNCTION
        if saved.settings["method"] != "arpa" and not (is_same or saved.written):
            raise SettingError(
                f"{files.name} was made with {' '.join(own.token_options)}, and its tokens are "
                f"fixed. Leave out the option. {WITH_TEXT}"
            )
        corpus = cls.of(files.name, own, saved.text, files.paths)
        corpus.written, corpus.sentence_mode = saved.written, saved.sentence_mode
        if saved.written and not (is_same and files.rule(own) == own):
            return corpus.retokenised(files.rule(asked))
        corpus.tokeniser = files.rule(asked)  # With no text, it says how to read what is scored.
        if isinstance(saved.trie, Counts):
            made_with = saved.settings["method"], tuple(saved.settings["prune"])
            pruned_for = made_with if saved.is_pruned else None
            if saved.text is None:
                corpus.tallied = Tallied(saved.trie, Conventions(own, unk), None, pruned_for)
            corpus.keep(saved.trie, unk)
        return corpus

    def _read(
        self, name: str, tokeniser: Tokeniser, blocks: Iterable[Block], size: int, keep: bool = True
    ) -> bool:
        """Returns whether all of it came as lists of tokens."""
        read = read_text(name, blocks, tokeniser, size, keep)
        self.name, self.tokeniser = name or "sentences", tokeniser
        self.text, self.written = read.text, read.documents
        self.sentence_mode = "prose" if read.is_prose else "lines"
        return read.was_tokenised

    @cached_property
    def documents(self) -> Documents:
        """As they were written; failing that, spelled out from the tokens."""
        return self.written or Documents.of_tokens(self.name, self.require_text(), self.tokeniser)

    def find(self, pattern: str, punctuation: bool = True, known: Vocabulary | None = None) -> Hits:
        """Every place where a phrase occurs. It may have `*`, `?` and `a|b`.

        Without `punctuation`, no wildcard matches any, and none counts as a neighbour. Given a
        model's vocabulary as `known`, <unk> matches the words that are outside it.
        """
        text = self.require_text()
        parsed = parse(pattern, self.tokeniser, text.vocabulary, punctuation, known)
        skipped = left_out(text.vocabulary, punctuation)
        return Hits(self.documents, parsed, lambda: scan(text, parsed), skipped)

    def count(self, pattern: str) -> int:
        """`len(find(pattern))`. The first call makes an index, in which phrases are quick."""
        count = self._phrases.count(pattern)
        return len(self.find(pattern)) if count is None else count

    def longest_matches(self, text: str) -> list[Match]:
        """Each part of a text that the corpus has, unless it has a longer one around it."""
        return self._phrases.longest_matches(text)

    def longest_match(self, text: str) -> Match | None:
        """The first of those with the most tokens. None if the corpus has none of its words."""
        return max(self.longest_matches(text), key=lambda match: len(match.words), default=None)

    @cached_property
    def _phrases(self) -> Phrases:
        return Phrases(self.require_text(), self.tokeniser)

    def save_text(self, path: Source) -> None:
        """Write its documents one after another, as they were written."""
        check_output(path, self.sources)
        with writing(path) as file:
            for text in (document.text for document in self.documents):
                # A blank line keeps a wrapped document from running into its neighbours.
                apart = f"\n{text}\n" if "\n" in text and len(self.documents) > 1 else text
                file.write(f"{apart}\n".encode(errors="backslashreplace"))

    def retokenised(self, tokeniser: Tokeniser) -> Self:
        """The same documents under other conventions."""
        if self.written is None:
            raise SettingError(f"The tokens of {self.name} are fixed. {WITH_TEXT}")
        corpus = self.of(self.name, tokeniser, None, self.sources)
        size = len(self.written.arrays["written"])
        corpus._read(self.name, tokeniser, self.written.blocks(tokeniser), size)
        return corpus

    def read_alike(self, texts: Sentences) -> Corpus:
        """Other documents, under the same conventions."""
        corpus, size = Corpus.of("", self.tokeniser, None), 0
        if isinstance(texts, Files):
            corpus.name, corpus.sources, size = texts.name, texts.paths, texts.size
        corpus._read(corpus.name, self.tokeniser, blocks_of(texts, self.tokeniser), size)
        return corpus

    def plus(self, sentence: str) -> Corpus:
        """A new corpus with one more document."""
        text, written = self.require_text(), self.written
        row = 1 + (written.files.count("added") if written else 0)
        blocks = record_blocks("added", [sentence], [row], self.tokeniser)
        added = read_text("", blocks, self.tokeniser)
        corpus = self._with_text(text.followed_by(added.text))
        if written and added.documents:
            corpus.written = written.followed_by(added.documents, corpus.require_text())
        return corpus

    def split(self, share: float, in_runs: bool = False) -> tuple[Corpus, Text]:
        """The rest of the corpus, and this share of its sentences, taken evenly throughout.

        `in_runs` takes a few long runs instead of single sentences, so that they read as a text.
        """
        text = self.require_text()
        run = max(1, int(text.sentences * share / _RUNS)) if in_runs else 1
        numbers = np.arange(text.sentences) // run
        held = np.floor((numbers + 1) * share + 1e-9) > np.floor(numbers * share + 1e-9)
        if held.all() or not held.any():
            raise InputError(
                f"{self.name} has too few sentences ({text.sentences}) to hold out {share:.0%}. "
                "Give a held-out file instead."
            )
        return self.part(~held), self._sentences(held)

    def part(self, chosen: Flags) -> Corpus:
        """Only the sentences that are flagged, and only their words."""
        return self._with_text(self._sentences(chosen).compacted())

    def _sentences(self, chosen: Flags) -> Text:
        text = self.require_text()
        tokens = text.tokens[1:][np.repeat(chosen, np.diff(text.boundaries))]
        return Text(text.vocabulary, {"tokens": np.insert(tokens, 0, END)})

    def _with_text(self, text: Text) -> Corpus:
        corpus = Corpus.of(self.name, self.tokeniser, text, self.sources)
        corpus.sentence_mode = self.sentence_mode
        corpus._take_word_lists(self)
        return corpus


def kind_of_source(files: Files) -> str:
    """Texts can be read together, and so can counts tables."""
    kinds = dict(zip(files.kinds, files.files, strict=True))
    for kind, description in MODEL_KINDS.items():
        if kind not in kinds:
            continue
        if len(files.files) == 1 or set(kinds) == {"counts"}:
            return kind
        raise InputError(
            f"{kinds[kind]} is {description}, and can't be read together with the other files. "
            "Open it alone, or combine models with `smoothlab mix`."
        )
    return "text"
