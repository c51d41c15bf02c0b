CREATE TABLE boards (
    room TEXT PRIMARY KEY,
    locked INTEGER NOT NULL DEFAULT 0,
    degree INTEGER NOT NULL DEFAULT 1,
    l2 REAL
);

-- What can still be undone.
CREATE TABLE board_changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    room TEXT NOT NULL,
    person TEXT NOT NULL,
    at REAL NOT NULL,
    kind TEXT NOT NULL  -- add, move or clear
);
CREATE INDEX board_changes_by_person ON board_changes (room, person);

-- A point that was cleared or moved stays, hidden, for as long as that change can be undone.
CREATE TABLE board_points (
    room TEXT NOT NULL,
    number INTEGER NOT NULL,  -- as users see it
    person TEXT NOT NULL,
    at REAL NOT NULL,
    x TEXT NOT NULL,  -- a JSON list
    label TEXT NOT NULL,
    names TEXT NOT NULL,  -- a JSON list
    ref TEXT NOT NULL,  -- the message that added it, which may yet be edited
    added INTEGER REFERENCES board_changes ON DELETE SET NULL,
    removed INTEGER REFERENCES board_changes ON DELETE CASCADE
);
CREATE INDEX board_points_by_room ON board_points (room, number);
CREATE INDEX board_points_by_added ON board_points (added);
CREATE INDEX board_points_by_removed ON board_points (removed) WHERE removed IS NOT NULL;
