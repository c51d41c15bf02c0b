"""The live count under a question, and the closing of its buttons.

What each question should show is saved first. One task for each then edits its message until it
shows that, so thirty votes cost a few edits, and a restart finishes what was left.
"""

import asyncio
import logging

import discord

from bot.core.messages import RoomId
from bot.platforms import Host
from bot.platforms.discord import buttons, store
from bot.platforms.discord.checks import NETWORK_ERRORS
from bot.platforms.discord.markup import markdown
from bot.platforms.discord.payload import STATUS
from bot.text import clip, one_line

log = logging.getLogger(__name__)

EDIT_SECONDS = 1.5
RETRY_SECONDS = 30


class Prompts:
    def __init__(self, env: Host, client: discord.Client) -> None:
        self._env = env
        self._client = client
        self._editing: set[int] = set()
        self._ephemeral: dict[int, discord.Message] = {}  # only their interaction can edit these

    def resume(self) -> None:
        for prompt in store.prompts(self._env.db):
            if prompt.message:
                self._refresh(prompt.id)
            else:
                store.drop_prompt(self._env.db, prompt.id)

    def sent(
        self, key: int, channel: int, message: int, content: str, handle: discord.Message | None
    ) -> None:
        store.place_prompt(self._env.db, key, channel, message, content)
        if handle and handle.flags.ephemeral:
            self._ephemeral[key] = handle
        self._refresh(key)

    def update(self, room: RoomId, prompt: str, status: str, *, closed: bool) -> None:
        for key in store.mark_prompts(self._env.db, room, prompt, status, closed):
            self._refresh(key)

    def _refresh(self, key: int) -> None:
        if key not in self._editing:
            self._editing.add(key)
            self._env.spawn(self._keep_current(key))

    async def _keep_current(self, key: int) -> None:
        shown = ("", False)
        try:
            while (prompt := store.prompt(self._env.db, key)) and not self._client.is_closed():
                if not prompt.message or (prompt.status, prompt.closed) == shown:
                    return
                try:
                    await self._edit(prompt)
                except NETWORK_ERRORS:
                    await asyncio.sleep(RETRY_SECONDS)
                    continue
                except discord.HTTPException as error:  # deleted, archived or too old to edit
                    log.debug("A question on Discord cannot be updated: %s", error)
                if prompt.closed:
                    store.drop_prompt(self._env.db, key)
                    self._ephemeral.pop(key, None)
                    return
                shown = (prompt.status, prompt.closed)
                await asyncio.sleep(EDIT_SECONDS)
        finally:
            self._editing.discard(key)

    async def _edit(self, prompt: store.Prompt) -> None:
        channel = self._client.get_partial_messageable(prompt.channel)
        message = self._ephemeral.get(prompt.id) or channel.get_partial_message(prompt.message)
        status = markdown(clip(one_line(prompt.status), STATUS // 2 - 3))
        await message.edit(
            content=f"{prompt.content}\n-# {status}" if status else prompt.content,
            view=buttons.view(self._env, prompt.buttons.split(), closed=bool(prompt.closed)),
            allowed_mentions=discord.AllowedMentions.none(),
        )
