"""Corpora of a few sentences, from a small model-written grammar."""

from collections import Counter
from itertools import chain, pairwise
from random import Random

Sentence = tuple[str, ...]

_SUBJECTS = ("bears", "birds", "cats", "dogs", "farmers", "foxes", "goats", "mice", "sailors", "we")
_VERBS = ("bring", "carry", "eat", "find", "hide", "like", "need", "sell", "share", "want")
_ADJECTIVES = ("cold", "fresh", "good", "more", "sweet", "warm")
_OBJECTS = ("apples", "beans", "bread", "cake", "cheese", "corn", "figs", "honey", "nuts", "rice")


def draw_corpus(random: Random) -> tuple[Sentence, ...]:
    """Four to six different sentences, on which every kind of question can be asked."""
    while True:
        subjects, verbs = random.sample(_SUBJECTS, 3), random.sample(_VERBS, random.randint(2, 3))
        adjective, objects = random.choice(_ADJECTIVES), random.sample(_OBJECTS, 3)
        phrases = [(noun,) for noun in objects] * 2 + [(adjective, noun) for noun in objects]
        corpus = tuple(
            (random.choice(subjects), random.choice(verbs), *random.choice(phrases))
            for _ in range(random.randint(4, 6))
        )
        if _is_varied(corpus):
            return corpus


def _is_varied(corpus: tuple[Sentence, ...]) -> bool:
    """Good-Turing needs words of each low count; and some unsmoothed answer is 1/3 or 1/4."""
    counts = Counter(chain(*corpus))
    bigrams = Counter(chain(*map(pairwise, corpus)))
    has_choice = any(
        count == 1 and counts[first] in (3, 4) for (first, _), count in bigrams.items()
    )
    return has_choice and len(set(corpus)) == len(corpus) and {1, 2, 3} <= set(counts.values())


def recombined(corpus: tuple[Sentence, ...]) -> list[Sentence]:
    """Every sentence of a subject, a verb and an object that the corpus has."""
    subjects, verbs, objects = (sorted({sentence[at] for sentence in corpus}) for at in (0, 1, -1))
    return [(subject, verb, noun) for subject in subjects for verb in verbs for noun in objects]
