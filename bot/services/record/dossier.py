"""What is stored about one person, in a form that they can read."""

import json
import sqlite3
from collections.abc import Callable
from datetime import datetime
from functools import cache
from typing import Any

from bot.chat import RoomId
from bot.data import Dataset
from bot.services.hub import Hub
from bot.store import lines, personal
from bot.text import plain

Item = dict[str, Any]
Reader = Callable[[Any], object]

LISTED_BYTES = 100_000  # larger data is described, and not listed
# What people call each table. Any other goes by its own name.
_PARTS = {
    "lines": "lines",
    "answers": "answers",
    "attendance": "attendance",
    "doubts": "doubts",
    "board_points": "points",
    "board_changes": "undo",
    "models": "models",
    "model_data": "data",
    "classes": "classes",
    "personal_links": "links",
    **dict.fromkeys(personal.IDENTITY, "names"),
    **dict.fromkeys(
        ("discord_sent", "discord_visits", "discord_buttons", "discord_prompts"), "discord"
    ),
}
_MACHINERY = {"id", "person", "digest", "source", "state", "ref", "asked", "added", "class"}
_TIMES = {"at", "seen", "ended", "proven_since"}
_JSON = {"x", "names", "fit", "settings", "walk", "point", "questions"}
_dump = json.JSONEncoder(ensure_ascii=False).encode


def of(hub: Hub, person: str, since: float = 0) -> dict[str, list[Item]]:
    """The items in each part, oldest first."""
    rows, readers = personal.rows_of(hub.db, person, since), _readers(hub)
    parts: dict[str, list[Item]] = {}
    for table in {**_PARTS, **rows}:
        if table in rows:
            parts.setdefault(_PARTS.get(table, table), []).extend(_items(rows[table], readers))
    return parts


def as_json(person: str, parts: dict[str, list[Item]]) -> str:
    """An item a line."""
    sections = (
        f' "{name}": [\n' + ",\n".join(f"  {_dump(item)}" for item in items) + "\n ]"
        for name, items in parts.items()
    )
    return "{\n" + ",\n".join([f' "id": {_dump(person)}', *sections]) + "\n}\n"


def _items(rows: list[sqlite3.Row], readers: dict[str, Reader]) -> list[Item]:
    """One table's rows, without their machinery and their empty fields."""
    shown = [
        (index, column, readers.get(column, _as_is))
        for index, column in enumerate(rows[0].keys())
        if column not in _MACHINERY
    ]
    return [
        {column: read(value) for i, column, read in shown if (value := row[i]) not in (None, "")}
        for row in rows
    ]


def _readers(hub: Hub) -> dict[str, Reader]:
    """For each column that is not readable as it is stored, what makes it so."""
    titles, zone = lines.titles(hub.db), hub.config.timezone

    def time(at: float) -> str:
        return datetime.fromtimestamp(at, zone).isoformat(timespec="seconds")

    @cache
    def place(key: str) -> str:
        room = RoomId.from_key(key)
        return "in private" if room.private else plain(titles.get(room, room.name))

    return {
        **dict.fromkeys(_TIMES, time),
        **dict.fromkeys(_JSON, json.loads),
        **dict.fromkeys(("room", "asked_in"), place),
        "data": _data,
    }


def _as_is(value: object) -> object:
    if isinstance(value, str):
        return plain(value)
    return f"{len(value):,} bytes" if isinstance(value, bytes) else value


def _data(stored: bytes) -> Item | str:
    if len(stored) > LISTED_BYTES:
        return f"the numbers that this model was fitted on ({len(stored):,} bytes)"
    data = Dataset.from_bytes(stored)
    return {
        "names": data.names,
        "classes": data.classes,
        "x": data.x.tolist(),
        "y": data.y.tolist(),
    }
