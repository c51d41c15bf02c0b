CREATE TABLE doubts (
    id INTEGER PRIMARY KEY,
    room TEXT NOT NULL,  -- the class whose mentors see it
    number INTEGER NOT NULL,  -- within that room
    asked_in TEXT NOT NULL,
    person TEXT NOT NULL,
    name TEXT NOT NULL,
    at REAL NOT NULL,
    question TEXT NOT NULL,
    on_record INTEGER NOT NULL,  -- it was asked in the transcript, so the minutes may quote it
    ref TEXT NOT NULL,
    answer TEXT NOT NULL DEFAULT '',
    delivered INTEGER NOT NULL DEFAULT 0,
    kept INTEGER NOT NULL DEFAULT 0  -- the answer is now one of the group's notes
);
CREATE INDEX doubts_by_room ON doubts (room, number);
CREATE INDEX doubts_by_person ON doubts (person, at);
CREATE INDEX doubts_by_ref ON doubts (ref) WHERE ref != '';
CREATE INDEX doubts_waiting ON doubts (room) WHERE answer = '';
CREATE INDEX doubts_undelivered ON doubts (person) WHERE answer != '' AND NOT delivered;
CREATE INDEX doubts_kept ON doubts (id) WHERE kept;

-- So that a number that was dropped or erased never names another doubt.
CREATE TABLE doubt_numbers (room TEXT PRIMARY KEY, last INTEGER NOT NULL);
