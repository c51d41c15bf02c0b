"""A scripted learner, who takes any lesson by looking at the card that is open."""

import asyncio
from dataclasses import dataclass

from bot.course.engine.lesson import CHECKS, StepKind
from bot.course.engine.marking import letters
from bot.text import number, plain
from tests.support.chat import CLASS


def reply_to(card, *, right=True):
    """What to type at a card, on any platform."""
    if card.kind in CHECKS:
        return "no" if card.go_on == "no" else "yep"
    if card.task:
        return card.task.example
    if card.kind is StepKind.GUESS:
        return "a" if card.options else "1"
    if card.kind is StepKind.NUMBER:
        return number(card.answer if right else card.answer + 2 * card.within + 1000)
    options = [each for each in card.options if each.right == right]
    if card.kind is StepKind.WORD:
        return f"!a {plain(options[0].text) if options else 'pineapple'}"
    return letters(card)[card.options.index(options[0])]


def state_of(chat, room=CLASS):
    """Where the room's class stands, or None if it has none."""
    session = chat.env.classroom.current(room)
    return session and session.state


@dataclass
class Learner:
    name: str
    right: bool = True
    private: bool = False  # whether they answer in private
    done: tuple = ()  # the activity and round that they last answered

    async def take_turn(self, chat, room=CLASS):
        state = state_of(chat, room)
        if state and state.open_card and self.done != (state.opened, state.round):
            self.done = (state.opened, state.round)
            text = reply_to(state.open_card, right=self.right)
            await chat.replies(text, self.name, room=room, private=self.private)


async def attend(chat, learners, *, until=lambda state: False, room=CLASS, hours=2):
    """Take part until the class ends or `until(state)` holds. Needs a fast-forwarded clock."""
    for _ in range(hours * 1800):
        state = state_of(chat, room)
        if state is None or until(state):
            return state
        for learner in learners:
            await learner.take_turn(chat, room)
        await asyncio.sleep(2)
    raise AssertionError(f"The class is stuck at {state}")
