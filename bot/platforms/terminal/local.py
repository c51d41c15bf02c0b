"""What the console and `mentorbot say` share: one person at this machine, who is the mentor."""

import asyncio
import re
import tempfile
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from bot import limits
from bot.core.messages import Attachment, Message, Outgoing, Person, RoomId
from bot.core.platform import Platform, settled
from bot.errors import UserError
from bot.platforms import Host
from bot.transcript import logfiles

ROOM = RoomId("console", "classroom")
YOU = Person("console/you", "you", mentor=True)
_ADDRESSED = re.compile(r"\s*(\[off\]\s*)?@?mentor(?:bot)?[:,]\s*(.*)", re.I | re.S)


class LocalPlatform(Platform):
    local = True

    def __init__(self, env: Host, show: Callable[[Outgoing], None]) -> None:
        self._transcript = env.transcript
        self._show = show
        env.platforms[ROOM.network] = self

    def deliver(self, outgoing: Outgoing) -> asyncio.Future[bool]:
        self._show(outgoing)
        return settled(True)

    def rooms_of(self, person: Person) -> list[RoomId]:
        return [ROOM]

    def files_of(self, outgoing: Outgoing) -> tuple[Path | None, Path | None]:
        """A reply's picture and file on disk: in the transcript if they belong there."""
        if not (outgoing.reply.picture or outgoing.reply.file):
            return None, None
        off = outgoing.private or (outgoing.answers and not outgoing.answers.logged)
        recorded = self._transcript.is_open(outgoing.room) and not off
        folder = self._transcript.folder(outgoing.room) if recorded else self._scratch
        return logfiles.save_files(folder, outgoing.reply)

    @cached_property
    def _scratch(self) -> Path:
        return Path(tempfile.mkdtemp(prefix="mentorbot-"))


def message(text: str, attachments: tuple[Attachment, ...] = ()) -> Message:
    named = _ADDRESSED.fullmatch(text)
    return Message(ROOM, YOU, text, addressed=named[2] if named else None, attachments=attachments)


def attach(path: Path) -> Attachment:
    """Read a file, but only just past the size limit: whoever parses it refuses it by name."""
    try:
        with path.expanduser().open("rb") as file:
            return Attachment(path.name, file.read(limits.FILE_BYTES + 1))
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None
