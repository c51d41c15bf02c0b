"""What a class makes of the conversation around it."""

import re
from dataclasses import dataclass

from bot.core.dispatcher import HANDLED, Listener
from bot.core.messages import Call, Message, Via
from bot.core.runner import Runner
from bot.course.classroom.rooms import Classroom
from bot.course.engine import attention, marking
from bot.course.engine.attention import Understanding
from bot.course.engine.cards import Card, command_in
from bot.course.engine.events import Heard, Lost, MessageKind, Speaker
from bot.course.engine.lesson import CHECKS, VOTES, StepKind
from bot.course.engine.state import Secrecy

_STRAY = re.compile(r".|[-−]?[\d.,]+%?")


def speaker_of(message: Message, *, seen: bool = True) -> Speaker:
    """The speaker. What they send in a channel is `seen` there, unless the platform hides it."""
    person = message.person
    secrecy = Secrecy.OPEN if seen and not message.room.private else Secrecy.HIDDEN
    if message.off_record:
        secrecy = Secrecy.OFF_RECORD
    return Speaker(person.id, person.name, person.mentor, secrecy)


def _reply_to_check(card: Card, text: str) -> Call | None:
    roll = card.kind is StepKind.ROLL
    understanding = attention.read(text, "either" if roll else card.go_on)
    if understanding is Understanding.FOLLOWING:
        return Call("here")
    if roll:
        return None
    return HANDLED if understanding else Call("ask", text) if attention.is_doubt(text) else None


def _said_to_us(card: Card, text: str, *, solo: bool) -> Call | None:
    """Words for the bot alone, while a question or a task is open."""
    if solo and re.search(r"^(?:skip|pass)$|give up", text.lower()):
        return Call("next")
    understanding = attention.read(text, "yes")
    if understanding is Understanding.LOST:
        return Call("hint")
    if solo and understanding:
        return Call("here")
    return Call("a", text) if card.kind in VOTES and marking.is_try(card, text) else None


@dataclass
class AnswerReader(Listener):
    classroom: Classroom
    runner: Runner

    def claim(self, message: Message) -> Call | None:
        """A vote is `!a`, and "yep" is `!here`. Confusion is left to `heard`, and so on record."""
        session = self.classroom.class_of(message.room, message.person)
        if session is None or (state := session.state).paused in ("mentor", "quiz"):
            return None
        card, text = state.open_card, message.words
        to_us = state.solo or message.room.private or message.addressed is not None
        asked = card or state.just_closed
        if asked and asked.kind in VOTES and marking.read(asked, text, meant=False):
            return Call("a", text)
        if to_us and text and command_in(text) in self.runner.commands.keys() - {"a"}:
            return None
        if (
            to_us
            and attention.read(text, "yes") is Understanding.LOST
            and attention.has_subject(text)
        ):
            return None  # a question for `!ask`
        if attention.is_confused(text):
            return HANDLED if to_us or not message.person.mentor else None
        if card and state.solo and _STRAY.fullmatch(text) and not attention.read(text, "yes"):
            return Call("a", text)  # a stray answer, which is told what the class waits for
        if card and card.kind in CHECKS:
            return _reply_to_check(card, text)
        return _said_to_us(card, text, solo=state.solo) if card and to_us else None

    def heard(self, message: Message, call: Call | None) -> None:
        command = self.runner.commands.get(call.name) if call else None
        lost = call is None and message.via is Via.TEXT and self.claim(message) is HANDLED
        aside = command is not None and command.group in ("Class", "Quiz")
        session = self.classroom.current(message.room)
        # Alone, `!lesson` and the like say for themselves whether the class is to wake.
        if session and not (aside and session.state.solo):
            quiet = aside or message.via is Via.BOARD
            kind: MessageKind = "aside" if quiet else "command" if call else "talk"
            session.apply(Heard(speaker_of(message), kind))
        if lost and (session := self.classroom.class_of(message.room, message.person)):
            event = Lost(speaker_of(message), message.room.private)
            session.respond(message, session.apply(event))
