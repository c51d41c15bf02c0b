"""`mentorbot`: a classroom in the terminal."""

import asyncio
import os
import re
import sys
import threading
from collections.abc import AsyncIterator, Iterator
from dataclasses import replace
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory
from prompt_toolkit.patch_stdout import patch_stdout
from rich.console import Console as Screen
from rich.text import Text

from bot.core.messages import OFF_RECORD, Attachment, Call, Message, Outgoing, Reply
from bot.datasets.files import SUFFIXES
from bot.errors import UserError
from bot.platforms import Host
from bot.platforms.terminal import local
from bot.text import clean, from_markdown, plain, spans, with_prefix

_WELCOME = from_markdown(
    "Welcome! Try `!sigmoid 0.3`, `!train flowers` or `!lesson start logistic`, or ask me "
    "something. `!help` lists the rest. Tab completes, and Ctrl-D leaves."
)
# A word, or several in quotes or with escaped spaces, as a terminal pastes a dropped file.
_WORD = re.compile(r"""(?<!\S)(?:"([^"]+)"|'([^']+)'|((?:\\ |\S)+))""")
_OPTION = re.compile(r"""(?<!\S)\w+=("[^"]*"|\S*)""")
_DATA_FILE = re.compile(f"[^=]+({'|'.join(map(re.escape, SUFFIXES))})", re.I)


class Console:
    def __init__(self, env: Host) -> None:
        self._env = env
        self._dispatcher = env.dispatcher
        self._screen = Screen(highlight=False, soft_wrap=not sys.stdout.isatty())
        self._platform = local.LocalPlatform(env, self._show)

    async def run(self) -> None:
        """Talk until the input ends."""
        await self._greet()
        async for line in self._typed() if sys.stdin.isatty() else _piped():
            if line.strip().lower().lstrip("!/") in ("quit", "exit"):
                return
            try:
                task = self._dispatcher.receive(self._message(line)) if line.strip() else None
            except UserError as error:
                self._show(Outgoing(local.ROOM, Reply(str(error), refused=True)))
                continue
            if task and not sys.stdin.isatty():
                await task

    async def _greet(self) -> None:
        transcript = self._env.transcript
        transcript.open(local.ROOM, local.ROOM.name)
        self._show(Outgoing(local.ROOM, Reply(with_prefix(_WELCOME, self._env.config.prefix))))
        self._note(f"This class is logged in {transcript.folder(local.ROOM)}")
        link = await self._env.runner.run(local.message(""), Call("board"))
        self._note(plain(link.text))

    async def _typed(self) -> AsyncIterator[str]:
        history = _History(self._env.home.state / "console-history")
        session: PromptSession[str] = PromptSession(
            "you> ", history=history, completer=_Completer(self._env), complete_while_typing=False
        )
        with patch_stdout(raw=True):
            while True:
                try:
                    yield await session.prompt_async()
                except KeyboardInterrupt:  # it drops a half-typed line, and leaves on an empty one
                    if not session.default_buffer.text:
                        return
                except EOFError:
                    return

    def _message(self, line: str) -> Message:
        """Nobody else is here, so every line is for the bot. Paths become attachments."""
        if _is_file(line.strip().strip("\"'")):  # dropped on the terminal
            line = f"{self._env.config.prefix}data {line.strip()}"
        name, _, rest = line.strip().removeprefix(self._env.config.prefix).partition(" ")
        command = self._env.runner.commands.get(name.lower())
        files: list[Attachment] = []

        def take(word: re.Match[str]) -> str:
            path = (word[1] or word[2] or word[3]).replace("\\ ", " ")
            if _DATA_FILE.fullmatch(path) or _is_file(path):
                files.append(local.attach(Path(path)))
                return ""
            return word[0]

        if command and command.takes_file:
            spaced = _OPTION.sub("", rest).strip()  # a path with spaces, and no quotes around it
            line = _WORD.sub(
                take, line.replace(spaced, f'"{spaced}"') if _is_file(spaced) else line
            )
        message = local.message(line, tuple(files))
        return message if message.addressed is not None else replace(message, addressed=line)

    def _show(self, outgoing: Outgoing) -> None:
        reply = outgoing.reply
        text = Text.assemble(("mentor> ", "bold red" if reply.refused else "bold green"))
        for is_code, piece in spans(reply.text):
            text.append(clean(piece), "cyan" if is_code else None)
        self._screen.print(text)
        if reply.picture:
            self._screen.print(Text(clean(reply.picture.text)), soft_wrap=True)
        for path in filter(None, self._platform.files_of(outgoing)):
            self._screen.print(Text(str(path), f"dim link {path.as_uri()}"), soft_wrap=True)

    def _note(self, text: str) -> None:
        self._screen.print(Text(text, "dim"), soft_wrap=True)


def _is_file(text: str) -> bool:
    """Whether it looks like a path, and is one. os.path never raises, whatever the text holds."""
    path = os.path.expanduser(text)  # noqa: PTH111
    return bool(re.search(r"[./\\]", text)) and os.path.isfile(path)  # noqa: PTH113


async def _piped() -> AsyncIterator[str]:
    """Lines from a pipe or a file, read by a thread that cannot hold up the exit."""
    loop = asyncio.get_running_loop()
    lines: asyncio.Queue[str | None] = asyncio.Queue()

    def read() -> None:
        with open(os.dup(0), encoding="utf-8-sig", errors="replace") as source:  # noqa: PTH123
            for line in source:
                loop.call_soon_threadsafe(lines.put_nowait, line.rstrip("\n"))
        loop.call_soon_threadsafe(lines.put_nowait, None)

    threading.Thread(target=read, daemon=True).start()
    while (line := await lines.get()) is not None:
        yield line


class _History(FileHistory):
    def store_string(self, string: str) -> None:
        if not OFF_RECORD.match(string):
            super().store_string(string)


class _Completer(Completer):
    """Commands, their options, the values that they suggest, and paths."""

    def __init__(self, env: Host) -> None:
        self._env, self._runner, self._commands = env, env.runner, env.runner.commands

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterator[Completion]:
        prefix = self._env.config.prefix
        first, space, rest = document.text_before_cursor.partition(" ")
        name = first.removeprefix(prefix).lower()
        if not space:
            for each in self._commands.values():
                if each.name.startswith(name):
                    summary = plain(each.summary)
                    yield Completion(prefix + each.name, -len(first), display_meta=summary)
        elif command := self._commands.get(name):
            word = rest.rpartition(" ")[2]
            key, equals, _ = word.partition("=")
            parameter = command.options.get(key) if equals else command.text
            known = self._runner.suggest(local.message(""), parameter.option) if parameter else []
            values = [key + equals + value if equals else value for value in known]
            for value in [*values, *(f"{option}=" for option in command.options)]:
                for typed in dict.fromkeys((rest, word)):
                    if value.startswith(typed):
                        yield Completion(value, -len(typed))
                        break
            if command.takes_file and word:
                paths = PathCompleter(expanduser=True)
                yield from paths.get_completions(Document(word), complete_event)
