CREATE TABLE timetable (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    room TEXT NOT NULL,
    lesson TEXT NOT NULL,  -- for a weekly course, the one that it has got to
    due REAL NOT NULL,
    weekly TEXT NOT NULL,  -- the earliest slot left, as an ISO time with no zone; '' for one class
    made REAL NOT NULL,
    reminded REAL NOT NULL  -- the `due` that the room has been reminded of
);
CREATE INDEX timetable_by_room ON timetable (room, due);
