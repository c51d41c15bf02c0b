"""`mentorbot say`: messages in, replies out, for scripts and quick checks."""

import asyncio
import json
import sys

from bot.core.messages import Attachment, Audience, Outgoing
from bot.platforms import Host
from bot.platforms.terminal import local
from bot.text import clean, plain


class Shell:
    def __init__(self, env: Host, *, as_json: bool) -> None:
        self._env = env
        self._platform = local.LocalPlatform(env, self._show)
        self._as_json = as_json
        self._index = 0
        self._refused = False

    async def say(self, texts: list[str], attachments: tuple[Attachment, ...]) -> bool:
        """Send each message and print its replies. False if any was refused."""
        for index, text in enumerate(texts):
            self._index = index
            message = local.message(text, attachments if index == 0 else ())
            before = set(self._env.tasks)
            task = self._env.dispatcher.receive(message)
            # Without a command to wait for, the bot may be considering what it overheard.
            await asyncio.gather(*([task] if task else self._env.tasks - before))
        return not self._refused

    def _show(self, outgoing: Outgoing) -> None:
        reply = outgoing.reply
        text = clean(plain(reply.text))
        if reply.audience is Audience.PROGRESS:
            print(text, file=sys.stderr)
            return
        self._refused |= reply.refused
        image, file = self._platform.files_of(outgoing)
        if self._as_json:
            fields = {
                "to": self._index,
                "text": text,
                "image": image and str(image),
                "file": file and str(file),
                "refused": reply.refused,
                "values": reply.values,
            }
            print(json.dumps(fields, allow_nan=False), flush=True)
        else:
            drawing = reply.picture and clean(reply.picture.text)
            parts = (text, drawing, image and f"Picture: {image}", file and f"File: {file}")
            print(*filter(None, parts), sep="\n", flush=True)
