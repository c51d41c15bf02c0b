"""The `[web]` table."""

import re

from pydantic import HttpUrl, field_validator

from bot.config.section import Section

_HOST = r"(?:[A-Za-z0-9._-]+|\[[0-9A-Fa-f:.]+\])"


class WebSettings(Section):
    listen: str = "127.0.0.1:8737"
    public_url: str | None = None  # with no final slash, and its origin as a browser spells it

    @property
    def host(self) -> str:
        return self.listen.rpartition(":")[0].strip("[]").lower()

    @property
    def port(self) -> int:
        return int(self.listen.rpartition(":")[2])

    @field_validator("listen")
    @classmethod
    def _host_and_port(cls, text: str) -> str:
        match = re.fullmatch(rf"{_HOST}:(\d{{1,5}})", text, re.ASCII)
        if not match or int(match[1]) > 65535:
            raise ValueError('write an address and a port, as in "127.0.0.1:8737"')
        return text

    @field_validator("public_url")
    @classmethod
    def _address(cls, text: str | None) -> str | None:
        if not text:
            return None
        if not re.fullmatch(rf"https?://{_HOST}(:\d+)?(/[\w.~-]*)*", text, re.ASCII | re.I):
            raise ValueError(
                'write an address such as "https://class.example.net" or '
                '"https://example.net/class", in ASCII and with no ? or #'
            )
        return str(HttpUrl(text)).rstrip("/")
