"""CI also runs this on the oldest supported SQLite, which lacks some of today's syntax."""

import ast
import re
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import bot
from bot.storage import database

STATEMENT = re.compile(r"(SELECT|INSERT|REPLACE|UPDATE|DELETE|WITH) [^{]*")


def statements():
    """Each whole statement in the source. Those that are put together from parts are left out."""
    for file in Path(bot.__file__).parent.rglob("*.py"):
        for parent in ast.walk(ast.parse(file.read_text("utf-8"))):
            if not isinstance(parent, ast.JoinedStr | ast.BinOp):
                for node in ast.iter_child_nodes(parent):
                    if isinstance(node, ast.Constant) and STATEMENT.fullmatch(str(node.value)):
                        yield f"{file.name}:{node.lineno}", node.value


def test_every_statement_compiles(tmp_path):
    found, faults = list(statements()), []
    with closing(database.connect(tmp_path / "mentorbot.db")) as db:
        db.execute("CREATE VIRTUAL TABLE notes USING fts5(a, b)")  # the bot has this one in memory
        for place, sql in found:
            try:
                with suppress(sqlite3.ProgrammingError):  # it compiled, and wants its parameters
                    db.execute(f"EXPLAIN {sql}")
            except sqlite3.OperationalError as error:
                faults.append(f"{place}: {error}")
    assert len(found) > 100 and faults == []
