CREATE TABLE rooms (
    room TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    folder TEXT NOT NULL UNIQUE COLLATE NOCASE  -- under logs/
);

CREATE TABLE lines (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    room TEXT NOT NULL,
    at REAL NOT NULL,
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    name TEXT NOT NULL,
    person TEXT NOT NULL,
    recipient TEXT NOT NULL,
    ref TEXT NOT NULL,
    picture TEXT NOT NULL,
    alt TEXT NOT NULL,
    file TEXT NOT NULL,
    edited INTEGER NOT NULL
);
CREATE INDEX lines_by_time ON lines (room, at);
CREATE INDEX lines_by_ref ON lines (room, ref) WHERE ref != '';
CREATE INDEX lines_as_written ON lines (room, id);
CREATE INDEX lines_by_person ON lines (person, at);
CREATE INDEX lines_by_picture ON lines (room, picture) WHERE picture != '';
CREATE INDEX lines_by_file ON lines (room, file) WHERE file != '';
