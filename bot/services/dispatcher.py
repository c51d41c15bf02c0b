"""The way in: each message is read, recorded and answered, in order of arrival."""

import asyncio
import logging
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, cast

from bot import limits
from bot.chat import Audience, Invocation, Message, Reply, Result, RoomId, Via
from bot.errors import UserError
from bot.services import reading
from bot.services.arguments import bind, nearest
from bot.services.context import Context
from bot.services.declaration import Command, Uses
from bot.services.drawing import draw
from bot.services.hub import Hub, Service
from bot.services.lanes import SLOW_SECONDS, Lanes
from bot.services.post import Post
from bot.services.transcript import Transcript
from bot.store.database import is_full
from bot.text import clean, code
from bot.workers import for_whom

log = logging.getLogger(__name__)

_CUT_OFF = (
    "That line is at IRC's length limit, so its end may be cut off. Nothing was changed. "
    f"Send the points a few at a time with {code('!add')}, then {code('!train')}."
)
_SPENT = (
    f"Today you have used the {limits.DAILY_BYTES >> 20} MB that I keep for one person in a day. "
    "You can go on after midnight UTC."
)
_WORKING = Reply("Working on it…", audience=Audience.PROGRESS)


class Listener:
    """A service that follows the conversation. Calls come in order of arrival, and never wait."""

    def claim(self, message: Message) -> str | None:
        """Take a message that has no prefix as a command line ("a b"), or as dealt with ("")."""
        return None

    def rewrite(self, invocation: Invocation) -> Invocation:
        """Have another command run in place of one that a person sent."""
        return invocation

    def revise(self, invocation: Invocation, reply: Reply) -> Reply:
        """Change a reply to a person's command before it is sent."""
        return reply

    def heard(self, message: Message, invocation: Invocation | None) -> None:
        """Any message, before its command runs."""

    def answered(self, invocation: Invocation, replies: list[Reply]) -> None:
        """A command from a person has run, and its replies are on their way."""


