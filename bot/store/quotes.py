"""Someone's questions and points, where the bot went on to repeat them to others."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from bot.chat import RoomId
from bot.data.board import Point
from bot.store import record
from bot.store.database import Database
from bot.text import quote

Quoted = tuple[str, float, str]  # a room, when it was said there, and how the bot would repeat it

_ASKED = re.compile(r"(?:\S+[:,] )?(?:\W*ask\b[:?]? ?)?")
_WIDTHS = (100, 120)  # of a question in a class's opening, and at the head of a kept note
_THEIRS = "person = ? AND at >= ?"
_ERASED = "(erased)"


def erase(db: Database, person: str, since: float) -> None:
    """Call it while their own rows are still there."""
    _blank_all(db, [*_questions(db, _THEIRS, person, since), *_points(db, person, since)])
    db.execute(
        "DELETE FROM discord_buttons WHERE command IN "
        f"(SELECT 'ask ' || question FROM doubts WHERE {_THEIRS} AND kept)",
        (person, since),
    )


def erase_doubt(db: Database, room: RoomId, ref: str) -> None:
    """The question in a deleted message. Call it while its rows are still there."""
    asked = [
        *_doubts(db, "asked_in = ? AND ref = ? AND ref != ''", room.key, ref),
        *_in_lines(db, "room = ? AND ref = ? AND ref != ''", room.key, ref),
    ]
    with db.transaction():
        _blank_all(db, asked)
        for of_class, at, _ in asked:  # whose minutes list it
            record.mark_stale(db, of_class, at)


def _blank_all(db: Database, quoted: Iterable[Quoted]) -> None:
    rooms: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for room, at, text in quoted:
        rooms[room][text] = min(at, rooms[room].get(text, at))
    for room, first_said in rooms.items():
        pattern = re.compile("|".join(map(re.escape, first_said)))
        for line, at, text in db.execute(
            "SELECT id, at, text FROM lines WHERE room = ? AND at >= ? AND kind = 'reply' "
            "AND text GLOB '*[\"#]*'",
            (room, min(first_said.values())),
        ).fetchall():
            if (new := pattern.sub(partial(_blank, first_said, at), text)) != text:
                db.execute(  # a list of points comes with a plot of them
                    "UPDATE lines SET text = ?, picture = '', alt = '' WHERE id = ?", (new, line)
                )
                record.mark_stale(db, room, at)
        for text in (text for text in first_said if text.startswith('"')):
            db.execute(  # in classes that could have quoted it; the + has SQLite go by `ended`
                "UPDATE classes SET state = replace(state, :text, :erased) "
                "WHERE (ended IS NULL OR ended >= :at) AND +room = :room AND instr(state, :text)",
                {
                    "text": json.dumps(text, ensure_ascii=False)[1:-1],
                    "erased": _ERASED,
                    "room": room,
                    "at": first_said[text],
                },
            )


def asked_outside(db: Database, room: RoomId, periods: Sequence[record.Period]) -> set[str]:
    """A room's questions from any other time, as the bot would quote them."""
    within = " OR ".join(["(at >= ? AND at < ?)"] * len(periods)) or "false"
    bounds = (at for period in periods for at in period)
    return {text for *_, text in _questions(db, f"room = ? AND NOT ({within})", room.key, *bounds)}


def _blank(first_said: dict[str, float], at: float, found: re.Match[str]) -> str:
    """What the bot said before they did was no quotation of theirs."""
    return _ERASED if first_said[found[0]] <= at else found[0]


def _doubts(db: Database, where: str, *values: str | float) -> Iterator[Quoted]:
    for room, at, text in db.execute(
        f"SELECT room, at, question FROM doubts WHERE {where}", values
    ):
        yield from ((room, at, quote(text, width)) for width in _WIDTHS)


def _questions(db: Database, where: str, *values: str | float) -> Iterator[Quoted]:
    """A doubt's row may have been dropped since, so the lines are read for questions too."""
    yield from _doubts(db, where, *values)
    yield from _in_lines(db, where, *values)


def _in_lines(db: Database, where: str, *values: str | float) -> Iterator[Quoted]:
    for room, at, text in db.execute(
        f"SELECT room, at, text FROM lines WHERE {where} AND kind = 'message'", values
    ):
        question = _ASKED.sub("", text, count=1)
        if question != text and " " in question:
            yield from ((room, at, quote(question, width)) for width in _WIDTHS)


def _points(db: Database, *whose: str | float) -> Iterator[Quoted]:
    rows = db.execute(f"SELECT room, at, number, x, label FROM board_points WHERE {_THEIRS}", whose)
    for room, at, number, x, label in rows:
        yield room, at, f"#{number} {Point(tuple(json.loads(x)), label)}"
