"""The room in which a lesson's own commands run."""

from bot.services.classroom.bench import bench
from tests.record.traces import tables_with


async def test_it_leaves_no_row_behind(chat):
    db = chat.hub.db

    def used(room):
        query = "SELECT 1 FROM {} WHERE room = ?"
        return {t for t in tables_with(db, "room") if any(db.execute(query.format(t), (room.key,)))}

    with bench(chat.hub.runner) as place:
        for line in ("!add flowers degree=2", "!train spam", "!predict 3"):
            await place.run(line)
        assert used(place.room) >= {"board_points", "models"}
    assert not used(place.room)
