"""What is stored about one person, in a form that they can read."""

import json
import sqlite3
from datetime import datetime, tzinfo
from typing import Any

from bot.chat import RoomId
from bot.data import Dataset
from bot.services.hub import Hub
from bot.store import lines, personal
from bot.text import plain

Item = dict[str, Any]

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


def of(hub: Hub, person: str, since: float = 0) -> dict[str, list[Item]]:
    """The items in each part, oldest first."""
    rows, titles = personal.rows_of(hub.db, person, since), lines.titles(hub.db)
    parts: dict[str, list[Item]] = {}
    for table in {**_PARTS, **rows}:
        for row in rows.get(table, ()):
            parts.setdefault(_PARTS.get(table, table), []).append(
                _item(row, titles, hub.config.timezone)
            )
    return parts


def as_json(person: str, parts: dict[str, list[Item]]) -> str:
    """An item a line."""
    sections = (
        f' "{name}": [\n' + ",\n".join(f"  {_dump(item)}" for item in items) + "\n ]"
        for name, items in parts.items()
    )
    return "{\n" + ",\n".join([f' "id": {_dump(person)}', *sections]) + "\n}\n"


def _dump(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _item(row: sqlite3.Row, titles: dict[RoomId, str], zone: tzinfo) -> Item:
    item: Item = {}
    for column, value in dict(row).items():
        if column in _MACHINERY or value in (None, ""):
            continue
        if column in _TIMES:
            value = datetime.fromtimestamp(value, zone).isoformat(timespec="seconds")
        elif column in ("room", "asked_in"):
            room = RoomId.from_key(value)
            value = "in private" if room.private else titles.get(room, room.name)
        elif column in _JSON:
            value = json.loads(value)
        elif isinstance(value, bytes):
            value = _data(value) if column == "data" else f"{len(value):,} bytes"
        item[column] = plain(value) if isinstance(value, str) else value
    return item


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
