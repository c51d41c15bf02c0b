-- Erasures that the operator asked for in the shell. `at` is 0, so that only a whole erasure
-- takes the row with it.
CREATE TABLE erasures (person TEXT PRIMARY KEY, at REAL NOT NULL);

-- Stretches of time in which a room's files under logs/ may still show rows that have gone. The
-- room '' stands for the database's own files.
CREATE TABLE stale_files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    room TEXT NOT NULL,
    first REAL NOT NULL,
    last REAL NOT NULL
);

-- The times in which each room knew that its log was published.
CREATE TABLE public_periods (room TEXT NOT NULL, start REAL NOT NULL, end REAL);

-- Signs this home's commits, so that it knows its own branch.
CREATE TABLE publisher (mark TEXT NOT NULL);
INSERT INTO publisher VALUES (lower(hex(randomblob(8))));
