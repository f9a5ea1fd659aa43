import math
import re
from decimal import Decimal
from fractions import Fraction
from functools import cache
from pathlib import Path
from random import Random

import pytest

import smoothlab_data
from smoothlab import InputError
from smoothlab_tui import commands, launch
from smoothlab_tui.commands.command import Kind
from smoothlab_tui.lessons import script
from smoothlab_tui.lessons.captions import FIGURES
from smoothlab_tui.lessons.player import load_lesson
from smoothlab_tui.session.lesson import built_in
from tui.driver import running
from tui.test_presenting import A_LOST_KEY
from tui.test_robustness import ARGUMENTS, WORDS

EXERCISE = "/open coding\n/order 2\n/method laplace\n> I like mathematics\n"


def captions(text):
    Path("mine.lesson").write_text(text, "utf-8")
    return [scene.caption for scene in load_lesson("mine.lesson").scenes]


NUMBER = re.compile(r"∞|(?<![\w.])\d(?:[\d,]*\d)?(?:\.\d+)?(?:e[-+]?\d+)?(?:/\d+)?%?")
# How a caption points at something, and what must then be on the screen.
LANDMARKS = {
    "pinned": "Pinned",
    "last column": "adds",
    "the bars": "█",
    "<unk>": "<unk>",
    "</s>": "</s>",
    "perplexity": "perplexity|ppl",
    "N_r": "N_r",
    "Infinity": "∞",
}


def interval(written):
    """All that rounds to this figure."""
    digits, scale = written.rstrip("%").replace(",", ""), 100 if written.endswith("%") else 1
    if digits == "∞":
        return math.inf, math.inf
    if not set(digits) & set(".e") and scale == 1:
        return Fraction(digits), Fraction(digits)
    half = Fraction(10) ** Decimal(digits).as_tuple().exponent / 2
    return (Fraction(digits) - half) / scale, (Fraction(digits) + half) / scale


def out_of_sight(screen, written, filled):
    """Which of a caption's figures, quotations and landmarks the rest of the screen lacks."""
    below = screen.app.query_one("#lesson").region.bottom
    text = " ".join(" ".join([screen.lines[0], *screen.lines[below:-1]]).split())
    shown = [interval(found) for found in NUMBER.findall(text) if not found.endswith("/0")]
    shown += [interval(part) for part in re.findall(r"(?<=\d/)\d+|\d+(?=/\d)", text)]
    missing = [
        figure
        for figure in NUMBER.findall(re.sub(r"\(r ?\+ ?1\)", "", filled))
        if not any(
            low <= interval(figure)[1] and interval(figure)[0] <= high for low, high in shown
        )
    ]
    plain = re.sub(r"\[(.*?)\]", r"\1", text).lower()
    missing += [words for words in re.findall("“(.*?)”", filled) if words.lower() not in plain]
    said = re.sub(r"\{.*?\}", "", written)
    missing += [m for m, sign in LANDMARKS.items() if m in said and not re.search(sign, text, re.I)]
    return missing


def written_captions(name):
    parts = (part for step in script.read(built_in()[name]).steps for part in (step.question, step))
    return [" ".join(line.text for line in part.caption) for part in parts if part]


@pytest.mark.parametrize("size", [(80, 24), (120, 36)])
async def test_whatever_a_caption_mentions_is_in_sight(size):
    """One lesson after another, by a clicker."""
    faults = []
    async with running(launch.lesson_screen("zeros"), size=size) as screen:
        for name in built_in():
            screen.app.controls.perform(f"/lesson {name}")
            await screen.settled()
            lesson = screen.app.bench.lesson
            for scene, written in zip(lesson.scenes, written_captions(name), strict=True):
                assert f"step {scene.step} of {lesson.steps}" in screen.text
                assert scene.caption in screen.pane("lesson") and "✗" not in screen.text
                assert scene.state.model.method.title in screen.lines[0]
                assert "too small" not in screen.text and "Hidden until" not in screen.text
                if missing := out_of_sight(screen, written, scene.caption):
                    faults.append((name, scene.step, missing))
                await screen.press("pagedown")
        await screen.press("f8")
        assert "That was “" in screen.text and "step" not in screen.lines[1]
    assert not faults, "\n".join(map(str, faults))


