"""A model as the contents of a saved file, which are only what its settings need; and back."""

from dataclasses import asdict
from typing import Any

import numpy as np

from smoothlab.corpus import Corpus
from smoothlab.counts.backoff_table import BackoffTable, compacted
from smoothlab.counts.counts import Counts
from smoothlab.errors import InputError, SettingError
from smoothlab.formats.saved.contents import Saved, later_settings
from smoothlab.methods.parameters import written
from smoothlab.methods.registry import method_named
from smoothlab.model.predictor import Predictor
from smoothlab.model.settings import IMPORTED, Settings
from smoothlab.model.tuned_on import TunedOn
from smoothlab.support.arrays import Array, Streamed


def contents_of(
    corpus: Corpus, settings: Settings, predictor: Predictor, with_text: bool, compact: bool
) -> Saved[Array | Streamed]:
    fields, parameters = _described(settings)
    saved: Saved[Array | Streamed]
    saved = Saved(corpus.name, corpus.tokeniser, fields, predictor.trie, parameters)
    saved = saved._replace(sentence_mode=corpus.sentence_mode)
    if with_text:
        saved = saved._replace(text=corpus.require_text(), written=corpus.written)
    elif settings.prune and isinstance(predictor.trie, Counts) and _can_drop(settings.method):
        table = compacted(predictor.table_to_store())[0] if predictor.method.has_table else None
        trie = table.trie if table else _kept_counts(predictor.trie, predictor)
        arrays = {**trie.arrays, **(table.arrays if table else {}), **parameters}
        return saved._replace(trie=trie, arrays=arrays, is_pruned=True)
    # A table that the counts can give again is most of a file, and doesn't pack.
    own = predictor.arrays(with_table=not (compact and isinstance(saved.trie, Counts)))
    return saved._replace(arrays=own | parameters)


def contents_of_table(corpus: Corpus, settings: Settings, table: BackoffTable) -> Saved[Array]:
    """Probabilities that no method would give, as an imported model."""
    table, unk = compacted(table)[0], "none" if settings.unk == "none" else "open"
    fields, _ = _described(Settings(IMPORTED, table.order, markers=table.trie.markers, unk=unk))
    arrays = {**table.trie.arrays, **table.arrays}
    return Saved(corpus.name, corpus.tokeniser, fields, table.trie, arrays)


def _can_drop(name: str) -> bool:
    method = method_named(name)
    return method.has_table or not method.needs_pruned_counts


def _kept_counts(counts: Counts, predictor: Predictor) -> Counts:
    """For a method that prunes, but has no table to stand in for its counts."""
    order, starts = predictor.order, counts.starts
    thresholds = map(predictor.method.basis.threshold, range(1, order + 1))
    least = np.repeat([0, *thresholds], np.diff([0, *starts[1 : order + 2]]))
    listed = np.where(counts.count[: len(least)] > least, 0.0, np.nan)
    arrays = {"log_probability": listed, "log_backoff": np.zeros(starts[order])}
    table, nodes = compacted(BackoffTable(counts, order, arrays))
    histories = nodes[: table.trie.starts[-2]]
    numbers = {
        "count": counts.count[nodes],
        "total": counts.total[histories],
        "continuation": counts.continuation[histories[: None if order > 1 else 0]],
    }
    shape = counts.vocabulary, counts.markers, table.trie.starts
    return Counts(*shape, {**table.trie.arrays, **numbers}, partial=True)


def _described(settings: Settings) -> tuple[dict[str, Any], dict[str, Array]]:
    """The settings for JSON; and as arrays, the parameters that are too bulky for that."""
    parameters, arrays = {}, {}
    for name, value in settings.parameters.items():
        if isinstance(value, tuple) and method_named(settings.method).parameter(name).bulky:
            arrays[f"parameter.{name}"] = np.concatenate(value, dtype=np.float64)
            arrays[f"widths.{name}"] = np.array(list(map(len, value)), np.int64)
        else:
            parameters[name] = written(value)
    return asdict(settings) | {"parameters": parameters}, arrays


def settings_of(saved: Saved[Array], name: str) -> Settings:
    fields, arrays = dict(saved.settings), saved.arrays
    try:
        for key in (key.removeprefix("widths.") for key in arrays if key.startswith("widths.")):
            rows = np.split(arrays[f"parameter.{key}"], np.cumsum(arrays[f"widths.{key}"])[:-1])
            fields["parameters"] = {**fields["parameters"], key: [row.tolist() for row in rows]}
        if tuned_on := fields.pop("tuned_on", None):
            given, fitted, sample = tuned_on
            fitted, sample = tuple(map(str, fitted)), tuple(map(int, sample))
            fields["tuned_on"] = TunedOn(str(given), fitted, sample)
        settings = Settings(**fields)
        if settings.method != IMPORTED or "count" not in arrays:
            return settings
    except SettingError as error:
        raise later_settings(name, error) from None
    except InputError:
        raise
    except ValueError, TypeError, LookupError, AttributeError:
        pass
    raise InputError(f"{name} is damaged: its settings are not those of a model. Save it anew.")
