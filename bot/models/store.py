"""Each person's latest model in each room, with its data and their last prediction."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bot.core.messages import Message, Quotation, RoomId
from bot.datasets import Dataset, Origin, Task
from bot.models.family import USUAL, Fitted, Values
from bot.models.model import MULTI, Model, Settings
from bot.storage.database import Database

BIG_BYTES = 100_000
ALL_BIG_BYTES = 256 * 1024 * 1024  # past this, the oldest big data goes
_UNFITTED = USUAL[Task.CLASSIFY]  # the family of a model that has no fit yet
_SHARED = "NOT off_record AND (on_board OR (room, person) IN (SELECT room, person FROM model_data))"


@dataclass(frozen=True, slots=True)
class Saved:
    """A model without its data."""

    id: int
    person: str
    fit: Values | None  # as stored; a model of the board may be left unfitted until it is used
    settings: Settings
    walk: dict[str, Any]
    task: Task
    digest: str
    on_board: bool
    off_record: bool
    at: float
    author: Quotation | None  # whose data it is, if not its owner's

    @property
    def classifies_board(self) -> bool:
        return self.on_board and self.settings.model in MULTI.values()


def digest(data: Dataset) -> str:
    """Changes when anything does that a fit depends on."""
    hashed = hashlib.sha256(json.dumps([data.names, data.classes]).encode())
    for numbers in (data.x, data.y):
        hashed.update(np.ascontiguousarray(numbers).data)
    return hashed.hexdigest()


def pack(data: Dataset) -> tuple[str, bytes]:
    """Its digest and its stored form. The board keeps its own points."""
    if data.origin is Origin.BOARD:
        return digest(data), b""
    about = json.dumps([digest(data), data.source, data.label, data.task])
    return hashlib.sha256(about.encode()).hexdigest(), data.to_bytes()


def save(
    db: Database,
    by: Message,
    at: float,
    model: Model,
    packed: tuple[str, bytes] | None = None,
    author: Quotation | None = None,
) -> None:
    """Make it the speaker's model in the message's room."""
    data, key = model.data, (by.room.key, by.person.id)
    on_board = data.origin is Origin.BOARD
    whose = (by.off_record, author.person, author.at) if author else (by.off_record, "", 0)
    mark, stored = packed or pack(data)
    settings, walk = json.dumps(model.settings.stored()), json.dumps(model.walk)
    with db.transaction():
        before = db.execute("SELECT digest FROM models WHERE room = ? AND person = ?", key)
        same_data = [row["digest"] for row in before] == [mark]
        saved = db.execute(
            "REPLACE INTO models VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (*key, at, _to_json(model.fit), settings, walk, data.task, mark, on_board, *whose),
        )
        if model.point is not None:
            save_prediction(db, by, at, saved.lastrowid or 0, model.point)
        if on_board:
            db.execute("DELETE FROM model_data WHERE room = ? AND person = ?", key)
        elif not (same_data and _has_data(db, key)):
            row = (*key, at, len(stored), stored)
            db.execute("REPLACE INTO model_data VALUES (?, ?, ?, ?, ?)", row)
            if len(stored) > BIG_BYTES:
                _make_room(db)


def _has_data(db: Database, key: tuple[str, str]) -> bool:
    return any(db.execute("SELECT 1 FROM model_data WHERE room = ? AND person = ?", key))


def _make_room(db: Database) -> None:
    """A model stays without its data, so that its owner can be told what became of it."""
    total = 0
    for room, person, size in db.execute(
        "SELECT room, person, size FROM model_data LEFT JOIN models USING (room, person)"
        " WHERE size > ? ORDER BY id DESC",
        (BIG_BYTES,),
    ).fetchall():
        if total and total + size > ALL_BIG_BYTES:
            db.execute("DELETE FROM model_data WHERE room = ? AND person = ?", (room, person))
        total += size


def save_unfitted(db: Database, by: Message, at: float, earlier: Saved | None) -> None:
    """Make the board the speaker's model, with the options of an `earlier` model of it."""
    key = (by.room.key, by.person.id)
    fit = json.dumps(earlier and earlier.fit)
    settings = json.dumps((earlier.settings if earlier else Settings.of(_UNFITTED)).stored())
    with db.transaction():
        db.execute("DELETE FROM model_data WHERE room = ? AND person = ?", key)
        db.execute(
            "REPLACE INTO models (room, person, at, fit, settings, walk, task, digest, on_board)"
            " VALUES (?, ?, ?, ?, ?, '{}', ?, '', 1)",
            (*key, at, fit, settings, Task.CLASSIFY),
        )


def save_refit(db: Database, model: Model) -> None:
    """Bring a model of the board up to date, without making it the room's latest."""
    db.execute(
        "UPDATE models SET fit = ?, settings = ?, digest = ?, walk = '{}' WHERE id = ?",
        (_to_json(model.fit), json.dumps(model.settings.stored()), digest(model.data), model.id),
    )


def rejoin_board(db: Database, room: RoomId) -> None:
    """Have the models that departed from the board's settings follow them again."""
    rows = db.execute("SELECT id, settings FROM models WHERE room = ? AND on_board", (room.key,))
    changes = [(json.dumps(json.loads(text) | {"chosen": False}), key) for key, text in rows]
    db.executemany("UPDATE models SET settings = ? WHERE id = ?", changes)


def find(db: Database, room: RoomId, person: str | None) -> Saved | None:
    """That person's model, or for None the latest that anyone in the room may use."""
    whose, values = (_SHARED, ()) if person is None else ("person = ?", (person,))
    row = db.execute(
        f"SELECT * FROM models WHERE room = ? AND {whose} ORDER BY id DESC LIMIT 1",
        (room.key, *values),
    ).fetchone()
    if row is None:
        return None
    fit, settings = json.loads(row["fit"]), json.loads(row["settings"])
    return Saved(
        row["id"],
        row["person"],
        fit,
        Settings.restore(settings | {"model": fit["kind"] if fit else _UNFITTED}),
        json.loads(row["walk"]),
        Task(row["task"]),
        row["digest"],
        bool(row["on_board"]),
        bool(row["off_record"]),
        row["at"],
        Quotation(row["author"], row["authored"]) if row["author"] else None,
    )


def data_of(db: Database, room: RoomId, person: str) -> Dataset | None:
    row = db.execute(
        "SELECT data FROM model_data WHERE room = ? AND person = ?", (room.key, person)
    ).fetchone()
    return Dataset.from_bytes(row["data"]) if row else None


def save_prediction(
    db: Database, by: Message, at: float, model: int, point: Sequence[float]
) -> None:
    row = (by.room.key, by.person.id, at, model, json.dumps(list(point)), by.off_record)
    db.execute("REPLACE INTO predictions VALUES (?, ?, ?, ?, ?, ?)", row)


def prediction(db: Database, by: Message, model: int) -> tuple[float, ...] | None:
    """The speaker's last point. One that was off the record is only for a message that is too."""
    row = db.execute(
        "SELECT point FROM predictions WHERE (room, person, model) = (?, ?, ?) AND off_record <= ?",
        (by.room.key, by.person.id, model, by.off_record),
    ).fetchone()
    return tuple(json.loads(row["point"])) if row else None


def drop_room(db: Database, room: RoomId) -> None:
    with db.transaction():
        for table in ("models", "model_data", "predictions"):
            db.execute(f"DELETE FROM {table} WHERE room = ?", (room.key,))


def _to_json(fit: Fitted) -> str:
    return json.dumps({"kind": fit.family.name} | fit.stored())
