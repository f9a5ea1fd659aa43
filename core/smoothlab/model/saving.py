"""Writing a model in the format that the file's name asks for."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from smoothlab.corpus import Corpus
from smoothlab.counts.pruning import check_pruning, pruned
from smoothlab.counts.without_unk import closed
from smoothlab.errors import OutputError, SettingError
from smoothlab.files.atomic import check_output, writing
from smoothlab.files.sources import COMPRESSED, Source, plain_suffix
from smoothlab.formats.conventions import Conventions
from smoothlab.formats.saved.contents import write_saved
from smoothlab.methods.registry import method_named
from smoothlab.model.predictor import Predictor
from smoothlab.model.saved_model import contents_of, contents_of_table
from smoothlab.model.settings import IMPORTED, Settings
from smoothlab.text.tokeniser import MARKER_SPELLINGS
from smoothlab.text.unknowns import parse_unk
lazy from smoothlab.formats.arpa.writing import check_blank, check_markers, write_arpa
lazy from smoothlab.formats.counts.writing import write_counts

_FORMATS = {".smoothlab": "saved", ".arpa": "arpa", ".lm": "arpa", ".counts": "counts"}


class SaveOptions(NamedTuple):
    with_text: bool = False
    compact: bool = False
    entropy_threshold: float | None = None
    target_size: int | None = None
    without_unk: bool = False

    @property
    def prunes(self) -> bool:
        return self.entropy_threshold is not None or self.target_size is not None


_USUAL = SaveOptions()


def check_save(
    path: Source,
    sources: Iterable[Source],
    method: str | None = None,
    options: SaveOptions = _USUAL,
    markers: str | None = None,
    finished: bool = False,
) -> str:
    """Refuse now what would fail after the work. Returns `saved`, `arpa` or `counts`."""
    check_output(path, sources, finished)
    kind = _FORMATS.get(plain_suffix(path))
    if kind is None:
        raise OutputError(
            f"Can't tell what to write from the name {path}. End it in .smoothlab, .arpa or "
            f".counts; the last two may be followed by one of {', '.join(COMPRESSED)}."
        )
    if kind == "saved" and Path(path).suffix.lower() in COMPRESSED:
        raise OutputError(
            f"Can't write {path}: a saved model is used straight from the disk, so it is not "
            "compressed. End the name in .smoothlab, and give --compact for a small file."
        )
    if (options.with_text or options.compact) and kind != "saved":
        raise SettingError(
            "--with-text and --compact are for saved models. End the name in .smoothlab."
        )
    if options.without_unk and kind != "arpa":
        raise SettingError("--without-unk is for ARPA files. End the name in .arpa or .arpa.gz.")
    if options.prunes:
        check_pruning(options.entropy_threshold, options.target_size)
    if options.prunes and (kind == "counts" or options.with_text):
        raise SettingError(
            "Entropy pruning leaves only probabilities, with no counts or text. "
            "End the name in .arpa or .smoothlab, without --with-text."
        )
    if kind == "saved" and method not in (None, IMPORTED) and method_named(str(method)).file:
        raise SettingError(
            f"{method} is your own method, and a saved model never holds or runs code. End the "
            "name in .counts and open that with -m again; or, for a Backoff method, in .arpa."
        )
    if kind == "counts" and method == IMPORTED:
        raise SettingError("An ARPA model has no counts to write. Save it as .arpa or .smoothlab.")
    if (kind == "arpa" or options.prunes) and method not in (None, IMPORTED):
        method_named(str(method)).require_table()
    if kind == "arpa" and markers and method != IMPORTED:
        check_markers(markers)
    return kind


def save(
    corpus: Corpus, settings: Settings, predictor: Predictor, path: Source, options: SaveOptions
) -> None:
    policy, word_list = parse_unk(settings.unk)
    sources = [*corpus.sources, *([word_list] if policy == "list" else [])]
    kind = check_save(path, sources, settings.method, options, finished=True)
    table = closed(predictor.table) if options.without_unk else None
    if options.prunes:
        table = pruned(table or predictor.table, options.entropy_threshold, options.target_size)
    with writing(path) as file:
        if kind == "saved" and table:
            write_saved(contents_of_table(corpus, settings, table), file, options.compact)
        elif kind == "saved":
            contents = contents_of(corpus, settings, predictor, options.with_text, options.compact)
            write_saved(contents, file, options.compact)
        elif kind == "counts":
            if corpus.tallied and corpus.tallied.pruned_for:
                raise corpus.pruned_error()
            # A word list needs no record: applied again, it changes nothing.
            unk = "open" if policy == "list" else settings.unk
            conventions = Conventions(corpus.tokeniser, unk, settings.vocabulary_size)
            file.write(b"" if conventions.are_usual else conventions.line())
            write_counts(predictor.method.basis.counts, settings.order, file)
        else:
            if settings.method != IMPORTED:  # That one's words came from such a file.
                check_blank(predictor.trie.vocabulary)
            table = table or predictor.table_to_store()
            conventions = Conventions(corpus.tokeniser, "none" if policy == "none" else "open")
            # Without the line, a word such as <UNK> would be read back as a marker.
            is_needed = any(map(table.trie.vocabulary.has_word, MARKER_SPELLINGS))
            file.write(conventions.line() if is_needed or not conventions.are_usual else b"")
            write_arpa(table, file, options.without_unk)
