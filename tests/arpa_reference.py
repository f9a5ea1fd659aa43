"""ARPA files read, scored and pruned the slow and obvious way, and small corpora to try them on."""

import math
import random


def sentences(seed, count=40, words="abcdefgh"):
    generator = random.Random(seed)
    weights = [1 / rank for rank in range(1, len(words) + 1)]
    lengths = (generator.randint(1, 7) for _ in range(count))
    return [" ".join(generator.choices(words, weights, k=length)) for length in lengths]


class Arpa:
    def __init__(self, path):
        self.logs, self.backoffs = {}, {}
        for line in path.read_text(encoding="utf-8").split("\n"):
            if "\t" in line:
                log, words, *backoff = line.split("\t")
                ngram = tuple(words.split(" "))
                self.logs[ngram] = float(log)
                self.backoffs[ngram] = float(backoff[0]) if backoff else 0
        self.order = max(map(len, self.logs))
        self.outcomes = [g[0] for g in self.logs if len(g) == 1 and g != ("<s>",)]

    def p(self, ngram):
        if ngram in self.logs:
            return 10 ** self.logs[ngram]
        return 10 ** self.backoffs.get(ngram[:-1], 0) * self.p(ngram[1:])

    def known(self, words):
        return tuple(word if (word,) in self.logs else "<unk>" for word in words)

    def score(self, sentence):
        words = self.known(["<s>", *sentence.split(), "</s>"])
        return [math.log10(self.p(words[:stop])) for stop in range(2, len(words) + 1)]

    def worst_row(self):
        """How far from 1 the sum over any history is."""
        histories = [(), *(g for g in self.logs if len(g) < self.order and g[-1] != "</s>")]
        return max(abs(1 - sum(self.p((*h, w)) for w in self.outcomes)) for h in histories)

    def loss(self, ngram):
        """The relative entropy, summed over every word, if this n-gram alone is dropped."""
        history = ngram[:-1]
        chance = self.p(("</s>",) if history[0] == "<s>" else history[:1])
        chance *= math.prod(self.p(history[:stop]) for stop in range(2, len(history) + 1))
        old = {word: self.p((*history, word)) for word in self.outcomes}
        unlisted = [w for w in old if (*history, w) not in self.logs or w == ngram[-1]]
        lower = {word: self.p((*history[1:], word)) for word in unlisted}
        weight = sum(old[word] for word in unlisted) / sum(lower.values())
        return chance * sum(old[w] * math.log(old[w] / (weight * lower[w])) for w in unlisted)


def with_parts(ngrams):
    """These n-grams, and every run of words within them."""
    return {g[a:b] for g in ngrams for a in range(len(g)) for b in range(a + 1, len(g) + 1)}


def kenlm_scores(path, texts):
    import pytest

    kenlm = pytest.importorskip("kenlm")
    config = kenlm.Config()
    config.show_progress = False
    model = kenlm.Model(str(path), config)
    return [log for text in texts for log, _, _ in model.full_scores(text)]


def token_scores(model, texts):
    tokens = (token for text in texts for token in model.score(text).tokens)
    return [math.log10(token.probability) if token.probability else -math.inf for token in tokens]
