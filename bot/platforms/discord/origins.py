"""What a reply can be tied to: a typed message, or an interaction."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field

import discord

from bot.platforms.discord.checks import FAILURES
from bot.platforms.discord.payload import Payload

# Discord allows 3 s for the first response. Most answers come at once, and then it is known who
# may see them; for the rest, this is when the bot says that it is thinking.
DEFER_AFTER_SECONDS = 0.1
REF = "interaction-"  # starts the `Message.ref` of a slash command or a button


@dataclass
class TypedMessage:
    message: discord.Message
    edited: bool = False
    reruns: bool = True  # an edit will replace its replies, so they must be remembered
    answered: asyncio.Event = field(default_factory=asyncio.Event)
    replies: set[int] = field(default_factory=set)  # those to this version of the message

    async def show_typing(self) -> None:
        with suppress(*FAILURES):
            async with self.message.channel.typing():
                await self.answered.wait()

    async def react(self, *, refused: bool) -> bool:
        """An envelope, as a tick would pass for "right"."""
        message = self.message
        permissions = message.channel.permissions_for(message.guild.me) if message.guild else None
        if not (permissions and permissions.add_reactions and permissions.read_message_history):
            return False
        await message.add_reaction("❓" if refused else "📨")
        return True


class Responder:
    """One interaction. Its first response fixes, for good, whether that message is ephemeral."""

    def __init__(self, interaction: discord.Interaction, *, secret: bool) -> None:
        self.interaction = interaction
        # The room must not see that it happened, nor with what words.
        self.secret = secret or self.on_ephemeral
        self._lock = asyncio.Lock()
        self._thinking = False
        self._thinking_ephemeral = False

    @property
    def on_ephemeral(self) -> bool:
        """Whether it is a button on a message that only one person sees."""
        return bool(self.interaction.message and self.interaction.message.flags.ephemeral)

    async def acknowledge(self) -> None:
        await asyncio.sleep(DEFER_AFTER_SECONDS)
        async with self._lock:
            await self._defer(ephemeral=self.secret)

    async def send(
        self, payload: Payload, *, ephemeral: bool
    ) -> tuple[int, discord.Message | None]:
        """Give the new message's id, and a handle that can edit it even if it is ephemeral."""
        interaction = self.interaction
        async with self._lock:
            if not (interaction.response.is_done() or payload.uploads):  # an upload may take long
                response = await interaction.response.send_message(
                    **payload.to_send(), ephemeral=ephemeral
                )
                handle = (
                    response.resource if isinstance(response.resource, discord.Message) else None
                )
                return response.message_id or 0, handle
            await self._defer(ephemeral=ephemeral)
            sent: discord.Message
            if self._thinking and self._thinking_ephemeral == ephemeral:
                sent = await interaction.edit_original_response(**payload.to_edit())
                self._thinking = False
            else:
                # A follow-up that comes while "thinking" shows takes its place, and its audience.
                await self._stop_thinking("I answered in private." if ephemeral else "Done.")
                sent = await interaction.followup.send(
                    **payload.to_send(), ephemeral=ephemeral, wait=True
                )
            return sent.id, sent

    async def finish(self) -> None:
        """Leave nothing behind after a command that had nothing to say to its sender."""
        response = self.interaction.response
        async with self._lock:
            if self.interaction.message and not response.is_done():
                await response.defer()
            await self._defer(ephemeral=True)  # Discord wants a response to every slash command
            if self._thinking:
                await self.interaction.delete_original_response()
                self._thinking = False

    async def _defer(self, *, ephemeral: bool) -> None:
        if not self.interaction.response.is_done():
            await self.interaction.response.defer(ephemeral=ephemeral, thinking=True)
            self._thinking, self._thinking_ephemeral = True, ephemeral

    async def _stop_thinking(self, words: str) -> None:
        if self._thinking:
            await self.interaction.edit_original_response(content=words)
            self._thinking = False
