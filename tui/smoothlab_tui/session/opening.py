"""From what the user names to a model, and to the commands that would open it again."""

import shlex
from collections.abc import Mapping, Sequence
from os.path import exists
from pathlib import Path
from typing import Any

import smoothlab
import smoothlab_data
from smoothlab import Corpus, Files, InputFile, Model, SettingError, Settings, Tokeniser
from smoothlab_tui.session.model_set import ModelSet
from smoothlab_tui.session.state import Origin, State, Tuned
from smoothlab_tui.session.texts import OtherText, flags
from smoothlab_tui.session.workbench import Workbench

READING = ("tokens", "keep_case", "sentences", "encoding", "input_encoding", "column", "kind")

_QUICK_BYTES = 60_000


def default_bench() -> Workbench:
    """On the built-in corpus, even if a file here has its name."""
    name = smoothlab_data.DEFAULT_CORPUS
    corpus = Corpus(Files(InputFile(name)))
    return Workbench(State(ModelSet(Model(corpus, Settings())), origin_of([name], {})))


def origin_of(sources: Sequence[str], options: Mapping[str, Any]) -> Origin:
    reading = {name: options[name] for name in READING if options.get(name)}
    words = [str(Path(name).absolute()) if exists(name) else name for name in sources]  # noqa: PTH110
    return Origin(tuple(sources), reading, (f"/open {shlex.join(words + flags(reading))}",))


def is_quick(sources: Sequence[str]) -> bool:
    """Whether they open in a few frames. A missing one is an error here, before any work."""
    found = smoothlab.input_files(sources)
    unsized = any(d.name == "python-docs" or (d.path and not d.path.is_file()) for d in found)
    return not unsized and sum(document.size for document in found) < _QUICK_BYTES


def load(
    sources: Sequence[str], options: Mapping[str, Any], carried: Settings | None = None
) -> Model:
    """Text takes the `carried` settings. A model or a table of counts brings its own."""
    given = {name: value for name, value in options.items() if name != "input_encoding"}
    if carried:
        encoding, column, kind = map(given.get, ("encoding", "column", "kind"))
        files = Files(*sources, encoding=encoding, column=column, kind=kind)
        given |= {} if files.kinds[0] in smoothlab.MODEL_KINDS else vars(carried)
    return smoothlab.load(*sources, **given)


def pasted(text: str, tokeniser: Tokeniser) -> Corpus:
    return Corpus([text], name="pasted text").retokenised(tokeniser)


def tuned(model: Model, heldout: OtherText, origin: Origin) -> Tuned:
    model.require_counts()
    if not model.method.parameters:
        raise SettingError(f"{model.method.name} has no parameters to tune. Try add-k or katz.")
    found = smoothlab.tune(model, heldout.opened(origin.reading))
    figures = found.before, found.after, found.tokens
    return Tuned(found.model, heldout, *figures, found.notes, found.curve())
