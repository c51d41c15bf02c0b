"""Pages as text, for the web server and for a static site alike.

Importing this package loads jinja2, so only what serves or exports pages should import it.
"""

import re
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

import bot
from bot import text

_BOT = Path(bot.__file__).parent  # any feature may have folders of templates and of assets
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_ADDRESS = re.compile(r"(https?://(?!\S*…)[\w.~:/?#@!$&*+,;=%-]*[\w/])", re.ASCII)


def render(template: str, **values: Any) -> str:
    """Fill in a template. Every value is escaped."""
    return _ENVIRONMENT.get_template(template).render(values)


@cache
def assets() -> dict[str, tuple[bytes, str]]:
    """What pages expect in `assets/` beside them: each name's content and media type."""
    files = _BOT.glob("**/assets/*")
    return {f.name: (f.read_bytes(), _TYPES[f.suffix]) for f in files if f.suffix in _TYPES}


def rich(words: str, links: bool = False, prefix: str = "!") -> Markup:
    """The bot's text with its code spans. Ask for `links` only in what an author wrote."""
    return Markup().join(
        Markup("<code>{}</code>").format(piece) if is_code else _linked(piece) if links else piece
        for is_code, piece in text.spans(text.with_prefix(words, prefix))
    )


def _linked(words: str) -> Markup:
    link = Markup('<a href="{0}" rel="noreferrer nofollow">{0}</a>')
    pieces = enumerate(_ADDRESS.split(words))
    return Markup().join(link.format(piece) if n % 2 else escape(piece) for n, piece in pieces)


_ENVIRONMENT = Environment(
    loader=FileSystemLoader(sorted(_BOT.glob("**/templates"))),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_ENVIRONMENT.filters.update(rich=rich, counted=text.count)
