"""The room in which a lesson's own commands run."""

from bot.course.classroom.sandbox import open_sandbox
from tests.support.traces import tables_with


async def test_it_leaves_no_row_behind(chat):
    db = chat.env.db

    def used(room):
        query = "SELECT 1 FROM {} WHERE room = ?"
        return {t for t in tables_with(db, "room") if any(db.execute(query.format(t), (room.key,)))}

    with open_sandbox(chat.env.runner) as sandbox:
        for line in ("!add flowers degree=2", "!train spam", "!predict 3"):
            await sandbox.run(line)
        assert used(sandbox.room) >= {"board_points", "models"}
    assert not used(sandbox.room)
