"""The stand-in's servers, channels and messages. A message is the dict that the API gives."""

import asyncio
import re
import time
from datetime import UTC, datetime

from discord import Permissions

from tests.support.discord.people import Member
from tests.support.irc import PATIENCE

TOKEN = "stand-in.token.that-no-log-may-show"
EPHEMERAL = 64
EVERYONE = Permissions(309237763072) | Permissions(add_reactions=True)


def now():
    return datetime.now(UTC).isoformat()


class World:
    def __init__(self):
        self._last_id = 0
        self._news = asyncio.Event()
        self.servers, self.channels, self.messages = {}, {}, {}
        self.files = {}  # by id
        self.interactions = {}  # by token
        self.commands = {}  # as the bot declared them
        self.requests = []  # (method, path) of each
        self.faults = []  # the bot's requests that broke a rule of the API
        self.failures = []  # (method, pattern of the path, status): each spoils one request
        self.closed_dms = {}  # user id: error code
        self.content_intent = True
        self.sessions_left = 1000
        self.downloads = asyncio.Event()  # clear it to hold them up
        self.downloads.set()
        self.bot = self.user("mentor") | {"bot": True}

    def new_id(self):
        self._last_id = max(self._last_id + 1, int(time.time() * 1000 - 1420070400000) << 22)
        return str(self._last_id)

    def user(self, name):
        return {"id": self.new_id(), "username": name, "discriminator": "0", "avatar": None}

    def add_server(self, name):
        server = Server(self, name)
        self.servers[server.id] = server
        return server

    def add_commands_to(self, name):
        """A server that used the default install link, which adds no bot member."""
        return Server(self, name)

    def direct(self, user_id):
        """The DM channel of the bot and a user."""
        found = (each for each in self.channels.values() if each.recipient == user_id)
        return next(found, None) or Channel(self, None, "dm", kind=1, recipient=user_id)

    def attachment(self, name, data, description=None):
        key = self.new_id()
        self.files[key] = data
        url = f"{self.url}/files/{key}"
        kind = "image/png" if name.endswith(".png") else "text/plain"
        fields = {"id": key, "filename": name, "size": len(data), "description": description}
        return fields | {"url": url, "proxy_url": url, "content_type": kind}

    def visible(self, message):
        """A message as the bot may see it: without the content intent, most come empty."""
        shown = dict(message)
        if earlier := message.get("referenced_message"):
            shown["referenced_message"] = self.visible(earlier)
        ours = self.bot in (message["author"], *message["mentions"])
        if not (self.gateway.reads_content or ours or message["channel_type"] == 1):
            shown |= {"content": "", "attachments": []}
        return shown

    def changed(self):
        self._news.set()
        self._news = asyncio.Event()

    async def until(self, condition):
        """Wait for something that a request from the bot brings about."""
        async with asyncio.timeout(PATIENCE):
            while not (result := condition()):
                await self._news.wait()
        return result


class Server:
    def __init__(self, world, name):
        self.world, self.name, self.id = world, name, world.new_id()
        self.roles = {
            "@everyone": (self.id, EVERYONE),
            "Mentor": (world.new_id(), Permissions.none()),
            "Admin": (world.new_id(), Permissions(manage_guild=True)),
            "mentorbot": (world.new_id(), Permissions.none()),  # Discord makes one for each bot
        }
        self.members = {}
        self.join(world.bot, "mentorbot")

    def join(self, who, *roles):
        """A new member, by name, or as the user that another server has."""
        user = self.world.user(who) if isinstance(who, str) else who
        self.members[user["id"]] = Member(self, user, [self.roles[name][0] for name in roles])
        return self.members[user["id"]]

    def add_channel(self, name, *, logged=True):
        return Channel(self.world, self, name, logged=logged)

    def payload(self):
        tags = {"mentorbot": {"tags": {"bot_id": self.world.bot["id"]}}}
        roles = [
            {"id": key, "name": name, "permissions": str(held.value), **tags.get(name, {})}
            for name, (key, held) in self.roles.items()
        ]
        return {"id": self.id, "name": self.name, "owner_id": "1", "roles": roles}

    def snapshot(self):
        ours = [each for each in self.world.channels.values() if each.server is self]
        return self.payload() | {
            "unavailable": False,
            "member_count": len(self.members),
            "members": [self.members[self.world.bot["id"]].payload()],
            "channels": [each.payload() for each in ours if not each.parent],
            "threads": [each.payload() for each in ours if each.parent],
        }


