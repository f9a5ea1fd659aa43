"""Commands for the document's memory, and for word classes."""

from smoothlab import SettingError, one_of
from smoothlab_tui.commands.command import Among, Group
from smoothlab_tui.session.workbench import Workbench

_CHOICES = {"clear": "forget what was entered", "on": "use it", "off": "leave it out"}

COMMANDS = Group()


@COMMANDS.add("/memory [clear|on|off]", complete=Among(_CHOICES))
def _memory(bench: Workbench, choice: str) -> None:
    """The sentences entered so far, which cache and ensemble remember."""
    if not choice:
        bench.update(view="memory")
    elif one_of("choice", choice, _CHOICES) == "clear":
        bench.update(memory=(), entered=False)
        bench.say("Memory is empty: the next sentence starts a document.")
    elif "memory" in bench.model.method.values:
        bench.vary(memory=choice)
    else:
        raise SettingError(f"{bench.model.method.name} has no memory. Choose cache or ensemble.")


@COMMANDS.add("/classes [WORD]")
def _classes(bench: Workbench, word: str) -> None:
    """Words that behave alike, or like this one."""
    bench.update(view="classes", class_of=word)
