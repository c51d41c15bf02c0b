"""The transcript's full-text index, which triggers on `lines` keep up to date."""

import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import islice

from bot.core.messages import RoomId
from bot.storage.database import Database
from bot.text import clean, plain
from bot.transcript.store import lines
from bot.transcript.store.lines import Line

MOST_WORDS = 16
_MARK = "\x02"  # a control character, so in nobody's text
_TERM = re.compile(r"""["“]([^"“”]+)["”]|(\S+)""")
_MERGE_PAGES = 64  # a few milliseconds of work


@dataclass(frozen=True, slots=True)
class Hit:
    line: Line
    pieces: list[str]  # an excerpt; the second, fourth and so on are what matched

    @property
    def excerpt(self) -> str:
        return " ".join("".join(self.pieces).split())


def terms(query: str) -> list[str]:
    """The words and "quoted phrases" of a query. Nothing in it is an operator."""
    pieces = (phrase or word for phrase, word in _TERM.findall(clean(query)))
    return [term for term in pieces if any(letter.isalnum() for letter in term)]


def find(
    db: Database,
    room: RoomId,
    query: str,
    limit: int,
    *,
    prefix: str,
    before: int = 2**62,
    width: int = 40,
) -> list[Hit]:
    """The newest lines that hold every term, with excerpts of `width` words.

    Lines that are themselves searches, typed with `prefix` or the bot's name, are left out.
    """
    phrases = " ".join('"' + term.replace('"', '""') + '"' for term in terms(query)[:MOST_WORDS])
    if not phrases:
        return []
    db.execute(
        "UPDATE search_state SET indexed = (SELECT max(id) FROM lines)"
        " WHERE indexed < (SELECT max(id) FROM lines)"
    )
    rows = db.execute(
        "SELECT rowid, snippet(search, 0, :mark, :mark, '…', :width) FROM search"
        " WHERE search MATCH :match AND rowid < :before"
        " ORDER BY rowid DESC",
        {
            "match": f"place: r{room.key.encode().hex()}0 AND {{words name}}: ({phrases})",
            "mark": _MARK,
            "width": width,
            "before": before,
        },
    )
    bot = rf"@?{re.escape(lines.bot_name(db, room))}(?:bot|_*)\s*[:,]?\s*"
    marked = rf"(?:{re.escape(prefix)}|/)"
    searching = re.compile(rf"\s*(?:{bot}{marked}?|{marked})search\b", re.I)
    with closing(rows):
        hits = (Hit(lines.with_id(db, id_)[0], plain(text).split(_MARK)) for id_, text in rows)
        return list(islice((hit for hit in hits if not searching.match(hit.line.text)), limit))


def purge_deleted(db: Database) -> Iterator[None]:
    """Take the words of deleted and edited lines off the disk, in short steps.

    No search finds them from the moment they go, but the index only notes that they went, until
    its parts are merged. Run this outside a transaction, to its end.
    """
    pages = -_MERGE_PAGES  # a negative number starts a merge of all parts
    while db.execute("SELECT stale FROM search_state").fetchone()[0]:
        with db.transaction():
            if pages < 0:
                db.execute("UPDATE search_state SET stale = 2")  # a new deletion makes it 1 again
            changes = db.total_changes
            db.execute("INSERT INTO search (search, rank) VALUES ('merge', ?)", (pages,))
            finished = db.total_changes - changes < 2
            if finished:
                db.execute("UPDATE search_state SET stale = 0 WHERE stale = 2")
        pages = -_MERGE_PAGES if finished else _MERGE_PAGES
        yield
    busy_timeout = db.execute("PRAGMA busy_timeout").fetchone()[0]
    db.execute("PRAGMA busy_timeout = 0")  # never wait for a backup that is reading
    try:
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    finally:
        db.execute(f"PRAGMA busy_timeout = {busy_timeout}")
