"""The engine's answers to what people do."""

from dataclasses import replace

from bot.errors import UserError
from bot.teaching import marking, pace, wording
from bot.teaching.cards import Card
from bot.teaching.effects import Respond, ResponseKind, Say
from bot.teaching.events import Act, Heard, Here, Lost, Ran, Voted, WantsHint, Who
from bot.teaching.lesson import CHECKS, VOTES, Kind
from bot.teaching.state import Seat, Secrecy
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
    _seat(turn, event)
    if state.paused == "silence":
        turn.resume()
    card = state.open_card
    match event:
        case Heard() if card and card.kind is Kind.ROLL and who.secrecy is not Secrecy.OFF_RECORD:
            _cast(turn, who, wording.PRESENT)
        case Here():
            _here(turn, who, card)
        case Lost(_, private):
            _lost(turn, card, private=private)
        case Voted():
            _vote(turn, event, card)
        case WantsHint(_, private):
            _hint(turn, who, card, private=private)
        case Ran() if card:
            _ran(turn, event, card)


def _seat(turn: Turn, event: Act) -> None:
    """Being lost puts nobody on the attendance list, and nor does a line off the record."""
    seats, who = turn.state.seats, event.who
    seat, off = seats.get(who.id), who.secrecy is Secrecy.OFF_RECORD
    if seat is None and (isinstance(event, Lost) or (off and isinstance(event, Heard))):
        return
    seat = seat or Seat(who.name, who.mentor, turn.now, listed=False)
    if not (off or isinstance(event, Lost)):
        seat = replace(seat, name=who.name, mentor=who.mentor, listed=True)
    seats[who.id] = replace(seat, seen=turn.now)


def _hold(turn: Turn, event: Heard) -> None:
    state, card = turn.state, turn.state.open_card
    # In a discussion, learners are meant to talk and then vote again.
    if event.kind == "talk" and (state.round == 1 or event.who.mentor):
        state.seats = {p: replace(s, talked_since=bool(s.vote)) for p, s in state.seats.items()}
    if event.kind == "talk" and event.who.mentor:
        state.mentor_until = turn.now + pace.AFTER_MENTOR
    elif event.kind == "talk" and card and state.round > 1:
        state.busy_until = turn.now + pace.LULL
    elif event.kind == "command":
        state.busy_until = max(state.busy_until, turn.now + pace.AFTER_COMMAND)


def _cast(turn: Turn, who: Who, vote: str) -> None:
    state = turn.state
    state.seats[who.id] = replace(
        state.seats[who.id], vote=vote, round=state.round, secrecy=who.secrecy, talked_since=False
    )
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
        turn.effects.append(Respond(f"Noted. {code('!recap')} catches you up.", "receipt"))


def _vote(turn: Turn, event: Voted, card: Card | None) -> None:
    state, old = turn.state, turn.state.seats[event.who.id].vote
    if state.just_closed:
        turn.effects.append(Respond("That one has just closed.", "receipt"))
    elif card is None:
        turn.effects.append(Respond("No question is open just now.", "refusal"))
    elif card.kind not in VOTES:
        turn.effects.append(Respond(wording.waiting_for(card, solo=state.solo), "refusal"))
    elif (vote := marking.read(card, event.text, meant=True)) is None:
        turn.effects.append(Respond(wording.no_answer(card), "refusal"))
    elif (changes := event.bare and old not in ("", vote)) and _may_be_aside(turn, event, card):
        turn.effects.append(Respond(wording.vote_kept(old, vote), "private"))
    else:
        if state.round > 1:
            state.busy_until = turn.now + pace.LULL
        _cast(turn, event.who, vote)
        if changes:
            turn.effects.append(Respond(wording.vote_changed(vote, old), "private"))
        else:
            _close_if_solo(turn, wording.vote_taken(vote))


def _may_be_aside(turn: Turn, event: Voted, card: Card) -> bool:
    """Whether a bare line from someone who has voted may be about something else."""
    seat = turn.state.seats[event.who.id]
    in_talk = event.who.secrecy is not Secrecy.HIDDEN and seat.talked_since
    unlike = marking.is_unlike(card, event.text, seat.vote)
    return (in_talk or unlike) and not marking.is_correction(event.text)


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
    kind: ResponseKind = "private" if private else "reply"
    taken = max(state.hints, seat.hints if private else 0)
    if taken >= len(card.hints):
        none = "That was my last hint." if taken else "I have no hint for this one."
        skip = f" {wording.NEXT} shows the answer." if state.solo else ""
        turn.effects.append(Respond(f"{none} Have a go: a wrong try costs nothing.{skip}", kind))
        return
    if private:
        state.seats[who.id] = replace(seat, hints=taken + 1)
    else:
        state.hints = taken + 1
    hint = f"Hint {taken + 1} of {len(card.hints)}: {card.hints[taken]}"
    turn.effects.append(Respond(hint, kind, "hint"))


def _ran(turn: Turn, event: Ran, card: Card) -> None:
    state, task = turn.state, card.task
    if not task or event.command != task.runs or state.seats[event.who.id].vote == wording.SOLVED:
        return
    try:
        shortfall = task.shortfall(event.values)
    except UserError:  # the command ran on something else, and lacks the values of the goal
        shortfall = ""
    unseen = card.kind is Kind.EXERCISE and event.who.secrecy is not Secrecy.OPEN
    if shortfall is not None or unseen:  # the pace must not tell how an unseen try went
        state.busy_until = turn.now + pace.LULL
    _cast(turn, event.who, wording.SOLVED if shortfall is None else wording.TRIED)
    if shortfall is None and card.kind is Kind.EXERCISE:
        turn.effects.append(Respond(wording.solved(card, solo=state.solo), helps="tip"))
    elif shortfall or (shortfall == "" and state.solo):
        tip = shortfall or f"Not there yet. {code('!hint')} helps."
        turn.effects.append(Respond(tip, "reply" if state.solo else "private", "tip"))
