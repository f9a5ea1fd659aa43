"""What a token is, and that typed text and both bulk encoders agree on it."""

import random

import numpy as np
import pytest

from smoothlab import Corpus, InputError
from smoothlab.text.blocks import python_blocks
from smoothlab.text.reader import Reader
from smoothlab.text.tokeniser import TOKEN_KINDS, Tokeniser
from smoothlab.text.vocabulary import END

PIECES = [
    *"aaabbZ19.,'’-<>/_!  \t\r\x0b\x0c\x1c\x85\u00a0\u2028\u3000\u200b\u00ad\ufeff\u200d\u0301",
    *"ΣİßǅéΩ中あกि्क\u0600😀🇫\ufe0f\ud800\x00\x1b␣…",
    *[
        "<s>",
        "</s>",
        "<S>",
        "<e>",
        "<unk>",
        "<UNK>",
        " ",
        " ",
        "\n",
        ". ",
        "。",
        "e\u0301",
        "longerthanseven",
    ],
]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("The cat's hat, isn’t it?", "the cat's hat , isn't it ?"),
        ("“3.50” or 1,200…", '" 3.50 " or 1,200 . . .'),
        ("'tis well-known", "' tis well - known"),
        ("cafe\u0301\u00a0soft\u00adly", "café softly"),
        ("मानव अधिकारों की।", "मानव अधिकारों की ।"),
        ("人权abc。", "人 权 abc 。"),
        ("hi👩\u200d🔬!", "hi 👩\u200d🔬 !"),
        ("İyi iyi I\u0307yi", "iyi iyi iyi"),
        ("🇫🇷🇩🇪🇮", "🇫🇷 🇩🇪 🇮"),
        ("<s>We ran</s> <UNK>", "<s> we ran </s> <unk>"),
    ],
)
def test_words(text, tokens):
    assert Tokeniser().split(text) == tokens.split(" ")


def test_the_other_kinds():
    assert Tokeniser(keep_case=True).split("The Cat.") == ["The", "Cat", "."]
    assert Tokeniser("whitespace").split(" The\tcat’s, a\u00a0b ") == ["The", "cat’s,", "a\u00a0b"]
    assert Tokeniser("chars").split(" Ab  e\u0301 ") == ["a", "b", "␣", "é"]
    assert Tokeniser("chars").join(["a", "␣", "b"]) == "a b"


@pytest.mark.parametrize(
    ("typed", "end"), [("we don’", "don’"), ("we ran.", ""), ("we ", ""), ("(caf", "caf")]
)
def test_the_unfinished_word(typed, end):
    assert Tokeniser().unfinished(typed) == end


@pytest.mark.parametrize("kind", TOKEN_KINDS)
def test_markers_in_the_text_are_not_doubled(kind):
    plain, marked = (Corpus([s], tokens=kind).text for s in ("we ran", "<s> <s> we ran </s>"))
    assert marked.tokens.tolist() == plain.tokens.tolist()


@pytest.mark.parametrize("keep_case", [False, True])
@pytest.mark.parametrize("kind", TOKEN_KINDS)
def test_typed_and_bulk_text_agree(kind, keep_case):
    choose = random.Random(5)
    lines = ["".join(choose.choices(PIECES, k=choose.randrange(12))) for _ in range(3000)]
    corpus = Corpus(lines, tokens=kind, keep_case=keep_case)
    reader = Reader(corpus.tokeniser, corpus.text.vocabulary, closed=False)
    typed = [reader.sentence(line)[1].tolist() for line in lines]
    for expected_characters in (0, 10**9):  # By dictionary, and by kernel.
        reader.expect(expected_characters)
        parts = map(reader.encoder.encode, python_blocks(lines, corpus.tokeniser))
        bulk = [ids for part in parts for ids in np.split(part.ids, part.document_starts[1:])]
        for line, one, ids in zip(lines, typed, bulk, strict=True):
            assert (ids.tolist() or [END]) == one, ascii(line)
    trained = [word for one in typed if one != [END] for word in one]
    assert corpus.text.tokens[1:].tolist() == trained


def test_a_long_run_of_flags():
    """Were it quadratic, this would take minutes."""
    assert Tokeniser().split("🇫🇷" * 300_000) == ["🇫🇷"] * 300_000


def test_only_three_whitespace_tokens_are_special():
    text = Corpus(["<s> <S> <E> <UNK> <unk> </S> </s>"], tokens="whitespace").text
    assert (text.sentences, text.vocabulary.types) == (1, 4)
    assert Corpus(["<S> a <UNK> <E> b"], keep_case=True).text.sentence(0) == ["a", "<unk>"]


def test_lists_of_tokens_are_left_as_they_are():
    corpus = Corpus([["The", "U.S.", "won't", "!", "ǅ"]])
    assert corpus.text.sentence(0) == ["The", "U.S.", "won't", "!", "ǅ"]
    assert corpus.tokeniser.kind == "whitespace"
    mixed = Corpus(["The end.", ["The", "end."]], tokens="words").text
    assert [mixed.sentence(0), mixed.sentence(1)] == [["the", "end", "."], ["The", "end."]]
    for odd in (" the", "New York", ""):
        with pytest.raises(InputError, match=f"token {odd!r} is empty or has white space"):
            Corpus([["the", odd]], tokens="whitespace")
