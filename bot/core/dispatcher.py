"""The way in: each message is read, recorded and answered, in order of arrival."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from bot import limits
from bot.core import reading
from bot.core.allowance import Allowance
from bot.core.arguments import nearest
from bot.core.command_queue import SLOW_SECONDS
from bot.core.context import Context
from bot.core.declaration import Command
from bot.core.drawing import draw
from bot.core.environment import Environment
from bot.core.messages import Audience, Call, Message, Reply, Result, Via
from bot.core.runner import Runner
from bot.core.sender import Recorder, Sender
from bot.storage.database import is_full
from bot.text import clean, code

log = logging.getLogger(__name__)

HANDLED = Call("")  # what a listener claims a message as, if no command is to run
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
    """A service that follows the conversation. It is told in order of arrival, and never waits."""

    def claim(self, message: Message) -> Call | None:
        """Take a message that has no prefix as a call, or as `HANDLED`."""
        return None

    def rewrite(self, message: Message, call: Call) -> Call:
        """Have another call run in place of one that a person sent."""
        return call

    def revise(self, message: Message, call: Call, reply: Reply) -> Reply:
        """Change a reply to a person's call before it is sent."""
        return reply

    def heard(self, message: Message, call: Call | None) -> None:
        """Any message, before its call runs."""

    def answered(self, message: Message, call: Call, replies: list[Reply]) -> None:
        """A person's call has run, and its replies are on their way."""


@dataclass
class Dispatcher:
    env: Environment
    runner: Runner
    sender: Sender
    recorder: Recorder
    allowance: Allowance
    listeners: list[Listener] = field(default_factory=list)

    def receive(
        self, message: Message, call: Call | None = None
    ) -> asyncio.Task[list[Reply]] | None:
        """Take a message in. If it is a command, the task ends when its replies are queued.

        A slash command or a button brings its `call`; anything else is read here.
        """
        self.recorder.catch_up()  # so that a command finds the lines that waited for the disk
        message = reading.tidy(message)
        call = reading.tidy_call(call) if call else self._read(message)
        command = self.runner.commands.get(call.name) if call else None
        self._record(message, command)
        if not message.edited:
            self._tell(lambda listener: listener.heard(message, call))
        if call is None or (message.edited and command and not command.reruns):
            return None
        self.allowance.charge(message.person.id, limits.COMMAND_BYTES)
        task = self._start(message, call)
        timer = asyncio.get_running_loop().call_later(SLOW_SECONDS, self._say, message, _WORKING)
        task.add_done_callback(lambda _: timer.cancel())
        return task

    def submit(self, message: Message, call: Call) -> asyncio.Task[list[Reply]]:
        """Run a call for a whiteboard's tap, or for a message that is on the record already."""
        self._tell(lambda listener: listener.heard(message, call))
        return self._start(message, call)

    def command_of(self, message: Message) -> Command | None:
        """The command that a message would run. A platform asks before it downloads files."""
        call = self._read(reading.tidy(message))
        return self.runner.commands.get(call.name) if call else None

    def recall(self, message: Message, at: float) -> Message:
        """Record a message at its own time without running it. Returns it as it was read."""
        tidied = reading.tidy(message)
        self._record(tidied, self.command_of(message), at)
        return tidied

    def _record(self, message: Message, command: Command | None, at: float | None = None) -> None:
        """Give a message to the transcript, as far as it belongs there."""
        text = message.text + "".join(f" [{clean(file.name)}]" for file in message.attachments)
        if command and command.logged_as is not None:
            text = command.logged_as
        if message.logged and text:
            self.recorder.message(message, text, at)
        elif message.edited:
            self.recorder.deleted(message.room, message.ref)

    def _read(self, message: Message) -> Call | None:
        prefix, commands, text = self.env.config.prefix, self.runner.commands, message.words
        to_us = message.addressed is not None or message.room.private
        if text.startswith(prefix) and (call := reading.as_call(text[len(prefix) :])):
            return call if to_us or call.name in commands or nearest(call.name, commands) else None
        for listener in self.listeners:
            if call := listener.claim(message):
                return None if call is HANDLED else call
        if not to_us:
            return None
        call = reading.as_call(text or "help")
        is_command = call and (call.name in commands or reading.is_slip(call, commands))
        if call and is_command and not reading.is_sentence(message, call, commands):
            return replace(call, implicit=True)
        return Call("ask", text, implicit=True)

    def _start(self, message: Message, call: Call, lead: str = "") -> asyncio.Task[list[Reply]]:
        for listener in self.listeners:
            call = listener.rewrite(message, call)
        command = self.runner.commands.get(call.name)
        if message.truncated and command and command.name != "ask":
            refusal = _CUT_OFF
        elif self.allowance.is_spent(message.person.id) and not (command and command.private):
            refusal = _SPENT
        else:
            return self.runner.start(message, call, partial(self._finish, lead))
        return self.env.spawn(self._answer(message, call, [Result(refusal, refused=True)]))

    async def _finish(self, lead: str, ctx: Context, results: list[Result]) -> list[Reply]:
        """`lead` goes before the first reply, to show which command a sentence came to."""
        if results and results[0].then:
            return await self._start(ctx.message, results[0].then, results[0].text)
        if results and lead:
            results[0] = replace(results[0], text=f"{lead}: {results[0].text}")
        return await self._answer(ctx.message, ctx.call, results)

    async def _answer(self, message: Message, call: Call, results: list[Result]) -> list[Reply]:
        command, refused = self.runner.commands.get(call.name), any(r.refused for r in results)
        if refused and command and reading.is_question(message, call, command):
            self.runner.end_turn(message.room)
            return await self._start(message, Call("ask", message.words))
        replies = [await draw(self.env.workers, result) for result in results]
        if (refused and message.via is Via.BUTTON) or (command and command.private):
            replies = [
                replace(each, audience=Audience.PRIVATE) if each.audience is Audience.ROOM else each
                for each in replies
            ]
        for reply in replies if message.via is not Via.BOARD else ():
            for listener in self.listeners:
                reply = listener.revise(message, call, reply)
            self._say(message, reply)
        self._tell(lambda listener: listener.answered(message, call, replies))
        return replies

    def _say(self, message: Message, reply: Reply) -> None:
        self.sender.send(message.room, reply, message.person, message)

    def _tell(self, news: Callable[[Listener], None]) -> None:
        for listener in self.listeners:
            try:
                news(listener)
            except Exception as error:
                if not is_full(error):
                    log.exception("%s failed on a message", type(listener).__name__)
