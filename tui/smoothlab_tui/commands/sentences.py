"""Commands that write the sentence: completing, pinning and generating."""

import math
from itertools import islice
from random import Random

from prompt_toolkit.completion import Completion

from smoothlab import SettingError, one_of
from smoothlab.explanation import Conditional
from smoothlab_tui.commands.command import Among, Group, Key, Kind, whole
from smoothlab_tui.session.completion import choices
from smoothlab_tui.session.workbench import Workbench

_MOST_PINS = 200
_MOST_DRAWN = 200
_TEMPERATURES = {"0": "always the likeliest", "0.5": "safer", "1": "as it is", "2": "wilder"}
_BACKWARDS = Key("shift+tab", "previous", "move to the one before")

COMMANDS = Group()


@COMMANDS.add("/type [SENTENCE]", Key("ctrl+l", "", "clear the input"), kind=Kind.TYPING)
def _type(bench: Workbench, text: str) -> None:
    """Put a sentence in the input."""
    bench.type(text)
    bench.last_sentence = text


def _words(bench: Workbench, typed: str) -> list[Completion]:
    return choices(typed, {token.token: "" for token in bench.view.score.tokens}.items())


@COMMANDS.add("/word WORD|N", complete=_words, kind=Kind.TYPING)
def _word(bench: Workbench, word: str) -> None:
    """Put the cursor on a word."""
    bench.require_sentence()
    view = bench.view
    tokens = [token.token for token in view.score.tokens]
    word = bench.model.tokeniser.normalise(word)
    if word.isdecimal():
        at = whole(word, "The word's number", len(tokens)) - 1
    elif word in tokens:
        at = tokens.index(word)
    else:
        raise SettingError(f"The sentence has no “{word}”. Give one of its words, or its number.")
    if tokens[at] == "</s>" and at == len(tokens) - 1 and not view.asked:
        bench.type(bench.state.text.rstrip() + " ")
    else:
        bench.update(cursor=view.cursor_for(at))


@COMMANDS.add("/accept [N]", "tab", kind=Kind.TYPING)
def _accept(bench: Workbench, number: str) -> None:
    """Accept the completion."""
    view, state = bench.view, bench.state
    if view.asked or view.answering:
        return
    offer = view.offers[whole(number, "The offer", len(view.offers)) - 1] if number else view.offer
    if offer is None or offer.token == "</s>":
        bench.say("The model would end the sentence here. Enter pins it; ctrl+n offers a word.")
        return
    before, after = state.text[: state.cursor] + offer.rest, state.text[state.cursor :]
    if bench.model.tokeniser.has_words:
        old_ending = bench.model.tokeniser.unfinished(after[::-1]) if offer.typed else ""
        before, after = before + " ", after[len(old_ending) :].removeprefix(" ")
    bench.type(before + after, len(before), typing=True)


@COMMANDS.add("/offer [previous]", "ctrl+n", _BACKWARDS, kind=Kind.TYPING)
def _offer(bench: Workbench, way: str) -> None:
    """Move to the next completion."""
    one_of("way to move", way or "next", ("next", "previous"))
    bench.update(offer=bench.state.offer + (-1 if way == "previous" else 1))


@COMMANDS.add("/pin [SENTENCE]", "enter")
def _pin(bench: Workbench, sentence: str) -> None:
    """Pin the sentence, to rank it among others."""
    sentence = sentence or bench.require_sentence()
    bench.model.explain(sentence)  # A P(word | history) that can't be answered is refused.
    others = [pin for pin in bench.state.pins if pin != sentence]
    bench.update(pins=(*others[1 - _MOST_PINS :], sentence))
    state = bench.state
    is_question = Conditional.parse(sentence, bench.model.reader)
    if not (is_question or (state.entered and state.memory[-1] == sentence)):
        memory = (*state.memory[1 - _MOST_PINS :], sentence)
        bench.update(memory=memory, entered=state.text.strip() in ("", sentence))


def _pins(bench: Workbench, typed: str) -> list[Completion]:
    return choices(typed, [*((pin, "") for pin in bench.state.pins), ("all", "every one")])


@COMMANDS.add("/unpin [SENTENCE|all]", complete=_pins)
def _unpin(bench: Workbench, sentence: str) -> None:
    """Unpin a sentence."""
    pins, sentence = bench.state.pins, sentence or bench.state.text.strip()
    if sentence not in (*pins, "all"):
        raise SettingError("That sentence is not pinned. Name one that is, or write /unpin all.")
    bench.update(pins=tuple(pin for pin in pins if pin != sentence) if sentence in pins else ())


def _draw_words(bench: Workbench, most: int) -> None:
    """Go on from the typed text; or afresh, if the last draw ended that sentence."""
    model, state = bench.view.recalling(bench.model), bench.state
    text = "" if state.text == bench.generated or bench.view.asked else state.text
    tokens = model.generate_tokens(text, seed=bench.random, temperature=state.temperature)
    drawn = list(islice(tokens, most))
    if not drawn:
        raise SettingError("Every word gets 0 after this text. Choose a method that smooths.")
    words = [token for token in drawn if token != "</s>"]
    bench.type(text + model.tokeniser.continuation(text, words) if words else text)
    ended = drawn[-1] == "</s>"
    bench.generated = bench.state.text if ended or most > 1 else ""
    if ended and most == 1:
        bench.say("Drew </s>, which ends the sentence. The next draw starts another.")


@COMMANDS.add("/draw", "ctrl+g", kind=Kind.TYPING)
def _draw(bench: Workbench, _: str) -> None:
    """Draw the next word at random from the model."""
    _draw_words(bench, 1)


@COMMANDS.add("/generate", "ctrl+t", kind=Kind.TYPING)
def _generate(bench: Workbench, _: str) -> None:
    """Draw words until the sentence ends."""
    _draw_words(bench, _MOST_DRAWN)


@COMMANDS.add("/seed N")
def _seed(bench: Workbench, seed: str) -> None:
    """Make the draws repeatable."""
    bench.random = Random(whole(seed, "The seed", 2**63 - 1, least=0))
    bench.say(f"Drawing with seed {seed}.")


@COMMANDS.add("/temperature T", complete=Among(_TEMPERATURES))
def _temperature(bench: Workbench, given: str) -> None:
    """Sharpen or flatten the draws."""
    try:
        temperature = float(given)
    except ValueError:
        temperature = math.nan
    if not 0 <= temperature < math.inf:
        raise SettingError(f"The temperature can't be {given!r}. Give a number of at least 0.")
    bench.update(temperature=temperature)
    bench.say(f"Drawing at temperature {temperature:g}.")
