"""Arrays that a method builds from the text, beside the counts that every method shares."""

from collections.abc import Sequence
from functools import cached_property

from smoothlab.counts.counts import Counts
from smoothlab.counts.soundness import SavedArrays
from smoothlab.support.arrays import Array


class OwnArrays:
    """They are built once for the counts, and saved and restored with the model."""

    counts: Counts
    _has_arrays = False

    def array_names(self) -> Sequence[str]:
        """Each name must spell out the settings that the array depends on."""
        return ()

    def build_arrays(self) -> dict[str, Array]:
        return {}

    def check_arrays(self, saved: SavedArrays) -> None:
        """Say, with `saved.require`, what must hold of arrays that come from a file."""

    @property
    def has_arrays(self) -> bool:
        """Whether they have been built or saved already."""
        if not self._has_arrays:
            missing = set(self.array_names()).difference(self.counts.extras, self.counts.arrays)
            self._has_arrays = not missing
        return self._has_arrays

    @cached_property
    def arrays(self) -> dict[str, Array]:
        names, extras = self.array_names(), self.counts.extras
        if not self.has_arrays:
            extras.update(self.build_arrays())
        elif unchecked := set(names).difference(extras):
            saved = {name: self.counts.arrays[name] for name in unchecked}
            self.check_arrays(SavedArrays(extras | saved))
            extras.update(saved)
        return {name: extras[name] for name in names}
