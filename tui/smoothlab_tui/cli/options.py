"""The options that mean the same in every command."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

from cyclopts import Group, Parameter

from smoothlab import (
    DEFAULT_METHOD,
    KINDS,
    MARKERS,
    MAX_ORDER,
    SENTENCE_MODES,
    TOKEN_KINDS,
    SettingError,
    Source,
    all_methods,
    chosen_method,
    method_named,
)
from smoothlab_tui.cli.arguments import AS_TYPED, EACH_AS_TYPED
from smoothlab_tui.session.texts import flag_of

Given = str | None


def _group(title: str, place: int) -> Callable[..., Parameter]:
    """Makes the options that the help lists under this title."""
    group = Group(title, sort_key=place)
    return lambda metavar, help, **more: Parameter(group=group, metavar=metavar, help=help, **more)


_model, _text = _group("Model", 1), _group("Reading text", 2)
_METHOD = _model(
    "NAME",
    f"{', '.join(all_methods())}; or your own, as ./mine.py. Default: {DEFAULT_METHOD}.",
    alias="-m",
    completer=lambda _: list(all_methods()),
    validator=lambda _, given: given is None or given.endswith(".py") or method_named(given),
)
_PARAM = _model("NAME=VALUE", "Repeatable. To list them: smoothlab methods", alias="-p")
_MARKERS = _model("WHICH", "Sentence markers. Default: both.", choices=MARKERS)
_UNK = _model("RULE", "open (default), rarest:N, min-count:N, top:N, list:FILE or none.")
_HELDOUT = _model("FILE|SHARE", "Tune the parameters on a file, or on a share such as 10%.")
_PRUNE = _model("0,0,1", "Drop n-grams with a count at or under their order's figure.")
_INPUT_ENCODING = _text("NAME", "Of test, held-out and scored text. Default: UTF-8.")
_KIND = _text("KIND", "What a source is, where its name doesn't say.", choices=KINDS)
_COLUMN = _text("NAME", "The text's column in CSV, TSV or JSON Lines; or the words' in counts.")


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Options:
    """None means the source's own setting, or else the default. The engine checks the values."""

    method: Annotated[Given, _METHOD] = None
    order: Annotated[Given, _model("N", f"1 to {MAX_ORDER}. Default: 3.", alias="-n")] = None
    param: Annotated[list[str] | None, EACH_AS_TYPED, _PARAM] = None
    markers: Annotated[Given, _MARKERS] = None
    unk: Annotated[Given, _UNK] = None
    vocabulary_size: Annotated[Given, _model("V", "Overrides V, as an exercise may.")] = None
    heldout: Annotated[Source | None, AS_TYPED, _HELDOUT] = None
    prune: Annotated[Given, _PRUNE] = None
    tokens: Annotated[
        Given, _text("KIND", f"{', '.join(TOKEN_KINDS)} or hf:NAME_OR_FILE. Default: words.")
    ] = None
    keep_case: Annotated[bool | None, _text(None, "Don't put words in lower case.")] = None
    sentences: Annotated[Given, _text("MODE", "Default: auto.", choices=SENTENCE_MODES)] = None
    encoding: Annotated[Given, _text("NAME", "Of the sources. Default: UTF-8.")] = None
    input_encoding: Annotated[Given, _INPUT_ENCODING] = None
    kind: Annotated[Given, _KIND] = None
    column: Annotated[Given, AS_TYPED, _COLUMN] = None

    def __post_init__(self) -> None:
        if self.method is not None:
            vars(self)["method"] = chosen_method(self.method)

    @property
    def of_the_model(self) -> list[str]:
        """Those that were given and are not about reading text, as they are typed."""
        names = "method", "order", "param", "markers", "unk", "vocabulary_size", "heldout", "prune"
        return [flag_of(name) for name in names if getattr(self, name) is not None]

    def for_load(self) -> dict[str, Any]:
        """Keyword arguments for `smoothlab.load`: only those that were given."""
        others = dict.fromkeys(("param", "heldout", "input_encoding"))
        given = vars(self) | others | {"parameters": self._parameters()}
        return {name: value for name, value in given.items() if value is not None}

    def _parameters(self) -> dict[str, str] | None:
        parameters = {}
        for pair in self.param or ():
            name, equals, value = pair.partition("=")
            if not equals:
                raise SettingError(f"--param takes NAME=VALUE, as in -p k=0.5, not {pair!r}.")
            parameters[name.strip()] = value.strip()
        return parameters or None


DEFAULTS = Options()