class Channel:
    def __init__(self, world, server, name, *, kind=0, logged=False, parent=None, recipient=None):
        self.world, self.server, self.name, self.id = world, server, name, world.new_id()
        self.kind, self.logged, self.parent, self.recipient = kind, logged, parent, recipient
        self.title = f"#{parent.name}.{name}" if parent else f"#{name}"
        self.denied = Permissions.none()  # to the bot
        self.messages = []  # ephemeral ones too
        self.last = None
        self.typing = 0
        world.channels[self.id] = self

    def payload(self):
        fields = {"id": self.id, "type": self.kind, "last_message_id": self.last}
        if not self.server:
            return fields | {"recipients": [self.world.user("someone") | {"id": self.recipient}]}
        fields |= {"guild_id": self.server.id, "name": self.name, "position": 0}
        if not self.parent:
            rule = {"id": self.world.bot["id"], "type": 1, "allow": "0", "deny": self.denied.value}
            return fields | {"permission_overwrites": [rule]}
        metadata = {"archived": False, "auto_archive_duration": 60, "archive_timestamp": now()}
        counts = {"owner_id": "1", "message_count": 0, "member_count": 0}
        return fields | counts | {"parent_id": self.parent.id, "thread_metadata": metadata}

    def allows(self, permission):
        if self.server and self.server.id not in self.world.servers:
            return False
        return not getattr((self.parent or self).denied, permission)

    def deny(self, *permissions):
        self.denied = Permissions(**dict.fromkeys(permissions, True))
        self.world.gateway.dispatch("CHANNEL_UPDATE", self.payload())

    def add_thread(self, name, *, private=False):
        thread = Channel(self.world, self.server, name, kind=12 if private else 11, parent=self)
        self.world.gateway.dispatch("THREAD_CREATE", thread.payload())
        return thread

    def remove(self):
        del self.world.channels[self.id]
        self.world.gateway.dispatch("CHANNEL_DELETE", self.payload())

    def post(self, author, content="", **fields):
        world = self.world
        known = (each.user for server in world.servers.values() for each in server.members.values())
        message = {
            "id": world.new_id(),
            "channel_id": self.id,
            "channel_type": self.kind,
            "type": 19 if "message_reference" in fields else 0,
            "author": author,
            "content": content,
            "mentions": [user for user in known if f"<@{user['id']}>" in content],
            "timestamp": now(),
            "edited_timestamp": None,
            "attachments": [],
            "components": [],
            "reactions": [],
            "flags": 0,
        } | fields
        self.messages.append(message)
        world.messages[message["id"]] = message
        if not message["flags"] & EPHEMERAL:
            self.last = message["id"]
        self.announce("MESSAGE_CREATE", message)
        return message

    def edit(self, message, **fields):
        message.update(fields, edited_timestamp=now())
        self.announce("MESSAGE_UPDATE", message)

    def delete(self, *messages):
        for message in messages:
            self.messages.remove(message)
            del self.world.messages[message["id"]]
        where = {"channel_id": self.id} | ({"guild_id": self.server.id} if self.server else {})
        if len(keys := [message["id"] for message in messages]) == 1:
            self.world.gateway.dispatch("MESSAGE_DELETE", where | {"id": keys[0]})
        else:
            self.world.gateway.dispatch("MESSAGE_DELETE_BULK", where | {"ids": keys})

    def announce(self, event, message):
        if self.server and self.server.id not in self.world.servers:
            return
        shown = self.world.visible(message) | {"reactions": []}
        if self.server and not message["flags"] & EPHEMERAL:
            member = self.server.members[message["author"]["id"]].payload()
            shown |= {"guild_id": self.server.id, "member": member}
        self.world.gateway.dispatch(event, shown)

    def said(self):
        """The bot's messages that everyone sees."""
        ours = (each for each in self.messages if each["author"] == self.world.bot)
        return [each for each in ours if not each["flags"] & EPHEMERAL]

    async def expect(self, pattern, since=0):
        """The bot's first public message that matches, after the one with the id `since`."""

        def found():
            later = (each for each in self.said() if int(each["id"]) > int(since))
            return next((each for each in later if re.search(pattern, each["content"])), None)

        return await self.world.until(found)
