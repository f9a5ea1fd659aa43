"""The full screen, in Textual. Widgets draw lines, and never call each other."""

import os

# A key that moves panes takes three updates, and each would wait for a sixtieth of a second.
os.environ.setdefault("TEXTUAL_FPS", "500")
