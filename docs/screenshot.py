"""Makes the README's picture: python docs/screenshot.py"""

import asyncio
import re
from pathlib import Path

from smoothlab_tui import launch

PINS = "I want to buy some apples", "apples some buy to want I"
TYPED = "My sister went to the mar"
FONTS = "'DejaVu Sans Mono', Menlo, Consolas, monospace"


async def picture() -> str:
    app = launch.screen_for(["town"], {})
    async with app.run_test(size=(120, 36)) as pilot:
        for sentence in PINS:
            app.controls.perform(f"/pin {sentence}")
        await pilot.press(*TYPED)
        await pilot.pause()
        return app.export_screenshot()


def self_contained(svg: str) -> str:
    """With the reader's own fonts, in place of ones from the web."""
    svg = re.sub(r"@font-face \{.*?\}|<!--.*?-->", "", svg, flags=re.DOTALL)
    svg = svg.replace("Fira Code, monospace", FONTS).replace("<svg ", '<svg xml:space="preserve" ')
    svg = svg.replace("font-size: 20px", "font-size: 20.26px")  # So that these fill their cells.
    return "".join(f"{line.strip()}\n" for line in svg.splitlines() if line.strip())


if __name__ == "__main__":
    Path(__file__).with_suffix(".svg").write_text(self_contained(asyncio.run(picture())), "utf-8")
