"""A method from the user's own Python file: running it, blaming its lines, checking its sums."""

import inspect
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from os import PathLike, fspath
from pathlib import Path
from types import ModuleType
from typing import Any
lazy import traceback

import numpy as np

from smoothlab.errors import InputError, SmoothlabError
from smoothlab.methods.grams import Grams
from smoothlab.methods.method import Method
from smoothlab.methods.parameters import Parameter
from smoothlab.methods.query import Query
from smoothlab.methods.registry import OWN_RANK, all_methods
from smoothlab.methods.terms import Symbol, Term
from smoothlab.support.caching import remembered
from smoothlab.text.vocabulary import START, UNKNOWN

_GIVE_TERMS = ("conditional", "own", "weight", "formula")
_GIVE_PROBABILITIES = ("probability", "distribution")
_WAYS_IN = (*_GIVE_PROBABILITIES, "__init__", "formula", "prepare")  # Which it may only inherit.
_MODEL = "See 'Add a method' in docs/methods.md"
_MOST_HISTORIES = 60
_MOST_PROBABILITIES = 500_000  # That are worked out for the check, which a keystroke may wait for.
_TOLERANCE = 1e-6


def chosen_method(given: str | PathLike[str]) -> str:
    """A method's name. A path that ends in .py is run, and the method in it joins the others."""
    if not fspath(given).endswith(".py"):
        return fspath(given)
    path = Path(given).expanduser()
    method = _method_in(_run(path), path)
    _check_parameters(method, path)
    _name(method, path)
    _guard(method, path)
    all_methods()[method.name] = method
    return method.name


def _run(path: Path) -> ModuleType:
    if not path.is_file():
        raise InputError(f"There is no file {path} to take a method from. Check the path.")
    module = ModuleType(f"smoothlab_own_{path.stem}")
    module.__file__, sys.modules[module.__name__] = str(path), module
    with _blaming(path):
        # Not imported: bytecode that was cached a second ago would hide an edit.
        exec(compile(path.read_bytes(), str(path), "exec"), vars(module))
    return module


@contextmanager
def _blaming(path: Path, called: int | None = None) -> Iterator[None]:
    """Any fault becomes a message with the file's last line that ran, or else the one `called`."""
    try:
        yield
    except SmoothlabError, MemoryError:
        raise
    except (Exception, SystemExit) as error:
        calls = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        lines: list[int | None] = [line for code, line in calls if code.co_filename == str(path)]
        why = str(error)
        if isinstance(error, SyntaxError) and error.filename == str(path):
            lines, why = [error.lineno], error.msg
        if isinstance(error, NotImplementedError) and not lines:
            why = f"the class needs a function `{calls[-1][0].co_name}`. {_MODEL}."
        line = lines[-1] if lines else called
        place = f"{path}, line {line}" if line else path
        raise InputError(f"{place}: {type(error).__name__}: {why}".removesuffix(": ")) from None


def _method_in(module: ModuleType, path: Path) -> type[Method]:
    classes = {value for value in vars(module).values() if isinstance(value, type)}
    own = [c for c in classes if issubclass(c, Method) and c.__module__ == module.__name__]
    last = [each for each in own if not each.__subclasses__()]
    if len(last) == 1:
        return last[0]
    names = " and ".join(sorted(each.__name__ for each in last))
    fault = f"has several methods, {names}. Keep one" if last else "has no method"
    raise InputError(f"{path} {fault}: a subclass of SingleOrder, Backoff or Method. {_MODEL}.")


def _check_parameters(method: type[Method], path: Path) -> None:
    given: object = method.parameters
    is_listed = isinstance(given, tuple | list) and not isinstance(given, Parameter)
    if not (is_listed and all(isinstance(each, Parameter) for each in method.parameters)):
        raise InputError(
            f"{path}: `parameters` is not a tuple of Parameters. Write, with the last comma: "
            'parameters = (Parameter("k", "what is added", default=1),)'
        )


def _name(method: type[Method], path: Path) -> None:
    """What the class leaves out comes from the file's name. It never replaces a built-in method."""
    stated = vars(method)
    name = re.sub(r"\W+", "-", str(stated.get("name", path.stem))).lower()
    title = str(stated.get("title", name.capitalize()))
    if name == "arpa" or (name in all_methods() and not all_methods()[name].file):
        name, title = f"my-{name}", f"My {title}"
    method.summary = str(stated.get("summary", f"The method in {path.name}."))
    method.about = str(stated.get("about", ""))
    method.name, method.title, method.rank, method.file = name, title, OWN_RANK, str(path)
    # A copied file keeps this promise of a shortcut, though its new formula may break it.
    method.by_counts_alone = False


