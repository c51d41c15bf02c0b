"""`config.toml`, and the secrets that are kept out of it."""

import os
import tomllib
from pathlib import Path
from zoneinfo import ZoneInfo

from dotenv import dotenv_values
from pydantic import Field, PrivateAttr, ValidationError
from tzlocal import get_localzone

from bot.config.ask import AskSettings
from bot.config.course import CourseSettings
from bot.config.discord import DiscordSettings
from bot.config.home import SHIPPED_LESSONS, Home
from bot.config.irc import IrcSettings
from bot.config.record import RecordSettings
from bot.config.section import Section
from bot.config.web import WebSettings
from bot.errors import UserError

__all__ = ["SHIPPED_LESSONS", "Config", "Home", "explain", "load"]


class Config(Section):
    prefix: str = Field(default="!", pattern=r"^[^\w\s]\S{0,3}$")
    timezone: ZoneInfo = Field(default_factory=get_localzone)
    workers: int = Field(default=2, ge=1, le=32)
    irc: tuple[IrcSettings, ...] = ()
    discord: DiscordSettings | None = None
    web: WebSettings = Field(default_factory=WebSettings)
    record: RecordSettings = Field(default_factory=RecordSettings)
    course: CourseSettings = Field(default_factory=CourseSettings)
    ask: AskSettings = Field(default_factory=AskSettings)

    _dotenv: dict[str, str | None] = PrivateAttr(default_factory=dict)

    def networks(self, platform: str) -> tuple[Section, ...]:
        """A platform's settings for each network that it is to serve."""
        tables = getattr(self, platform) or ()
        return tables if isinstance(tables, tuple) else (tables,)

    def secret(self, name: str) -> str | None:
        """A secret such as MENTORBOT_DISCORD_TOKEN, from the environment or else from `.env`."""
        return os.environ.get(name) or self._dotenv.get(name) or None

    def secrets(self) -> set[str]:
        """Every secret's value, so that logs can be kept free of them."""
        names = (name for name in {*os.environ, *self._dotenv} if name.startswith("MENTORBOT_"))
        return {
            value
            for name in names
            if name.endswith(("_TOKEN", "_PASSWORD")) and (value := self.secret(name))
        }


def load(file: Path | None) -> Config:
    """The config in a file with the `.env` beside it, or the defaults for no file."""
    if file is None:
        return Config()
    try:
        config = Config.model_validate(tomllib.loads(file.read_text(encoding="utf-8-sig")))
        config._dotenv = dotenv_values(
            file.with_name(".env"), encoding="utf-8-sig", interpolate=False
        )
    except OSError as error:
        raise UserError(f"Cannot read {error.filename}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise UserError(f"Save {file} and its .env as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{file} is not valid TOML: {error}.") from None
    except ValidationError as error:
        raise UserError(f"{file}: {explain(error)}") from None
    return config


def explain(error: ValidationError) -> str:
    """The first fault in some settings, as `irc.nick: what is wrong`."""
    fault = error.errors()[0]
    where = ".".join(str(part) for part in fault["loc"] if isinstance(part, str))
    what = fault["msg"].removeprefix("Value error, ")
    if fault["type"] == "tuple_type":
        what = "write [[irc]], in double brackets" if where == "irc" else 'write a list: ["…"]'
    return f"{where}: {what}" if where else what
