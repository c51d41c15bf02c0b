"""A reply as one Discord message, inside Discord's sizes."""

import io
from dataclasses import dataclass
from typing import Any

import discord

from bot.core.messages import Reply
from bot.platforms.discord.markup import markdown
from bot.text import clip, code, plain, quote

CONTENT = 2000
STATUS = 200  # of those, kept free under a question for its live count
ALT_TEXT = 1024
FILE_BYTES = 10 * 1024 * 1024
_CANNOT_ATTACH = "To show plots and files here I need Attach Files, which an admin can give me."


@dataclass(frozen=True, slots=True)
class Upload:
    name: str
    data: bytes
    alt: str | None = None


@dataclass(frozen=True, slots=True)
class Payload:
    content: str
    uploads: tuple[Upload, ...] = ()
    view: discord.ui.View | None = None

    def to_send(self) -> dict[str, Any]:
        """The arguments for one attempt: discord.py uses up the files."""
        extras = {"files": self._files(), "view": self.view}
        return {"content": self.content} | {name: each for name, each in extras.items() if each}

    def to_edit(self) -> dict[str, Any]:
        """The arguments that replace all of an earlier message."""
        return {"content": self.content, "attachments": self._files(), "view": self.view}

    def _files(self) -> list[discord.File]:
        return [
            discord.File(io.BytesIO(each.data), each.name, description=each.alt)
            for each in self.uploads
        ]


def build_payload(
    reply: Reply, view: discord.ui.View | None, *, opening: str = "", can_attach: bool = True
) -> Payload:
    """`opening` is Markdown to put first. A long text becomes a summary and a file."""
    uploads, notes = [], []
    for upload in _uploads(reply):
        if len(upload.data) <= FILE_BYTES:
            uploads.append(upload)
        else:
            notes.append(f"{quote(upload.name)} is over Discord's 10 MB, so I left it out.")
    if reply.picture and not can_attach:
        notes.append(code(reply.picture.text[:800]))

    def content(text: str) -> str:
        refusal = [_CANNOT_ATTACH] if uploads and not can_attach else []
        return opening + markdown("\n".join([text, *notes, *refusal]))

    limit = CONTENT - (STATUS if reply.prompt else 0)
    text = reply.text
    if _length(content(text)) > limit:
        uploads.append(Upload("result.txt", plain(text).encode()))
        text = clip(reply.short or text, limit // 2)
        while len(text) > 1 and _length(content(text)) > limit:
            text = clip(text, len(text) // 2)
    return Payload(content(text), tuple(uploads) if can_attach else (), view)


def _uploads(reply: Reply) -> list[Upload]:
    uploads = []
    if picture := reply.picture:
        alt = clip(plain(picture.alt), ALT_TEXT)
        uploads.append(Upload(f"plot.{picture.format}", picture.data, alt))
    if reply.file:
        uploads.append(Upload(reply.file.name, reply.file.data))
    return uploads


def _length(text: str) -> int:
    """Discord does not say what it counts as a character, so take the larger count."""
    return len(text.encode("utf-16-le")) // 2
