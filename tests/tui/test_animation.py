"""The README's picture."""

import re
import runpy
from pathlib import Path
from xml.etree import ElementTree

DOCS = Path(__file__).parents[2] / "docs"


def shown(svg, share):
    """Its text when this share of the animation has gone, as a browser reads the keyframes."""
    texts = []
    for group in ElementTree.fromstring(svg).findall("{*}g"):
        frames = re.search(rf"@keyframes {group.get('id')}\{{(.*)", svg)[1]
        steps = re.findall(r"([\d.]+)%\{opacity:(\d)", frames)
        if [on for start, on in steps if float(start) <= 100 * share][-1] == "1":
            texts += group.itertext()
    return texts


def test_the_script_films_each_key():
    svg = runpy.run_path(DOCS / "screenshot.py")["animation"]("Why")
    # The frames last 2, 0.16, 0.16 and 4 seconds.
    typed = [{"W", "Wh", "Why"} & set(shown(svg, seconds / 6.32)) for seconds in (1, 2.1, 2.2, 5)]
    assert [texts - {"Why"} for texts in typed] == [set(), {"W"}, {"Wh"}, set()]


def test_the_readme_opens_with_a_small_one_that_needs_nothing_else():
    svg = (DOCS / "screenshot.svg").read_text("utf-8")
    assert "(docs/screenshot.svg)" in (DOCS.parent / "README.md").read_text("utf-8")[:300]
    assert len(svg.encode()) < 150_000 and not re.search(r"<script|url\(|href|@import", svg)
    assert "My sister went to the market." in set(shown(svg, 0.99)) - set(shown(svg, 0))
