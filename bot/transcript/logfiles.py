"""The plain-text view of the transcript: `logs/<network>/<channel>/<date>.log`."""

import hashlib
import re
from datetime import datetime, tzinfo
from pathlib import Path

from bot.core.environment import Environment
from bot.core.messages import Reply, RoomId
from bot.text import plain
from bot.transcript.store import lines
from bot.transcript.store.lines import Line, LineKind

_UNSAFE = re.compile(r"[^\w#&+.-]|^\.|\.$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$)).", re.I)
_FORMATS = {
    LineKind.MESSAGE: "<{name}> {text}",
    LineKind.REPLY: "<{name}> {text}",
    LineKind.ACTION: "* {name} {text}",
    LineKind.EVENT: "-- {text}",
    LineKind.GAP: "-- gap: {text}",
    LineKind.LESSON: "== {text} ==",
    LineKind.SECTION: "= {text} =",
    LineKind.DELETED: "-- {name} deleted a message",
}


def safe_name(name: str) -> str:
    """Anyone's text as one file name, on any system."""
    escaped = _UNSAFE.sub(lambda bad: "".join(f"%{byte:02X}" for byte in bad[0].encode()), name)
    return escaped.encode()[:150].decode(errors="ignore") or "_"


def folder(env: Environment, room: RoomId) -> Path:
    """Where a room that was ever opened has its log files, plots and minutes."""
    if (name := lines.folder(env.db, room)) is None:
        raise KeyError(room)
    return env.home.logs / name


def as_text(line: Line, zone: tzinfo) -> str:
    """A line of the file. Further lines are indented, so that no text can pass for an entry."""
    parts = plain(_FORMATS[line.kind].format(name=line.name, text=line.addressed_text)).splitlines()
    if line.edited:
        parts[-1] += " (edited)"
    if line.picture:
        parts.append(f"[{line.picture}] {' '.join(line.alt.split())}")
    if line.file:
        parts.append(f"[{line.file}]")
    clock = datetime.fromtimestamp(line.at, zone).time().isoformat("seconds")
    return f"{clock} " + "\n         ".join(parts) + "\n"


def save_files(folder: Path, reply: Reply) -> tuple[Path | None, Path | None]:
    """Save a reply's picture and its file, where it has them."""
    picture, file = reply.picture, reply.file
    return (
        _save(folder / "plots", f"plot.{picture.format}", picture.data) if picture else None,
        _save(folder / "files", file.name, file.data) if file else None,
    )


def _save(folder: Path, name: str, data: bytes) -> Path:
    """The name starts with the content's digest, so that each is kept once."""
    path = folder / (hashlib.sha256(data).hexdigest()[:16] + safe_name(f"-{name}"))
    if not path.exists() or path.stat().st_size != len(data):
        write_atomically(path, data)
    return path


def write_atomically(path: Path, data: bytes) -> None:
    """After a kill or on a full disk, the file is either as it was or complete."""
    draft = path.with_name(".draft")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        draft.write_bytes(data)
        draft.replace(path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
