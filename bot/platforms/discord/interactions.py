"""Slash commands, autocomplete, buttons and forms."""

import asyncio
import logging
import re
from collections.abc import Awaitable
from dataclasses import replace
from typing import Any, cast

import discord

from bot.core.declaration import Command
from bot.core.messages import OFF_RECORD, Call, Message, Via
from bot.platforms import Host
from bot.platforms.discord import buttons, incoming, slash, store
from bot.platforms.discord.checks import FAILURES
from bot.platforms.discord.directory import Directory
from bot.platforms.discord.inbox import Inbox, Running
from bot.platforms.discord.origins import REF, Responder

log = logging.getLogger(__name__)

_GONE = "That is from an older version of me, or was erased. `/help` lists my commands."


class Interactions:
    def __init__(self, env: Host, directory: Directory, inbox: Inbox) -> None:
        self._env = env
        self._directory = directory
        self._inbox = inbox
        self._commands = env.runner.commands

    async def handle(self, interaction: discord.Interaction) -> None:
        """Awaits nothing until the interaction has its place in the room's queue."""
        data = cast(dict[str, Any], interaction.data)
        if interaction.guild_id and interaction.channel:
            self._inbox.history.enter(interaction.channel)
        try:
            if "custom_id" in data:
                await self._button(interaction, data)
            elif (command := self._commands.get(data["name"])) is None:
                if interaction.type is not discord.InteractionType.autocomplete:
                    await interaction.response.send_message(_GONE, ephemeral=True)
            elif interaction.type is discord.InteractionType.autocomplete:
                option = next(each for each in data["options"] if each.get("focused"))
                message = self._message(interaction, command, "", Via.SLASH)
                if message.room.private:  # what is suggested depends on their classes
                    await self._directory.look_up(message.person)
                choices = slash.suggest(
                    self._env.runner, message, command, option["name"], option["value"]
                )
                await interaction.response.autocomplete(choices)
            else:
                await self._slash(interaction, command, data)
        except FAILURES as error:
            log.warning("Discord did not take the response to a command or button: %s", error)

    async def _slash(
        self, interaction: discord.Interaction, command: Command, data: dict[str, Any]
    ) -> None:
        given = {option["name"]: str(option["value"]) for option in data.get("options", ())}
        text = incoming.plain_text(given.get(command.text.name, "")).strip() if command.text else ""
        text, off = OFF_RECORD.subn("", text)
        if text == slash.NO_TEXT and slash.takes_dash(command):
            text = ""
        options = {name: value.strip() for name, value in given.items() if name in command.options}
        files = [
            discord.Attachment(data=file, state=interaction._state)
            for file in data.get("resolved", {}).get("attachments", {}).values()
        ]
        call = Call(command.name, options=options, typed=text)
        message = self._message(interaction, command, f"/{call}", Via.SLASH)
        await self._run(replace(message, off_record=bool(off)), files, call)

    async def _button(self, interaction: discord.Interaction, data: dict[str, Any]) -> None:
        if not (stored := store.button(self._env.db, data["custom_id"])):
            await interaction.response.send_message(_GONE, ephemeral=True)
            return
        button, prompt = stored
        call, prefix = button.call, self._env.config.prefix
        if interaction.type is discord.InteractionType.modal_submit:
            value = data["components"][0]["component"]["value"].strip()
            # The question shows the whole command, so that is what many put in the form.
            named = rf"(?:{re.escape(prefix)}|/){re.escape(call.name)}\b"
            call = button.filled(re.sub(rf"(?i)\A{named}\s*", "", value))
        elif button.asks:
            await interaction.response.send_modal(buttons.form(data["custom_id"], button))
            return
        command = self._commands.get(call.name)
        message = self._message(interaction, command, f"{prefix}{call}", Via.BUTTON)
        await self._run(replace(message, prompt=prompt), [], call)

    def _message(
        self, interaction: discord.Interaction, command: Command | None, line: str, via: Via
    ) -> Message:
        server, user = interaction.guild_id, interaction.user
        private = bool(command and command.private)
        redacted = bool(command and command.logged_as is not None)
        responder = Responder(interaction, secret=bool(server) and (private or redacted))
        in_class = interaction.channel and self._directory.class_channel(interaction.channel)
        return Message(
            self._directory.room(server, interaction.channel_id or 0, user),
            self._directory.person(user),
            line,
            via,
            # The transcript shows no more than the room saw, or than the command allows it.
            logged=bool(in_class) and not responder.on_ephemeral and (redacted or not private),
            ref=f"{REF}{interaction.id}",
            origin=responder,
        )

    async def _run(
        self,
        message: Message,
        files: list[discord.Attachment],
        call: Call | None = None,
    ) -> None:
        responder = cast(Responder, message.origin)

        async def complete() -> Message:
            return replace(message, attachments=await incoming.download(files))

        entering = self._inbox.enter(message, responder.interaction.user, complete, call)
        await asyncio.gather(responder.acknowledge(), _finish(responder, entering))


async def _finish(responder: Responder, entering: Awaitable[Running]) -> None:
    if running := await entering:
        await asyncio.wait([running])
    await responder.finish()
