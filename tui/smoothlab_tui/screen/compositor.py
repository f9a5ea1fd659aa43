"""A mend to Textual's compositor, without which panes that move leave stale cells."""

from textual._compositor import Compositor, CompositorMap
from textual.screen import Screen


class _SteadyCompositor(Compositor):
    @property
    def full_map(self) -> CompositorMap:
        """The widgets' places at the last layout.

        A layout repaints, and sends Resize, only where it differs from this map. Textual's own
        look-up may work the map out afresh while a layout is due, which then finds no difference.
        It does so for widgets that are scrolled out of sight, and this screen has none.
        """
        return self._full_map


class MainScreen(Screen[None]):
    def __init__(self) -> None:
        super().__init__(id="_default")
        self._compositor = _SteadyCompositor()
