"""`-m ./mine.py`: on the screen, on the command line and in the library."""

import re
from fractions import Fraction
from pathlib import Path

import pytest

import smoothlab
from smoothlab import InputError, SmoothlabError
from smoothlab.methods.catalogue import add_k
from smoothlab_tui.cli.app import run
from tui.driver import opened

ADD_TWO = """\
from smoothlab.methods.single_order import SingleOrder


class AddTwo(SingleOrder):
    def conditional(self, g):
        return (g.count + 2) / (g.total + self.size(g.exact) * 2)
"""
FORGETS_V = ADD_TWO.replace("self.size(g.exact) * 2", "2")
BY_HAND = Fraction(3, 21) * Fraction(3, 19) * Fraction(2, 19) * Fraction(3, 19)


@pytest.fixture(autouse=True)
def forgotten_afterwards():
    yield
    smoothlab.all_methods.cache_clear()


def write(code):
    Path("mine.py").write_text(code, "utf-8")
    return "./mine.py"


def test_in_the_library_and_read_anew_each_time():
    model = smoothlab.load("coding", method=write(ADD_TWO), order=2)
    assert model.score("I like mathematics").fraction == BY_HAND
    assert model.notes[0].startswith("mine.py: its rows sum to 1")
    wrong = smoothlab.train(["a b"], Path(write(FORGETS_V)), 1)
    assert "do NOT sum to 1" in wrong.notes[0] and "the sum is 2.2." in wrong.notes[0]  # 11/5


def test_a_copy_of_a_built_in_method_never_replaces_it():
    model = smoothlab.load("coding", method=write(Path(add_k.__file__).read_text("utf-8")), k=2)
    assert (model.method.name, model.method.title) == ("my-add-k", "My Add-k")
    assert smoothlab.all_methods()["add-k"] is add_k.AddK
    assert model.vary(order=2).score("I like mathematics").fraction == BY_HAND


def test_tuning_keeps_a_parameter_that_it_does_not_move():
    code = Path(add_k.__file__).read_text("utf-8")
    code = code.replace("parameters = (", 'parameters = (Parameter("fixed", "", default=1),')
    model = smoothlab.load("town", method=write(code), order=2, fixed=7)
    assert smoothlab.tune(model, "10%").model.method.values["fixed"] == 7


def test_a_division_by_0_is_explained_as_it_is_done():
    code = ADD_TWO.replace(" + self.size(g.exact) * 2", "")
    token = smoothlab.train(["a b"], write(code), 2).explain("P(a | z)")[0]
    assert token.probability == 2  # (0 + 2) / 0
    assert token.rungs[0].notes == ["A divisor is 0, so that quotient is taken as its numerator."]


def test_two_times_a_term_and_a_decimal_work_as_a_student_writes_them():
    code = ADD_TWO.replace("self.size(g.exact) * 2", "2 * self.size(g.exact)")
    model = smoothlab.load("coding", method=write(code.replace("2", "0.5")), order=2)
    assert model.score("I like mathematics").probability == pytest.approx(9 / 6655)


FIXED_WEIGHT = """\
from smoothlab.methods.backoff import Backoff


class Fixed(Backoff):
    def own(self, g):
        return 0.75 * g.count / g.total

    def weight(self, g):
        return 0.25
"""


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (ADD_TWO.partition("return")[0] + "return 1 / self.size(g.exact)", 1 / 9),
        (FIXED_WEIGHT, 0.75 * 1 / 3 + 0.25 * (0.75 * 1 / 12 + 0.25 / 9)),
    ],
)
def test_a_constant_holds_for_every_word(code, expected):
    model = smoothlab.load("coding", method=write(code), order=2)
    assert model.score("I").tokens[0].probability == pytest.approx(expected)
    assert model.distribution()[model.vocabulary.ids["i"]] == pytest.approx(expected)
    assert "P(i | <s>)" in str(model.explain("I")) and "rows sum to 1" in model.notes[0]


