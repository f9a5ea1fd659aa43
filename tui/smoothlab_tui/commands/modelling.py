"""Commands that choose the method, its parameters and the conventions."""

from prompt_toolkit.completion import Completion

from smoothlab import MAX_ORDER, SettingError, all_methods, method_named, one_of, written
from smoothlab.exploration import vocabulary_contents
from smoothlab_tui.commands.command import Action, Command, Key, among, stepped
from smoothlab_tui.reports.figures import amount
from smoothlab_tui.session import opening
from smoothlab_tui.session.completion import choices, paths
from smoothlab_tui.session.model_set import prepare
from smoothlab_tui.session.state import Tuned
from smoothlab_tui.session.workbench import Workbench

_UNK = {
    "open": "<unk> gets only what smoothing leaves it",
    "none": "a closed vocabulary: an unknown word gets 0",
    "min-count:2": "words seen fewer than N times become <unk>",
    "rarest:3": "the N rarest words become <unk>",
    "top:1000": "all but the N commonest words become <unk>",
    "list:": "all but the words in a file become <unk>",
}
_MARKERS = {"both": "<s> and </s>", "start": "<s> only", "end": "</s> only", "none": "neither"}


def _method(bench: Workbench, name: str) -> str:
    bench.model.require_counts()
    model_set, wanted = bench.state.model_set, bench.wanted
    usable = [each for each, model in model_set.models.items() if not isinstance(model, str)]
    name = one_of("method", stepped(usable, wanted.method, name), all_methods())
    bench.want(model_set.settings_for(name, wanted))
    return name


def _order(bench: Workbench, order: str) -> str:
    if step := {"up": 1, "down": -1}.get(order):
        order = str(min(MAX_ORDER, max(1, bench.wanted.order + step)))
    bench.vary(order=order)
    return order


def _set(bench: Workbench, argument: str) -> str:
    bench.model.require_counts()
    if step := {"up": 1, "down": -1}.get(argument):
        return _turn(bench, step)
    if argument == "default":
        bench.vary(parameters={})
        return argument
    pairs = (
        argument.replace(" = ", "=").split()
        if "=" in argument
        else ["=".join(argument.split(None, 1))]
    )
    method, values = method_named(bench.wanted.method), dict[str, str | None]()
    for name, _, value in (pair.partition("=") for pair in pairs):
        parameter = method.parameter(name)
        if not value:
            raise SettingError(
                f"{name} needs a value. Write /set {name}=VALUE: {parameter.allowed}."
            )
        values = dict.fromkeys(parameter.displaces) | values
        values[parameter.name] = None if value == "default" else value
    bench.vary(**values)
    return argument


def _turn(bench: Workbench, step: int) -> str:
    wanted, method = bench.wanted, bench.model.method
    if (parameter := method_named(wanted.method).dial()) is None:
        raise SettingError(f"{wanted.method} has no parameter to turn. Try add-k or interpolation.")
    now = wanted.parameters.get(parameter.name)
    if not isinstance(now, float):
        now = method.setting(parameter.name) if method.name == wanted.method else parameter.steps[0]
    return _set(bench, f"{parameter.name}={written(parameter.stepped(now, step))}")


def _parameters(bench: Workbench, typed: str) -> list[Completion]:
    options = []
    for parameter in bench.model.method.parameters:
        values = parameter.choices or [written(step) for step in parameter.steps]
        options += [
            (f"{parameter.name}={value}", parameter.help)
            for value in (values if "=" in typed else [""])
        ]
    return choices(typed, [*options, ("default", "the method's own values")])


def _convention(name: str, unset: object = "") -> Action:
    def change(bench: Workbench, value: str) -> None:
        if value.startswith("list:"):
            value = f"list:{bench.path(value.removeprefix('list:'))}"
        bench.vary(**{name: unset if value == "off" and unset != "" else value})
        if "model" not in bench.jobs.running and name != "prune":
            bench.say(vocabulary_contents(bench.model))

    return change


def _unk_forms(_: Workbench, typed: str) -> list[Completion]:
    return paths(typed[5:]) if typed.startswith("list:") else choices(typed, _UNK.items())


def _tune(bench: Workbench, heldout: str) -> str:
    bench.require_idle()
    model, origin = bench.model, bench.state.origin
    heldout = bench.path(heldout) or (bench.state.tuned.heldout if bench.state.tuned else "10%")

    def work() -> Tuned:
        found = opening.tuned(model, heldout, origin)
        prepare(found.model)
        return found

    def done(found: Tuned) -> None:
        bench.update(tuned=found)
        news = f"Held-out perplexity went from {amount(found.before)} to {amount(found.after)}."
        if bench.wanted == model.settings:
            bench.remember()
            bench.take(found.model)
            bench.say(f"{news} /undo goes back.")
        else:
            bench.say(f"{news} The settings have changed since, so they are left as they are.")

    bench.jobs.start("tune", "Tuning", work, done)
    bench.update(view="tune")
    return heldout


def shares_and_files(_: Workbench, typed: str) -> list[Completion]:
    return [*choices(typed, [("10%", "a share of the corpus")]), *paths(typed)]


COMMANDS = (
    Command(
        "method",
        "NAME",
        "choose the smoothing method",
        _method,
        (Key("up", "previous", "the method above"), Key("down", "next", "the method below")),
        among({name: method.summary for name, method in all_methods().items()}),
    ),
    Command(
        "order",
        "N",
        "choose how many words an n-gram has",
        _order,
        (Key("pageup", "up", "a higher order"), Key("pagedown", "down", "a lower order")),
        among("12345"),
    ),
    Command(
        "set",
        "NAME=VALUE",
        "set the method's parameters, as in k=0.1; or `default`",
        _set,
        (Key("shift+up", "up", "turn the parameter up"), Key("shift+down", "down", "turn it down")),
        _parameters,
    ),
    Command(
        "tune", "[FILE|SHARE]", "fit the parameters to held-out text", _tune, (), shares_and_files
    ),
    Command("unk", "POLICY", "choose which words become <unk>", _convention("unk"), (), _unk_forms),
    Command(
        "markers",
        "WHICH",
        "choose the sentence markers",
        _convention("markers"),
        (),
        among(_MARKERS),
    ),
    Command(
        "vocabulary-size",
        "N|off",
        "override V, as an exercise may",
        _convention("vocabulary_size", None),
        complete=among({"off": "count the outcomes"}),
    ),
    Command(
        "prune",
        "0,0,1|off",
        "drop n-grams whose count is at or under their order's figure",
        _convention("prune", ()),
        complete=among({"0,0,1": "drop singletons from trigrams up", "off": "keep all"}),
    ),
)
