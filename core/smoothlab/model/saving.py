"""Writing a model in the format that the file's name asks for."""

from collections.abc import Iterable
from pathlib import Path

from smoothlab.corpus import Corpus
from smoothlab.errors import OutputError, SettingError
from smoothlab.files.atomic import check_output, writing
from smoothlab.files.sources import COMPRESSED, Source, plain_suffix
from smoothlab.methods.registry import method_named
from smoothlab.model.predictor import Predictor
from smoothlab.model.settings import IMPORTED, Settings
from smoothlab.text.unknowns import parse_unk

_FORMATS = {".smoothlab": "saved", ".arpa": "arpa", ".lm": "arpa", ".counts": "counts"}


def check_save(
    path: Source, sources: Iterable[Source], method: str | None = None, pruning: bool = False
) -> str:
    """Refuse now what would fail after the work. Returns `saved`, `arpa` or `counts`."""
    check_output(path, sources)
    kind = _FORMATS.get(plain_suffix(path))
    if kind is None:
        raise OutputError(
            f"Can't tell what to write from the name {path}. End it in .smoothlab, .arpa or "
            f".counts; the last two may be followed by one of {', '.join(COMPRESSED)}."
        )
    if kind == "saved" and Path(path).suffix.lower() in COMPRESSED:
        raise OutputError(
            f"Can't write {path}: a saved model is used straight from the disk, so it is not "
            "compressed. End the name in .smoothlab."
        )
    if pruning and kind != "arpa":
        raise SettingError("Entropy pruning is for ARPA files. End the name in .arpa or .arpa.gz.")
    if kind == "counts" and method == IMPORTED:
        raise SettingError("An ARPA model has no counts to write. Save it as .arpa or .smoothlab.")
    if kind == "arpa" and method not in (None, IMPORTED):
        method_named(str(method)).require_table()
    return kind


def save(
    corpus: Corpus,
    settings: Settings,
    predictor: Predictor,
    path: Source,
    entropy_threshold: float | None = None,
    target_size: int | None = None,
) -> None:
    policy, word_list = parse_unk(settings.unk)
    sources = [*corpus.sources, *([word_list] if policy == "list" else [])]
    pruning = entropy_threshold is not None or target_size is not None
    kind = check_save(path, sources, settings.method, pruning)
    if pruning:
        from smoothlab.pruning import check_pruning, pruned

        check_pruning(entropy_threshold, target_size)
    with writing(path) as file:
        if kind == "saved":
            from smoothlab.model.saved_file import write_saved

            write_saved(corpus, settings, predictor, file)
        elif kind == "counts":
            from smoothlab.formats.counts.table import write_counts

            write_counts(predictor.method.basis.counts, settings.order, file)
        else:
            from smoothlab.formats.arpa.writing import write_arpa

            table = predictor.table
            write_arpa(pruned(table, entropy_threshold, target_size) if pruning else table, file)
