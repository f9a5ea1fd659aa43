"""Where sentences end, and whether a text has one a line."""

import random
import re
import textwrap
import unicodedata

import pytest

import smoothlab_data
from smoothlab import Corpus
from smoothlab.text.blocks import file_blocks
from smoothlab.text.reader import with_end_markers
from smoothlab.text.sentences import marked as with_marks
from smoothlab.text.tokeniser import Tokeniser
from smoothlab.text.wrapping import soft_breaks

TOWN = smoothlab_data.corpus_text("town").strip().split("\n")


def found(blocks, mode="auto"):
    pieces = [blocks + "\n"] if isinstance(blocks, str) else blocks
    lines = []
    for block in file_blocks("", pieces, Tokeniser(sentences=mode)):
        ended = block.text if mode == "lines" else with_marks(block.text, block.wrapped)[0]
        soft = soft_breaks(block.text.split("\n"), block.widths[0] if block.wrapped else 0)
        breaks = [" " if is_soft else "</s>" for is_soft in soft]
        lines += "".join(map(str.__add__, ended.split("\n"), breaks, strict=True)).split("</s>")
    return [" ".join(line.split()) for line in lines if line.strip()]


def wrapped(paragraphs, width, gap="\n\n"):
    options = {"break_on_hyphens": False, "break_long_words": False}
    return gap.join(textwrap.fill(paragraph, width, **options) for paragraph in paragraphs)


@pytest.mark.parametrize(
    "marked",
    [
        "It rained.|We left!|Why?|Nobody knows.",
        "Mr. Lee met Dr. J. Okafor at St. Mary's.|So did I.|It cost 3.50 in all.",
        '"Stop!" he said.|"Why?"|She waited.|"It is late.|Go home."',
        "“Stop!” he said.|‘Why?’|(She waited.)|Then… nothing.|Well...|Perhaps.",
        "Bring fruit, e.g. Apples, pears etc. and bread.|See No. 4 on p. 12.|I said no.|Fine.",
        "1. Boil the water.|It was the 21st.|I ate a fig.|Then it was John's.|Good.",
        "1. Open the door.|2. Shut the gate.|3. Feed the hens.|See p. 12.|Go.",
        "Foxes eat hens.[1]|Hens eat grain.[2][30]|Grain grows.[3]",
        "She moved to the U.S.A.|Her dog stayed.|The U.S. Army left at 5 p.m.|It was sad.",
        "Ask J. A. Okafor, i.e. The Boss.",
        "it rained.|we left!|mr. lee stayed.",
        'he left .|she said " no . " then she left .',
        "वह घर गया।|वह सो गया ।|सुबह हुई।",
        "Он ушёл.|А. Петров остался.",
    ],
)
def test_boundaries(marked):
    for space in (" ", "  ", "\u00a0"):
        lines = with_end_markers(marked.replace("|", space), Tokeniser()).split("</s>")
        assert [line.strip() for line in lines] == marked.split("|")


def test_chinese_needs_no_spaces():
    assert found("下雨了。他说：“走吧！”我们走了。") == ["下雨了。", "他说：“走吧！”", "我们走了。"]


@pytest.mark.parametrize(
    "text",
    [
        "1. Open the door.\n2. Shut the gate.\n3. Feed the hens.\n",
        "Foxes eat hens.[1] Hens eat grain.[2] Grain grows.[3]",
        "She moved to the U.S.A. Her dog stayed. It was sad.",
    ],
)
def test_lists_references_and_initials(text, tmp_path):
    (tmp_path / "a.txt").write_text(text)
    assert Corpus.read(tmp_path / "a.txt").text.sentences == 3


def test_the_rest_of_the_text_has_no_vote():
    line = "Oh! what a day. it rained."
    for others in ([], TOWN[:30], [" ".join(TOWN[:30])], [line.lower() for line in TOWN[:30]]):
        assert found("\n".join([line, *others]))[:3] == ["Oh!", "what a day.", "it rained."]


@pytest.mark.parametrize("change", [str, str.lower, str.upper])
@pytest.mark.parametrize("width", [32, 60, 79, 120, 10_000])
def test_wrapping_changes_nothing(width, change):
    sentences = [change(line) for line in TOWN[:120]]
    paragraphs = [" ".join(sentences[at : at + 8]) for at in range(0, 120, 8)]
    assert found(wrapped(paragraphs, width)) == sentences
    assert found(wrapped(paragraphs, width, "\n")) == sentences