def test_the_manuals_method_and_tables(capsys):
    page = (Path(__file__).parents[2] / "docs" / "textbook.md").read_text("utf-8")
    blocks = re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL)
    for example in (text for kind, text in blocks if kind == "console"):
        command, output = example.split("\n", 1)
        assert run(command.split()[2:]) == 0 and capsys.readouterr().out == output
    Path("tea.counts").write_text(dict(blocks)["text"])
    model = smoothlab.load("tea.counts", method=write(dict(blocks)["python"]), vocabulary_size=10)
    assert model.next_words("tea", 1) == [("cake", pytest.approx((12 + 2) / (40 + 20)))]


def test_on_the_command_line(capsys):
    assert run(["compare", "town", "10%", "-m", write(FORGETS_V), "-n", "2"]) == 0
    out, err = capsys.readouterr()
    assert "Mine" in out and "mine.py: its rows do NOT sum to 1" in err


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (ADD_TWO.replace("g):", "g)"), "mine.py, line 5: SyntaxError"),
        (ADD_TWO.replace("g.count", "g.cuont"), "mine.py, line 6: AttributeError"),
        (ADD_TWO.replace("+ 2)", "+ k)"), "mine.py, line 6: NameError: name 'k' is not"),
        ("import sys\nsys.exit(3)\n", "mine.py, line 2: SystemExit"),
        (ADD_TWO.replace("return ", ""), "mine.py, line 5: `conditional` returned NoneType"),
        (ADD_TWO.replace("self, g", "self"), "mine.py, line 5: TypeError"),
        (ADD_TWO.replace("conditional", "p"), "needs a function `conditional`"),
        (ADD_TWO.replace("+ 2)", "- 2)"), "mine.py gives a probability of -0."),
        (ADD_TWO + "    parameters = ('k',)\n", "mine.py: `parameters` is not a tuple"),
        ("x = 1\n", "mine.py has no method"),
    ],
)
def test_a_fault_is_one_line_about_the_students_file(code, message, capsys):
    assert run(["score", "coding", "I like coding", "-m", write(code)]) != 0
    err = capsys.readouterr().err
    assert message in err.splitlines()[-1] and "Traceback" not in err


async def test_it_is_in_the_selector_with_its_sum():
    async with opened("coding", method=write(FORGETS_V), order=2) as screen:
        await screen.type("I like mathematics")
        assert "▸Mine Σ≠1 0.400000 1.26" in screen.rows("methods")  # 3/5 × 3/3 × 2/3 × 3/3
        assert "do NOT sum to 1" in screen.pane("status")
        await screen.press("down")
        assert "Unsmoothed" in screen.pane("header") and "Mine Σ≠1" in screen.pane("methods")
        await screen.press("up")
        assert "Mine" in screen.pane("header")


async def test_a_fault_met_while_typing_leaves_the_screen_working():
    code = ADD_TWO.replace(
        "        return", "        assert g.order < 3, 'too high'\n        return"
    )
    async with opened("coding", method=write(code), order=2) as screen:
        await screen.type("I like coding")
        await screen.command("/order 3")
        assert "mine.py, line 6: AssertionError: too high" in screen.pane("status")
        await screen.press("down")
        await screen.command("/order 3")
        assert "order 3 · Unsmoothed" in screen.pane("header")
        assert "Mine fails here" in screen.pane("methods")


async def test_nothing_but_the_option_runs_a_file():
    write("open('ran', 'w').close()\n" + ADD_TWO)
    for at, line in enumerate(["/method ./mine.py", "/open coding --method ./mine.py"]):
        Path(f"{at}.lesson").write_text(f"# A lesson\n\n{line}\n> Look.\n", "utf-8")
        async with opened("coding") as screen:
            await screen.enter(f"/lesson {at}.lesson")
            assert "✗" in screen.pane("status")
    smoothlab.load("coding", method="laplace").save("model.smoothlab")
    saved = Path("model.smoothlab").read_bytes()
    assert b"laplace" in saved
    Path("model.smoothlab").write_bytes(saved.replace(b"laplace", b"mine.py"))
    with pytest.raises(InputError):
        smoothlab.load("model.smoothlab")
    assert not Path("ran").exists()


def test_it_is_not_saved_in_a_model():
    with pytest.raises(SmoothlabError, match="never holds or runs code"):
        smoothlab.load("coding", method=write(ADD_TWO)).save("model.smoothlab")
