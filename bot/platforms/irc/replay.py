"""Servers and bouncers replay old messages to whoever joins. Those must not count a second time."""

from bot.platforms.irc.connection import Connection, Event


class ReplayFilter:
    """Only the server's own times are compared, since its clock may differ from ours."""

    def __init__(self, conn: Connection) -> None:
        self._conn = conn
        self._joined_at = ""  # the server's times all have one form, which sorts as text
        self._joining = self._replaying = False

    def joined(self, event: Event) -> None:
        """A replay follows the bot's own JOIN, and so is over when a later PING is answered."""
        self._joined_at = event.tags.get("time") or self._joined_at
        if not self._joining:
            self._joining = True
            self._conn.ping(self._end)

    def is_replayed(self, event: Event) -> bool:
        """Call this for every event, in order."""
        if event.command not in ("PRIVMSG", "NOTICE"):
            return False
        if "!" not in event.source:  # InspIRCd announces a replay that it cannot mark
            self._replaying |= self._joining and "pre-join history" in event.text
            return False
        if "batch" in event.tags:  # the bot asks for no other kind of batch that has messages
            return True
        if self._joined_at and (said_at := event.tags.get("time")):
            return self._joining and said_at < self._joined_at
        return self._replaying

    def _end(self) -> None:
        self._joining = self._replaying = False
