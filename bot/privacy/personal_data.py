"""What is stored about one person, in a form that they can read."""

import json
from collections.abc import Callable
from datetime import datetime
from typing import Any

from bot.core.environment import Environment
from bot.core.messages import RoomId
from bot.datasets import Dataset
from bot.privacy import store
from bot.text import plain
from bot.transcript.store import lines

Item = dict[str, Any]
Reader = Callable[[Any], object]

LISTED_BYTES = 100_000  # larger data is described, and not listed
_dump = json.JSONEncoder(ensure_ascii=False).encode


def of(env: Environment, person: str, since: float = 0) -> dict[str, list[Item]]:
    """The items in each part, oldest first."""
    titles, zone = lines.titles(env.db), env.config.timezone

    def time(at: float) -> str:
        return datetime.fromtimestamp(at, zone).isoformat(timespec="seconds")

    def place(key: str) -> str:
        room = RoomId.from_key(key)
        return "in private" if room.private else plain(titles.get(room, room.name))

    parts: dict[str, list[Item]] = {}
    for table, rows in store.rows_of(env.db, person, since).items():
        readers: dict[str, Reader] = {
            **({"room": place} if table.room else {}),
            **dict.fromkeys(("at", *table.as_time.split()), time),
            **dict.fromkeys(table.shown.split(), _as_is),
            **dict.fromkeys(table.as_json.split(), json.loads),
        }
        parts.setdefault(table.part, []).extend(
            {key: read(row[key]) for key, read in readers.items() if row[key] not in (None, "")}
            for row in rows
        )
    return parts


def as_json(person: str, parts: dict[str, list[Item]]) -> str:
    """An item a line."""
    sections = (
        f' "{name}": [\n' + ",\n".join(f"  {_dump(item)}" for item in items) + "\n ]"
        for name, items in parts.items()
    )
    return "{\n" + ",\n".join([f' "id": {_dump(person)}', *sections]) + "\n}\n"


def _as_is(value: object) -> object:
    if isinstance(value, str):
        return plain(value)
    return _data(value) if isinstance(value, bytes) else value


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
