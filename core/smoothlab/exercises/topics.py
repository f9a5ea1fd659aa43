"""What is asked about each method, and all that a student must be told of it."""

from collections.abc import Mapping
from enum import StrEnum, auto
from typing import Any, NamedTuple


class Kind(StrEnum):
    SEEN = auto()  # P(w | h) for a bigram of the corpus,
    UNSEEN = auto()  # and for one that is not in it.
    SENTENCE = auto()
    PERPLEXITY = auto()
    JOINT = auto()  # Good-Turing's r*/N for a word.


CONVENTIONS = (
    "Each sentence has one start marker, <s>, and one end marker, </s>. The end marker is "
    "predicted like a word. The start marker is only ever a history.",
    "c(h w) is how often w comes straight after h, and c(h) how many tokens come straight after "
    "h. c(w) is how often w occurs. N is the number of tokens, with </s> but without <s>.",
    "V is the number of different words, plus one for </s> and one for <unk>. It does not count "
    "<s>. Any word that is not in the corpus is <unk>, whose count is 0.",
)


class Topic(NamedTuple):
    title: str
    kinds: tuple[Kind, ...]
    formulas: tuple[str, ...]
    terms: str  # What the formulas' own symbols mean.
    settings: Mapping[str, Any]  # For `smoothlab.train`, beside the method and an order of 2.
    conventions: tuple[str, ...] = CONVENTIONS  # Those of the sheet that apply.


_SUCCESSORS = "T(h) is the number of different tokens seen straight after h"
_TYPES = "T is the number of different tokens, with </s> but without <s>."

TOPICS = {
    "mle": Topic("No smoothing", (Kind.SEEN,), ("P(w | h) = c(h w) / c(h)",), "", {}),
    "laplace": Topic(
        "Laplace smoothing",
        (Kind.SEEN, Kind.SENTENCE, Kind.PERPLEXITY),
        ("P(w | h) = (c(h w) + 1) / (c(h) + V)",),
        "",
        {},
    ),
    "add-k": Topic(
        "Add-k smoothing",
        (Kind.SEEN, Kind.UNSEEN),
        ("P(w | h) = (c(h w) + k) / (c(h) + k × V)",),
        "k is 0.5.",
        {"k": 0.5},
    ),
    "stupid-backoff": Topic(
        "Stupid backoff",
        (Kind.UNSEEN,),
        ("S(w | h) = α × S(w)", "S(w) = (c(w) + 1) / (N + V)"),
        "That is for a bigram that was never seen; any other gets c(h w) / c(h). α is 0.4. "
        "S is a score, not a probability.",
        {"alpha": 0.4},
    ),
    "interpolation": Topic(
        "Interpolation",
        (Kind.SEEN,),
        ("P(w | h) = L × c(h w) / c(h) + (1 - L) × c(w) / N",),
        "L, the bigram's share, is 0.8.",
        {"lambdas": "0.8,0.2"},
    ),
    "witten-bell": Topic(
        "Witten-Bell smoothing",
        (Kind.SEEN,),
        (
            "P(w | h) = (c(h w) + T(h) × P(w)) / (c(h) + T(h))",
            "P(w) = (c(w) + T / V) / (N + T)",
        ),
        f"{_SUCCESSORS}. {_TYPES}",
        {},
    ),
    "absolute-discounting": Topic(
        "Absolute discounting",
        (Kind.SEEN,),
        (
            "P(w | h) = (max(c(h w) - d, 0) + d × T(h) × P(w)) / c(h)",
            "P(w) = (max(c(w) - d, 0) + d × T / V) / N",
        ),
        f"d is 0.5. {_SUCCESSORS}. {_TYPES}",
        {"d": 0.5},
    ),
    "good-turing": Topic(
        "Good-Turing",
        (Kind.JOINT,),
        ("r* = (r + 1) × N[r+1] / N[r]", "P(w) = r* / N"),
        "Here, count single words and leave out both markers, so that N is the number of words. "
        "The word w was seen r times, and N[r] is how many different words were seen r times. "
        "Do not normalise.",
        {"order": 1, "markers": "none", "estimator": "raw"},
        conventions=(),
    ),
    "kneser-ney": Topic(
        "Kneser-Ney smoothing",
        (Kind.SEEN, Kind.UNSEEN),
        (
            "P(w | h) = (max(c(h w) - d, 0) + d × T(h) × P(w)) / c(h)",
            "P(w) = (max(a(w) - d, 0) + d × T / V) / A",
        ),
        f"d is 0.5. {_SUCCESSORS}. {_TYPES} a(w) is the number of different tokens seen straight "
        "before w, and A the number of different bigrams. Both of these count markers too.",
        {"d": 0.5},
    ),
}
USUAL_METHODS = ("mle", "laplace", "interpolation", "good-turing", "kneser-ney")