def _guard(method: type[Method], path: Path) -> None:
    for name in dir(method):
        member = inspect.getattr_static(method, name)
        function = member.fget if isinstance(member, property) else member
        if inspect.isfunction(function) and (
            name in _WAYS_IN or function.__module__ == method.__module__
        ):
            guarded = _guarded(function, name, path)
            setattr(method, name, property(guarded) if function is not member else guarded)
    notes = method.notes
    with_sums = _guarded(lambda self: [*_on_sums(self), *notes(self)], "notes", path)
    method.notes = with_sums  # type: ignore[method-assign]


def _guarded(function: Callable[..., Any], name: str, path: Path) -> Callable[..., Any]:
    code = function.__code__
    line = code.co_firstlineno if code.co_filename == str(path) else None

    @wraps(function)
    def guarded(*arguments: Any, **named: Any) -> Any:
        with _blaming(path, line), np.errstate(all="ignore"):
            result = function(*arguments, **named)
            if name in _GIVE_TERMS:
                return _as_term(result, arguments[1], f"{path}, line {line}: `{name}`")
            if name in _GIVE_PROBABILITIES:
                _require_probabilities(result.value if isinstance(result, Term) else result, path)
            return result

    return guarded


def _as_term(result: object, asked: Grams | Query, place: str) -> Term:
    """A constant, such as 1/V or a weight of 0.4, holds for each n-gram that was asked about."""
    term = Term("number", result) if isinstance(result, int | float) else result
    if not isinstance(term, Term):
        kind = type(result).__name__
        raise InputError(f"{place} returned {kind}. Return a formula, such as g.count / g.total.")
    if np.ndim(term.value):
        return term
    size = len(asked.histories if isinstance(asked, Grams) else asked.words)
    return Term("name", np.full(size, term.value), (term,), Symbol(""))


def _require_probabilities(values: Any, path: Path) -> None:
    numbers = np.asarray(values, np.float64)
    if len(wrong := numbers[~np.isfinite(numbers) | (numbers < 0)]):
        raise InputError(f"{path} gives a probability of {wrong[0]:.4g}. Check its formula.")


def _on_sums(method: Method) -> list[str]:
    sums, name = row_sums(method), Path(method.file).name
    wrong = {history: total for history, total in sums.items() if abs(total - 1) > _TOLERANCE}
    if not wrong:
        return [f"{name}: its rows sum to 1 ({len(sums)} checked)."]
    history = max(wrong, key=lambda each: abs(wrong[each] - 1))
    where = f"after “{history}” the sum" if history else "the sum"
    return [
        f"{name}: its rows do NOT sum to 1 ({len(wrong)} of {len(sums)} checked): {where} is "
        f"{wrong[history]:.7g}. Its perplexity can't be compared with another method's."
    ]


def sums_to_one(method: Method) -> bool:
    return all(abs(total - 1) <= _TOLERANCE for total in row_sums(method).values())


@remembered
def row_sums(method: Method) -> dict[str, float]:
    """After a sentence's start, an unknown word, and seen histories from all through the counts."""
    counts, length = method.counts, method.order - 1
    histories = [[START]] if length and counts.has_start else [[]]
    if length:
        span = counts.history_span(method.order)
        seen = np.flatnonzero(counts.widths(span)) + span.start
        most = min(_MOST_HISTORIES, 3 + _MOST_PROBABILITIES // len(counts.vocabulary))
        histories += counts.spell(seen[:: 1 + len(seen) // most], length).tolist()
        histories.append([UNKNOWN] * length)
    # Outcomes that only --vocabulary-size knows of are taken to be like <unk>.
    unlisted = max(0, method.basis.size - method.basis.outcome_count)
    sums = {}
    for history in histories:
        row = method.distribution(Query.after(counts, method.order, history))
        words = " ".join(counts.vocabulary.words[word] for word in history)
        sums[words] = float(row.sum() + unlisted * row[UNKNOWN])
    return sums