def test_long_sentences_wrapped_one_by_one():
    sentences = [f"{a[:-1]}, and {b.lower()}" for a, b in zip(TOWN[:40], TOWN[40:], strict=False)]
    assert found(wrapped(sentences, 60, "\n")) == sentences


def test_a_heading_keeps_its_line():
    text = "Chapter One\n" + wrapped([" ".join(TOWN[:9])], 70)
    assert found(text) == ["Chapter One", *TOWN[:9]]


@pytest.mark.parametrize("gap", ["\n\n", "\n"])
def test_no_sentence_is_cut_where_a_block_ends(gap):
    sentences = TOWN * 8
    paragraphs = [" ".join(sentences[at : at + 11]) for at in range(0, len(sentences), 11)]
    lines = (wrapped(paragraphs, 66, gap) + "\n").splitlines(keepends=True)
    assert found(["".join(lines[at : at + 53]) for at in range(0, len(lines), 53)]) == sentences


@pytest.mark.parametrize(
    "text",
    [
        "I am Sam\nSam I am\nI do not like rain",
        "<s> the old dog sleeps by the door </s>\n<s> the young cat sits on the wall </s>",
        "the old dog sleeps by the kitchen door\nthe young cat sits on the garden wall\nis it?",
        "The old dog sleeps by the kitchen door\nThe young cat sits on the garden wall\nIt rains.",
        "Mr. Lee sleeps by the kitchen door\nMrs. Lee sits on the garden wall\nDr. Ray walks home",
        "The rain comes down upon the hill,\nThe river runs below the mill,\nAnd all is still.",
    ],
)
def test_exercises_keep_their_lines(text):
    assert found(text) == [line.removesuffix(" </s>") for line in text.split("\n")]


def test_one_sentence_a_line_is_never_taken_for_wrapping():
    choose = random.Random(3)
    styles = [str, lambda line: line.rstrip("."), lambda line: line.rstrip(".?!")]
    for _ in range(400):
        style, case = choose.choice(styles), choose.choice([str, str.lower, str.upper])
        least = choose.choice([0, 35, 45])
        pool = [line for line in TOWN if least <= len(line) <= least + choose.choice([6, 60])]
        lines = [case(style(line)) for line in choose.choices(pool, k=choose.randrange(2, 60))]
        assert found("\n".join(lines)) == lines


def test_no_sentence_runs_from_one_file_into_the_next(tmp_path):
    for name in "ab":
        (tmp_path / name).write_text("we ran to the\nriver and sat")
    text = Corpus.read(tmp_path, sentences="prose").text
    assert (text.sentences, text.words) == (2, 14)


def test_the_choice_can_be_made_by_hand():
    assert found("We ran. We sat.", "lines") == ["We ran. We sat."]
    assert found("We ran and\nthen we sat.\nEnd.", "prose") == ["We ran and then we sat.", "End."]
    assert Corpus.read("python-docs").sentence_mode == "prose"
    assert Corpus.read("python-docs", tokens="whitespace").sentence_mode == "lines"


def test_odd_text_loses_no_word():
    choose = random.Random(4)
    pieces = [*" \n\n..!?\"'”)…。,1", "Mr", "a", "B", "é", "\u00a0", "\t", "\ud800", " " * 300]
    for _ in range(120):
        text = "".join(choose.choices(pieces, k=choose.randrange(40)))
        for mode in ("auto", "prose"):
            assert "".join("".join(found(text, mode)).split()) == "".join(text.split())


@pytest.mark.parametrize("book", ["alice", "sherlock"])
def test_books(book, outside):
    path = outside / "books" / f"{book}.txt"
    assert Corpus.read(path).sentence_mode == "prose"
    text = path.read_text("utf-8-sig")
    paragraphs = [" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", text)]
    clean = found("\n".join(paragraphs))
    assert found(wrapped(paragraphs, 55)) == clean
    assert found(unicodedata.normalize("NFD", text)) == [
        unicodedata.normalize("NFD", line) for line in found(text)
    ]
    assert len(set(found(text)) & set(clean)) > 0.97 * len(set(clean))
    assert not any(line.endswith((" Mr.", " Mrs.", " Dr.")) for line in clean)
