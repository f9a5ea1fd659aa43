import re
from pathlib import Path
from random import Random

import pytest

from smoothlab import InputError
from smoothlab_tui import commands, launch
from smoothlab_tui.commands.command import Kind
from smoothlab_tui.lessons import script
from smoothlab_tui.lessons.captions import FIGURES
from smoothlab_tui.lessons.player import load_lesson
from smoothlab_tui.session.lesson import built_in
from tui.driver import running
from tui.test_robustness import ARGUMENTS, WORDS

EXERCISE = "/open coding\n/order 2\n/method laplace\n> I like mathematics\n"


def captions(text):
    Path("mine.lesson").write_text(text, "utf-8")
    return [scene.caption for scene in load_lesson("mine.lesson").scenes]


@pytest.mark.parametrize("name", built_in())
async def test_each_lesson_plays_to_its_end(name):
    async with running(launch.lesson_screen(name), size=(80, 24)) as screen:
        scenes = screen.app.bench.lesson.scenes
        for number, scene in enumerate(scenes, 1):
            assert f"step {number} of {len(scenes)}" in screen.text
            assert scene.caption in screen.pane("lesson") and "✗" not in screen.text
            assert "❯" in screen.text and re.search("╭─ (Corpus|Search)", screen.text)
            assert "▸" + scene.state.model.method.title[:12] in screen.pane("methods")
            assert screen.lines[-3].count("╯") == 2
            await screen.press("f8")
        assert "That was" in screen.text and "step" not in screen.lines[1]


async def test_one_lesson_after_another_keeps_its_captions_whole():
    async with running(launch.lesson_screen("zeros"), size=(80, 24)) as screen:
        assert "3 she likes coding" in screen.pane("corpus")
        await screen.enter("/lesson unknown-words")
        while screen.app.bench.lesson:
            await screen.press("f8")
        await screen.enter("/lesson backoff")
        for scene in screen.app.bench.lesson.scenes:
            assert scene.caption in screen.pane("lesson")
            if scene.state.view == "test":
                ranking = str(list(screen.app.query_one("#view").content.rows))
                assert ranking.index("Interpolation") < ranking.index("Good-Turing")
            await screen.press("f8")


@pytest.mark.parametrize("name", built_in())
def test_no_caption_has_a_figure_of_its_own(name):
    steps = script.read(built_in()[name]).steps
    text = " ".join(line.text for step in steps for line in step.caption)
    assert not re.findall(r"\d", re.sub(r"\{.*?\}|F5|r ?\+ ?1", "", text))


def test_the_lessons_claims_hold():
    def figures(name, step):
        caption = load_lesson(name).scenes[step - 1].caption
        return [float(n) for n in re.findall(r"\d+\.\d+(?:e-\d+)?|\b0(?!\.\d)", caption)]

    assert figures("good-turing", 3) == [0]
    common, rare = figures("good-turing", 5)
    assert common == rare
    francisco, glasses = figures("kneser-ney", 2)
    assert francisco > glasses and figures("kneser-ney", 5) < figures("kneser-ney", 6)


async def test_the_presenter_can_step_back_stop_and_type():
    async with running(launch.lesson_screen(None)) as screen:
        assert "The zero problem" in screen.pane("menu") and "kneser-ney" in screen.pane("menu")
        await screen.press("enter")
        await screen.press(*["enter"] * 5)
        assert "= 1/1500. Someone has to pay" in screen.pane("lesson")
        await screen.press("ctrl+l", *"I like coding", "down")
        assert "step 6" in screen.text and "Add-k" in screen.lines[0]
        await screen.press("f8", "f7", "f7", "f7")
        assert "step 4" in screen.text and "0 because of" in screen.text


def test_the_manual_has_a_working_example_and_every_figure():
    manual = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text("utf-8")
    assert captions(manual.split("```")[3])[1].endswith("1/6 × 1/5 × 1/10 × 1/5 = 1/1500.")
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
