"""Explanations as a student reads them, in each style, and users' words as text."""

import json
import shutil
import subprocess
from fractions import Fraction

import pytest
from markdown_it import MarkdownIt

import smoothlab
from smoothlab.explanation.export import as_data, ladder, write
from smoothlab.explanation.notation import LATEX, TEXT, from_log10
from smoothlab.explanation.records import OPERATIONS, Equation, Expression, Name
from smoothlab.methods.terms import Symbol
from smoothlab.output import escaping

METHODS = smoothlab.all_methods()
SENTENCE = "I like mathematics"
AWKWARD = (
    r"\input{x} $a_b$ 50% #1 & ~^ [x](y) *b* ``` | <b> &amp; -- {h} 中文 😀 é ħ"
    " \x1b[31m \u202eabc"
)
PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def explained(method, sentence=SENTENCE, order=2, source="coding", **settings):
    return smoothlab.load(source, method=method, order=order, **settings).explain(sentence)


def awkward(method):
    corpus = smoothlab.Corpus([AWKWARD, "a b a b", "b"], tokens="whitespace")
    return smoothlab.train(corpus, method, 3).explain(AWKWARD + " new")


def lines(rung):
    return [" = ".join(TEXT.steps(equation)) for equation in rung.equations + rung.asides]


def test_laplace_in_full():
    text = write(explained("laplace"), tokens=[2])
    assert text.splitlines()[:10] == [
        "“I like mathematics”",
        "  Laplace, order 2. V = 9: 7 word types + </s> + <unk>.",
        "    P = 2/12 × 2/10 × 1/10 × 2/10 = 1/1500 = 0.0006667",
        "  log10 P = -3.176, or 10.55 bits; perplexity 6.223 over 4 tokens.",
        "",
        "3. P(mathematics | like) = 1/10 = 0.1",
        "    P(mathematics | like) = (c(like mathematics) + 1) / (c(like) + V)",
        "                          = (0 + 1) / (1 + 9) = 1/10 = 0.1",
        "  After “like”, 80% of the mass moved from the 1 seen word to unseen ones.",
        "",
    ]
    assert [line.split()[0] for line in text.splitlines()[10:14]] == [
        "Symbols",
        "c(hw)",
        "c(h)",
        "V",
    ]


def test_printing_an_explanation_gives_every_token():
    text = str(explained("laplace"))
    assert [line.split(" = ")[0] for line in text.splitlines() if line[:1].isdigit()] == [
        "1. P(i | <s>)",
        "2. P(like | i)",
        "3. P(mathematics | like)",
        "4. P(</s> | mathematics)",
    ]


def test_kneser_neys_ladder_has_continuation_counts():
    # "coding" follows 2 different words, of 11 bigrams; 8 words follow any.
    token = explained("kneser-ney", "she likes coding", d=0.5)[2]
    own, weight = Fraction(1, 2) / 2, Fraction(1, 2) * 2 / 2
    shares = [own, weight * Fraction(3, 2) / 11, weight * Fraction(4, 11) / 9]
    assert [rung.contribution for rung in token.rungs] == shares
    assert token.probability == sum(shares)
    columns = ladder(token).columns
    rows = [[column.shown(column.values[at]) for column in columns] for at in range(3)]
    assert ([column.title for column in columns], rows) == (
        [
            "order",
            "n-gram",
            "count",
            "continuation",
            "total",
            "discount",
            "backoff",
            "contribution",
        ],
        [
            ["2", "likes coding", "1", "", "2", "0.5", "0.5", "0.25"],
            ["1", "coding", "2", "2", "11", "0.5", "0.3636", "0.06818"],
            ["0", "1/V", "", "", "", "", "", "0.0202"],
        ],
    )
    assert lines(token.rungs[-1]) == ["1/V = 1/9 = 0.1111"]


def test_an_unseen_history_and_a_fallback_are_said_in_words():
    text = write(explained("modified-kneser-ney", "like she likes", order=3), tokens=[2])
    assert "Order 3: The history “like she” was never seen, so a shorter one stands in." in text
    assert "Fallback at order 2: nothing has a count of 3, so the discounts are 0.5, 1" in text
    assert "After “she”, " in text


def test_the_mass_is_for_the_longest_history_that_was_seen():
    assert explained("witten-bell", "zzz like")[1].mass.history == ()
    assert explained("laplace", "zzz like")[1].mass is None
    assert str(explained("mle")[1].mass) == "After “i”, all of the mass stays with the 1 seen word."


