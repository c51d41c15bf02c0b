-- The last change that each whiteboard page asked for, so that one sent twice is made once.
CREATE TABLE board_receipts (
    room TEXT NOT NULL,
    person TEXT NOT NULL,
    at REAL NOT NULL,
    page TEXT NOT NULL,  -- a random name that the page gave itself
    number INTEGER NOT NULL,  -- a page numbers its changes, and sends one at a time
    answer TEXT NOT NULL,  -- JSON
    PRIMARY KEY (person, room, page)
);

-- With these defaults, a stored board keeps its fit.
ALTER TABLE boards ADD COLUMN scale INTEGER NOT NULL DEFAULT 0;
ALTER TABLE boards ADD COLUMN softmax INTEGER NOT NULL DEFAULT 0;

-- Boards are read from their rows each time, so no stamp has to say whether a copy is still good.
DROP TRIGGER board_point_added;
DROP TRIGGER board_point_changed;
DROP TRIGGER board_point_erased;
DROP TABLE board_stamps;
