"""The engine's invariants, under any order of events."""

import copy
from importlib.resources import files
from random import Random

import pytest
from pydantic import TypeAdapter

from bot.course.engine import effects, events
from bot.course.engine.advance import advance
from bot.course.engine.cards import AnswerOption, Card, Task
from bot.course.engine.lesson import StepKind
from bot.course.engine.state import Phase, State
from bot.course.lessons.parser import parse

LESSON = parse("t", (files("bot.course.lessons") / "template.md").read_text("utf-8"))
PEOPLE = [
    events.Speaker("1", "zoltan"),
    events.Speaker("2", "quentin"),
    events.Speaker("3", "xavier", mentor=True),
]
STATES = TypeAdapter(State)


def card_for(index):
    kind = LESSON.steps[index].kind
    task = Task("!sigmoid 5", goals=(("you.p > 0.5", "Higher."),))
    return Card(
        kind,
        f"Step {index}.",
        id=str(index),
        options=(AnswerOption("up", "Why.", right=True), AnswerOption("down", "Why not.")),
        hints=("Hint.",),
        again=("Again.",),
        task=task if kind in (StepKind.TRY, StepKind.EXERCISE) else None,
    )


def any_event(dice):
    who = dice.choice(PEOPLE)
    return dice.choice(
        [
            events.Heard(who, dice.choice(["talk", "command", "aside"])),
            events.Here(who),
            events.Lost(who),
            *[events.Voted(who, dice.choice(["a", "b", "0", "1", "a b", ""]))] * 3,
            events.WantsHint(who, dice.random() < 0.5),
            events.Ran(who, "sigmoid", dice.choice([{"p": 0.9}, {"p": 0.1}, {}])),
            events.Pause(dice.choice(["mentor", "away", "quiz", "silence"])),
            events.Resume(),
            events.Skip(),
            events.Tick(),
        ]
    )


@pytest.mark.parametrize("solo", [False, True])
@pytest.mark.parametrize("seed", range(40))
def test_any_order_of_events(seed, solo):
    dice, now, marked = Random(seed), 0.0, []
    state, owed, event = State(solo=solo), [], events.Goto(0)
    for _ in range(3000):
        before = copy.deepcopy(state)
        after, emitted = advance(LESSON, state, event, now)
        assert state == before
        state = STATES.validate_json(STATES.dump_json(after))
        assert state == after
        for effect in emitted:
            if isinstance(effect, effects.Prepare):
                owed.append(events.Prepared(effect.step, card_for(effect.step)))
            elif isinstance(effect, effects.Say):
                assert effect.text
                assert not any(who.name in effect.text for who in PEOPLE)
                owed += [events.Delivered(effect.ticket)] if effect.ticket else []
            elif isinstance(effect, effects.Marked):
                marked.append(effect.card.id)
        if state.phase is Phase.DONE:
            break
        waits_for_learner = solo and state.open_card
        assert owed or state.deadline is not None or state.paused or waits_for_learner
        if owed and dice.random() < 0.7:
            event = owed.pop(0)
        elif state.deadline is not None and not state.paused and dice.random() < 0.3:
            event, now = events.Tick(), max(now, state.deadline)
        else:
            event, now = any_event(dice), now + dice.random()
    assert state.phase is Phase.DONE
    assert len(marked) == len(set(marked)) == 3


def test_a_timer_starts_at_delivery():
    state, _ = advance(LESSON, State(), events.Goto(0), 0)
    state, (said,) = advance(LESSON, state, events.Prepared(0, card_for(0)), 0)
    assert advance(LESSON, state, events.Tick(), 500) == (state, [])
    state, _ = advance(LESSON, state, events.Delivered(said.ticket), 500)
    assert state.deadline == 502
