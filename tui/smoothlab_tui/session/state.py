"""All that the workbench shows, as one frozen value: undo and lessons keep earlier ones."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from weakref import ref

from smoothlab import Corpus, Model
from smoothlab_tui.session.model_set import ModelSet
from smoothlab_tui.session.quiz import Quiz
from smoothlab_tui.session.search import Arrangement, Search
from smoothlab_tui.session.texts import OtherText
lazy from smoothlab.matching import Matches


@dataclass(frozen=True)
class Origin:
    """Where the corpus came from."""

    sources: tuple[str, ...] = ()
    reading: Mapping[str, Any] = field(default_factory=dict)  # Options of `smoothlab.load`.
    recipe: tuple[str, ...] = ()  # The commands that would make it again.
    added: int = 0  # Sentences that are not in its files.

    @property
    def arguments(self) -> str:
        """Its sources and options, as /open takes them."""
        return self.recipe[0].removeprefix("/open ")


class Listing(NamedTuple):
    """Which n-grams are listed. Order 0 follows the model's."""

    order: int = 0
    containing: str = ""
    sort: str = "count"
    reverse: bool = False


class Reading(NamedTuple):
    """Where the reader is."""

    corpus: Corpus | None = None  # None for the model's own.
    position: int = 1  # Among its tokens.
    known: bool = False  # Whether only known words are ranked by their surprise.
    jumped: tuple[int, int] = (0, 0)  # The rank and the position of the last one gone to.


class Against(NamedTuple):
    """A second corpus, to score the sentence under."""

    model: Model
    whole: bool  # Whether the larger of the two is used whole, and not sampled.


class Tuned(NamedTuple):
    model: Model
    heldout: OtherText
    before: float
    after: float
    tokens: int
    notes: list[str]
    curve: list[tuple[float, float]]


@dataclass(frozen=True, eq=False)
class Matched:
    """What /match found, and for what. It doesn't keep a replaced model in memory."""

    model: ref[Model]
    sentence: str
    matches: Matches


@dataclass(frozen=True)
class State:
    model_set: ModelSet
    origin: Origin

    text: str = ""
    cursor: int = 0
    typing: bool = False  # Whether the last word may be half-typed.
    edited: int | None = None  # The cursor, if it is where the last key changed the text.
    example: bool = False  # Whether the text is still the one that the screen opened on.
    offer: int = 0  # Which completion Tab would accept.
    pins: tuple[str, ...] = ()
    memory: tuple[str, ...] = ()  # The sentences entered so far: the document.
    entered: bool = False  # Whether the input still has the last of them.

    view: str = "words"
    methods: tuple[str, ...] = ()  # If any, the only ones listed beside the chosen one.
    folded: bool = True  # Whether the selector folds most families of methods away.
    search: Search = field(default_factory=Search)
    arrangement: Arrangement = field(default_factory=Arrangement)
    reference: Corpus | None = None  # What keywords are found against.
    punctuation: bool = True  # Whether lists have it.
    class_of: str = ""  # The word whose class is listed.
    listing: Listing = field(default_factory=Listing)
    grid: str = "counts"
    table: str = "counts"
    curve: str = "order"
    plot: str = "zipf"
    plot_order: int = 0
    test: OtherText | None = None
    tuned: Tuned | None = None
    match: Matched | None = None
    quiz: Quiz | None = None
    reading: Reading = field(default_factory=Reading)
    against: Against | None = None
    temperature: float = 1.0
    hidden: bool = False  # Whether the model's figures are kept from an audience.
    zoomed: bool = False  # Whether the view has the room of all the panes.

    @property
    def model(self) -> Model:
        return self.model_set.model
