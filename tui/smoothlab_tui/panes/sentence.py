"""The typed sentence: its totals, its words, what may come next, and the pinned ones."""

import math

from smoothlab import Model
from smoothlab.explanation import short_fraction
from smoothlab.output import Column, Table
from smoothlab_tui.panes import guidance, memory, wording
from smoothlab_tui.panes.content import Content, Room, saying
from smoothlab_tui.panes.layout import Look, laid_out
from smoothlab_tui.panes.lines import Line, Span, spaced
from smoothlab_tui.reports import figures, sentence
from smoothlab_tui.reports.report import Report, bars, letter
from smoothlab_tui.session.view import View

_REMARK_ROLES = {"": "", "unseen": "warn", "unknown": "bad", "typing…": "provisional"}


def header(view: View, width: int) -> Line:
    model, text = view.model, view.model.corpus.text
    added = f" +{view.state.origin.added}" if view.state.origin.added else ""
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
        memory.label(view),
        [Span(dial)] if (dial := _values(model)) else [],
        *([Span(label, "warn")] for label, differs in conventions.items() if differs),
    ]
    if text and parts[3][0] not in spaced(parts, width, " · "):
        parts[3] = [Span(model.corpus.sentence_mode, "dim")]
    fitting = spaced(parts, width, " · ")
    parts.insert(1, parts.pop(3))  # The size matters less than the method, but reads better here.
    return spaced([part for part in parts if part and part[0] in fitting], width, " · ")


def _values(model: Model) -> str:
    """A dial that rests at 0 does nothing, and would only be one more word to wonder at."""
    parameter = model.method.dial()
    text = wording.dial(model, always=bool(parameter and model.method.setting(parameter.name)))
    return f"{text}, tuned" if "=" in text and wording.is_tuned(model) else text


def contents(view: View) -> Line:
    return [Span(view.model.vocabulary_contents, "dim", "/vocabulary")]


def totals(view: View, width: int) -> Line:
    if view.blank:
        return [Span("The probability of the sentence appears here.", "dim")]
    model, score = view.model, view.score
    exact = f"{score.fraction} = " if score.fraction and short_fraction(score.fraction) else ""
    role = "bad" if score.log10_probability == -math.inf else "result"
    chance = figures.chance(score.log10_probability)
    value = f"{letter(model)} = {exact}{chance}"
    parts = [[Span(value, role if view.half_typed is None else "provisional")]]
    if model.method.normalised:
        parts.append([Span(figures.amount(score.bits), "strong"), Span(" bits", "dim")])
    else:
        parts.append([Span("a score, not a probability", "warn")])
    if model.method.normalised and not view.asked:
        parts.append([Span("perplexity ", "dim"), Span(figures.amount(score.perplexity), "strong")])
    if model.scores_end and not view.asked:
        if stopped := guidance.with_full_stop(view):
            cost = figures.amount(score.bits - stopped.bits)
            parts.append([Span(f"no full stop: +{cost} bits", "warn")])
        if (so_far := figures.chance(score.log10_prefix)) != chance:
            parts.append([Span("words so far ", "dim"), Span(so_far, "strong")])
    if model.has_counts:
        unseen = sum(context.count == 0 for context in view.explanation.contexts)
        noun = f"unseen {figures.ngram_name(model.order)}"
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
        more = f" and {len(blamed) - 3} more" if len(blamed) > 3 else ""
        named = ", ".join(f"“{ngram}”" for ngram in blamed[:3])
        zero = [Span(f"0 because of {named}{more}", "bad")]
        # Where every zero is an unknown word's, its spelling is the more useful of the two.
        first = len(view.explanation.to_blame) > len(view.unknown)
        parts.insert(int(view.provisional) if first else len(parts), zero)
    return spaced(parts, width)


def _near(view: View, word: str) -> Span:
    near = ", ".join(view.near(word))
    return Span(f"; near: {near}" if near else "")


def words(view: View, room: Room) -> Content:
    if view.blank:
        return (
            saying("Words", room, view.prompt) if view.prompt else guidance.first_steps(view, room)
        )
    report = sentence.words(view.model, view.explanation, view.half_typed)
    remarks, bits = report.table.columns[-1].listed(), report.table["bits"]

    def role(at: int) -> str:
        return _REMARK_ROLES[remarks[at]]

    return laid_out(
        report,
        room,
        Look(9, lambda at: "" if role(at) == "warn" else role(at), most=16),
        Look(12, "dim", most=20, spare=2, keep_end=True),
        Look(6, most=20, spare=1),
        Look(9, lambda at: "bad" if bits[at] == math.inf else ""),
        Look(6),
        Look(8, lambda at: "bad" if bits[at] == math.inf else role(at)),
        Look(7, role),
        current=view.focus,
        command=lambda at: f"/word {at + 1}",
    )


def offers(view: View, room: Room) -> Content:
    if view.asked or view.answering:
        return saying("Next word", room, "Next words are offered for a sentence.")
    if not (found := view.offers):
        return saying("Next word", room, "Nothing follows this: every word gets 0.")
    chances = [offer.probability for offer in found]
    tokens = Column(None, "", [offer.token for offer in found])
    table = Table(
        tokens, Column(None, "", chances, figures.ranked_column(chances)), bars(chances, 4)
    )
    return laid_out(
        Report(f"Finish “{found[0].typed}”" if found[0].typed else "Next word", table),
        room,
        Look(12, most=18),
        Look(8),
        headed=False,
        current=view.state.offer % len(found),
        command=lambda at: f"/accept {at + 1}",
    )


def offers_line(view: View, width: int) -> Line:
    """The same on one line, from the one that Tab accepts."""
    if view.asked or view.answering:
        return []
    first = view.state.offer % max(1, len(view.offers))
    parts = [[Span("tab", "key")]]
    offers = view.offers[first : first + 7]
    shown = figures.ranked_column([offer.probability for offer in offers])
    for at, offer in enumerate(offers, first):
        text, role = (f"▸{offer.token}", "accent") if at == first else (offer.token, "")
        chance = Span(f" {shown(offer.probability)}", "dim")
        parts.append([Span(text, role, f"/accept {at + 1}"), chance])
    return spaced(parts, width, "  ")


def next_words(view: View, room: Room) -> Content:
    """The distribution after the text, <unk> and all."""
    model = view.model
    report = sentence.next_words(view.recalling(model), view.lead_in, 100, view.state.punctuation)

    def command(at: int) -> str:
        before, token = model.reader.sentence(view.lead_in)[0][:-1], report.table["token"][at]
        return "" if token == "</s>" else f"/type {model.tokeniser.join([*before, token])}"

    note = [Span(f"^g draws one, at temperature {view.state.temperature:g}", "dim", "/draw")]
    looks = Look(12, most=24), Look(11)
    return laid_out(report, room, *looks, note=note, command=command, subject=view.sentence)


def pins(view: View, room: Room) -> Content:
    if not (ranked := view.pinned):
        return saying("Pinned", room, "Enter pins a sentence, to rank it.")
    start_alike = len({score.text[:16] for score in ranked}) < len(ranked)
    return laid_out(
        sentence.pins(view.model, ranked),
        room,
        Look(17, stretch=True, keep_end=start_alike),
        Look(8, lambda at: "bad" if ranked[at].log10_probability == -math.inf else ""),
        Look(6, "dim", most=7, spare=1),
        headed=room.height > 6,
        note=[Span("each as a document alone", "dim")] if view.model.predictor.remembers else [],
        command=lambda at: f"/type {ranked[at].text}",
    )
