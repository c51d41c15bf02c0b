"""A class as a pure function: `advance(lesson, state, event, now) -> (state, effects)`.

Invariants:
- Each step is prepared, then said, and then either read or, if it is an activity, left open.
- A timer starts when the last thing said has been delivered. Until then it is in `unsent`.
- A running class always waits for something: a preparation, a delivery or its deadline. Only a
  learner who is alone is waited for without end, and only at an open activity.
- Nothing is marked before its activity closes, and nothing is marked twice.
- What the room hears of votes depends only on those that `secrecy.counted` gives.
"""

from dataclasses import replace

from bot.course.engine import events, learners, pace, wording
from bot.course.engine.cards import Card
from bot.course.engine.effects import BrokenOff, Effect, Entered, Say
from bot.course.engine.lesson import ACTIVITIES, CHECKS, Lesson, StepKind
from bot.course.engine.state import Phase, State
from bot.course.engine.turn import Turn


def advance(
    lesson: Lesson, state: State, event: events.Event, now: float
) -> tuple[State, list[Effect]]:
    """What follows from an event. A class begins with `Goto(0)` on a new `State`."""
    if state.phase is Phase.DONE:
        return state, []
    turn = Turn(lesson, replace(state, attendees=dict(state.attendees)), now)
    if isinstance(event, events.LearnerEvent):
        learners.handle(turn, event)
    else:
        _control(turn, event)
    return turn.state, turn.effects


def _control(turn: Turn, event: events.ControlEvent) -> None:
    state = turn.state
    match event:
        case events.Goto(step):
            turn.break_off()
            state.paused = None
            turn.goto(step)
        case events.Prepared(step, card):
            if state.phase is Phase.PREPARING and step == state.step and not state.paused:
                _present(turn, card)
        case events.Delivered(ticket):
            _delivered(turn, ticket)
        case events.Tick() if state.deadline is not None and turn.now >= state.deadline:
            _due(turn)
        case events.Delayed(seconds):
            _delayed(turn, seconds)
        case events.Pause(why):
            if not state.paused or why == "mentor":
                turn.pause(why)
        case events.Resume():
            turn.resume()
        case events.Skip():
            _skip(turn)
        case events.Stop():
            _stop(turn)


def _present(turn: Turn, card: Card | None) -> None:
    state = turn.state
    if card is None:
        return turn.goto(state.step + 1)
    step = turn.lesson.steps[state.step]
    if step.heading and step.section >= 0:
        state.explained = ()
        turn.effects.append(Entered(step.section, card.points))
    if card.kind in ACTIVITIES:
        return turn.open(card)
    state.card, state.phase = card, Phase.READING
    turn.say(wording.card_message(card, solo=state.solo), picture=card.picture)
    if state.step == len(turn.lesson.steps) - 1:
        state.wait = 0
    return None


def _delivered(turn: Turn, ticket: int) -> None:
    state = turn.state
    waiting = state.unsent
    state.unsent = tuple(say for say in waiting if say.ticket > ticket)
    if state.unsent or not waiting or state.paused:
        return
    if state.phase is Phase.READING and (state.solo or not state.wait):
        turn.goto(state.step + 1)
    elif state.phase is not Phase.PREPARING and not state.solo:
        state.deadline = state.due = turn.now + state.wait
        turn.hurry()


def _delayed(turn: Turn, seconds: float) -> None:
    state = turn.state
    if state.deadline is not None and not state.paused:
        state.deadline = state.due = min(state.due + seconds, turn.now + state.wait)
        state.busy_until = min(state.busy_until + seconds, turn.now + pace.LULL)
        turn.hurry()


def _due(turn: Turn) -> None:
    state = turn.state
    held_until = max(state.mentor_until, min(state.busy_until, state.due + state.max_hold))
    if state.paused:
        return _stop(turn)
    if turn.now < held_until:
        state.deadline = held_until
        return None
    state.overran = turn.now < state.busy_until
    if (card := state.open_card) is None:
        return turn.goto(state.step + 1)
    return _time_up(turn, card)


def _time_up(turn: Turn, card: Card) -> None:
    state = turn.state
    alive = any(attendee.seen > state.since for attendee in state.attendees.values())
    if turn.finishers() or (state.nudged and alive) or (card.kind in CHECKS and alive):
        turn.close(may_discuss=True)
    elif not state.nudged:
        state.nudged = True
        hints = () if card.kind is StepKind.TRY else card.hints[state.hints :]
        hint = hints[0] if hints else ""
        state.hints += bool(hint)
        turn.say(wording.nudge(card, hint), extra=pace.NUDGE)
    elif turn.lesson.name:
        turn.effects.append(Say(wording.PAUSED))
        turn.pause("silence")
    else:
        turn.effects.append(Say(wording.QUIZ_DROPPED))
        _stop(turn)


def _skip(turn: Turn) -> None:
    state = turn.state
    state.paused, step = None, state.step
    if state.open_card:
        turn.close(may_discuss=False)
    if state.step == step and state.phase is not Phase.DONE:
        turn.goto(step if state.phase is Phase.PREPARING else step + 1)


def _stop(turn: Turn) -> None:
    state, steps = turn.state, turn.lesson.steps
    if (section := steps[state.step].section) >= 0 and steps[state.step + 1].section == section:
        turn.effects.append(BrokenOff(section))
    turn.break_off()
    turn.goto(len(turn.lesson.steps))
