"""The operator's log, on standard error."""

import logging
import sqlite3
import traceback
from collections.abc import Collection
from typing import Any

from bot.text import plain
from bot.web import tokens


class RedactingFormatter(logging.Formatter):
    def __init__(self, secrets: Collection[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S")
        self._secrets = sorted(secrets, key=len, reverse=True)

    def format(self, record: logging.LogRecord) -> str:
        text = tokens.redacted(plain(super().format(record)))
        for secret in self._secrets:
            text = text.replace(secret, "[secret]")
        return text

    def formatException(self, ei: Any) -> str:
        """Where it failed, and how. Most errors' messages stay out: they may quote a learner."""
        error = ei[1]
        parts: list[str] = []
        while error and len(parts) < 5:
            reason = error if isinstance(error, sqlite3.Error) else getattr(error, "strerror", "")
            frames = [*traceback.format_tb(error.__traceback__), *getattr(error, "__notes__", ())]
            name = f"{type(error).__name__}: {reason}" if reason else type(error).__name__
            parts.append(f"Traceback (most recent call last):\n{''.join(frames)}{name}")
            error = error.exceptions[0] if isinstance(error, ExceptionGroup) else error.__cause__
        return "\nThat came from:\n".join(parts)


def start_logging(secrets: Collection[str], level: int) -> None:
    """Log the bot at `level` and its libraries from warnings up, with secrets blanked out."""
    handler = logging.StreamHandler()
    handler.setFormatter(RedactingFormatter(secrets))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("bot").setLevel(level)
