"""Makes the README's animation: python docs/screenshot.py

It is an SVG moved by CSS alone, since GitHub runs no script in a picture. A piece of text is
written once for as long as it stays on the screen. Where nothing moves, the last frame shows.
"""

import asyncio
from collections import defaultdict
from collections.abc import Iterator
from html import escape
from itertools import accumulate, groupby
from pathlib import Path
from typing import NamedTuple

from rich.color import Color
from textual.strip import Strip

from smoothlab_tui import launch

TYPED = "My sister went to the market."
COLUMNS, ROWS = 110, 32
CELL_WIDTH, CELL_HEIGHT = 9, 18
FONT = "15px 'DejaVu Sans Mono',Menlo,Consolas,monospace"
OPENING, LETTER, WORD, ENDING = 2.0, 0.16, 0.7, 4.0  # Seconds that a frame stays.


class Piece(NamedTuple):
    """Cells of one row that have one style."""

    row: int
    column: int
    cells: int
    text: str
    colour: str
    background: str
    bold: bool


def _hex(colour: Color | None) -> str:
    return colour.get_truecolor().hex if colour else "#000000"


def pieces(strips: list[Strip]) -> Iterator[Piece]:
    for row, strip in enumerate(strips):
        column = 0
        for segment in strip:
            if style := segment.style:
                colours = [_hex(style.color), _hex(style.bgcolor)]
                ink, ground = colours[::-1] if style.reverse else colours
                cells = segment.cell_length
                yield Piece(row, column, cells, segment.text, ink, ground, bool(style.bold))
            column += segment.cell_length


async def filmed(typed: str) -> tuple[list[set[Piece]], str]:
    """The screen before the first key and after each; and its background."""
    app, frames = launch.screen_for([], {}), []
    async with app.run_test(size=(COLUMNS, ROWS)) as pilot:
        for keys in ["", *typed]:
            await pilot.press(*keys)
            await pilot.pause()
            while app.bench.jobs.running:
                await pilot.pause(0.05)
            frames.append(set(pieces(app.screen._compositor.render_strips())))
        return frames, app.screen.background_colors[1].hex6.lower()


def stays(frames: list[set[Piece]]) -> dict[tuple[int, int], list[Piece]]:
    """The pieces that come with one frame and go with another."""
    found = defaultdict(list)
    for piece in sorted(set().union(*frames)):
        present = [at for at, frame in enumerate(frames) if piece in frame]
        for _, run in groupby(enumerate(present), lambda pair: pair[1] - pair[0]):
            places = [at for _, at in run]
            found[places[0], places[-1] + 1].append(piece)
    return found


def drawn(piece: Piece, ground: str, colours: list[str]) -> str:
    x, y = piece.column * CELL_WIDTH, piece.row * CELL_HEIGHT
    svg = ""
    if piece.background != ground:
        size = f'width="{piece.cells * CELL_WIDTH}" height="{CELL_HEIGHT}"'
        svg += f'<rect x="{x}" y="{y}" {size} fill="{piece.background}"/>'
    if text := piece.text.strip():
        x += piece.text.index(text) * CELL_WIDTH
        style = f"c{colours.index(piece.colour)}" + (" b" if piece.bold else "")
        # The length keeps the columns straight in whatever font the reader has.
        place = f'x="{x}" y="{y + 14}" textLength="{len(text) * CELL_WIDTH}"'
        svg += f'<text {place} class="{style}">{escape(text)}</text>'
    return svg


def animation(typed: str = TYPED) -> str:
    frames, ground = asyncio.run(filmed(typed))
    pauses = [WORD if after in " ." else LETTER for after in typed[1:]]
    times = list(accumulate([0, OPENING, *pauses, ENDING]))
    seconds = times[-1]
    colours = sorted({piece.colour for frame in frames for piece in frame})
    css = [f"text{{font:{FONT};white-space:pre}}.b{{font-weight:bold}}"]
    css += [f".c{at}{{fill:{colour}}}" for at, colour in enumerate(colours)]
    css += [f"g{{animation:{seconds:.2f}s step-end infinite}}"]
    css += ["@media(prefers-reduced-motion){g{animation:none!important}}"]
    groups = []
    for (first, stop), members in sorted(stays(frames).items()):
        name, lasts = f"f{first}-{stop}", stop == len(frames)
        shown = {0.0: 0, times[first]: 1, times[stop]: int(lasts)}
        steps = "".join(f"{time / seconds:.2%}{{opacity:{on}}}" for time, on in shown.items())
        css.append(f"#{name}{{animation-name:{name}}}@keyframes {name}{{{steps}}}")
        content = "".join(drawn(piece, ground, colours) for piece in members)
        groups.append(f'<g id="{name}" opacity="{int(lasts)}">{content}</g>')
    box = f"0 0 {COLUMNS * CELL_WIDTH} {ROWS * CELL_HEIGHT}"
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{box}" xml:space="preserve">'
    backdrop = f'<rect width="100%" height="100%" fill="{ground}"/>'
    return "\n".join([opening, "<style>", *css, "</style>", backdrop, *groups, "</svg>\n"])


if __name__ == "__main__":
    Path(__file__).with_suffix(".svg").write_text(animation(), "utf-8")
