"""The typed sentence: its totals, its words, what may come next, and the pinned ones."""

import math

from smoothlab.exploration import vocabulary_contents
from smoothlab_tui.panes import wording
from smoothlab_tui.panes.content import Content, LazyLines, Room, saying
from smoothlab_tui.panes.lines import Bar, Column, Columns, Line, Span, spaced, widest, wrap
from smoothlab_tui.reports import figures
from smoothlab_tui.reports.tables import Table, next_table
from smoothlab_tui.session.view import View

_WELCOME = (
    ("type", "and all the numbers follow"),
    ("↑ ↓", "try another method"),
    ("← →", "see a word's arithmetic"),
    ("/open", "use your own text or model"),
    ("/lesson", "take a guided tour"),
)


def header(view: View, width: int) -> Line:
    model, text = view.model, view.model.corpus.text
    added = f" +{view.state.origin.added}" * bool(view.state.origin.added)
    name = model.corpus.name if len(model.corpus.name) < 25 else "…" + model.corpus.name[-23:]
    settings = model.settings
    size = f"{figures.counted(text.sentences, 'sentence')} " if text else ""
    conventions = {
        f"markers {settings.markers}": settings.markers != "both",
        f"unk {settings.unk}": settings.unk != "open",
        f"prune {','.join(map(str, settings.prune))}": settings.prune,
        f"tokens {model.tokeniser.kind}": model.tokeniser.kind != "words",
        "case kept": model.tokeniser.keep_case,
    }
    parts = [
        [Span(name + added, "strong", "/overview")],
        [Span(f"order {model.order}", "accent")],
        [Span(model.method.title, "accent")],
        [Span(f"{size}({model.corpus.sentence_mode})", "dim")] if text else [],
        [Span(dial)] if (dial := wording.dial(model)) else [],
        *([Span(label, "warn")] for label, differs in conventions.items() if differs),
    ]
    if text and parts[3][0] not in spaced(parts, width, " · "):
        parts[3] = [Span(model.corpus.sentence_mode, "dim")]
    fitting = spaced(parts, width, " · ")
    parts.insert(1, parts.pop(3))  # The size matters less than the method, but reads better here.
    return spaced([part for part in parts if part and part[0] in fitting], width, " · ")


def contents(view: View) -> Line:
    return [Span(vocabulary_contents(view.model), "dim", "/vocabulary")]


def totals(view: View, width: int) -> Line:
    if view.blank:
        return [Span("The probability of the sentence appears here.", "dim")]
    model, score = view.model, view.score
    exact = f"{score.fraction} = " if score.fraction and score.fraction.denominator > 1 else ""
    value = wording.chance(score)
    role = (value.role or "result") if view.half_typed is None else "provisional"
    parts = [[Span(f"{wording.letter(model)} = {exact}{value.text}", role)]]
    if model.method.normalised:
        parts.append([Span(wording.amount(score.bits), "strong"), Span(" bits", "dim")])
        parts.append([Span("perplexity ", "dim"), Span(wording.amount(score.perplexity), "strong")])
    else:
        parts.append([Span("a score, not a probability", "warn")])
    if model.scores_end:
        so_far = wording.chance(score.tokens[0]._replace(log10_probability=score.log10_prefix))
        parts.append([Span("words so far ", "dim"), Span(so_far.text, "strong")])
    if model.has_counts:
        unseen = sum(context.count == 0 for context in view.explanation.contexts)
        noun = f"unseen {wording.ngram_name(model.order)}"
        parts.append([Span(figures.counted(unseen, noun), "warn" if unseen else "dim")])
    unknown = figures.counted(len(view.unknown), "unknown word")
    return spaced([*parts, [Span(unknown, "bad" if view.unknown else "dim")]], width)


def remarks(view: View, width: int) -> Line:
    """What needs saying about the sentence: a half-typed word, zeros, unknown words."""
    if view.blank:
        return []
    parts: list[Line] = []
    if view.provisional and view.offer:
        parts.append([Span(f"provisional: read as “{view.offer.token}”", "provisional")])
    elif view.half_typed is not None:
        word = view.score.tokens[view.half_typed].token
        return [Span(f"provisional: “{word}” is not a word yet", "provisional"), _near(view, word)]
    if view.unknown:
        word = view.why.token if view.why.token in view.unknown else view.unknown[-1]
        parts.append([Span(f"“{word}” is unknown", "bad"), _near(view, word)])
    if blamed := list(dict.fromkeys(map(wording.ngram_text, view.explanation.to_blame[:20]))):
        more = f" and {len(blamed) - 3} more" * (len(blamed) > 3)
        named = ", ".join(f"“{ngram}”" for ngram in blamed[:3])
        zero = [Span(f"0 because of {named}{more}", "bad")]
        # Where every zero is an unknown word's, its spelling is the more useful of the two.
        first = len(view.explanation.to_blame) > len(view.unknown)
        parts.insert(int(view.provisional) if first else len(parts), zero)
    return spaced(parts, width)


def _near(view: View, word: str) -> Span:
    near = ", ".join(view.near(word))
    return Span(f"; near: {near}" * bool(near))


