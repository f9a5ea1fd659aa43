"""The screen, driven by key presses and read as text."""

import asyncio
from contextlib import asynccontextmanager

from textual import events

from smoothlab_tui import launch


class Screen:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def box(self):
        return self.app.controls.entry.value

    def rows(self, pane):
        """The lines of one widget, without its frame, and with single spaces."""
        x, y, width, height = self.app.query_one(f"#{pane}").region
        strips = self.app.screen._compositor.render_strips()[y : y + height]
        lines = (strip.crop(x, x + width).text.strip("│┃▐╭╮╰╯┏┓┗┛─━") for strip in strips)
        return [" ".join(line.split()) for line in lines]

    def pane(self, pane):
        return " ".join(filter(None, self.rows(pane)))

    def send(self, *keys):
        """As a terminal does: without waiting between keys."""
        for key in keys:
            self.app.post_message(events.Key(key, key if len(key) == 1 else None))

    async def drawn(self):
        """Until three rounds of messages have changed no layout and ended no job."""
        quiet = 0
        while quiet < 3 and self.app.is_running:
            compositor, jobs = self.app.screen._compositor, self.app.bench.jobs.running
            places, running = compositor._full_map, len(jobs)
            await self.pilot.pause(0)
            quiet = quiet + 1 if places is compositor._full_map and len(jobs) >= running else 0

    async def settled(self):
        await self.drawn()
        while self.app.bench.jobs.running and self.app.is_running:
            await asyncio.sleep(0.01)
            await self.drawn()

    async def press(self, *keys):
        self.send(*keys)
        await self.settled()

    async def type(self, text):
        await self.press(*text)

    async def enter(self, *lines):
        """Each line in an emptied box, then Enter."""
        for line in lines:
            await self.press("end", "ctrl+u", *line, "enter")

    async def command(self, line):
        """A command after the sentence that is in the box."""
        await self.press("end", *f" {line}", "enter")

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self.settled()

    async def click(self, text, pane):
        x, y, width, height = self.app.query_one(f"#{pane}").region
        lines = [line[x : x + width] for line in self.lines[y : y + height]]
        row = next(at for at, line in enumerate(lines) if text in line)
        await self.pilot.click(offset=(x + lines[row].index(text), y + row))
        await self.settled()

    async def until(self, text):
        async with asyncio.timeout(30):
            while text not in self.text:
                await self.pilot.pause(0.02)


@asynccontextmanager
async def running(app, size=(120, 36), settle=True):
    async with app.run_test(size=size) as pilot:
        screen = Screen(app, pilot)
        await (screen.settled() if settle else screen.drawn())
        yield screen


def opened(*sources, size=(120, 36), settle=True, example=False, **options):
    return running(launch.screen_for(sources, options, example), size, settle)
