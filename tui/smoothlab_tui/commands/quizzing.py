"""Commands that ask the questions of a problem sheet, and mark the answers."""

from prompt_toolkit.completion import Completion

from smoothlab import SettingError, one_of
from smoothlab.exercises import MOST_STUDENTS, TOPICS, Grade, make_sheet, mark_answer
from smoothlab_tui.commands.command import Group, Kind, whole
from smoothlab_tui.session.completion import choices
from smoothlab_tui.session.quiz import Quiz
from smoothlab_tui.session.workbench import Workbench

_GIVE_UP = "?"
_MOST = {"seed": 10**18, "student": MOST_STUDENTS}

COMMANDS = Group()


def _methods(_: Workbench, typed: str) -> list[Completion]:
    last = typed.rpartition(" ")[2]
    return choices(last, ((name, topic.title) for name, topic in TOPICS.items()))


@COMMANDS.add("/quiz [METHOD...]", complete=_methods, kind=Kind.OUTSIDE)
def _quiz(bench: Workbench, argument: str) -> None:
    """Answer questions on a small corpus; seed=S student=N picks a sheet."""
    quiz = bench.state.quiz
    if argument or quiz is None or quiz.finished:
        words = argument.replace(",", " ").split()
        chosen = {"seed": bench.random.randrange(10**9), "student": 1}
        for name, _, number in (word.partition("=") for word in words if "=" in word):
            most = _MOST[one_of("choice of sheet", name, _MOST)]
            chosen[name] = whole(number, f"The {name}", most, least=0)
        methods = [word for word in words if "=" not in word]
        quiz = Quiz(make_sheet(chosen["seed"], chosen["student"], methods))
    bench.type("")
    bench.update(view="quiz", quiz=quiz)
    bench.say(f"{quiz.sheet.rule} /words leaves the quiz.")


@COMMANDS.add("/answer [NUMBER]", kind=Kind.OUTSIDE)
def _answer(bench: Workbench, given: str) -> None:
    """Answer the quiz, as Enter does; ? gives up, and nothing goes on."""
    if (quiz := bench.state.quiz) is None or quiz.finished:
        raise SettingError("No question is waiting. /quiz starts a new sheet.")
    if quiz.mark and given:
        raise SettingError("That question has been answered. Enter alone goes on.")
    if quiz.mark:
        quiz = quiz._replace(at=quiz.at + 1)
    elif not given:
        raise SettingError(quiz.prompt)
    else:
        mark = mark_answer(quiz.sheet, quiz.question, "" if given == _GIVE_UP else given)
        if mark.verdict is Grade.UNREADABLE:
            raise SettingError(mark.note)
        quiz = quiz._replace(marks=(*quiz.marks, mark))
    bench.type("")
    bench.update(view="quiz", quiz=quiz)