def words(view: View, room: Room) -> Content:
    if view.blank:
        rows = [[Span(f"{key:>8}  ", "key"), Span(text, "dim")] for key, text in _WELCOME]
        return Content("Words", [[]] * (room.height > 6) + rows)
    tokens, contexts = view.score.tokens, view.explanation.contexts
    nearby = contexts[max(0, view.focus - 40) : view.focus + 40]
    seen = [f"{c.count:,}/{c.total:,}" for c in nearby] if view.model.has_counts else []
    columns = Columns(
        room.width,
        Column("word", widest((c.word for c in nearby), 9, 16)),
        Column(
            "after", widest((" ".join(c.history) for c in nearby), 12, 20), spare=2, keep_end=True
        ),
        Column("seen" if seen else "order", widest(seen, 6, 20), right=True, spare=1),
        Column(wording.letter(view.model), 9, right=True),
        Column("bits", 6, right=True),
        Column("surprise", 8, stretch=True),
        Column("", 7),
    )
    most_bits = max(8, math.log2(view.model.vocabulary_size) * 1.6)

    def row(at: int) -> Line:
        token, context = tokens[at], contexts[at]
        flag, role = ("unseen", "warn") if context.count == 0 else ("", "")
        flag, role = ("unknown", "bad") if token.unknown else (flag, role)
        flag, role = ("typing…", "provisional") if at == view.half_typed else (flag, role)
        return columns.row(
            Span(token.token, role if role != "warn" else ""),
            Span(" ".join(context.history), "dim"),
            f"{context.count:,}/{context.total:,}" if seen else str(token.order),
            wording.chance(token),
            wording.amount(token.bits),
            Bar(token.bits / most_bits, "bad" if token.bits == math.inf else role or "bar"),
            Span(flag, role),
        )

    def table() -> Table:
        names = "word", "history", "count", "history count", "probability", "bits", "unknown"
        return Table(
            names,
            [
                (t.token, " ".join(c.history), c.count, c.total, t.probability, t.bits, +t.unknown)
                for t, c in zip(tokens, contexts, strict=True)
            ],
        )

    return Content(
        "Words",
        LazyLines(len(tokens), row),
        [columns.head],
        current=view.focus,
        command=lambda at: f"/word {at + 1}",
        table=table,
    )


def offers(view: View, room: Room) -> Content:
    found = view.offers
    if not found:
        return saying("Next word", room, "Nothing follows this: every word gets 0.")
    columns = Columns(
        room.width,
        Column("", widest((offer.token for offer in found), 12, 18)),
        Column("", 8, right=True),
        Column("", 4, stretch=True),
    )
    best = found[0].probability or 1

    def row(at: int) -> Line:
        token, probability = found[at].token, found[at].probability
        return columns.row(token, wording.small(probability), Bar(probability / best))

    return Content(
        f"Finish “{found[0].typed}”" if found[0].typed else "Next word",
        LazyLines(len(found), row),
        current=view.state.offer % len(found),
        command=lambda at: f"/accept {at + 1}",
    )


def offers_line(view: View, width: int) -> Line:
    """The same on one line, from the one that Tab accepts."""
    first = view.state.offer % max(1, len(view.offers))
    parts = (
        [
            Span("▸" * (at == first) + offer.token, "accent" * (at == first), f"/accept {at + 1}"),
            Span(f" {wording.small(offer.probability)}", "dim"),
        ]
        for at, offer in list(enumerate(view.offers))[first : first + 7]
    )
    return spaced([[Span("tab", "key")], *parts], width, "  ")


def next_words(view: View, room: Room) -> Content:
    """The distribution after the text, <unk> and all."""
    found = view.model.next_words(view.sentence, 100)
    columns = Columns(
        room.width,
        Column("word", widest((token for token, _ in found), 12, 24)),
        Column(wording.letter(view.model), 8, right=True),
        Column("", 4, stretch=True),
    )
    best = found[0].probability or 1
    join = view.model.tokeniser.join

    def row(at: int) -> Line:
        token, probability = found[at]
        return columns.row(token, wording.small(probability), Bar(probability / best))

    def command(at: int) -> str:
        before = view.model.reader.sentence(view.sentence)[0][:-1]
        return "" if found[at].token == "</s>" else f"/type {join([*before, found[at].token])}"

    return Content(
        "The first word" if view.blank else f"After “{view.sentence.strip()[-40:]}”",
        LazyLines(len(found), row),
        [columns.head],
        [Span(f"^g draws one, at temperature {view.state.temperature:g}", "dim", "/draw")],
        command=command,
        table=lambda: next_table(found),
        subject=view.sentence,
    )


def pins(view: View, room: Room) -> Content:
    ranked, model = view.pinned, view.model
    if not ranked:
        return Content("Pinned", wrap("Enter pins a sentence, to rank it.", room.width, "dim"))
    start_alike = len({score.text[:16] for score in ranked}) < len(ranked)
    columns = Columns(
        room.width,
        Column("sentence", 17, stretch=True, keep_end=start_alike),
        Column(wording.letter(model), 8, right=True),
        Column("ppl", 6, right=True, spare=1),
    )

    def row(at: int) -> Line:
        score = ranked[at]
        value = wording.chance(score)
        if score.fraction and len(str(score.fraction)) <= 8:
            value = Span(str(score.fraction))
        return columns.row(score.text, value, Span(wording.perplexity(model, score), "dim"))

    def table() -> Table:
        rows = [
            (s.text, s.log10_probability, s.perplexity if model.method.normalised else None)
            for s in ranked
        ]
        return Table(("sentence", "log10 probability", "perplexity"), rows)

    return Content(
        "Pinned, likeliest first",
        LazyLines(len(ranked), row),
        [columns.head] * (room.height > 6),
        command=lambda at: f"/type {ranked[at].text}",
        table=table,
    )
