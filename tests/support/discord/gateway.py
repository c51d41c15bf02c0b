"""The stand-in's gateway: one session at a time, which can be resumed or lost."""

import asyncio
import json
from contextlib import suppress

from aiohttp import web

from tests.support.discord.world import TOKEN

DIRECT_MESSAGES = 1 << 12
MESSAGE_CONTENT = 1 << 15
PRESENCES_AND_MEMBERS = 1 << 8 | 1 << 1


class Gateway:
    def __init__(self, world):
        self.world = world
        self.sessions = self.resumes = self.intents = 0
        self.down = False
        self.attempts = 0
        self._events = None  # all those of the session, as frames
        self._frames = None  # those on their way to the connected bot

    @property
    def reads_content(self):
        return bool(self.intents & MESSAGE_CONTENT)

    def dispatch(self, event, data):
        unwanted = data.get("channel_type") == 1 and not self.intents & DIRECT_MESSAGES
        if self._events is not None and not unwanted:
            frame = {"op": 0, "t": event, "s": len(self._events) + 1, "d": data}
            self._events.append(json.dumps(frame))
            if self._frames:
                self._frames.put_nowait(self._events[-1])

    def drop(self, *, resumable):
        """End the connection. Events from now on are replayed only if it is resumable."""
        self._frames.put_nowait(json.dumps({"op": 7 if resumable else 9, "d": False}))
        self._frames = None
        if not resumable:
            self._events = None

    async def connect(self, request):
        self.attempts += 1
        if self.down:
            return web.Response(status=503)
        socket, frames = web.WebSocketResponse(), asyncio.Queue()
        await socket.prepare(request)

        async def write():
            with suppress(ConnectionError):
                while True:
                    await socket.send_str(await frames.get())

        writer = asyncio.create_task(write())
        frames.put_nowait(json.dumps({"op": 10, "d": {"heartbeat_interval": 41250}}))
        try:
            async for received in socket:
                frame = received.json()
                if frame["op"] == 1:
                    frames.put_nowait(json.dumps({"op": 11}))
                elif frame["op"] == 2 and (code := self._refusal(frame["d"])):
                    await socket.close(code=code)
                elif frame["op"] == 2:
                    self._identify(frames, frame["d"])
                elif frame["op"] == 6:
                    self._resume(frames, frame["d"])
                self.world.changed()
        finally:
            writer.cancel()
        return socket

    def _refusal(self, identity):
        self.world.sessions_left -= 1
        if identity["token"] != TOKEN:
            return 4004
        off = PRESENCES_AND_MEMBERS | (0 if self.world.content_intent else MESSAGE_CONTENT)
        return 4014 if identity["intents"] & off else None

    def _identify(self, frames, identity):
        world = self.world
        self._events, self._frames, self.intents = [], frames, identity["intents"]
        self.sessions += 1
        ready = {
            "user": world.bot,
            "session_id": str(self.sessions),
            "resume_gateway_url": world.url.replace("http", "ws") + "/gateway",
            "guilds": [{"id": key, "unavailable": True} for key in world.servers],
        }
        self.dispatch("READY", ready)
        for server in world.servers.values():
            self.dispatch("GUILD_CREATE", server.snapshot())

    def _resume(self, frames, request):
        if self._events is None or request["session_id"] != str(self.sessions):
            frames.put_nowait(json.dumps({"op": 9, "d": False}))
            return
        self._frames = frames
        self.resumes += 1
        for frame in self._events[request["seq"] :]:
            frames.put_nowait(frame)
        self.dispatch("RESUMED", {})
