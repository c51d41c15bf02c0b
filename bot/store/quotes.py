"""Someone's questions and points, where the bot went on to repeat them to others."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from bot.chat import RoomId
from bot.data.board import Point
from bot.store import record
from bot.store.database import Database
from bot.text import quote

_ASKED = re.compile(r"(?:\S+[:,] )?(?:\W*ask\b[:?]? ?)?")
_WIDTHS = (100, 120)  # of a question in a class's opening, and at the head of a kept note
_THEIRS = "person = ? AND at >= ?"
_ERASED = "(erased)"


def erase(db: Database, person: str, since: float) -> None:
    """Call it while their own rows are still there."""
    rooms: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for room, at, text in (*_questions(db, _THEIRS, person, since), *_points(db, person, since)):
        rooms[room][text] = min(at, rooms[room].get(text, at))
    for room, first_said in rooms.items():
        pattern = re.compile("|".join(map(re.escape, first_said)))
        for line, at, text in db.execute(
            "SELECT id, at, text FROM lines WHERE room = ? AND at >= ? AND kind = 'reply' "
            "AND person != ? AND text GLOB '*[\"#]*'",
            (room, min(first_said.values()), person),
        ).fetchall():
            if (new := pattern.sub(partial(_blank, first_said, at), text)) != text:
                db.execute("UPDATE lines SET text = ? WHERE id = ?", (new, line))
                record.mark_stale(db, room, at)
        for text in (text for text in first_said if text.startswith('"')):
            db.execute(
                "UPDATE classes SET state = replace(state, :text, :erased) "
                "WHERE room = :room AND instr(state, :text)",
                {
                    "text": json.dumps(text, ensure_ascii=False)[1:-1],
                    "erased": _ERASED,
                    "room": room,
                },
            )
    db.execute(
        "DELETE FROM discord_buttons WHERE command IN "
        f"(SELECT 'ask ' || question FROM doubts WHERE {_THEIRS} AND kept)",
        (person, since),
    )


def asked_outside(db: Database, room: RoomId, periods: Sequence[record.Period]) -> set[str]:
    """A room's questions from any other time, as the bot would quote them."""
    within = " OR ".join(["(at >= ? AND at < ?)"] * len(periods)) or "false"
    bounds = (at for period in periods for at in period)
    return {text for *_, text in _questions(db, f"room = ? AND NOT ({within})", room.key, *bounds)}


def _blank(first_said: dict[str, float], at: float, found: re.Match[str]) -> str:
    """What the bot said before they did was no quotation of theirs."""
    return _ERASED if first_said[found[0]] <= at else found[0]


def _questions(db: Database, where: str, *values: str | float) -> Iterator[tuple[str, float, str]]:
    """A doubt's row may have been dropped since, so their lines are read for questions too."""
    asked = [*db.execute(f"SELECT room, at, question FROM doubts WHERE {where}", values)]
    for room, at, text in db.execute(
        f"SELECT room, at, text FROM lines WHERE {where} AND kind = 'message'", values
    ):
        question = _ASKED.sub("", text, count=1)
        if question != text and " " in question:
            asked.append((room, at, question))
    return ((room, at, quote(text, width)) for room, at, text in asked for width in _WIDTHS)


def _points(db: Database, *whose: str | float) -> Iterator[tuple[str, float, str]]:
    rows = db.execute(f"SELECT room, at, number, x, label FROM board_points WHERE {_THEIRS}", whose)
    for room, at, number, x, label in rows:
        yield room, at, f"#{number} {Point(tuple(json.loads(x)), label)}"
