"""One SQLite file in WAL mode, versioned by `PRAGMA user_version`.

Format version N is what the scripts in `migrations/001` to `migrations/N` build. A released
folder never changes. A commit takes microseconds and survives `kill -9`, so calls are synchronous.
"""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bot.config.home import make_private
from bot.errors import UserError

MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("[0-9]*"))


class NoSpace(UserError):
    """The database cannot be opened until its disk has room."""


class Database(sqlite3.Connection):
    """A connection on which each statement commits by itself, outside `transaction`."""

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. May nest; must not span an `await`."""
        outermost = not self.in_transaction
        self.execute("BEGIN IMMEDIATE" if outermost else "SAVEPOINT nested")
        try:
            yield
            self.execute("COMMIT" if outermost else "RELEASE nested")
        except BaseException:
            if outermost:
                self.rollback()
            elif self.in_transaction:  # a full disk has already rolled everything back
                self.execute("ROLLBACK TO nested")
                self.execute("RELEASE nested")
            raise


def is_full(error: BaseException) -> bool:
    """Whether a write failed for want of space, or at a quota."""
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    names = ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE", "SQLITE_IOERR_SHMOPEN")
    return getattr(error, "sqlite_errorname", "") in names


def files(path: Path) -> list[Path]:
    """The database, and the two files that SQLite keeps beside it while it is open."""
    return [path.with_name(path.name + ending) for ending in ("", "-wal", "-shm")]


def connect(path: Path) -> Database:
    """Open the file, creating it or bringing it up to the current format."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        for file in files(path):
            make_private(file)
        db = sqlite3.connect(path, isolation_level=None, factory=Database)
        db.row_factory = sqlite3.Row
        version = db.execute("PRAGMA user_version").fetchone()[0]
        if version > len(MIGRATIONS):
            db.close()
            raise UserError(
                f"{path} was written by a newer mentorbot (format {version}; this one reads up to "
                f"{len(MIGRATIONS)}). Upgrade mentorbot. The file was not changed."
            )
        db.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
        )
        for number, folder in enumerate(MIGRATIONS[version:], start=version + 1):
            script = "\n".join(file.read_text("utf-8") for file in sorted(folder.glob("*.sql")))
            db.executescript(f"BEGIN; {script}\nPRAGMA user_version = {number}; COMMIT;")
    except (OSError, sqlite3.Error) as error:
        if is_full(error):
            raise NoSpace(f"Cannot open the database {path}: its disk is full.") from None
        raise UserError(f"Cannot open the database {path}: {error}.") from None
    return db