def test_good_turing_shows_the_joint_figures_and_says_which_r_star_it_used():
    rung = explained("good-turing", "I like coding", estimator="raw")[2].rungs[0]
    assert lines(rung)[1:] == [
        "raw r* = (c(like coding) + 1) × N[r+1] / N[r] = (1 + 1) × 1 / 10 = 2/10 = 1/5 = 0.2",
        "joint P(like coding) = r*(like coding) / N = 0.2 / 12 = 1/60 = 0.01667",
        "unseen mass = N1 / N = 10/12 = 5/6 = 0.8333",
    ]
    assert rung.remarks == ["This r* is the raw estimate."]
    assert "fitted" in str(explained("good-turing", "I like coding"))
    assert "capped" in str(explained("good-turing", estimator="raw"))


def test_katz_shows_each_figure_once():
    rung = explained("katz", "the", source="town")[0].rungs[0]
    names = [str(equation.name) for equation in rung.asides]
    assert names == ["r*(<s> the)", "raw r*", "joint P(<s> the)", "unseen mass"]


def test_church_gale_shows_the_predicted_frequency_and_its_bucket():
    # c(likes) c(coding)/N = 2 × 2/12, and floor(3 log10(1/3)) = -2.
    found = lines(explained("church-gale", "she likes coding")[2].rungs[0])
    assert "predicted = c(likes) × c(coding) / tokens = 2 × 2 / 12 = 4/12 = 1/3 = 0.3333" in found
    assert "bucket = -2" in found


def test_a_skipped_word_cannot_be_taken_for_a_typed_one():
    token = explained("skip-gram", "she _ coding", order=3)[2]
    assert ("she", "<any>") in [rung.history for rung in token.rungs]


def tree(operand):
    if not isinstance(operand, tuple):
        return Expression(operand)
    left, sign, right = tree(operand[0]), operand[1], tree(operand[2])
    return Expression(OPERATIONS[sign](left.value, right.value), None, sign, (left, right))


@pytest.mark.parametrize(
    ("expression", "text", "latex"),
    [
        ((1, "-", (Fraction(1, 6), "/", 1)), "1 - (1/6) / 1", r"1 - \frac{\frac{1}{6}}{1}"),
        ((0.5, "*", (1, "/", 2)), "0.5 × (1 / 2)", r"0.5 \times \frac{1}{2}"),
        ((1, "-", (2, "-", 3)), "1 - (2 - 3)", r"1 - \left(2 - 3\right)"),
        ((1, "/", (2, "*", 3)), "1 / (2 × 3)", r"\frac{1}{2 \times 3}"),
        ((1, "-", 0.99996125), "1 - 0.99996125", "1 - 0.99996125"),
        ((2, "*", 1.23456e-7), "2 × 1.235e-07", r"2 \times 1.235 \cdot 10^{-7}"),
    ],
)
def test_brackets_and_digits(expression, text, latex):
    equation = Equation(Name(Symbol("x"), (), ""), tree(expression))
    assert (TEXT.filled(equation), LATEX.filled(equation)) == (text, latex)


def test_a_probability_too_small_for_a_float():
    assert from_log10(-1000.5) == "3.16e-1001"
    # 1/6 for the first word, and 1/10 for each of the other 400 tokens.
    assert "× ... × 0.1" in (text := write(explained("laplace", "i " * 400), tokens=[]))
    assert "= 1.667e-401\n" in text


@pytest.mark.parametrize("method", METHODS)
def test_data_is_valid_json_that_adds_up(method):
    explanation = explained(method, "she likes zzz", order=3)
    data = json.loads(json.dumps(as_data(explanation), allow_nan=False))
    assert [token["unknown"] for token in data["tokens"]] == [False, False, True, False]
    for token, scored in zip(data["tokens"], explanation.score.tokens, strict=True):
        assert token["probability"] == pytest.approx(scored.probability)
        contributions = sum(rung["contribution"] for rung in token["ladder"])
        assert contributions == pytest.approx(scored.probability)
    assert (data["log10_probability"] is None) == (method == "mle")
    assert all(symbol["meaning"] for symbol in data["symbols"])


