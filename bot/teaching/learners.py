"""The engine's answers to what people do."""

from dataclasses import replace

from bot.errors import UserError
from bot.teaching import marking, pace, wording
from bot.teaching.cards import Card
from bot.teaching.lesson import CHECKS, VOTES, Kind
from bot.teaching.state import (
    Act,
    Heard,
    Here,
    Lost,
    Ran,
    Respond,
    Say,
    Seat,
    Voted,
    WantsHint,
    Who,
)
from bot.teaching.turn import Turn
from bot.text import code


def act(turn: Turn, event: Act) -> None:
    state, who = turn.state, event.who
    if isinstance(event, Heard):
        _hold(turn, event)
        if who.mentor and not state.solo:
            if state.paused == "silence" and event.kind != "aside":
                turn.resume()
            return  # a mentor is in the class only by taking part
    seat = state.seats.get(who.id) or Seat(who.name, who.mentor, turn.now)
    if who.id in state.seats or not isinstance(event, Lost):  # being lost lists nobody
        state.seats[who.id] = replace(seat, name=who.name, mentor=who.mentor, seen=turn.now)
    if state.paused == "silence":
        turn.resume()
    card = turn.open_card
    match event:
        case Heard() if card and card.kind is Kind.ROLL:
            _cast(turn, who, wording.PRESENT)
        case Here():
            _here(turn, who, card)
        case Lost(_, private):
            _lost(turn, card, private=private)
        case Voted(_, text):
            _vote(turn, who, card, text)
        case WantsHint(_, private):
            _hint(turn, who, card, private=private)
        case Ran() if card:
            _ran(turn, event, card)


def _hold(turn: Turn, event: Heard) -> None:
    state, card = turn.state, turn.open_card
    if event.kind == "talk" and event.who.mentor:
        state.mentor_until = turn.now + pace.AFTER_MENTOR
    elif event.kind == "talk" and card and state.round > 1:
        state.busy_until = turn.now + pace.LULL
    elif event.kind == "command":
        state.busy_until = max(state.busy_until, turn.now + pace.AFTER_COMMAND)


def _cast(turn: Turn, who: Who, vote: str) -> None:
    state = turn.state
    state.seats[who.id] = replace(state.seats[who.id], vote=vote, round=state.round)
    turn.tally()
    turn.hurry()


def _close_if_solo(turn: Turn, receipt: str) -> None:
    if turn.state.solo:
        turn.state.paused = None
        turn.close(may_discuss=False)
    else:
        turn.effects.append(Respond(receipt, "receipt"))


def _here(turn: Turn, who: Who, card: Card | None) -> None:
    solo = turn.state.solo
    if card and card.kind in CHECKS:
        _cast(turn, who, wording.PRESENT)
        _close_if_solo(turn, "Thanks, noted.")
    elif card and solo and turn.finishers():
        _close_if_solo(turn, "")
    elif card and solo:
        turn.effects.append(Respond(wording.waiting_for(card, solo=True)))
    else:
        catch_up = f"Noted. {code('!recap')} catches you up."
        turn.effects.append(Respond(catch_up, "receipt"))


def _vote(turn: Turn, who: Who, card: Card | None, text: str) -> None:
    state = turn.state
    if state.just_closed:
        turn.effects.append(Respond("That one has just closed.", "receipt"))
    elif card is None:
        turn.effects.append(Respond("No question is open just now.", "refusal"))
    elif card.kind not in VOTES:
        turn.effects.append(Respond(wording.waiting_for(card, solo=state.solo), "refusal"))
    elif (vote := marking.read(card, text, meant=True)) is None:
        turn.effects.append(Respond(wording.no_answer(card), "refusal"))
    else:
        if state.round > 1:
            state.busy_until = turn.now + pace.LULL
        _cast(turn, who, vote)
        shown = vote.removesuffix(".0")
        _close_if_solo(turn, f"Got it: {shown}. You can change it until the question closes.")


def _lost(turn: Turn, card: Card | None, *, private: bool) -> None:
    """Explain another way, to the whole room and naming nobody."""
    state = turn.state
    thanks = Respond(wording.LOST_HEARD, "reply" if private else "receipt")
    if not state.solo and turn.now < state.explained_until:
        turn.effects.append(thanks)  # someone else was lost too, and the explanation is just out
        return
    known = state.card.again if state.card else ()
    text = next((text for text in known if text not in state.explained), "")
    if not text:
        skip = f" {wording.NEXT} goes on." if state.solo else ""
        hint = f" {code('!hint')} helps with this one." if card and card.hints else ""
        turn.effects.append(Respond(f"{wording.NO_OTHER_WAY}{hint}{skip}"))
        return
    if not state.solo:
        turn.effects.append(thanks)
    state.explained = (*state.explained, text)
    text = f"Let me put it another way. {text}"
    state.explained_until = turn.now + pace.reading(text, state.words_per_minute) / 2
    if state.paused:
        turn.effects.append(Say(text))
    elif card and card.kind in (Kind.CHECK, Kind.RECALL):
        turn.withdraw()
        turn.open(replace(card, text=f"{text} {wording.CHECK_AGAIN[card.go_on]}", heading=""))
    else:
        left = (state.deadline or turn.now + state.wait) - turn.now
        turn.say(text, extra=max(left, pace.LIMIT[card.kind] / 2) if card else 0)


def _hint(turn: Turn, who: Who, card: Card | None, *, private: bool) -> None:
    """The room shares its hints; one taken in private spoils nothing for the others."""
    state, seat = turn.state, turn.state.seats[who.id]
    if card is None or card.kind in CHECKS:
        turn.effects.append(Respond("No question or exercise is open just now.", "refusal"))
        return
    taken = max(state.hints, seat.hints if private else 0)
    if taken >= len(card.hints):
        none = "That was my last hint." if taken else "I have no hint for this one."
        skip = f" {wording.NEXT} shows the answer." if state.solo else ""
        turn.effects.append(Respond(f"{none} Have a go: a wrong try costs nothing.{skip}"))
        return
    if private:
        state.seats[who.id] = replace(seat, hints=taken + 1)
    else:
        state.hints = taken + 1
    turn.effects.append(Respond(f"Hint {taken + 1} of {len(card.hints)}: {card.hints[taken]}"))


def _ran(turn: Turn, event: Ran, card: Card) -> None:
    state, task = turn.state, card.task
    if task is None or event.command != task.runs or event.who.id in turn.finishers():
        return
    try:
        shortfall = task.shortfall(event.values)
    except UserError:  # the command ran on something else, and lacks the values of the goal
        shortfall = ""
    if shortfall is not None:
        state.busy_until = turn.now + pace.LULL
    _cast(turn, event.who, wording.SOLVED if shortfall is None else wording.TRIED)
    if shortfall is None and card.kind is Kind.EXERCISE:
        turn.effects.append(Respond(wording.solved(card, solo=state.solo)))
    elif shortfall or (shortfall == "" and state.solo):
        tip = shortfall or f"Not there yet. {code('!hint')} helps."
        turn.effects.append(Respond(tip, "reply" if state.solo else "private"))
