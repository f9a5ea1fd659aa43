"""Where punctuation ends a sentence.

Each rule looks only at a mark and the words beside it, so the same words are cut the same way
wherever they stand.
"""

from functools import cache

lazy import regex

MARKS = ".!?…।॥؟۔։።。！？"
CLOSERS = "\"')]’”‘“»«」』）_*"
ABBREVIATIONS = """mr mrs ms mx dr prof st sr jr mt messrs mme mlle rev hon gen col capt lt sgt gov
    sen rep inc ltd co corp hr fr sra vs cf al viz approx bzw ca vgl"""
BEFORE_NUMBERS = "no nos nr p pp fig eq vol ch sec art jan feb mar apr aug sep sept oct nov dec"
# These open a sentence even after an initial: "in the U.S.A. Her dog stayed."
OPENERS = """A An The This That These Those He She It We They You His Her Its Our Their My Your
    But And Then There So If When What Why How In On At As For After"""

_END = r"""
    [{marks}] [{closers}]*+ (?:\[\d++\])*+                       # With any such as [1] after it.
    (?: (?<=[。！？][{closers}]*) (?=[^\s{marks},;:])             # These need no space.
      | (?={gap} (?![{marks},;:]) (?![{closers}](?!\S)) \S)
        (?! (?<=\.\.|…|[{marks}][{closers}]+) {gap} \p{{Ll}})    # "Stop!" he said.
        (?! (?<=\w\.) (?:
            (?<=\b(?i:{abbreviations})\.)
          | (?={gap}\d) (?<=\b(?i:{before_numbers})\.)
          | (?<=\betc\.) {gap} \p{{Ll}}
          | (?<=(?:(?<![\w'’])(?!I)\p{{Lu}}|\.\p{{L}})\p{{M}}*\.)  # An initial.
            (?! (?<![eg]\.) {gap} (?:{openers})\b(?!\.))
          | (?<=(?:^|\n)[^\S\n]*\d\d?\.)                          # The number of an item.
          | (?<=(?<!\b(?i:{before_numbers}))[.!?]\s+\d\d?\.) {gap} \p{{Lu}}
        ))
    ) \K
"""


@cache
def sentence_end(across_lines: bool) -> regex.Pattern[str]:
    """Matches, with no width, after each sentence that another follows."""
    pattern = _END.format(
        marks=MARKS,
        closers=regex.escape(CLOSERS),
        gap=r"[\s\u200b]++" if across_lines else r"(?:[^\S\n]|\u200b)++",
        abbreviations="|".join(ABBREVIATIONS.split()),
        before_numbers="|".join(BEFORE_NUMBERS.split()),
        openers="|".join(OPENERS.split()),
    )
    return regex.compile(pattern, regex.VERBOSE)


def marked(text: str, across_lines: bool = False) -> tuple[str, int]:
    """The text with an end marker after each of those sentences, and how many there are."""
    return sentence_end(across_lines).subn(" </s> ", text, concurrent=len(text) > 10_000)
