"""From what the user names to a model, and to the commands that would open it again."""

import shlex
from collections.abc import Mapping, Sequence
from os.path import exists
from pathlib import Path
from typing import Any

import smoothlab
import smoothlab_data
from smoothlab import Corpus, Files, Model, SettingError, Settings
from smoothlab.files.kinds import MODEL_KINDS
from smoothlab.files.sources import input_files
from smoothlab.text.inputs import passages
from smoothlab.text.tokeniser import Tokeniser
from smoothlab.training import share_of
from smoothlab_tui.session.model_set import ModelSet
from smoothlab_tui.session.state import Origin, State, Tuned
from smoothlab_tui.session.workbench import Workbench

READING = ("tokens", "keep_case", "sentences", "encoding", "column")

_QUICK_BYTES = 60_000


def default_bench() -> Workbench:
    """On the built-in corpus, even if a file here has its name."""
    name = smoothlab_data.DEFAULT_CORPUS
    corpus = Corpus(smoothlab_data.corpus_text(name).splitlines(), name=name)
    return Workbench(State(ModelSet(Model(corpus, Settings())), origin_of([name], {})))


def origin_of(sources: Sequence[str], options: Mapping[str, Any]) -> Origin:
    reading = {name: options[name] for name in READING if options.get(name)}
    words = [str(Path(name).absolute()) if exists(name) else name for name in sources]  # noqa: PTH110
    for name, value in reading.items():
        words += [f"--{name.replace('_', '-')}", *([] if value is True else [value])]
    return Origin(tuple(sources), reading, (f"/open {shlex.join(words)}",))


def is_quick(sources: Sequence[str]) -> bool:
    """Whether they open in a few frames. A missing one is an error here, before any work."""
    found = input_files(sources)
    unsized = any(d.name == "python-docs" or (d.path and not d.path.is_file()) for d in found)
    return not unsized and sum(document.size for document in found) < _QUICK_BYTES


def is_text(sources: Sequence[str], encoding: str | None) -> bool:
    """Whether they are not a model or a table, which bring their own method and order."""
    files = Files(*sources, encoding=encoding)
    return files.kind(files.documents[0]) not in MODEL_KINDS


def can_reopen(origin: Origin) -> bool:
    sources = origin.sources
    return bool(sources) and "-" not in sources and is_text(sources, origin.reading.get("encoding"))


def pasted(text: str, tokeniser: Tokeniser) -> Corpus:
    """Its sentences are found as a file's are."""
    found = list(passages([text + "\n"], "auto", tokeniser))
    lines = [line for passage in found for line in passage.lines().split("\n")]
    corpus = Corpus(lines, tokens=tokeniser.kind, keep_case=tokeniser.keep_case, name="pasted text")
    corpus.sentence_mode = found[0].mode
    return corpus


def overlap(one: str, other: str) -> bool:
    """Whether two files or shares, as typed, may hold the same sentences."""
    if share_of(one) and share_of(other):
        return True
    return exists(one) and exists(other) and Path(one).samefile(other)  # noqa: PTH110


def other_text(given: str, origin: Origin) -> Files:
    """Test or held-out text, read as the corpus was."""
    reading = {name: origin.reading.get(name) for name in ("encoding", "column")}
    return Files(given, sentences=origin.reading.get("sentences", "auto"), **reading)


def tuned(model: Model, heldout: str, origin: Origin) -> Tuned:
    model.require_counts()
    if not model.method.parameters:
        raise SettingError(f"{model.method.name} has no parameters to tune. Try add-k or katz.")
    found = smoothlab.tune(model, share_of(heldout) or other_text(heldout, origin))
    figures = found.before, found.after, found.tokens
    return Tuned(found.model, heldout, *figures, found.notes, found.curve())
