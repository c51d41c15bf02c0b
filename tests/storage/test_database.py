import sqlite3
from contextlib import closing
from pathlib import PurePosixPath, PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.core.messages import RoomId
from bot.errors import UserError
from bot.storage import database
from bot.transcript.logfiles import safe_name
from bot.transcript.store import lines


def test_a_newer_database_is_refused_and_left_alone(tmp_path):
    path = tmp_path / "new.db"
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    with pytest.raises(UserError, match="newer mentorbot"):
        database.connect(path)
    assert path.read_bytes() == before


def test_an_inner_transaction_fails_by_itself(tmp_path):
    with closing(database.connect(tmp_path / "a.db")) as db, db.transaction():
        lines.name_room(db, RoomId("n", "kept"), "kept", "kept")
        with pytest.raises(KeyError), db.transaction():
            lines.name_room(db, RoomId("n", "lost"), "lost", "lost")
            raise KeyError
        assert list(lines.titles(db).values()) == ["kept"]


def test_two_rooms_of_one_name_get_two_folders(tmp_path):
    first, second = RoomId("n", "1"), RoomId("n", "2")
    with closing(database.connect(tmp_path / "a.db")) as db:
        for room in (first, second, first):
            lines.name_room(db, room, "help", "n/help")
        assert lines.folder(db, first) == "n/help" != lines.folder(db, second)


@given(st.text() | st.sampled_from(["..", ".", "../x", "C:x", "nul", "CON.txt", "a\\b"]))
def test_any_name_is_one_file_name(name):
    safe = safe_name(name)
    assert safe not in (".", "..", "nul", "CON.txt")
    assert PurePosixPath(safe).name == PureWindowsPath(safe).name == safe
