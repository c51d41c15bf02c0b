"""The engine's answers to what people do."""

from dataclasses import replace

from bot.course.engine import marking, pace, wording
from bot.course.engine.cards import Card
from bot.course.engine.effects import Respond, ResponseKind, Say
from bot.course.engine.events import Heard, Here, LearnerEvent, Lost, Ran, Speaker, Voted, WantsHint
from bot.course.engine.lesson import CHECKS, VOTES, StepKind
from bot.course.engine.state import Attendee, Secrecy
from bot.course.engine.turn import Turn
from bot.errors import UserError
from bot.text import code


def handle(turn: Turn, event: LearnerEvent) -> None:
    state, speaker = turn.state, event.speaker
    if isinstance(event, Heard):
        _hold(turn, event)
        if speaker.mentor and not state.solo:
            if state.paused == "silence" and event.kind != "aside":
                turn.resume()
            return  # a mentor is in the class only by taking part
    _register(turn, event)
    if state.paused == "silence":
        turn.resume()
    card = state.open_card
    on_record = speaker.secrecy is not Secrecy.OFF_RECORD
    match event:
        case Heard() if card and card.kind is StepKind.ROLL and on_record:
            _cast(turn, speaker, wording.PRESENT)
        case Here():
            _here(turn, speaker, card)
        case Lost(_, private):
            _lost(turn, card, private=private)
        case Voted():
            _vote(turn, event, card)
        case WantsHint(_, private):
            _hint(turn, speaker, card, private=private)
        case Ran() if card:
            _ran(turn, event, card)


def _register(turn: Turn, event: LearnerEvent) -> None:
    """Being lost puts nobody on the attendance list, and nor does a line off the record."""
    attendees, speaker = turn.state.attendees, event.speaker
    attendee, off = attendees.get(speaker.id), speaker.secrecy is Secrecy.OFF_RECORD
    if attendee is None and (isinstance(event, Lost) or (off and isinstance(event, Heard))):
        return
    attendee = attendee or Attendee(speaker.name, speaker.mentor, turn.now, listed=False)
    if not (off or isinstance(event, Lost)):
        attendee = replace(attendee, name=speaker.name, mentor=speaker.mentor, listed=True)
    attendees[speaker.id] = replace(attendee, seen=turn.now)


def _hold(turn: Turn, event: Heard) -> None:
    state, card = turn.state, turn.state.open_card
    # In a discussion, learners are meant to talk and then vote again.
    if event.kind == "talk" and (state.round == 1 or event.speaker.mentor):
        state.attendees = {
            p: replace(each, talked_since=bool(each.vote)) for p, each in state.attendees.items()
        }
    if event.kind == "talk" and event.speaker.mentor:
        state.mentor_until = turn.now + pace.AFTER_MENTOR
    elif event.kind == "talk" and card and state.round > 1:
        state.busy_until = turn.now + pace.LULL
    elif event.kind == "command":
        state.busy_until = max(state.busy_until, turn.now + pace.AFTER_COMMAND)


def _cast(turn: Turn, speaker: Speaker, vote: str) -> None:
    state = turn.state
    state.attendees[speaker.id] = replace(
        state.attendees[speaker.id],
        vote=vote,
        round=state.round,
        secrecy=speaker.secrecy,
        talked_since=False,
    )
    turn.tally()
    turn.hurry()


def _close_if_solo(turn: Turn, receipt: str) -> None:
    if turn.state.solo:
        turn.state.paused = None
        turn.close(may_discuss=False)
    else:
        turn.effects.append(Respond(receipt, "receipt"))


def _here(turn: Turn, speaker: Speaker, card: Card | None) -> None:
    solo = turn.state.solo
    if card and card.kind in CHECKS:
        _cast(turn, speaker, wording.PRESENT)
        _close_if_solo(turn, "Thanks, noted.")
    elif card and solo and turn.finishers():
        _close_if_solo(turn, "")
    elif card and solo:
        turn.effects.append(Respond(wording.waiting_for(card, solo=True)))
    else:
        turn.effects.append(Respond(f"Noted. {code('!recap')} catches you up.", "receipt"))


def _vote(turn: Turn, event: Voted, card: Card | None) -> None:
    state, old = turn.state, turn.state.attendees[event.speaker.id].vote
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
        _cast(turn, event.speaker, vote)
        if changes:
            turn.effects.append(Respond(wording.vote_changed(vote, old), "private"))
        else:
            _close_if_solo(turn, wording.vote_taken(vote))


def _may_be_aside(turn: Turn, event: Voted, card: Card) -> bool:
    """Whether a bare line from someone who has voted may be about something else."""
    attendee = turn.state.attendees[event.speaker.id]
    in_talk = event.speaker.secrecy is not Secrecy.HIDDEN and attendee.talked_since
    unlike = marking.is_unlike(card, event.text, attendee.vote)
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
    elif card and card.kind in (StepKind.CHECK, StepKind.RECALL):
        turn.withdraw()
        turn.open(replace(card, text=f"{text} {wording.CHECK_AGAIN[card.go_on]}", heading=""))
    else:
        left = (state.deadline or turn.now + state.wait) - turn.now
        turn.say(text, extra=max(left, pace.LIMIT[card.kind] / 2) if card else 0)


def _hint(turn: Turn, speaker: Speaker, card: Card | None, *, private: bool) -> None:
    """The room shares its hints; one taken in private spoils nothing for the others."""
    state, attendee = turn.state, turn.state.attendees[speaker.id]
    if card is None or card.kind in CHECKS:
        turn.effects.append(Respond("No question or exercise is open just now.", "refusal"))
        return
    kind: ResponseKind = "private" if private else "reply"
    taken = max(state.hints, attendee.hints if private else 0)
    if taken >= len(card.hints):
        none = "That was my last hint." if taken else "I have no hint for this one."
        skip = f" {wording.NEXT} shows the answer." if state.solo else ""
        turn.effects.append(Respond(f"{none} Have a go: a wrong try costs nothing.{skip}", kind))
        return
    if private:
        state.attendees[speaker.id] = replace(attendee, hints=taken + 1)
    else:
        state.hints = taken + 1
    hint = f"Hint {taken + 1} of {len(card.hints)}: {card.hints[taken]}"
    turn.effects.append(Respond(hint, kind, "hint"))


def _ran(turn: Turn, event: Ran, card: Card) -> None:
    state, task = turn.state, card.task
    if (
        not task
        or event.command != task.runs
        or state.attendees[event.speaker.id].vote == wording.SOLVED
    ):
        return
    try:
        shortfall = task.shortfall(event.values)
    except UserError:  # the command ran on something else, and lacks the values of the goal
        shortfall = ""
    unseen = card.kind is StepKind.EXERCISE and event.speaker.secrecy is not Secrecy.OPEN
    if shortfall is not None or unseen:  # the pace must not tell how an unseen try went
        state.busy_until = turn.now + pace.LULL
    _cast(turn, event.speaker, wording.SOLVED if shortfall is None else wording.TRIED)
    if shortfall is None and card.kind is StepKind.EXERCISE:
        turn.effects.append(Respond(wording.solved(card, solo=state.solo), helps="tip"))
    elif shortfall or (shortfall == "" and state.solo):
        tip = shortfall or f"Not there yet. {code('!hint')} helps."
        turn.effects.append(Respond(tip, "reply" if state.solo else "private", "tip"))
