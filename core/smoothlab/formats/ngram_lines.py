"""Lines of words and numbers, in and out: what ARPA files and counts tables have in common."""

NEWLINE, TAB, SPACE, MINUS, POINT, ZERO = b"\n\t -.0"


class BadEntry(Exception):
    """The entry with this index in its block can't be read."""

    def __init__(self, index: int, why: str, remedy: str = "") -> None:
        self.index, self.why, self.remedy = index, why, remedy
