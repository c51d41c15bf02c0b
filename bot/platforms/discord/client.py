"""The connection to Discord.

discord.py gives each event a task of its own. Their order holds only up to their first `await`,
so each handler hands its event on without one.
"""

import asyncio
import logging

import discord

from bot.config.discord import DiscordSettings
from bot.core.messages import Outgoing, Person, RoomId
from bot.core.platform import Platform
from bot.errors import UserError
from bot.platforms import Host
from bot.platforms.discord import checks, slash, store
from bot.platforms.discord.directory import DIRECT, Directory, channel_room, direct_room, network_of
from bot.platforms.discord.inbox import Inbox
from bot.platforms.discord.interactions import Interactions
from bot.platforms.discord.outage import Outage
from bot.platforms.discord.outbox import Outbox

log = logging.getLogger(__name__)

SPARE_SESSIONS = 20  # of the 1,000 a day; past those, Discord resets the token


class OutOfSessionsError(Exception):
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


async def serve(env: Host, settings: DiscordSettings) -> None:
    """Serve Discord until cancelled. Raises UserError for what only the operator can mend."""
    outage, library_log = Outage(), logging.getLogger("discord.client")
    library_log.addFilter(outage)
    try:
        await _stay_connected(env, settings, outage)
    finally:
        library_log.removeFilter(outage)


async def _stay_connected(env: Host, settings: DiscordSettings, outage: Outage) -> None:
    token, content = checks.token(env.config), not settings.slash_only
    while True:
        try:
            async with Client(env, settings, outage, content=content) as client:
                return await client.start(token)
        except discord.PrivilegedIntentsRequired:
            log.warning("%s", checks.NO_INTENT)
            content = False
        except discord.LoginFailure:
            raise UserError(checks.BAD_TOKEN) from None
        except discord.ConnectionClosed as error:  # the codes after which one must not reconnect
            other = f"Discord closed the connection with code {error.code}: upgrade mentorbot."
            raise UserError(checks.BAD_TOKEN if error.code == 4004 else other) from None
        except OutOfSessionsError as error:
            log.error(
                "The bot has connected to Discord nearly 1,000 times today, and waits %.0f minutes "
                "so that its token is not reset: find what keeps restarting it.",
                error.seconds / 60,
            )
            await asyncio.sleep(error.seconds)
        except checks.FAILURES as error:
            await outage.wait(error)


