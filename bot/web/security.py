"""What keeps the pages private: who may ask, and what a browser may do with the answer."""

import logging
from ipaddress import ip_address
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler, Middleware

from bot.config.web import WebSettings

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    # Not robots.txt: a crawler that is kept out never sees this, and may list the link itself.
    "X-Robots-Tag": "noindex, nofollow, noarchive",
    "Server": "mentorbot",
}
# A browser fits a picture to the screen with inline styles of its own.
_PICTURE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"


def _is_not_malformed_request(record: logging.LogRecord) -> bool:
    """aiohttp's account of a malformed request quotes it, and so its token."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError))


server_log = logging.getLogger(f"{__package__}.server")
server_log.addFilter(_is_not_malformed_request)


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
    if response.content_type in ("image/png", "image/gif"):
        response.headers["Content-Security-Policy"] = _PICTURE_POLICY
    response.headers.setdefault("Cache-Control", "no-store")


def same_site_only(settings: WebSettings) -> Middleware:
    """Refuse what another site's page asks for, under its own name or by borrowing our address."""
    public = urlsplit(settings.public_url or "")
    names = {"localhost", settings.host, public.hostname}
    public_origin = f"{public.scheme}://{public.netloc}"

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        headers = request.headers
        host = headers.get("Host", "").lower()
        if not _is_ours(host, names):
            raise web.HTTPMisdirectedRequest(text="This host is not the one in public_url.")
        own = f"http://{host}"
        foreign_origin = headers.get("Origin", own) not in (own, public_origin)
        # Following a link from a web chat is fine. Loading one of ours into another page is not.
        embedded = (
            headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
            and headers.get("Sec-Fetch-Dest") != "document"
        )
        if foreign_origin or embedded:
            raise web.HTTPForbidden(text="Other sites may not use these pages.")
        return await handler(request)

    return check


def _is_ours(host: str, names: set[str | None]) -> bool:
    """Another site can point its own name at us, but it cannot be served from our bare address."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name in names or bool(ip_address(name))
    except ValueError:
        return False
