"""Commands that choose the method, its parameters and the conventions."""

from prompt_toolkit.completion import Completion

from smoothlab import MAX_ORDER, SettingError, all_methods, method_named, one_of, written
from smoothlab_tui.commands.command import Among, Group, Key, shares_and_files, stepped
from smoothlab_tui.commands.sources import text_or_share
from smoothlab_tui.reports.figures import amount
from smoothlab_tui.session import opening
from smoothlab_tui.session.completion import choices, paths
from smoothlab_tui.session.jobs import Lane
from smoothlab_tui.session.model_set import prepare
from smoothlab_tui.session.state import Tuned
from smoothlab_tui.session.texts import OtherText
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
_PRUNING = {"0,0,1": "drop singletons from trigrams up", "off": "keep all"}
_STEPS = {"up": 1, "down": -1}
_ARROWS = Key("up", "previous", "the method above"), Key("down", "next", "the method below")
_PAGES = Key("pageup", "up", "a higher order"), Key("pagedown", "down", "a lower order")
_DIAL = Key("shift+up", "up", "turn the parameter up"), Key("shift+down", "down", "turn it down")

COMMANDS = Group()


def _methods(_: Workbench, typed: str) -> list[Completion]:
    return choices(typed, ((name, method.summary) for name, method in all_methods().items()))


@COMMANDS.add("/method NAME", *_ARROWS, complete=_methods)
def _method(bench: Workbench, name: str) -> str:
    """Choose the smoothing method."""
    bench.model.require_counts()
    model_set, wanted = bench.state.model_set, bench.wanted
    if name.endswith(".py"):
        raise SettingError(f"A file is run only when smoothlab is started with -m {name}.")
    usable = [each for each in bench.view.listed if each in model_set.usable]
    name = one_of("method", stepped(usable, wanted.method, name), all_methods())
    bench.want(model_set.settings_for(name, wanted))
    return name


@COMMANDS.add("/unfold")
def _unfold(bench: Workbench, _: str) -> None:
    """Show every family's methods in the selector."""
    bench.update(folded=False)


@COMMANDS.add("/fold")
def _fold(bench: Workbench, _: str) -> None:
    """Show only the simplest family's, and the chosen one's."""
    bench.update(folded=True)


@COMMANDS.add("/order N", *_PAGES, complete=Among("12345"))
def _order(bench: Workbench, order: str) -> str:
    """Choose how many words an n-gram has."""
    if step := _STEPS.get(order):
        order = str(min(MAX_ORDER, max(1, bench.wanted.order + step)))
    bench.vary(order=order)
    return order


def _parameters(bench: Workbench, typed: str) -> list[Completion]:
    options = []
    for parameter in bench.model.method.parameters:
        values = parameter.choices or [written(step) for step in parameter.steps]
        offered = values if "=" in typed else [""]
        options += [(f"{parameter.name}={value}", parameter.help) for value in offered]
    return choices(typed, [*options, ("default", "the method's own values")])


@COMMANDS.add("/set NAME=VALUE", *_DIAL, complete=_parameters)
def _set(bench: Workbench, argument: str) -> str:
    """Set the method's parameters, as in k=0.1; or `default`."""
    bench.model.require_counts()
    if step := _STEPS.get(argument):
        argument = _turned(bench, step)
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
            remedy = f"Write /set {name}=VALUE: {parameter.allowed}."
            raise SettingError(f"{name} needs a value. {remedy}")
        values = dict.fromkeys(parameter.displaces) | values
        values[parameter.name] = None if value == "default" else value
    bench.vary(**values)
    return argument


def _turned(bench: Workbench, step: int) -> str:
    wanted, method = bench.wanted, bench.model.method
    if (parameter := method_named(wanted.method).dial()) is None:
        raise SettingError(f"{wanted.method} has no parameter to turn. Try add-k or interpolation.")
    now = wanted.parameters.get(parameter.name)
    if not isinstance(now, float):
        now = method.setting(parameter.name) if method.name == wanted.method else parameter.steps[0]
    return f"{parameter.name}={written(parameter.stepped(now, step))}"


@COMMANDS.add("/tune [FILE|SHARE]", complete=shares_and_files)
def _tune(bench: Workbench, given: str) -> str:
    """Fit the parameters to held-out text."""
    bench.require_idle()
    model, origin = bench.model, bench.state.origin
    last = bench.state.tuned.heldout if bench.state.tuned else OtherText("10%")
    heldout = text_or_share(bench, given) or last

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

    bench.jobs.start(Lane.TUNING, "Tuning", work, done)
    bench.update(view="tune")
    return heldout.argument


def _change_vocabulary(bench: Workbench, **changes: str | None) -> None:
    bench.vary(**changes)
    if Lane.MODEL not in bench.jobs.running:
        bench.say(bench.model.vocabulary_contents)


def _unk_forms(_: Workbench, typed: str) -> list[Completion]:
    return paths(typed[5:]) if typed.startswith("list:") else choices(typed, _UNK.items())


@COMMANDS.add("/unk POLICY", complete=_unk_forms)
def _unk(bench: Workbench, rule: str) -> None:
    """Choose which words become <unk>."""
    if rule.startswith("list:"):
        rule = f"list:{bench.path(rule.removeprefix('list:'))}"
    _change_vocabulary(bench, unk=rule)


@COMMANDS.add("/markers WHICH", complete=Among(_MARKERS))
def _markers(bench: Workbench, which: str) -> None:
    """Choose the sentence markers."""
    _change_vocabulary(bench, markers=which)


@COMMANDS.add("/vocabulary-size N|off", complete=Among({"off": "count the outcomes"}))
def _vocabulary_size(bench: Workbench, size: str) -> None:
    """Override V, as an exercise may."""
    _change_vocabulary(bench, vocabulary_size=None if size == "off" else size)


@COMMANDS.add("/prune 0,0,1|off", complete=Among(_PRUNING))
def _prune(bench: Workbench, thresholds: str) -> None:
    """Drop n-grams whose count is at or under their order's figure."""
    bench.vary(prune=() if thresholds == "off" else thresholds)
