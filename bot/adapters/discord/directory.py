"""Discord's servers, channels and users as the bot's rooms and people."""

import asyncio
from typing import Any

import discord

from bot.chat import Person, RoomId
from bot.config.discord import DiscordSettings
from bot.services.hub import Hub
from bot.store import discord as store

DIRECT = "discord"  # the network of all DMs
MEMBERSHIP_SECONDS = 60
SERVERS_ASKED = 20

User = discord.User | discord.Member


def network_of(server: int) -> str:
    return f"{DIRECT}-{server}"


def channel_room(server: int, channel: int) -> RoomId:
    return RoomId(network_of(server), str(channel))


def direct_room(person: Person) -> RoomId:
    return RoomId(DIRECT, person.id, private=True)


def user_id(person: str) -> int:
    return int(person.rpartition("/")[2])


class Directory:
    def __init__(self, hub: Hub, settings: DiscordSettings, client: discord.Client) -> None:
        self._hub = hub
        self._client = client
        self._channels = settings.channels
        self._roles = {str(role).removeprefix("@").casefold() for role in settings.mentor_roles}
        self._memberships: dict[int, list[discord.Member]] = {}  # of those who just sent a DM

    def class_channel(self, channel: Any) -> int | None:
        """The class channel that this is, or is a public thread of. Only those are logged."""
        if channel.id in self._channels:
            return int(channel.id)
        public_thread = isinstance(channel, discord.Thread) and not channel.is_private()
        return channel.parent_id if public_thread and channel.parent_id in self._channels else None

    def class_of(self, room: RoomId) -> RoomId:
        """A public thread's channel. What is asked in a private thread stays there."""
        if room.private:
            return room
        channel = self._client.get_channel(int(room.name))
        if isinstance(channel, discord.Thread) and not channel.is_private():
            return RoomId(room.network, str(channel.parent_id))
        archived = store.bookmark(self._hub.db, room)
        return RoomId(room.network, str(archived.channel)) if archived else room

    def person(self, user: User) -> Person:
        """In a DM, a mentor is one in all their classes: no server's role reaches another."""
        members = [user] if isinstance(user, discord.Member) else self._memberships.get(user.id)
        mentor = bool(members) and all(map(self._is_mentor, members or ()))
        return Person(f"{DIRECT}/{user.id}", user.display_name, mentor)

    def room(self, server: int | None, channel: int, user: User) -> RoomId:
        return channel_room(server, channel) if server else direct_room(self.person(user))

    def rooms_of(self, person: Person) -> list[RoomId]:
        """Someone's class channels and threads, the one that they used last first."""
        visited = [int(room.name) for room in self._visited(person)]
        members = self._memberships.get(user_id(person.id))
        rooms = []
        for channel_id in dict.fromkeys([*visited, *(self._channels if members else ())]):
            channel = self._client.get_channel(channel_id)
            if not isinstance(channel, discord.abc.GuildChannel | discord.Thread):
                continue
            sees = members is None or any(
                member.guild == channel.guild and channel.permissions_for(member).view_channel
                for member in members
            )
            if sees and self.class_channel(channel):
                rooms.append(channel_room(channel.guild.id, channel.id))
        return rooms

    async def look_up(self, user: User) -> None:
        """Find the classes of someone who writes in private. That needs no members intent."""
        if user.id in self._memberships:
            return
        met = {room.network for room in self._visited(self.person(user))}
        servers = [g for g in self._client.guilds if any(map(g.get_channel, self._channels))]
        servers.sort(key=lambda server: network_of(server.id) not in met)
        asking = (server.fetch_member(user.id) for server in servers[:SERVERS_ASKED])
        answers = await asyncio.gather(*asking, return_exceptions=True)
        if all(isinstance(answer, discord.Member | discord.NotFound) for answer in answers):
            self._memberships[user.id] = [a for a in answers if isinstance(a, discord.Member)]
            loop = asyncio.get_running_loop()
            loop.call_later(MEMBERSHIP_SECONDS, self._memberships.pop, user.id, None)

    def _visited(self, person: Person) -> list[RoomId]:
        return [room for room in store.visited(self._hub.db, person.id) if not room.private]

    def _is_mentor(self, member: discord.Member) -> bool:
        held = {key for role in member.roles for key in (role.name.casefold(), str(role.id))}
        return member.guild_permissions.manage_guild or not held.isdisjoint(self._roles)
