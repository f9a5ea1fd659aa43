import random

import pytest

from smoothlab.text.chunk_table import ChunkTable, line_spans
from smoothlab.text.chunks import ChunkDictionary


@pytest.mark.parametrize("numbering", [ChunkDictionary, ChunkTable])
def test_chunks_are_numbered_in_order_of_first_sight(numbering):
    """Enough of them that the table grows, and many that differ only in length or at the end."""
    generator, numbering, seen = random.Random(0), numbering(), {}
    for size in (0, 10, 20_000, 1000):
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
        numbers, new = numbering.number(
            b"".join(gap.join(row) + b"\n" for gap, row in zip(gaps, rows, strict=True))
        )
        expected = [[*(seen.setdefault(word, len(seen) + 1) for word in row), 0] for row in rows]
        assert numbers.tolist() == [number for row in expected for number in row]
        assert new.split() == list(seen)[known:]
    assert len(seen) > 1 << 15


def test_finding_adds_nothing():
    table = ChunkTable()
    table.number(b"fox internationalisation\n")
    wanted = line_spans(b"internationalisation\ninternationalization\nfo\nfox\nfo\n")
    assert table.find(wanted).tolist() == [2, 0, 0, 1, 0]
