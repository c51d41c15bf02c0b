"""A Discord message as one of the bot's, and the files that come with it."""

import asyncio
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime

import discord

from bot.core.messages import Attachment, Message
from bot.datasets.files import SUFFIXES, check_bytes
from bot.errors import UserError
from bot.platforms.discord.checks import FAILURES
from bot.platforms.discord.directory import Directory

DOWNLOAD_SECONDS = 30
_USER_MESSAGE_TYPES = (discord.MessageType.default, discord.MessageType.reply)


def is_user_message(message: discord.Message, me: discord.ClientUser | None) -> bool:
    """False for Discord's own notes, and for the bot's messages, which it recorded as it sent."""
    return (
        message.type in _USER_MESSAGE_TYPES and not message.flags.ephemeral and message.author != me
    )


def read(message: discord.Message, directory: Directory, me: int) -> Message:
    """Its files have their names only, until a command wants them."""
    server = message.guild.id if message.guild else None
    return Message(
        directory.room(server, message.channel.id, message.author),
        directory.person(message.author),
        plain_text(message.clean_content),
        addressed=_addressed(message, me),
        attachments=tuple(Attachment(file.filename, b"") for file in message.attachments),
        logged=directory.class_channel(message.channel) is not None,
        ref=str(message.id),
    )


async def replied_to(message: discord.Message, me: int) -> tuple[str, list[discord.Attachment]]:
    """The text and the data files of the message that this one replies to.

    One that only its reader could see is marked `[off]`.
    """
    if not message.reference or message.type is not discord.MessageType.reply:
        return "", []
    earlier = message.reference.resolved
    if earlier is None:  # Discord does not promise to send it along
        with suppress(*FAILURES):
            earlier = await message.channel.fetch_message(message.reference.message_id or 0)
    if not isinstance(earlier, discord.Message) or not (earlier.content or earlier.attachments):
        raise UserError(
            "I cannot read the message that you replied to, so put the points or the file in the "
            "command itself."
        )
    files = [f for f in earlier.attachments if not (f.content_type or "").startswith("image/")]
    text = "" if earlier.author.id == me else plain_text(earlier.content)
    return f"[off] {text}" if earlier.flags.ephemeral else text, files


def tables(message: discord.Message) -> list[discord.Attachment]:
    """The attachments that may hold data, by their names."""
    return [it for it in message.attachments if it.filename.lower().endswith(SUFFIXES)]


async def download(files: Sequence[discord.Attachment]) -> tuple[Attachment, ...]:
    for file in files:
        check_bytes(file.filename, file.size)
    try:
        async with asyncio.timeout(DOWNLOAD_SECONDS):
            return tuple([Attachment(file.filename, await file.read()) for file in files])
    except FAILURES:
        raise UserError("Discord would not give me that file. Please attach it again.") from None


def _addressed(message: discord.Message, me: int) -> str | None:
    """The rest of a message that starts or ends with a mention of the bot."""
    role = message.guild and message.guild.self_role  # has the bot's name, so people pick it too
    name = f"<@(?:!?{me}|&{role.id if role else 0})>"
    start = re.match(rf"\s*(?:\[off\]\s*)?{name}[:,]?\s*", message.content, re.I)
    end = re.search(rf"{name}([?!.]*)\Z", message.content.rstrip())
    if start:
        return plain_text(message.content[start.end() :])
    return plain_text(message.content[: end.start()].rstrip(" ,") + end[1]) if end else None


def plain_text(text: str) -> str:
    r"""Without Discord's notation for emoji and times, or the backslash that guards `2\*3`."""
    text = re.sub(r"<a?(:\w+:)\d+>", r"\1", text)
    text = re.sub(
        r"<t:(\d{1,10})(?::[a-zA-Z])?>",
        lambda match: f"{datetime.fromtimestamp(int(match[1]), UTC):%Y-%m-%d %H:%M} UTC",
        text,
    )
    return re.sub(r"\\([*_~|])", r"\1", text)
