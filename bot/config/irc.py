"""The `[[irc]]` tables."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import unquote, urlsplit

from pydantic import Field, field_validator, model_validator

from bot.config.section import Section, matching

_PORTS = {"irc": 6667, "ircs": 6697}
_NAME = matching(
    r"(?!console$|discord(-\d+)?$)[\w.-]*",
    'use one word, such as "libera", other than "console" and "discord".',
)
_NICK = matching(
    r"(?![\d-])[\w\[\]\\`^{|}-]{1,50}", "use letters, digits, - and _, and begin with a letter."
)
_CHANNEL = matching(
    r"[#&][^\x00-\x20,]{0,99}",
    'write each like "#class", with no space or comma. A key goes in keys = { "#class" = "…" }.',
)


class IrcSettings(Section):
    url: str
    name: Annotated[str, _NAME] = ""  # of the network, in logs/ and in the names of its secrets
    nick: Annotated[str, _NICK] = "mentor"
    account: str = ""  # the bot's services account, if that is not its nick
    owner: str = Field(default="", max_length=150)  # how to reach whoever runs the bot
    channels: tuple[Annotated[str, _CHANNEL], ...] = ()
    keys: dict[str, str] = Field(default_factory=dict, repr=False)  # by channel
    mentors: tuple[str, ...] = ()  # services accounts
    bridges: tuple[str, ...] = ()  # nicks, services accounts or nick!user@host masks
    ca_file: Path | None = None
    burst: int = Field(default=4, ge=1)
    lines_per_second: float = Field(default=0.5, gt=0, allow_inf_nan=False)
    timeout: float = Field(default=60, gt=0, allow_inf_nan=False)  # seconds of a silent server

    @property
    def tls(self) -> bool:
        return self.url.startswith("ircs:")

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def port(self) -> int:
        parts = urlsplit(self.url)
        return parts.port or _PORTS[parts.scheme]

    @property
    def network(self) -> str:
        """Its name, else its host, with the port where that is not a standard one."""
        usual = self.port in _PORTS.values()
        return self.name or (self.host if usual else f"{self.host}-{self.port}")

    def secret_name(self, kind: Literal["SASL", "NICKSERV", "SERVER"]) -> str:
        """Each network has its own, so that no password is ever sent to another."""
        return f"MENTORBOT_{re.sub('[^A-Z0-9]', '_', self.network.upper())}_{kind}_PASSWORD"

    def key_of(self, channel: str) -> str:
        return next((key for name, key in self.keys.items() if name.lower() == channel.lower()), "")

    @model_validator(mode="before")
    @classmethod
    def _read_url(cls, table: Any) -> Any:
        """Move the URL's channels, as in `/#class,#lab` or `/#class?key=sesame`, to their keys."""
        if not isinstance(table, dict):
            return table
        if any("password" in key.lower() for key in table):
            raise ValueError("passwords go in .env, not here: see docs/irc.md.")
        if not isinstance(url := table.get("url"), str):
            return table
        server, channels, key = _split(url.strip())
        table = {**table, "url": server}
        listed, keys = table.get("channels", ()), table.get("keys", {})
        if isinstance(listed, list | tuple) and isinstance(keys, dict):
            table["channels"] = [*channels, *listed]
            table["keys"] = dict.fromkeys(channels if key else (), key) | keys
        return table

    @field_validator("channels")
    @classmethod
    def _drop_repeats(cls, channels: tuple[str, ...]) -> tuple[str, ...]:
        return tuple({channel.lower(): channel for channel in channels}.values())

    @model_validator(mode="after")
    def _check_keys(self) -> Self:
        for channel, key in self.keys.items():
            if channel.lower() not in map(str.lower, self.channels):
                raise ValueError(f'keys names "{channel}", which is not among the channels.')
            if not re.fullmatch(r"[^\x00-\x20,]{1,100}", key):
                raise ValueError(f"the key of {channel} must be one word, with no comma.")
        return self


def _split(url: str) -> tuple[str, list[str], str]:
    """The server's address, the channels, and their key."""
    match = re.fullmatch(r"(?i)(ircs?://[^/#?\s]+)/?([^?]*)(?:\?(?:key=)?(.*))?", url)
    try:
        parts = urlsplit(match[1] if match else "")
        valid = bool((parts.hostname or "").encode("idna")) and parts.port != 0
    except ValueError:
        valid = False
    if not (match and valid):
        raise ValueError(
            "write the address like 'ircs://irc.example.net/#class', or for plain text "
            "'irc://host:6667/#class'."
        )
    if parts.username is not None:
        raise ValueError("names and passwords do not go in the address: see docs/irc.md.")
    names = filter(None, unquote(match[2]).split(","))
    channels = [name if name[0] in "#&" else f"#{name}" for name in names]
    return match[1].lower(), channels, unquote(match[3] or "")
