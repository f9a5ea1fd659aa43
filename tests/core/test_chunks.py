import random

import pytest

from smoothlab.text import chunks
from smoothlab.text.chunks import Numbering
from smoothlab.text.vocabulary import FIRST_WORD, GrowingVocabulary


@pytest.fixture(params=[10**12, 0, 1000], ids=["dictionary", "table", "one and then the other"])
def numbering(request, monkeypatch):
    monkeypatch.setattr(chunks, "_WORTH_A_TABLE", 16 * request.param)
    return Numbering


def test_chunks_are_numbered_in_order_of_first_sight(numbering):
    """Enough of them that the table grows, and many that differ only in length or at the end."""
    generator, numbering, seen = random.Random(0), numbering(), {}
    for size in (0, 10, 40_000, 1000):
        rows = [
            [
                b"x" * generator.choice([0, 4, 8, 20])
                + bytes(generator.choices(b"\0\1\x1fab\xc3", k=generator.randint(1, 8)))
                for _ in range(generator.randrange(10))
            ]
            for _ in range(size)
        ]
        gaps = generator.choices([b" ", b"\t", b"\v\f", b" \r "], k=size)
        known = len(seen)
        numbers = numbering.add(
            b"".join(gap.join(row) + b"\n" for gap, row in zip(gaps, rows, strict=True))
        )
        expected = [[*(seen.setdefault(word, len(seen) + 1) for word in row), -1] for row in rows]
        assert numbers.tolist() == [number for row in expected for number in row]
        assert numbering.lines_from(known + 1).split() == list(seen)[known:]
    assert len(seen) > 1 << 16


def test_finding_adds_nothing(numbering):
    known = numbering(b"fox\ninternationalisation\n")
    wanted = b"internationalisation internationalization fo\nfox fo\n"
    assert known.find(wanted).tolist() == [2, 0, 0, -1, 1, 0, -1]


def test_words_end_in_code_point_order():
    choose, signs = random.Random(1), "\0ab\x7fé\ud800\uffff😀"
    starts = ["", "a" * 7, "a" * 8, "https://example.org/", "b" * 300]
    words = [
        choose.choice(starts) + "".join(choose.choices(signs, k=choose.randint(1, 9)))
        for _ in range(30_000)
    ]
    growing = GrowingVocabulary()
    ids = growing.find(" ".join(words).encode(errors="surrogatepass") + b"\n")[:-1]
    vocabulary, final = growing.finish()
    assert vocabulary.words[FIRST_WORD:] == sorted(set(words))
    assert [vocabulary.words[id] for id in final[ids]] == words