async def test_what_is_out_of_sight_is_noticed():
    Path("mine.lesson").write_text(f"{EXERCISE}/zoom corpus\nA caption.")
    async with running(launch.lesson_screen("mine.lesson"), size=(80, 24)) as screen:
        caption = "“like mathematics” has 0.000667, “like coding” 1/550, the pinned sentences 9."
        assert out_of_sight(screen, caption, caption) == ["1/550", "like coding", "pinned"]


@pytest.mark.parametrize("name", built_in())
def test_no_caption_has_a_figure_of_its_own_or_a_key_that_may_not_arrive(name):
    text = " ".join(written_captions(name))
    assert not re.findall(r"\d", re.sub(r"\{.*?\}|r ?\+ ?1", "", text))
    assert not A_LOST_KEY.search(text)


def test_the_released_names_still_play():
    assert {"zeros", "unknown-words", "backoff", "good-turing", "kneser-ney"} <= set(built_in())


def test_the_lessons_claims_hold():
    scenes = cache(lambda name: load_lesson(name).scenes)

    def answer(name, step):
        return [scene for scene in scenes(name) if scene.step == step][-1]

    def figure(name, step):
        """The first in the caption that is not a count."""
        found = NUMBER.findall(answer(name, step).caption)
        return next(interval(each)[0] for each in found if each == "0" or set(each) & set("./%"))

    assert figure("zeros", 4) == figure("zeros", 5) * Fraction(1, 2) == Fraction(1, 10)
    assert figure("conventions", 2) == Fraction(8, 8019) > Fraction(1, 1500)
    assert figure("perplexity", 4) > 6 and figure("unknown-words", 1) == 0
    assert figure("backoff", 1) == figure("backoff", 2)
    assert figure("backoff", 3) > figure("backoff", 4)
    assert figure("interpolation", 2) > figure("interpolation", 3)
    assert figure("interpolation", 4) < figure("interpolation", 5)
    assert figure("simple-good-turing", 2) == 0 and figure("simple-good-turing", 4) > 0.5
    assert figure("katz", 1) == figure("katz", 2) and figure("katz", 3) < figure("katz", 4)
    assert figure("church-gale", 2) < figure("church-gale", 3)
    assert figure("kneser-ney", 5) < figure("kneser-ney", 1) < figure("kneser-ney", 2)
    recited = answer("generating", 5).state
    assert all(context.count for context in recited.model.explain(recited.text).contexts)
    town = (smoothlab_data.FOLDER / "corpora" / "town.txt").read_text("utf-8")
    assert recited.text.replace(" ", "") in town.lower().replace(" ", "").splitlines()


async def test_the_presenter_can_step_back_stop_and_type():
    async with running(launch.lesson_screen(None)) as screen:
        assert "The zero problem" in screen.pane("menu") and "perplexity" in screen.pane("menu")
        await screen.press("enter")
        await screen.press(*["enter"] * 5)
        assert "the sentence gets 1/1500." in screen.pane("lesson")
        await screen.press(*"I like coding", "up")
        assert "step 4" in screen.text and "Unsmoothed" in screen.lines[0]
        await screen.press("f8", "f7", "f7", "f7")
        assert "step 3" in screen.text and "0 because of" in screen.text


def test_the_manual_has_a_working_example_and_every_figure():
    manual = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text("utf-8")
    assert captions(manual.split("```")[3])[2].endswith("1/6 × 1/5 × 1/10 × 1/5 = 1/1500.")
    assert all(f"`{{{name}" in manual for name in FIGURES)
    assert all(f"| `{name}` |" in manual for name in built_in())


