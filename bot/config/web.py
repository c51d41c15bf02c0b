"""The `[web]` table."""

from bot.config.section import Section


class WebSettings(Section):
    listen: str = "127.0.0.1:8737"
    public_url: str | None = None