class Client(discord.Client):
    def __init__(
        self, env: Host, settings: DiscordSettings, outage: Outage, *, content: bool
    ) -> None:
        intents = discord.Intents(
            guilds=True,
            guild_messages=True,  # also in slash-only mode, to hear of deletions
            dm_messages=not settings.slash_only,
            message_content=content,
        )
        no_mentions = discord.AllowedMentions.none()
        super().__init__(
            intents=intents, allowed_mentions=no_mentions, connector=checks.connector()
        )
        self.connected = False
        self.directory = Directory(env, settings, self)
        self.outbox = Outbox(env, self)
        self.inbox = Inbox(env, self, self.directory, self.outbox, slash_only=settings.slash_only)
        self._interactions = Interactions(env, self.directory, self.inbox)
        self._env = env
        self._channels = settings.channels
        self._outage = outage

    async def connect(self, *, reconnect: bool = True) -> None:
        while True:
            try:
                return await super().connect(reconnect=reconnect)
            except AttributeError as error:
                # After a first connection fails, discord.py tries to resume a socket that is None.
                if self.ws is not None or error.__context__ is None:
                    raise
                await self._outage.wait(error.__context__)

    async def setup_hook(self) -> None:
        assert self.application_id
        log.info("Invite the bot to a Discord server with %s", checks.invite(self))
        store.keep_bookmarks(self._env.db, self._channels)
        self._env.platforms[DIRECT] = Network(self, DIRECT)
        self.outbox.prompts.resume()
        declared = slash.declare(self._env.runner.commands.values())
        try:
            await self.http.bulk_upsert_global_commands(self.application_id, declared)
        except discord.HTTPException as error:
            log.error("Discord refused the slash commands, so restart the bot later: %s", error)

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        for server in self.guilds:
            self.inbox.history.forget(server.id)
        *_, sessions = await self.http.get_bot_gateway()
        if sessions["remaining"] <= SPARE_SESSIONS:
            raise OutOfSessionsError(sessions["reset_after"] / 1000)
        await super().before_identify_hook(shard_id, initial=initial)

    async def on_connect(self) -> None:
        self.connected = True
        self._outage.end()
        for server in self.guilds:
            self._add_network(server.id)

    on_resumed = on_connect

    async def on_disconnect(self) -> None:
        self.connected = False

    async def on_ready(self) -> None:
        log.info("Connected to Discord as %s", self.user)
        if not self._channels:
            self.outbox.warn(checks.NO_CHANNELS)
        for channel in self._channels:
            if not self.get_channel(channel):
                self.outbox.warn(checks.no_channel(channel))

    async def on_guild_available(self, server: discord.Guild) -> None:
        self._add_network(server.id)
        for channel in (*server.channels, *server.threads):
            self._check_channel(channel)

    on_guild_join = on_guild_available

    async def on_guild_unavailable(self, server: discord.Guild) -> None:
        self.inbox.history.forget(server.id)

    on_guild_remove = on_guild_unavailable

    async def on_guild_channel_update(self, old: checks.Channel, channel: checks.Channel) -> None:
        if checks.cannot_send(old) and not checks.cannot_send(
            channel
        ):  # it may owe the notice, too
            self.inbox.history.forget(channel.guild.id, channel.id)
        self._check_channel(channel)

    async def on_guild_channel_delete(self, channel: checks.Channel) -> None:
        if channel.id in self._channels:
            self.outbox.warn(checks.no_channel(channel.id))

    async def on_message(self, message: discord.Message) -> None:
        self.inbox.message(message)

    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        self.inbox.edit(event)

    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        self.inbox.delete(channel_room(event.guild_id or 0, event.channel_id), [event.message_id])

    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        self.inbox.delete(channel_room(event.guild_id or 0, event.channel_id), event.message_ids)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if (server := interaction.guild_id) and not self.get_guild(server):
            self._add_network(server)
            self.outbox.warn(checks.no_member(self, server))
        await self._interactions.handle(interaction)

    def _add_network(self, server: int) -> None:
        network = network_of(server)
        self._env.platforms[network] = Network(self, network)

    def _check_channel(self, channel: checks.Channel) -> None:
        if channel.id in self._channels and (
            problem := checks.permission_problem(channel, channel.guild.me)
        ):
            self.outbox.warn(problem)
        self.inbox.history.enter(channel)


class Network(Platform):
    """One server, or all DMs, as the rest of the bot sees it."""

    def __init__(self, client: Client, name: str) -> None:
        self._client = client
        self._name = name

    def deliver(self, outgoing: Outgoing) -> asyncio.Future[bool]:
        return self._client.outbox.deliver(outgoing)

    def private_room(self, room: RoomId, person: Person) -> RoomId:
        return direct_room(person)

    def class_of(self, room: RoomId) -> RoomId:
        return self._client.directory.class_of(room)

    def rooms_of(self, person: Person) -> list[RoomId]:
        rooms = self._client.directory.rooms_of(person)
        return [room for room in rooms if self._name in (DIRECT, room.network)]

    async def is_mentor(self, room: RoomId, person: Person) -> bool:
        return await self._client.directory.is_mentor(room, person)

    def reaches(self, room: RoomId) -> bool:
        client = self._client
        if not client.connected or room.private:
            return client.connected
        channel = client.get_channel(int(room.name))
        if not isinstance(channel, checks.Channel) or checks.cannot_send(channel):
            return False
        client.inbox.history.enter(channel)
        return not client.inbox.history.is_behind(room)

    def backlog(self, room: RoomId) -> float:
        return self._client.outbox.backlog(room)

    def update_prompt(self, room: RoomId, prompt: str, status: str, *, closed: bool) -> None:
        self._client.outbox.prompts.update(room, prompt, status, closed=closed)