def test_figures_come_from_the_engine():
    figures = "{P} {P @mle} {P I like coding} {P like | I} {factors} {V} {count likes} {N 1} {{x}}"
    more = "{r* 1} {singletons} {moved} {contexts coding} {words} {perplexity} {value k @add-k}"
    assert captions(f"{EXERCISE}{figures}\n\n{more}") == [
        "1/1500 0 1/550 1/5 1/6 × 1/5 × 1/10 × 1/5 9 2 10 {x}",
        "0.2 83.3% 80% 2 9 6.22 0.5",
    ]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("/metod katz", "Did you mean /method"),
        ("/order", "needs more"),
        ("/order 99", "from 1 to 32"),
        ("/open gone.txt", "no file or folder"),
        ("/open -", "can't be a file's name"),
        ("So {Pr}.", "Unknown figure"),
        ("So {P.", "no partner"),
        ("{count a b c}", "Raise the order"),
        ("/save x.smoothlab", "may not write files"),
        ("/export x.csv", "may not write files"),
        ("/record x.lesson", "may not write files"),
        ("/lesson mine.lesson", "can't use /lesson"),
    ],
)
def test_a_mistake_is_reported_with_its_line(line, message, tmp_path):
    with pytest.raises(InputError, match=f"mine.lesson, line 7: .*{message}"):
        captions(f"# Title\n{EXERCISE}\n{line}\n")
    assert [path.name for path in tmp_path.iterdir()] == ["mine.lesson"]


def test_spaces_at_the_end_of_a_line_change_nothing():
    assert captions(f"{EXERCISE}> She likes \n{{moved}} ") == ["80%"]  # After “she”, not “likes”.


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_script_as_editors_save_it_finds_its_corpus_beside_it(ending):
    Path("course").mkdir()
    Path("course/text.txt").write_text("a b\n")
    text = "\ufeff# Mine\n/open text.txt\n \t\n  V is {V}.".replace("\n", ending)
    Path("course/one.txt").write_bytes(text.encode())
    lesson = load_lesson("course/one.txt")
    assert (lesson.title, [scene.caption for scene in lesson.scenes]) == ("Mine", ["", "V is 4."])


async def test_the_steps_just_taken_become_a_lesson(exercise):
    async with exercise as screen:
        await screen.press(*"I like mathematics", "up")
        await screen.command("/say Unsmoothed, it gets {P}.")
        await screen.command("/tune")  # This fails, so it is no step.
        await screen.press("escape", "down", "down", "shift+up", "f5")
        await screen.command("/say Now {P}.")
        await screen.command("/record mine.lesson")
        await screen.enter("/open town", "/lesson mine.lesson")
        await screen.press("f8", "f8")
        assert "Unsmoothed, it gets 0." in screen.pane("lesson")
    assert load_lesson("mine.lesson").scenes[-1].caption == "Now 54/17303."


def random_line(random):
    command = random.choice([c for c in commands.COMMANDS.values() if c.kind is not Kind.OUTSIDE])
    argument = random.choice(random.choice([ARGUMENTS, WORDS]))
    history = random.choice(["", "|", "| I"])
    method = random.choice(["", "", " @katz", " @stupid-backoff", " @"])
    return random.choice(
        [
            f"/{command.name} {argument if command.usage else ''}",
            f"> {' '.join(random.choices(WORDS, k=random.randrange(4)))}",
            f"{{{random.choice(list(FIGURES))} {argument}{history}{method}}}",
            "".join(random.choices("{}/>#\\ @|a\n", k=5)),
            random.choice(["/markers none", "/unk none", "/order 1", "/tokens chars", ""]),
        ]
    )


@pytest.mark.parametrize("seed", range(3))
def test_random_scripts_play_or_get_a_clear_error(seed):
    random, played = Random(seed), 0
    for _ in range(50):
        text = EXERCISE + "\n".join(random_line(random) for _ in range(3))
        try:
            played += bool(captions(text))
        except InputError as error:
            assert re.match(r"mine\.lesson(, line \d+: | is a binary file)", str(error)), text
    assert played
