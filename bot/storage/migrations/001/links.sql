CREATE TABLE room_links (
    room TEXT PRIMARY KEY,
    token TEXT NOT NULL UNIQUE
);

CREATE TABLE personal_links (
    digest TEXT PRIMARY KEY,  -- of the token, so that a copy of the database opens nothing
    page TEXT NOT NULL,
    room TEXT NOT NULL,
    person TEXT NOT NULL,
    name TEXT NOT NULL,
    mentor INTEGER NOT NULL,
    at REAL NOT NULL
);
CREATE INDEX personal_links_by_person ON personal_links (room, person);
CREATE INDEX personal_links_by_age ON personal_links (page, at);

CREATE TABLE file_links (
    token TEXT PRIMARY KEY,
    line INTEGER NOT NULL REFERENCES lines ON DELETE CASCADE,
    path TEXT NOT NULL  -- from the room's folder
);
CREATE INDEX file_links_by_line ON file_links (line);
