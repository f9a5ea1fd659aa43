"""Every smoothing method, written slowly and obviously, as an oracle for the fast engine.

It follows the definitions alone and shares no code with the engine. Arithmetic is exact, except
where a logarithm forces floats (Simple Good-Turing and Church-Gale). A "table" maps a history to
the counts of its successors; a "row" maps every outcome to its probability after one history.
"""

import math
from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from statistics import linear_regression

START, END, UNK = "<s>", "</s>", "<unk>"
HALF = Fraction(1, 2)
CONFIDENCE = 1.96
# Rounding must not decide a slope of exactly -1, or a frequency exactly on a bucket's edge.
EPSILON = 1e-9

DEFAULTS = {
    "mle": {},
    "laplace": {},
    "add-k": {"k": 0.5},
    "stupid-backoff": {"alpha": 0.4, "min_count": 1},
    "interpolation": {"lambdas": None},
    "witten-bell": {},
    "absolute-discounting": {"d": None},
    "kneser-ney": {"d": None},
    "modified-kneser-ney": {"discounts": None, "strength": 0},
    "good-turing": {"estimator": "simple", "confidence": CONFIDENCE},
    "katz": {"max_count": 7},
    "church-gale": {"buckets_per_decade": 3},
    "skip-gram": {},
    "class-based": {"weight": 0.3, "classes": None},
    "cache": {"tau": 200, "lambda1": 0.1, "lambda2": 0.1, "lambda3": 0.1},
}
UNPRUNABLE = {
    "class-based",
    "cache",
    "mle",
    "laplace",
    "add-k",
    "good-turing",
    "church-gale",
    "skip-gram",
}


def exact(number):
    """Read 0.4 as 2/5, not as the nearest binary float."""
    return Fraction(str(number))


def counts_of_counts(table):
    return Counter(count for successors in table.values() for count in successors.values())


def single_discount(n):
    return Fraction(n[1], n[1] + 2 * n[2]) if n[1] and n[2] else Fraction(3, 4)


def three_discounts(t):
    if t[1] and t[2] and t[3]:
        y = Fraction(t[1], t[1] + 2 * t[2])
        discounts = {r: r - (r + 1) * y * t[r + 1] / t[r] for r in (1, 2, 3)}
        if all(0 < d <= r for r, d in discounts.items()):
            return tuple(discounts.values())
    return HALF, Fraction(1), 3 * HALF


def raw_good_turing(n):
    return {r: Fraction((r + 1) * n[r + 1], n[r]) for r in n}


def fit_line(n):
    """The slope and intercept of ln Z against ln r."""
    rs = sorted(n)
    before = [0, *rs[:-1]]
    after = [*rs[1:], 2 * rs[-1] - rs[-2]]
    zs = [2 * n[r] / (t - q) for q, r, t in zip(before, rs, after, strict=True)]
    return linear_regression([math.log(r) for r in rs], [math.log(z) for z in zs])


def can_be_fitted(n):
    return len(n) > 1 and n[1] > 0 and fit_line(n).slope < -1 - EPSILON


def simple_good_turing(n, confidence):
    slope, raw = fit_line(n).slope, raw_good_turing(n)
    stars, use_raw = {}, True
    for r in sorted(n):
        fitted = (r + 1) * ((r + 1) / r) ** slope
        deviation = (r + 1) * math.sqrt(n[r + 1] / n[r] ** 2 * (1 + n[r + 1] / n[r]))
        use_raw = use_raw and n[r + 1] > 0 and abs(raw[r] - fitted) > confidence * deviation
        stars[r] = float(raw[r]) if use_raw else fitted
    scale = (sum(r * n[r] for r in n) - n[1]) / sum(stars[r] * n[r] for r in n)
    return {r: star * scale for r, star in stars.items()}


