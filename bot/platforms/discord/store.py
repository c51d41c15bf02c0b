"""What the Discord adapter must remember across a restart."""

import json
from collections.abc import Collection
from dataclasses import astuple, dataclass

from bot.core.messages import Button, Call, RoomId
from bot.storage.database import Database


@dataclass(frozen=True, slots=True)
class Bookmark:
    """How far a logged room has been read."""

    room: str
    channel: int
    first: int
    last: int
    heard: float
    notice: str = ""


def bookmark(db: Database, room: RoomId) -> Bookmark | None:
    row = db.execute("SELECT * FROM discord_rooms WHERE room = ?", (room.key,)).fetchone()
    return Bookmark(**row) if row else None


def add_bookmark(db: Database, mark: Bookmark) -> None:
    db.execute("INSERT INTO discord_rooms VALUES (?, ?, ?, ?, ?, ?)", astuple(mark))


def move_bookmark(db: Database, room: RoomId, message: int, heard: float) -> None:
    db.execute(
        "UPDATE discord_rooms SET last = max(last, ?), heard = max(heard, ?) WHERE room = ?",
        (message, heard, room.key),
    )


def note_notice(db: Database, room: RoomId, notice: str) -> None:
    db.execute("UPDATE discord_rooms SET notice = ? WHERE room = ?", (notice, room.key))


def keep_bookmarks(db: Database, channels: Collection[int]) -> None:
    """Forget other channels, so that the time for which one was not logged is never filled in."""
    marks = ", ".join("?" * len(channels))
    db.execute(f"DELETE FROM discord_rooms WHERE channel NOT IN ({marks})", tuple(channels))


def logged_refs(db: Database, room: RoomId, first: int, last: int) -> set[int]:
    """The ids in this range of people's messages in the transcript, and of the bot's own."""
    rows = db.execute(
        "SELECT CAST(ref AS INTEGER) FROM lines WHERE room = :room AND kind = 'message'"
        # As text, for the index. Every id since July 2022 has 19 digits.
        " AND ref != '' AND ref BETWEEN printf('%019d', :first) AND printf('%019d', :last)"
        " UNION SELECT message FROM discord_sent"
        " WHERE channel = :channel AND line != 0 AND message BETWEEN :first AND :last",
        {"room": room.key, "channel": int(room.name), "first": first, "last": last},
    )
    return {row[0] for row in rows}


def visit(db: Database, person: str, room: RoomId, at: float) -> None:
    db.execute("REPLACE INTO discord_visits VALUES (?, ?, ?)", (person, room.key, at))


def visited(db: Database, person: str) -> list[RoomId]:
    """The latest first."""
    rows = db.execute(
        "SELECT room FROM discord_visits WHERE person = ? ORDER BY at DESC", (person,)
    )
    return [RoomId.from_key(row["room"]) for row in rows]


@dataclass(frozen=True, slots=True)
class Sent:
    message: int
    channel: int
    ref: str
    line: int
    person: str
    at: float


def add_sent(db: Database, sent: Sent) -> None:
    db.execute("REPLACE INTO discord_sent VALUES (?, ?, ?, ?, ?, ?)", astuple(sent))


def answers_to(db: Database, ref: str) -> list[Sent]:
    rows = db.execute(
        "SELECT * FROM discord_sent WHERE ref = ? AND ref != '' ORDER BY message", (ref,)
    )
    return [Sent(**row) for row in rows]


def pop_sent(db: Database, message: int) -> Sent | None:
    row = db.execute("SELECT * FROM discord_sent WHERE message = ?", (message,)).fetchone()
    if row:
        db.execute("DELETE FROM discord_sent WHERE message = ?", (message,))
        drop_prompts_on(db, message)
    return Sent(**row) if row else None


def add_button(db: Database, key: str, button: Button, prompt: str, person: str, at: float) -> None:
    call = button.call
    row = (key, button.label, call.name, button.asks, prompt, person, at)
    query = "REPLACE INTO discord_buttons VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
    db.execute(query, (*row, call.text, json.dumps(call.options)))


def button(db: Database, key: str) -> tuple[Button, str] | None:
    """A button, and the prompt that it stands under."""
    row = db.execute("SELECT * FROM discord_buttons WHERE id = ?", (key,)).fetchone()
    if row is None:
        return None
    name, _, typed = row["command"].partition(" ")  # format 1 kept a whole command line
    call = Call(name, row["text"], json.loads(row["options"]), typed)
    return Button(row["label"], call, row["asks"]), row["prompt"]


@dataclass(frozen=True, slots=True)
class Prompt:
    id: int
    room: str
    prompt: str
    buttons: str
    person: str
    at: float
    channel: int
    message: int
    content: str
    status: str
    closed: bool


def add_prompt(
    db: Database, room: RoomId, prompt: str, buttons: list[str], person: str, at: float
) -> int:
    cursor = db.execute(
        "INSERT INTO discord_prompts (room, prompt, buttons, person, at) VALUES (?, ?, ?, ?, ?)",
        (room.key, prompt, " ".join(buttons), person, at),
    )
    return cursor.lastrowid or 0


def place_prompt(db: Database, key: int, channel: int, message: int, content: str) -> None:
    db.execute(
        "UPDATE discord_prompts SET channel = ?, message = ?, content = ? WHERE id = ?",
        (channel, message, content, key),
    )


def mark_prompts(db: Database, room: RoomId, prompt: str, status: str, closed: bool) -> list[int]:
    """Note what the open messages of a prompt should show, and give their ids."""
    where, key = "WHERE room = ? AND prompt = ? AND NOT closed", (room.key, prompt)
    ids = [row["id"] for row in db.execute(f"SELECT id FROM discord_prompts {where}", key)]
    db.execute(f"UPDATE discord_prompts SET status = ?, closed = ? {where}", (status, closed, *key))
    return ids


def prompt(db: Database, key: int) -> Prompt | None:
    row = db.execute("SELECT * FROM discord_prompts WHERE id = ?", (key,)).fetchone()
    return Prompt(**row) if row else None


def prompts(db: Database) -> list[Prompt]:
    return [Prompt(**row) for row in db.execute("SELECT * FROM discord_prompts")]


def drop_prompt(db: Database, key: int) -> None:
    db.execute("DELETE FROM discord_prompts WHERE id = ?", (key,))


def drop_prompts_on(db: Database, message: int) -> None:
    db.execute("DELETE FROM discord_prompts WHERE message = ?", (message,))
