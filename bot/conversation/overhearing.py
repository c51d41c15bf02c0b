"""When the bot speaks without being named: to a course question, or to someone who goes on."""

import asyncio
import re
from dataclasses import dataclass, field

from bot.conversation import english
from bot.conversation.memory import Memory
from bot.core.dispatcher import Dispatcher, Listener
from bot.core.environment import Environment
from bot.core.messages import Call, Message, RoomId, Via
from bot.course.classroom import Classroom
from bot.course.engine.lesson import CHECKS

HEAD_START_SECONDS = 30  # outside a class, people get this long to answer first
GOES_ON_SECONDS = 60
_LONGEST_HOLD_SECONDS = 600
_POLL_SECONDS = 2
_MOST_NUMBERS = 3  # in a remark that is not data
_MOST_WAITING = 3  # of one person
# The kinds of reading that are spoken unasked. The first can give away an open question.
_TEACHING = {"note", "ideas", "sums", "situations", "code"}
_OWN = {"choices", "changes", "own_model", "requests"}
_NO_NAME = r"(?!(?i:q|question|doubt|so|ok|okay|wait|hi|hey|hello|please|sorry|also|guys|right)\b)"
# "sam: …", "@sam", "Sam, …" or "…, Sam?"
_TO_SOMEONE = re.compile(
    rf"\A\s*{_NO_NAME}(?:[^\s:]+:|[A-Z][a-z]+,)\s|(?<!\S)@\w|,\s*{_NO_NAME}[A-Z][a-z]+\W*\Z"
)
# Shaped like a question, but it wants agreement or a laugh.
_RHETORICAL = re.compile(
    r"(?i)\A\W*(?:isn'?t it|aren'?t|why (?:is it|do i) always|why (?:am i|would anyone))"
    r"|\b(?:just me|am i right|lo+l|lmao|haha+|ugh|rip)\b|[;:]-?[)DP]|[\U0001f600-\U0001f64f]"
)
# Asked of the people in the room, about themselves or their plans.
_SOCIAL = re.compile(
    r"\b(?:(?:did|have|are|were|will|would) (?:you|we|y'?all|any(?:one|body)|every(?:one|body))"
    r"|(?:shall|should|can) we (?:meet|move|start|skip|do|go|take|have)|who(?:'?s|se)?|you mean"
    r"|any(?:one|body) (?:else|up|want|wanna|free|going|coming|done|finish\w*|start\w*|tried|seen)"
    r"|do you (?:have|want|think|like|guys)|your|home ?work|assignment|deadline|due|slides"
    r"|recording|tomorrow|tonight|weekend|(?:next|last|this) (?:week|time|session)"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b"
    r"|\b(?:that|this)\Z"  # it points at what someone else said
)


@dataclass
class Overhearing(Listener):
    env: Environment
    dispatcher: Dispatcher
    memory: Memory
    classroom: Classroom
    _waiting: dict[asyncio.Task[None], Message] = field(default_factory=dict)

    def heard(self, message: Message, call: Call | None) -> None:
        self._give_way(message, call)
        if call is None and self._may_be_for_us(message):
            task = self.env.spawn(self._consider(message))
            self._waiting[task] = message
            task.add_done_callback(self._waiting.pop)

    def withdraw(self, room: RoomId, ref: str) -> None:
        for task, message in self._waiting.items():
            if (message.room, message.ref) == (room, ref):
                task.cancel()

    def forget(self, person_id: str) -> None:
        for task, message in self._waiting.items():
            if message.person.id == person_id:
                task.cancel()

    def _give_way(self, message: Message, call: Call | None) -> None:
        """A question is dropped once its asker turns to the bot, or someone seems to answer."""
        if not self._waiting:
            return
        in_class = self.classroom.current(message.room) is not None
        for task, asked in self._waiting.items():
            if asked.room != message.room:
                continue
            if asked.person == message.person:
                settled = bool(
                    call and call.name == "ask" and (message.addressed or not call.implicit)
                )
            else:
                to_asker = asked.person.name.casefold() in message.text.casefold()
                remark = not (in_class or english.is_question(message.text))
                settled = call is None and (to_asker or remark)
            if settled:
                task.cancel()

    def _may_be_for_us(self, message: Message) -> bool:
        if message.via is not Via.TEXT or message.room.private or _TO_SOMEONE.search(message.text):
            return False
        if sum(asked.person == message.person for asked in self._waiting.values()) >= _MOST_WAITING:
            return False
        if self._goes_on(message):
            return True
        # A mentor's questions are for the class.
        asks = self.classroom.is_solo(message.room) or (
            message.logged and not message.person.mentor
        )
        return self.env.config.course.listen and asks and english.is_question(message.text)

    def _goes_on(self, message: Message) -> bool:
        last = next(iter(self.memory.turns(message)), None)
        return bool(last and last.reply.text and self.env.now() - last.at < GOES_ON_SECONDS)

    async def _consider(self, message: Message) -> None:
        goes_on, asks = self._goes_on(message), english.is_question(message.text)
        social = _SOCIAL.search(english.core(message.text)) or _RHETORICAL.search(message.text)
        if social and not goes_on:
            return
        call = Call("interpret", options={"text": message.text})
        kind = (await self.dispatcher.runner.run(message, call)).values.get("kind")
        if kind in _TEACHING and not social and (asks or (goes_on and kind != "note")):
            if not await self._wait_for_turn(message.room, at_once=goes_on):
                return
        elif not (kind in _OWN if goes_on else kind == "own_model") or _is_data(message.text):
            return
        await asyncio.shield(
            self.dispatcher.submit(message, Call("ask", message.text, implicit=True))
        )

    async def _wait_for_turn(self, room: RoomId, *, at_once: bool) -> bool:
        """Wait for people to answer first, and for an open question to close. False if too long."""
        if not (at_once or self.classroom.is_solo(room) or self.classroom.current(room)):
            await asyncio.sleep(HEAD_START_SECONDS)
        for _ in range(_LONGEST_HOLD_SECONDS // _POLL_SECONDS):
            session = self.classroom.current(room)
            if not (session and (card := session.state.open_card) and card.kind not in CHECKS):
                return True
            await asyncio.sleep(_POLL_SECONDS)
        return False


def _is_data(text: str) -> bool:
    """Points that someone has pasted for the room, or for a command that is still to come."""
    return len(re.findall(english.NUMBER, text)) > _MOST_NUMBERS and not english.is_question(text)