class Dispatcher(Service):
    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.commands: Mapping[str, Command] = {}
        self.listeners: list[Listener] = []
        self._post = hub.get(Post)
        self._transcript = hub.get(Transcript)
        self._lanes: defaultdict[RoomId, Lanes] = defaultdict(Lanes)

    def receive(
        self, message: Message, invocation: Invocation | None = None
    ) -> asyncio.Task[list[Reply]] | None:
        """Take a message in. If it is a command, the task ends when its replies are queued.

        A slash command brings its `invocation`; anything else is read here.
        """
        self._transcript.catch_up()  # so that a command finds the lines that waited for the disk
        message = reading.tidy(message)
        if invocation:
            options = {key: clean(value) for key, value in invocation.options.items()}
            invocation = Invocation(message, invocation.name, clean(invocation.arguments), options)
        else:
            invocation = self._read(message)
        command = self.commands.get(invocation.name) if invocation else None
        self._record(message, command)
        if not message.edited:
            self._tell(lambda listener: listener.heard(message, invocation))
        if invocation is None or (message.edited and command and not command.reruns):
            return None
        self._transcript.allowance.charge(message.person.id, limits.COMMAND_BYTES)
        for listener in self.listeners:
            invocation = listener.rewrite(invocation)
        task = self._schedule(invocation, send=True)
        timer = asyncio.get_running_loop().call_later(SLOW_SECONDS, self._say, message, _WORKING)
        task.add_done_callback(lambda _: timer.cancel())
        return task

    def evaluate(self, message: Message, *, announce: bool = False) -> asyncio.Task[list[Reply]]:
        """Run the command line in `message.text` in its turn, but record and send nothing.

        With `announce`, listeners hear of it as of any person's command.
        """
        invocation = reading.as_command(message, clean(message.text).strip().removeprefix("!"))
        invocation = invocation or Invocation(message, message.text)
        if announce:
            self._tell(lambda listener: listener.heard(message, invocation))
        return self._schedule(invocation, send=False, announce=announce)

    def command_of(self, message: Message) -> Command | None:
        """The command that a message would run. An adapter asks before it downloads files."""
        invocation = self._read(reading.tidy(message))
        return self.commands.get(invocation.name) if invocation else None

    def recall(self, message: Message, at: float) -> Message:
        """Record a message at its own time without running it. Returns it as it was read."""
        tidied = reading.tidy(message)
        self._record(tidied, self.command_of(message), at)
        return tidied

    def _record(self, message: Message, command: Command | None, at: float | None = None) -> None:
        """Give a message to the transcript, as far as it belongs there."""
        text = message.text
        for file in message.attachments:
            text += f" [{clean(file.name)}]"
        if command and command.logged_as is not None:
            text = command.logged_as
        if message.logged and text:
            self._transcript.message(message, text, at)
        elif message.edited:
            self._transcript.deleted(message.room, message.ref)

    def _read(self, message: Message) -> Invocation | None:
        prefix = self.hub.config.prefix
        to_us = message.addressed is not None or message.room.private
        text = (message.text if message.addressed is None else message.addressed).strip()
        if message.via is not Via.TEXT:
            return reading.as_command(message, text.removeprefix(prefix))
        if text.startswith(prefix) and (found := reading.as_command(message, text[len(prefix) :])):
            ours = to_us or found.name in self.commands or nearest(found.name, self.commands)
            return found if ours else None
        for listener in self.listeners:
            if (line := listener.claim(message)) is not None:
                return reading.as_command(message, line)
        if not to_us:
            return None
        found = reading.as_command(message, text or "help")
        if found and (found.name in self.commands or reading.is_slip(found, self.commands)):
            return replace(found, prefixed=False)
        return Invocation(message, "ask", text, prefixed=False)

    def _schedule(
        self, invocation: Invocation, *, send: bool, announce: bool = True
    ) -> asyncio.Task[list[Reply]]:
        message = invocation.message
        try:
            command = self._find(invocation.name)
            if message.truncated and command.name != "ask":
                raise UserError(_CUT_OFF)
            if self._transcript.allowance.is_spent(message.person.id) and not command.private:
                raise UserError(_SPENT)
            arguments = bind(command, invocation, self.commands.values())
            lanes = self._lanes[message.room] if command.uses is not Uses.NOTHING else None
            given = message.attachments or (command.text and command.text.name in arguments)
            board = command.uses is Uses.BOARD or (command.uses is Uses.DATA and not given)
            ahead = lanes.ahead_of(message.person, board=board) if lanes else []
        except UserError as error:
            return self.hub.spawn(self._finish(invocation, [_refusal(str(error))], send, announce))
        context = Context(self.hub, invocation, lanes.unfinished() if lanes else ())

        async def take_turn() -> list[Reply]:
            for_whom.set(message.person.id)
            if ahead:
                await asyncio.wait(ahead)
            results = await _call(command, context, arguments)
            replies = [await draw(self.hub.workers, r) if send else r for r in results]
            return await self._finish(context.invocation, replies, send, announce)

        task = self.hub.spawn(take_turn())
        if lanes:
            lanes.enter(message.person, cast(asyncio.Future[object], task), board=board)
        return task

    async def _finish(
        self, invocation: Invocation, replies: list[Reply], send: bool, announce: bool
    ) -> list[Reply]:
        command = self.commands.get(invocation.name)
        if replies and replies[0].refused and command and reading.is_question(invocation, command):
            message = invocation.message
            question = Invocation(message, "ask", message.addressed or message.text)
            return await self._schedule(question, send=send, announce=announce)
        late_tap = invocation.message.via is Via.BUTTON and any(each.refused for each in replies)
        if late_tap or (command and command.private):
            replies = [
                replace(reply, audience=Audience.PRIVATE)
                if reply.audience is Audience.ROOM
                else reply
                for reply in replies
            ]
        for reply in replies if send else ():
            for listener in self.listeners:
                reply = listener.revise(invocation, reply)
            self._say(invocation.message, reply)
        if announce:
            self._tell(lambda listener: listener.answered(invocation, replies))
        return replies

    def _find(self, name: str) -> Command:
        if name in self.commands:
            return self.commands[name]
        meant = nearest(name, self.commands)
        hint = f"Did you mean {code('!' + meant)}?" if meant else f"{code('!help')} lists mine."
        raise UserError(f"I have no command {code('!' + name[:40])}. {hint}")

    def _say(self, message: Message, reply: Reply) -> None:
        self._post.send(message.room, reply, message.person, message)

    def _tell(self, news: Callable[[Listener], None]) -> None:
        for listener in self.listeners:
            try:
                news(listener)
            except Exception as error:
                if not is_full(error):
                    log.exception("%s failed on a message", type(listener).__name__)


async def _call(command: Command, context: Context, arguments: dict[str, Any]) -> list[Reply]:
    try:
        result = await command.function(context, **arguments)
    except UserError as error:
        return [_refusal(str(error))]
    except (OSError, sqlite3.OperationalError) as error:
        if context.message.via is Via.LESSON and isinstance(error, sqlite3.Error):
            raise  # the class waits for the disk, where a refusal would make it skip the step
        cause = error.strerror if isinstance(error, OSError) else error
        cause = "my disk is full" if is_full(error) else cause
        log.error("!%s could not save: %s", command.name, cause, exc_info=not is_full(error))
        return [_refusal(f"I could not save that ({cause}). Please tell whoever runs me.")]
    except Exception:
        log.exception("!%s failed", command.name)
        return [_refusal("That went wrong on my side, not yours. Whoever runs me has the details.")]
    replies = [result] if isinstance(result, Result) else result
    return [replace(r, quotations=r.quotations + context.quotations) for r in replies]  # type: ignore


def _refusal(text: str) -> Reply:
    return Reply(text, refused=True)