def good_turing_counts(pair_counts, estimator="simple", confidence=CONFIDENCE):
    """Map each r to r*, given the count of every possible pair, zeros included."""
    n = Counter(pair_counts)
    unseen = n.pop(0, 0)
    if estimator == "raw":
        stars, freed = raw_good_turing(n), Fraction(n[1])
    elif can_be_fitted(n):
        stars, freed = simple_good_turing(n, confidence), Fraction(n[1])
    else:
        d = single_discount(n)
        stars, freed = {r: r - d for r in n}, d * n.total()
    if unseen:
        stars[0] = min([freed / unseen, *(star / 2 for star in stars.values() if star > 0)])
    return stars


def katz_ratios(n, max_count):
    """Map each r to d_r."""
    k = max_count
    while k > 0 and not n[k + 1]:
        k -= 1
    usable = {}
    if k > 0 and n[1] and (a := Fraction((k + 1) * n[k + 1], n[1])) != 1:
        ratios = {r: (star / r - a) / (1 - a) for r, star in raw_good_turing(n).items() if r <= k}
        usable = {r: ratio for r, ratio in ratios.items() if 0 < ratio <= 1}
    if usable:
        return {r: usable.get(r, Fraction(1)) for r in n}
    return {r: (r - single_discount(n)) / r for r in n}


def merge_buckets(buckets):
    """Join buckets, each a map from pair to count, into groups that can be fitted."""
    groups, pending = [], {}
    for number in sorted(buckets):
        pending |= buckets[number]
        if can_be_fitted(Counter(count for count in pending.values() if count)):
            groups.append(pending)
            pending = {}
    if not groups:
        return [pending]
    groups[-1] |= pending
    return groups


def normalise(weights):
    total = sum(weights.values())
    return {word: weight / total if total else Fraction(0) for word, weight in weights.items()}


def discounted(successors, discounts, strength=0):
    """Each seen word's own mass; the last discount serves all higher counts."""
    total = successors.total() + strength
    return {
        word: Fraction(max(count - discounts[min(count, len(discounts)) - 1], 0), total)
        for word, count in successors.items()
    }


def interpolate(own, lower):
    """Whatever the seen words don't own is the backoff weight."""
    weight = 1 - sum(own.values())
    return {word: own.get(word, 0) + weight * p for word, p in lower.items()}


def words_to_hide(counts, unk):
    """The training words that become <unk>. Sorting is stable, so ties go by first appearance."""
    rule, _, figure = unk.partition(":")
    if rule in ("open", "none"):
        return set()
    if rule == "rarest":
        return set(sorted(counts, key=counts.get)[: int(figure)])
    if rule == "top":
        return set(sorted(counts, key=lambda word: -counts[word])[int(figure) :])
    if rule == "min-count":
        return {word for word in counts if counts[word] < int(figure)}
    raise ValueError(f"unknown rule for <unk>: {unk}")


def class_likelihood(bigrams, class_of):
    """The log likelihood of a class bigram model, but for what no move can change."""
    pairs, lefts, rights = Counter(), Counter(), Counter()
    for (left,), successors in bigrams.items():
        for right, count in successors.items():
            a, b = class_of.get(left, left), class_of.get(right, right)
            pairs[a, b] += count
            lefts[a] += count
            rights[b] += count
    pairs, lefts, rights = (
        sum(n * math.log(n) for n in c.values()) for c in (pairs, lefts, rights)
    )
    return pairs - lefts - rights


