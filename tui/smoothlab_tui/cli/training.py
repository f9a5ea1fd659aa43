"""The commands that write a model."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from smoothlab import (
    IMPORTED,
    Model,
    SaveOptions,
    SettingError,
    Source,
    check_save,
    mixing,
    written,
)
from smoothlab.output import Column, Table, inert
from smoothlab_tui.cli import console, opening
from smoothlab_tui.cli.arguments import Location, ModelSource
from smoothlab_tui.cli.options import DEFAULTS, Options
from smoothlab_tui.cli.output import OUTPUT, Json, write_json, write_table
from smoothlab_tui.reports import figures
from smoothlab_tui.reports.report import figure
from smoothlab_tui.reports.saving import left_out


@Parameter(name="*", group=OUTPUT)
@dataclass(frozen=True, kw_only=True)
class Destination:
    """Where a model is written.

    Parameters
    ----------
    path
        The name gives the format: .smoothlab, .arpa[.gz] or .counts[.gz].
    with_text
        Saved models: keep the text, to search it or count again.
    compact
        Saved models: pack it small, without loss. It then takes a moment to open.
    entropy_threshold
        Drop each n-gram whose loss raises perplexity by less, such as 1e-7.
    target_size
        Prune by entropy to at most N n-grams.
    without_unk
        ARPA: leave out the unknown word, and give its share to the others.
    """

    path: Annotated[Location, Parameter(name=("--output", "-o"), metavar="FILE")]
    with_text: bool = False
    compact: bool = False
    entropy_threshold: Annotated[float | None, Parameter(metavar="SHARE")] = None
    target_size: Annotated[int | None, Parameter(metavar="N")] = None
    without_unk: bool = False
    json: Json = False

    @property
    def saving(self) -> SaveOptions:
        return SaveOptions(
            self.with_text, self.compact, self.entropy_threshold, self.target_size, self.without_unk
        )

    def check(self, sources: Sequence[Source], options: Options) -> str:
        """Fail now, rather than after the work. Returns the kind of file."""
        read = filter(None, [*sources, options.heldout, (options.unk or "").partition("list:")[2]])
        return check_save(self.path, read, options.method, self.saving, options.markers)

    def write(self, model: Model, **more: Any) -> None:
        model.save(self.path, **self.saving._asdict())
        name, size = os.fspath(self.path), Path(self.path).expanduser().stat().st_size
        console.note(*left_out(model, name, self.with_text))
        if self.json:
            bulky = {each.name for each in model.method.parameters if each.bulky}
            values = model.settings.parameters.items()
            given = {name: written(value) for name, value in values if name not in bulky}
            made = {"method": model.settings.method, "order": model.order, "parameters": given}
            write_json({"output": name, "bytes": size} | made | more)
        else:
            console.write(f"Wrote {inert(name)} ({figures.counted(size, 'byte')})\n")


def train(*sources: ModelSource, to: Destination, options: Options = DEFAULTS) -> None:
    """Write a model that opens at once, an ARPA file, or a table of counts.

    For example:
      smoothlab train book.txt -n 5 --heldout 10% -o book.smoothlab
      smoothlab train book.txt other-book.txt --prune 0,0,1 -o books.arpa.gz
      smoothlab train town --target-size 5000 -o small.arpa
    """
    if to.check(sources, options) == "counts" and (options.heldout or options.prune):
        raise SettingError(
            "A table of counts is neither tuned nor pruned. Leave out --heldout and --prune."
        )
    to.write(opening.open_model(sources, options, keep_written=to.with_text))


def mix(
    *models: ModelSource,
    weights: Annotated[str | None, Parameter(metavar="0.7,0.3")] = None,
    to: Destination,
    options: Options = DEFAULTS,
) -> None:
    """Interpolate models over the union of their vocabularies, into one normalised model.

    For example:
      smoothlab mix town book.txt --weights 0.7,0.3 -o mixed.arpa
      smoothlab mix town book.txt --heldout other-book.txt -o mixed.arpa.gz

    Parameters
    ----------
    weights
        One for each model, summing to 1. Default: fitted on --heldout, or else equal.
    """
    mixing.check_weights(weights, len(models))
    opening.check_inputs(models, options)
    to.check(models, replace(options, method=IMPORTED))
    if isinstance(heldout := opening.heldout_text(options), str):
        raise SettingError(f"Can't hold out {heldout} of finished models. Give --heldout a file.")
    unfitted = replace(options, heldout=None)  # Here the held-out text is for the weights.
    parts = [opening.open_model([source], unfitted) for source in models]
    mixture = mixing.mix(parts, weights, heldout)
    console.note(*mixture.notes)
    names = [os.fspath(source) for source in models]
    to.write(
        mixture.model,
        models=names,
        weights=mixture.weights,
        heldout_perplexity=mixture.perplexity,
        part_perplexities=mixture.part_perplexities,
    )
    if not to.json:
        _show_parts(mixture, names)


def _show_parts(mixture: mixing.Mixture, names: list[str]) -> None:
    if mixture.perplexity is None:
        write_table(Table(Column("model", "model", names), figure("weight", mixture.weights)))
        return
    models = Column("model", "model", [*names, "the mixture"])
    perplexities = figure("held-out perplexity", [*mixture.part_perplexities, mixture.perplexity])
    write_table(Table(models, figure("weight", [*mixture.weights, None]), perplexities))
    console.note(
        f"All are measured over one vocabulary, on the {mixture.tokens:,} held-out tokens "
        "that some part knows."
    )
