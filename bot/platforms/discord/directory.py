"""Discord's servers, channels and users as the bot's rooms and people."""

import asyncio
from contextlib import suppress
from typing import Any

import discord

from bot.config.discord import DiscordSettings
from bot.core.messages import Person, RoomId
from bot.platforms import Host
from bot.platforms.discord import store
from bot.platforms.discord.checks import FAILURES

DIRECT = "discord"  # the network of all DMs
MEMBERSHIP_SECONDS = 30
ANSWER_SECONDS = 5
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


def _expire_later(cache: dict[Any, Any], key: object) -> None:
    asyncio.get_running_loop().call_later(MEMBERSHIP_SECONDS, cache.pop, key, None)


class Directory:
    def __init__(self, env: Host, settings: DiscordSettings, client: discord.Client) -> None:
        self._env = env
        self._client = client
        self._channels = settings.channels
        self._roles = {str(role).removeprefix("@").casefold() for role in settings.mentor_roles}
        self._memberships: dict[int, list[discord.Member]] = {}  # of those who just sent a DM
        self._members: dict[tuple[int, int], discord.Member | None] = {}  # by server and user

    def class_channel(self, channel: Any) -> int | None:
        """The class channel that this is, or is a public thread of. Only those are logged."""
        if not (channel.guild and self._client.get_guild(channel.guild.id)):
            return None  # where the bot is no member, it cannot give the logging notice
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
        archived = store.bookmark(self._env.db, room)
        return RoomId(room.network, str(archived.channel)) if archived else room

    def person(self, user: User) -> Person:
        """In a DM, a mentor is one in all their classes: no server's role reaches another."""
        members = [user] if isinstance(user, discord.Member) else self._memberships.get(user.id)
        return Person(f"{DIRECT}/{user.id}", user.display_name, self._all_mentors(members))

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

    async def look_up(self, person: Person) -> None:
        """Find the classes of someone who writes in private."""
        if (user := user_id(person.id)) in self._memberships:
            return
        visited_networks = {room.network for room in self._visited(person)}
        servers = [g for g in self._client.guilds if any(map(g.get_channel, self._channels))]
        servers.sort(key=lambda server: network_of(server.id) not in visited_networks)
        with suppress(*FAILURES):
            asking = (self._member(server, user) for server in servers[:SERVERS_ASKED])
            self._memberships[user] = list(filter(None, await asyncio.gather(*asking)))
            _expire_later(self._memberships, user)

    async def is_mentor(self, room: RoomId, person: Person) -> bool:
        """By the roles that Discord reports now. What it does not confirm is false."""
        user = user_id(person.id)
        if room.private:
            await self.look_up(person)
            return self._all_mentors(self._memberships.get(user))
        server = discord.utils.find(lambda g: network_of(g.id) == room.network, self._client.guilds)
        with suppress(*FAILURES):
            if server and (member := await self._member(server, user)):
                return self._has_mentor_role(member)
        return False

    async def _member(self, server: discord.Guild, user: int) -> discord.Member | None:
        """Without the members intent no event tells of a change of roles, so this asks."""
        key = (server.id, user)
        if key not in self._members:
            try:
                async with asyncio.timeout(ANSWER_SECONDS):
                    self._members[key] = await server.fetch_member(user)
            except discord.NotFound:
                self._members[key] = None
            _expire_later(self._members, key)
        return self._members[key]

    def _visited(self, person: Person) -> list[RoomId]:
        return [room for room in store.visited(self._env.db, person.id) if not room.private]

    def _all_mentors(self, members: list[discord.Member] | None) -> bool:
        return bool(members) and all(map(self._has_mentor_role, members or ()))

    def _has_mentor_role(self, member: discord.Member) -> bool:
        roles = {key for role in member.roles for key in (role.name.casefold(), str(role.id))}
        # An interaction brings the permissions along, even from a server whose roles are unknown.
        permissions = member.resolved_permissions or member.guild_permissions
        return permissions.manage_guild or not roles.isdisjoint(self._roles)
