"""The filter on lengths and letters must lose no word that a comparison with all would find."""

import random

from rapidfuzz.distance import OSA

from smoothlab import Corpus
from smoothlab.exploration import near_words


def test_by_hand():
    vocabulary = Corpus(["the then than cat coding coping"]).text.vocabulary
    assert near_words(vocabulary, "teh") == ["the"]
    assert near_words(vocabulary, "codnig") == ["coding", "coping"]
    assert near_words(vocabulary, "zebra") == []


def test_it_equals_a_comparison_with_every_word():
    choose = random.Random(0)

    def word():
        return "".join(
            choose.choices("abcde!é中😀", k=choose.randint(1, 8))
        )  # a and ! share a bit.

    words = sorted({word() for _ in range(3000)})
    vocabulary = Corpus([words]).text.vocabulary
    for typed in (word() for _ in range(200)):
        ranked = sorted((OSA.distance(typed, known), known) for known in words)
        expected = [known for slips, known in ranked if slips <= (1 if len(typed) < 5 else 2)]
        assert near_words(vocabulary, typed, limit=len(words)) == expected
