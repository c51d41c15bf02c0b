"""Questions that wait for a mentor, and their answers."""

import math
from dataclasses import dataclass

from bot.core.messages import Message, Person, Quotation, RoomId
from bot.storage import erasures
from bot.storage.database import Database
from bot.text import count, quote


@dataclass(frozen=True, slots=True)
class Doubt:
    id: int
    room: RoomId
    number: int
    asked_in: RoomId
    asker: Person
    question: str
    on_record: bool
    answer: str
    at: float
    ref: str

    def quoted(self, width: int) -> Quotation:
        text = quote(self.question, width)
        return Quotation(self.asker.id, self.at, text, self.ref, is_question=True)

    @property
    def private(self) -> bool:
        """Whether its words are for its asker and the mentors alone."""
        return self.asked_in.private


def _select(db: Database, where: str, *values: object) -> list[Doubt]:
    return [
        Doubt(
            row["id"],
            RoomId.from_key(row["room"]),
            row["number"],
            RoomId.from_key(row["asked_in"]),
            Person(row["person"], row["name"]),
            row["question"],
            bool(row["on_record"]),
            row["answer"],
            row["at"],
            row["ref"],
        )
        for row in db.execute(f"SELECT * FROM doubts WHERE {where} ORDER BY id", values)
    ]


def add(db: Database, room: RoomId, message: Message, question: str, at: float) -> int:
    """Keep a question, and give its number."""
    who = message.person
    with db.transaction():
        last = db.execute("SELECT last FROM doubt_numbers WHERE room = ?", (room.key,)).fetchone()
        number: int = last[0] + 1 if last else 1
        db.execute("REPLACE INTO doubt_numbers VALUES (?, ?)", (room.key, number))
        asked = (room.key, number, message.room.key, who.id, who.name, at, question)
        db.execute(
            "INSERT INTO doubts (room, number, asked_in, person, name, at, question, on_record,"
            " ref) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (*asked, message.logged, message.ref),
        )
    return number


def waiting(db: Database, room: RoomId, before: float = math.inf) -> list[Doubt]:
    return _select(db, "room = ? AND answer = '' AND +at < ?", room.key, before)


def numbered(db: Database, room: RoomId, number: int) -> Doubt | None:
    return next(iter(_select(db, "room = ? AND number = ?", room.key, number)), None)


def undelivered(db: Database, person: Person) -> list[Doubt]:
    return _select(db, "person = ? AND answer != '' AND NOT delivered", person.id)


def kept(db: Database) -> list[Doubt]:
    return _select(db, "kept")


def answer(db: Database, doubt: Doubt, text: str) -> None:
    db.execute("UPDATE doubts SET answer = ?, delivered = 0 WHERE id = ?", (text, doubt.id))


def keep(db: Database, doubt: Doubt) -> None:
    db.execute("UPDATE doubts SET kept = 1 WHERE id = ?", (doubt.id,))


def mark_delivered(db: Database, doubt: Doubt) -> None:
    db.execute("UPDATE doubts SET delivered = 1 WHERE id = ?", (doubt.id,))


def drop(db: Database, doubt: Doubt) -> None:
    with db.transaction():
        db.execute("DELETE FROM doubts WHERE id = ?", (doubt.id,))
        erasures.mark_stale(db, doubt.room.key, doubt.at)  # the minutes may list it


def withdraw(db: Database, room: RoomId, ref: str) -> None:
    """Forget the question in a message that was edited or deleted."""
    for doubt in _select(db, "asked_in = ? AND ref = ? AND ref != ''", room.key, ref):
        drop(db, doubt)


def latest_attended(db: Database, person: Person, rooms: list[RoomId]) -> RoomId | None:
    rows = db.execute("SELECT room FROM attendance WHERE person = ? ORDER BY at DESC", (person.id,))
    return next((room for (key,) in rows if (room := RoomId.from_key(key)) in rooms), None)


def for_the_record(db: Database, room: RoomId, before: float) -> list[Quotation]:
    """The open doubts for a class's opening and minutes. Private ones are only counted."""
    doubts = waiting(db, room, before)
    shown = [
        Quotation(d.asker.id, d.at, d.question, d.ref, is_question=True)
        for d in doubts
        if d.on_record
    ]
    if private := len(doubts) - len(shown):
        shown.append(Quotation("", 0, f"{count(private, 'question')} asked in private"))
    return shown
