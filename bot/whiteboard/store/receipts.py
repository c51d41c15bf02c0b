"""Which changes from whiteboard pages have been dealt with. A change's `ref` is "PAGE-NUMBER"."""

import json
from typing import Any

from bot.core.messages import Message
from bot.storage.database import Database

PAGES_PER_PERSON = 50


def save(db: Database, change: Message, at: float, answer: dict[str, Any]) -> None:
    if not change.ref:
        return
    whose = (change.room.key, change.person.id)
    row = (*whose, at, *change.ref.split("-"), json.dumps(answer))
    with db.transaction():
        db.execute("REPLACE INTO board_receipts VALUES (?, ?, ?, ?, ?, ?)", row)
        db.execute(
            "DELETE FROM board_receipts WHERE rowid IN (SELECT rowid FROM board_receipts"
            " WHERE room = ? AND person = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
            (*whose, PAGES_PER_PERSON),
        )


def find(db: Database, change: Message) -> dict[str, Any] | None:
    """The page's last answer, if this change or a later one has been dealt with."""
    page, _, number = change.ref.partition("-")
    row = db.execute(
        "SELECT answer FROM board_receipts"
        " WHERE room = ? AND person = ? AND page = ? AND number >= ?",
        (change.room.key, change.person.id, page, number),
    ).fetchone()
    return json.loads(row["answer"]) if row else None
