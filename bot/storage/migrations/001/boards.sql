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
CREATE INDEX board_changes_by_author ON board_changes (person);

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

-- Tells whether a copy of a room's points is still good. It is random, not a count, so that it does
-- not come round again after a rollback.
CREATE TABLE board_stamps (room TEXT PRIMARY KEY, stamp INTEGER NOT NULL);
CREATE TRIGGER board_point_added AFTER INSERT ON board_points BEGIN
    INSERT OR REPLACE INTO board_stamps VALUES (new.room, random());
END;
CREATE TRIGGER board_point_changed
AFTER UPDATE OF room, number, person, at, x, label, names, removed ON board_points BEGIN
    UPDATE board_stamps SET stamp = random() WHERE room = old.room;
END;
CREATE TRIGGER board_point_erased AFTER DELETE ON board_points WHEN old.removed IS NULL BEGIN
    UPDATE board_stamps SET stamp = random() WHERE room = old.room;
END;
