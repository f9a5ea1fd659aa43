"""The options that mean the same in every command."""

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
)
from smoothlab_tui.cli.arguments import AS_TYPED, EACH_AS_TYPED

_MODEL, _TEXT = Group("Model", sort_key=1), Group("Reading text", sort_key=2)


def _option(group: Group, metavar: str, help: str, **more: Any) -> Parameter:
    return Parameter(group=group, metavar=metavar, help=help, **more)


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Options:
    """None means the source's own setting, or else the default. The engine checks the values."""

    method: Annotated[
        str | None,
        _option(
            _MODEL, "NAME", f"Default: {DEFAULT_METHOD}.", alias="-m", choices=tuple(all_methods())
        ),
    ] = None
    order: Annotated[
        str | None, _option(_MODEL, "N", f"1 to {MAX_ORDER}. Default: 3.", alias="-n")
    ] = None
    param: Annotated[
        list[str] | None,
        EACH_AS_TYPED,
        _option(_MODEL, "NAME=VALUE", "Repeatable. To list them: smoothlab methods", alias="-p"),
    ] = None
    markers: Annotated[
        str | None, _option(_MODEL, "WHICH", "Sentence markers. Default: both.", choices=MARKERS)
    ] = None
    unk: Annotated[
        str | None,
        _option(_MODEL, "RULE", "open (default), rarest:N, min-count:N, top:N, list:FILE or none."),
    ] = None
    vocabulary_size: Annotated[
        str | None, _option(_MODEL, "V", "Overrides V, as an exercise may.")
    ] = None
    heldout: Annotated[
        Source | None,
        AS_TYPED,
        _option(_MODEL, "FILE|SHARE", "Tune the parameters on a file, or on a share such as 10%."),
    ] = None
    prune: Annotated[
        str | None,
        _option(_MODEL, "0,0,1", "Drop n-grams with a count at or under their order's figure."),
    ] = None
    tokens: Annotated[
        str | None, _option(_TEXT, "KIND", "Default: words.", choices=TOKEN_KINDS)
    ] = None
    keep_case: Annotated[
        bool | None, Parameter(group=_TEXT, help="Don't put words in lower case.")
    ] = None
    sentences: Annotated[
        str | None, _option(_TEXT, "MODE", "Default: auto.", choices=SENTENCE_MODES)
    ] = None
    encoding: Annotated[str | None, _option(_TEXT, "NAME", "Of the sources. Default: UTF-8.")] = (
        None
    )
    input_encoding: Annotated[
        str | None, _option(_TEXT, "NAME", "Of test, held-out and scored text. Default: UTF-8.")
    ] = None
    kind: Annotated[
        str | None,
        _option(_TEXT, "KIND", "What a source is, where its name doesn't say.", choices=KINDS),
    ] = None
    column: Annotated[
        str | None,
        AS_TYPED,
        _option(
            _TEXT, "NAME", "The text's column in CSV, TSV or JSON Lines; or the words' in counts."
        ),
    ] = None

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
