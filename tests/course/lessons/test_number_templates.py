"""Every draw of every number question: fair to a right answer, and to each known slip."""

from dataclasses import replace

import pytest

from bot.config import SHIPPED_LESSONS
from bot.course.classroom.step_runner import StepRunner
from bot.course.engine.lesson import StepKind
from bot.course.engine.marking import mark
from bot.course.lessons.parser import parse


class Loaded:
    """Dice that make the given choices, and then raise how many there are for the next."""

    def __init__(self):
        self.choices = []

    def choice(self, values):
        if not self.choices:
            raise ForkError(len(values))
        return values[self.choices.pop(0)]

    def randint(self, low, high):
        return self.choice(range(low, high + 1))


class ForkError(Exception):
    pass


async def every_card(env, lesson, step):
    waiting, dice = [()], Loaded()
    step_runner = StepRunner(env.runner, None, dice)
    while waiting:
        dice.choices = list(choices := waiting.pop())
        try:
            card, _ = await step_runner.prepare(lesson, replace(step, helps=(), heading=""))
        except ForkError as fork:
            waiting += [(*choices, choice) for choice in range(fork.args[0])]
        else:
            yield card


def as_typed(card, value):
    """The value, rounded as the question invites."""
    if "in percent" in card.text:
        return [round(100 * value), round(100 * value, 1), round(value, 2)]
    places = 1 if "one decimal" in card.text else 2
    return [value, round(value, places)]


@pytest.mark.parametrize("path", sorted(SHIPPED_LESSONS.glob("*.md")), ids=lambda path: path.stem)
async def test_a_rounded_answer_is_right_and_a_slip_is_wrong_and_named(chat, path):
    lesson = parse(path.stem, path.read_text("utf-8"))
    steps = [step for step in lesson.questions if step.kind is StepKind.NUMBER]
    cards = [card for step in steps async for card in every_card(chat.env, lesson, step)]
    assert len(cards) > len(steps)
    for card in cards:
        for typed in as_typed(card, card.answer):
            assert mark(card, repr(typed)).right, (card.text, typed)
        for slip in card.options:
            for typed in as_typed(card, slip.value):
                assert not mark(card, repr(typed)).right, (card.text, slip.text)
            assert mark(card, repr(slip.value)).slip == slip, (card.text, slip.text)
