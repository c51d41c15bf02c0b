"""The plots that come with notes, drawn once and not for each asker."""

from collections.abc import Awaitable, Callable

from bot.chat import Picture, Reply
from bot.services.hub import Hub, Service

KEPT = 32


class Gallery(Service):
    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self._pictures: dict[object, Picture] = {}

    async def picture(self, line: str, run: Callable[[str], Awaitable[Reply]]) -> Picture | None:
        """What `run` draws for a command. It is drawn anew when a data set of the home changes."""
        files = (path for path in sorted(self.hub.home.datasets.glob("*")) if path.is_file())
        key = (line, *((path, path.stat().st_mtime_ns) for path in files))
        if picture := self._pictures.pop(key, None) or (await run(line)).picture:
            self._pictures[key] = picture  # last, as the latest used
            if len(self._pictures) > KEPT:
                del self._pictures[next(iter(self._pictures))]
        return picture
