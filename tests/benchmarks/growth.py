"""Time and memory against the size of the text, and the cost of the default tokeniser."""

from functools import partial

from measuring import SMOOTHLAB, duration, heading, row

import smoothlab


def run(bench):
    heading("text to a saved model", "tokens", "n-grams", "time", "per token", "peak", "per n-gram")
    lines, output = bench.train.read_bytes().splitlines(), bench.scratch / "part.smoothlab"

    def measure(name, save):
        (seconds,) = bench.in_turn(save)
        counts = smoothlab.load(output).counts
        tokens, ngrams = counts.tokens, counts.starts[-1]
        speed = duration(seconds), f"{seconds / tokens * 1e9:.0f} ns"
        memory = f"{bench.peak / 1e6:,.0f} MB", f"{bench.peak / ngrams:.0f} B"
        row(name, f"{tokens / 1e6:.1f}M", f"{ngrams / 1e6:.1f}M", *speed, *memory)

    for step in (10, 4, 2, 1):
        part = bench.write("part.txt", lines[::step])
        measure(
            f"1/{step} of the lines" if step > 1 else "all", partial(bench.save, output.name, part)
        )
    prose = bench.write("part.txt", [_as_prose(line) for line in lines])
    command = SMOOTHLAB, "train", prose, "--order", "5", "--sentences", "prose", "-o"
    measure("all, as raw prose", lambda: bench.run(*command, bench.fresh(output.name)))
    bench.fresh(output.name), bench.fresh(prose.name)


def _as_prose(line):
    """A hard-wrapped paragraph, with capitals, curly apostrophes and punctuation closed up."""
    text = line.decode().replace("'", "’")
    for mark in ".,;:!?)":
        text = text.replace(f" {mark}", mark)
    words = ". ".join(part[:1].upper() + part[1:] for part in text.split(". ")).split()
    return "".join(f"{' '.join(words[at : at + 13])}\n" for at in range(0, len(words), 13)).encode()
