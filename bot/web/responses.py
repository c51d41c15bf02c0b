"""The kinds of answer that more than one page gives."""

from pathlib import Path, PurePosixPath
from urllib.parse import quote

from aiohttp import web

from bot.core.messages import Attachment
from bot.web import pages

_PICTURES = {".png": "image/png", ".gif": "image/gif"}


def html(text: str) -> web.Response:
    return web.Response(text=text, content_type="text/html")


def not_found() -> web.HTTPNotFound:
    """One answer for a link that never worked, has expired or was renewed."""
    return web.HTTPNotFound(text=pages.render("not_found.html"), content_type="text/html")


def file(source: Path | Attachment) -> web.StreamResponse:
    """A plot to show, or anything else to save: no file is ever run as a page of ours."""
    name = source.name.partition("-")[2] if isinstance(source, Path) else source.name
    if kind := _PICTURES.get(PurePosixPath(name).suffix):
        headers = {"Content-Type": kind, "Cache-Control": "private, no-cache"}
    else:
        headers = {
            "Content-Type": "text/csv" if name.endswith(".csv") else "application/octet-stream",
            "Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}",
        }
    if isinstance(source, Attachment):
        return web.Response(body=source.data, headers=headers)
    if not source.is_file():
        raise not_found()
    return web.FileResponse(source, headers=headers)