def test_data_holds_the_formula_and_the_numbers():
    data = as_data(explained("laplace"))
    assert (data["fraction"], data["vocabulary_size"]) == ("1/1500", 9)
    assert data["tokens"][2]["ladder"][0]["equations"] == [
        {
            "name": "P(mathematics | like)",
            "formula": "(c(like mathematics) + 1) / (c(like) + V)",
            "filled": "(0 + 1) / (1 + 9)",
            "value": 0.1,
            "fraction": "1/10",
        }
    ]


@pytest.mark.parametrize("markers", ["both", "none"])
@pytest.mark.parametrize("style", ["text", "markdown", "latex"])
def test_an_empty_sentence_is_explained(style, markers):
    tokens = "1 token." if markers == "both" else "0 tokens."
    assert tokens in write(explained("katz", "", markers=markers), style)


def test_a_wrong_style_or_token_is_refused():
    with pytest.raises(smoothlab.SettingError, match="text, markdown, latex"):
        write(explained("mle"), "html")
    with pytest.raises(smoothlab.SettingError, match="4 scored tokens"):
        write(explained("mle"), tokens=[4])


@pytest.mark.parametrize("style", ["text", "markdown", "latex"])
def test_no_style_lets_a_control_character_through(style):
    text = write(awkward("kneser-ney"), style)
    assert not {"\x1b", "\u202e"} & set(text)
    assert "x1b" in text


def test_markdown_renders_users_words_as_they_are():
    explanation = awkward("kneser-ney")
    blocks = PARSER.parse(write(explanation, "markdown"))
    inlines = [block.children for block in blocks if block.type == "inline"]
    assert {child.type for children in inlines for child in children} == {"text"}
    texts = ["".join(child.content for child in children) for children in inlines]
    assert texts[0] == f"“{escaping.inert(AWKWARD)} new”"
    assert {escaping.inert(word) for word in AWKWARD.split()} <= set(texts)  # The ladders' cells.
    assert sum(block.tag == "h2" for block in blocks) == 2 * (len(explanation) + 1)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_compiles(tmp_path):
    documents = [write(awkward("skip-gram"), "latex")]
    documents += [write(explained(name, "the old zzz", 3, "town"), "latex") for name in METHODS]
    bodies = (document.split("\\begin{document}")[1] for document in documents[1:])
    joined = "".join([documents[0], *bodies]).replace("\\end{document}", "") + "\\end{document}"
    (tmp_path / "all.tex").write_text(joined, encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-draftmode", "all.tex"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    assert result.returncode == 0, result.stdout[-2000:]


def test_latex_has_real_fractions():
    text = write(explained("laplace"), "latex", [2])
    assert r"\frac{c(\text{like mathematics}) + 1}{c(\text{like}) + V}" in text
    assert r"\frac{0 + 1}{1 + 9} = \frac{1}{10} = 0.1" in text


@pytest.mark.parametrize(
    ("escape", "text", "expected"),
    [
        (escaping.inert, "a\x1b[0m\r\n\x9b", r"a\x1b[0m\r\n\x9b"),
        (escaping.inert, "\u202eab\udc80", r"\u202eab\udc80"),
        (escaping.inert, "नमस्ते 👩\u200d💻 שלום", "नमस्ते 👩\u200d💻 שלום"),
        (escaping.latex, r"50% a_b \x{}", r"50\% a\_b \textbackslash{}x\{\}"),
        (escaping.latex, "<s> a--b", r"\textless{}s\textgreater{} a-{}-b"),
        (escaping.csv_cell, "=cmd|' /C calc'!A0", "'=cmd|' /C calc'!A0"),
        (escaping.csv_cell, " @x(1)", "' @x(1)"),
        (escaping.csv_cell, "-1+2", "-1+2"),
        (escaping.csv_cell, "-3.5e-2", "-3.5e-2"),
        (escaping.csv_cell, "a=b", "a=b"),
    ],
)
def test_escaping(escape, text, expected):
    assert escape(text) == expected


@pytest.mark.parametrize("text", ["- a", "1. a", "# a", "> a", "---", "~~a~~", "![a](b)", "&lt;"])
def test_escaped_markdown_is_a_plain_paragraph(text):
    opening, inline, _ = PARSER.parse(escaping.markdown(text))
    assert opening.type == "paragraph_open"
    assert [(child.type, child.content) for child in inline.children] == [("text", text)]
