"""The `[record]` table: how long the transcript is kept, and where it is published."""

from bot.config.section import Section


class RecordSettings(Section):
    def notice(self) -> str:
        """What a room is told about its transcript."""
        return "This channel is logged."