def exchange(counts, bigrams, number):
    """Map each word to a class: the likelier of two runs of the exchange algorithm."""
    words = sorted(counts, key=lambda word: (-counts[word], word != UNK, word))
    classes = [f"<class {n}>" for n in range(min(number, len(words)))]

    def likelier(held, tried):
        gain = class_likelihood(bigrams, tried) - class_likelihood(bigrams, held)
        return tried if gain > 1e-7 else held

    def improved(class_of):
        for word in words * 4:
            for other in classes:
                class_of = likelier(class_of, class_of | {word: other})
        return class_of

    banded = {word: classes[n * len(classes) // len(words)] for n, word in enumerate(words)}
    dealt = {word: classes[n % len(classes)] for n, word in enumerate(words)}
    return likelier(improved(banded), improved(dealt))


class Reference:
    def __init__(
        self,
        sentences,
        method,
        order,
        *,
        markers="both",
        unk="open",
        vocabulary_size=None,
        prune=(),
        **parameters,
    ):
        if unknown := parameters.keys() - DEFAULTS[method].keys():
            raise ValueError(f"{method} does not take {sorted(unknown)}")
        if any(prune) and method in UNPRUNABLE:
            raise ValueError(f"{method} cannot be pruned")
        self.order, self.prune = order, tuple(prune) or (0,)
        self.parameters = DEFAULTS[method] | parameters
        self.opening = [START] if markers in ("both", "start") else []
        self.closing = [END] if markers in ("both", "end") else []
        self.closed, self.markers = unk == "none", markers
        self.remembers = method == "cache"

        hidden = words_to_hide(Counter(w for s in sentences for w in s if w != UNK), unk)
        self.sentences = [[UNK if w in hidden else w for w in s] for s in sentences if s]
        words = [word for sentence in self.sentences for word in sentence]
        self.outcomes = list(dict.fromkeys(words + self.closing + ([] if self.closed else [UNK])))
        self.size = vocabulary_size or len(self.outcomes)
        extras = [f"<extra {i}>" for i in range(self.size - len(self.outcomes))]
        self.vocabulary = self.outcomes + extras

        # Cached per model, so that nothing outlives it.
        self.row = cache(getattr(self, method.replace("-", "_")))
        self.raw, self.distinct = cache(self.raw), cache(self.distinct)
        self.church_gale_counts = cache(self.church_gale_counts)
        self.skip_level = cache(self.skip_level)
        self.class_model = cache(self.class_model)

    def probability(self, word, history):
        return self.row(tuple(history)).get(word, Fraction(0))

    def sentence(self, words):
        if self.remembers:
            return self.document([words])
        history, result = list(self.opening), []
        for word in [*words, *self.closing]:
            token = word if word in self.outcomes else UNK
            recent = history[max(0, len(history) - self.order + 1) :]
            result.append(self.probability(word if self.closed else token, recent))
            history.append(token)
        return result

    # Counting. Position 1 is the token just before the predicted one.

    def occurrences(self, positions):
        """Yield (context, word, all earlier tokens) wherever the positions exist."""
        for sentence in self.sentences:
            tokens = self.opening + sentence + self.closing
            for i in range(len(self.opening), len(tokens)):
                if all(p <= i for p in positions):
                    yield tuple(tokens[i - p] for p in positions), tokens[i], tokens[:i]

    def raw(self, length):
        """The table of plain counts for histories of this length."""
        table = defaultdict(Counter)
        for history, word, _ in self.occurrences(nearest(length)):
            table[history][word] += 1
        return dict(table)

    def distinct(self, positions):
        """The table of different words seen at the nearest position left out."""
        if len(positions) == self.order - 1:
            return self.raw(len(positions))
        gap = min(set(range(1, self.order)) - set(positions))
        witnesses = defaultdict(set)
        for serial, (context, word, earlier) in enumerate(self.occurrences(positions)):
            if gap <= len(earlier):
                witnesses[context, word].add(earlier[-gap])
            else:
                # Before <s> every occurrence counts; a bare sentence start counts once.
                witnesses[context, word].add(serial if self.opening else None)
        table = defaultdict(Counter)
        for (context, word), seen in witnesses.items():
            table[context][word] = len(seen)
        return dict(table)

    def successors(self, history):
        return self.raw(len(history)).get(history, Counter())

    def survives(self, history, word):
        """Whether the n-gram was seen and is not pruned."""
        return self.successors(history)[word] > self.prune[min(len(history), len(self.prune) - 1)]

    def uniform(self):
        return dict.fromkeys(self.vocabulary, Fraction(1, self.size))

    def lower(self, history):
        return self.row(history[1:]) if history else self.uniform()

    def with_lower(self, history, own):
        kept = {word: mass for word, mass in own.items() if self.survives(history, word)}
        return interpolate(kept, self.lower(history))

    # The methods. Each gives the row of one history.

    def add(self, history, k):
        seen = self.successors(history)
        total = seen.total() + k * self.size
        return {w: Fraction(seen[w] + k, total) if total else Fraction(0) for w in self.vocabulary}

    def mle(self, history):
        return self.add(history, 0)

    def laplace(self, history):
        return self.add(history, 1)

    def add_k(self, history):
        return self.add(history, exact(self.parameters["k"]))

    def stupid_backoff(self, history):
        if not history:
            return self.laplace(history)
        seen = self.successors(history)
        row = {w: exact(self.parameters["alpha"]) * p for w, p in self.lower(history).items()}
        for word, count in seen.items():
            if count >= self.parameters["min_count"] and self.survives(history, word):
                row[word] = Fraction(count, seen.total())
        return row

    def recursive_weight(self, order):
        if self.parameters["lambdas"] is None:
            return HALF
        from_here_down = [exact(x) for x in self.parameters["lambdas"][self.order - order :]]
        return from_here_down[0] / sum(from_here_down) if any(from_here_down) else Fraction(0)

    def interpolation(self, history):
        seen, weight = self.successors(history), self.recursive_weight(len(history) + 1)
        return self.with_lower(history, {w: weight * c / seen.total() for w, c in seen.items()})

    def witten_bell(self, history):
        seen = self.successors(history)
        own = {word: Fraction(count, seen.total() + len(seen)) for word, count in seen.items()}
        return self.with_lower(history, own)

    def one_discount(self, history, table):
        given = self.parameters["d"]
        d = single_discount(counts_of_counts(table)) if given is None else exact(given)
        return self.with_lower(history, discounted(table.get(history, Counter()), [d]))

    def absolute_discounting(self, history):
        return self.one_discount(history, self.raw(len(history)))

    def kneser_ney(self, history):
        return self.one_discount(history, self.distinct(nearest(len(history))))

    def modified_kneser_ney(self, history):
        table = self.distinct(nearest(len(history)))
        discounts = self.parameters["discounts"] or three_discounts(counts_of_counts(table))
        seen, strength = table.get(history, Counter()), exact(self.parameters["strength"])
        return self.with_lower(history, discounted(seen, [exact(d) for d in discounts], strength))

    def good_turing(self, history):
        seen = self.successors(history)
        if not seen:
            return self.lower(history)
        pair_counts = (row[w] for row in self.raw(len(history)).values() for w in self.vocabulary)
        stars = good_turing_counts(pair_counts, **self.parameters)
        return normalise({word: stars[seen[word]] for word in self.vocabulary})

    def katz(self, history):
        seen, lower = self.successors(history), self.lower(history)
        if not seen:
            return lower
        ratios = katz_ratios(counts_of_counts(self.raw(len(history))), self.parameters["max_count"])
        kept = {w: ratios[c] * c for w, c in seen.items() if self.survives(history, w)}
        unseen = [word for word in self.vocabulary if word not in kept]
        if not unseen:
            return normalise(kept)
        total = seen.total() + 1 if sum(kept.values()) == seen.total() else seen.total()
        row = {word: count / total for word, count in kept.items()}
        weight = (1 - sum(row.values())) / sum(lower[word] for word in unseen)
        return row | {word: weight * lower[word] for word in unseen}

    def bucket(self, history, word):
        if not history:
            return 0  # A word's own count can't predict it: one bucket is plain Good-Turing.
        unigrams = self.successors(())
        predicted = self.successors(history).total() * (unigrams[word] or 0.5) / unigrams.total()
        return math.floor(self.parameters["buckets_per_decade"] * math.log10(predicted) + EPSILON)

    def church_gale_counts(self, length):
        """Map every pair of a seen history of this length and a word to its r*."""
        buckets = defaultdict(dict)
        for history, seen in self.raw(length).items():
            for word in self.vocabulary:
                buckets[self.bucket(history, word)][history, word] = seen[word]
        result = {}
        for group in merge_buckets(buckets):
            stars = good_turing_counts(group.values())
            result |= {pair: stars[count] for pair, count in group.items()}
        return result

    def church_gale(self, history):
        if not self.successors(history):
            return self.lower(history)
        stars = self.church_gale_counts(len(history))
        return normalise({word: stars[history, word] for word in self.vocabulary})

    def skip_weight(self, history, positions, dropped):
        left = without(positions, dropped)
        seen = self.distinct(left).get(tuple(history[-p] for p in left), Counter())
        attested = sum(seen.total() >= edge for edge in (1, 3, 10, 100))
        return Fraction(dropped**3 * (2, 5, 10, 20, 50)[attested])

    def skip_level(self, history, positions):
        lower = self.uniform()
        if positions:
            weights = normalise({p: self.skip_weight(history, positions, p) for p in positions})
            rows = {p: self.skip_level(history, without(positions, p)) for p in positions}
            lower = {w: sum(weights[p] * rows[p][w] for p in positions) for w in self.vocabulary}
        table = self.distinct(positions)
        seen = table.get(tuple(history[-p] for p in positions), Counter())
        return interpolate(discounted(seen, three_discounts(counts_of_counts(table))), lower)

    def skip_gram(self, history):
        return self.skip_level(history, nearest(len(history)))

    def word_model(self, history):
        """Modified Kneser-Ney with its defaults, under any method's parameters."""
        lower = self.word_model(history[1:]) if history else self.uniform()
        table = self.distinct(nearest(len(history)))
        seen = table.get(history, Counter())
        return interpolate(discounted(seen, three_discounts(counts_of_counts(table))), lower)

    def class_model(self):
        """Each word's class, and the model of those. Words never seen have the class <unk>."""
        counts = Counter(word for sentence in self.sentences for word in sentence)
        usual = max(1, min(round(2 * math.sqrt(len(counts))), len(counts) // 2))
        class_of = exchange(counts, self.raw(1), self.parameters["classes"] or usual)
        text = [[class_of[word] for word in sentence] for sentence in self.sentences]
        class_of = dict.fromkeys(self.vocabulary, UNK) | class_of | {START: START, END: END}
        unk = "open" if UNK in class_of.values() else "none"
        return class_of, Reference(
            text, "modified-kneser-ney", self.order, markers=self.markers, unk=unk
        )

    def class_based(self, history):
        class_of, classes = self.class_model()
        next_class = classes.row(tuple(class_of.get(word, UNK) for word in history))
        counts = {word: self.successors(())[word] or 1 for word in self.vocabulary}
        weight, row = exact(self.parameters["weight"]), {}
        for word, by_words in self.word_model(history).items():
            total = sum(n for other, n in counts.items() if class_of[other] == class_of[word])
            by_class = next_class[class_of[word]] * Fraction(counts[word], total)
            row[word] = (1 - weight) * by_words + weight * by_class
        return row

    def cache(self, history, memory=()):
        """`memory` lists (how long ago, history, word) for the document so far."""
        row = self.word_model(history)
        for length in range(min(len(history) + 1, 3)):
            counts = Counter()
            for ago, before, word in memory:
                if len(before) >= length and last(before, length) == last(history, length):
                    counts[word] += math.exp(-ago / self.parameters["tau"])
            if counts.total() > 1e-4:
                weight = self.parameters[f"lambda{length + 1}"]
                row = {
                    w: (1 - weight) * p + weight * counts[w] / counts.total()
                    for w, p in row.items()
                }
        return row

    def document(self, sentences):
        """The cache model's probability for each token. Every sentence's end takes up a place."""
        remembered, result, place = [], [], 0
        for words in sentences:
            history = tuple(self.opening)
            for word in [*words, END]:
                token = (
                    word if word in self.outcomes or word == END else "?" if self.closed else UNK
                )
                if word != END or self.closing:
                    memory = [(place - at, before, seen) for at, before, seen in remembered]
                    result.append(self.cache(last(history, self.order - 1), memory).get(token, 0))
                if token in self.outcomes and (token != UNK or self.successors(())[UNK]):
                    remembered.append((place, history, token))
                history, place = (*history, token), place + 1
        return result


def last(history, length):
    return history[max(0, len(history) - length) :]


def nearest(length):
    """The positions of an unbroken history, oldest first."""
    return tuple(range(length, 0, -1))


def without(positions, dropped):
    return tuple(p for p in positions if p != dropped)
