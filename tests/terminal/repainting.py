"""The program, with one more key: F12 waits until all is drawn, then paints it again from nothing.

Run as a script. It writes `MARK` before and after that painting.
"""

import asyncio

MARK = "\x1b]2;mark\x07"


async def at_rest(app):
    """Until no job runs, and several rounds of every message queue have drawn nothing."""
    from textual.pilot import Pilot

    quiet = 0
    while quiet < 3:
        frames, drawn = app.frames, asyncio.Event()
        await Pilot(app).pause(0.01)
        app.screen.call_after_refresh(drawn.set)
        await drawn.wait()
        quiet = quiet + 1 if frames == app.frames and not app.bench.jobs.running else 0


async def repaint(app):
    await at_rest(app)
    app._driver.write(MARK + "\x1b[2J")
    for widget in app.screen.query("Lines"):
        widget.recolour()
    app.screen.refresh(layout=True)
    await at_rest(app)
    app._driver.write(MARK)


def main():
    from smoothlab_tui import cli
    from smoothlab_tui.screen.app import Smoothlab

    def count_frame(app):
        app.frames += 1

    Smoothlab.frames, Smoothlab.post_display_hook = 0, count_frame
    Smoothlab.action_repaint = lambda app: app.run_worker(repaint(app))
    Smoothlab.on_load = lambda app: app._bindings.bind("f12", "repaint", priority=True)
    cli.main()


if __name__ == "__main__":
    main()
