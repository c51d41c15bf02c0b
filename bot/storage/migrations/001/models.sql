-- Each person has one model in each room. The room's latest is the one with the highest id.
CREATE TABLE models (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    room TEXT NOT NULL,
    person TEXT NOT NULL,
    at REAL NOT NULL,
    fit TEXT NOT NULL,  -- this and the next two are JSON
    settings TEXT NOT NULL,
    walk TEXT NOT NULL,
    task TEXT NOT NULL,
    digest TEXT NOT NULL,  -- of the data that it was fitted on
    on_board INTEGER NOT NULL,  -- if so, the board has its data
    UNIQUE (room, person)
);
CREATE INDEX models_by_age ON models (room, id);
CREATE INDEX models_by_person ON models (person);

-- Apart from its model, so that a new fit of the same data does not write it again.
CREATE TABLE model_data (
    room TEXT NOT NULL,
    person TEXT NOT NULL,
    at REAL NOT NULL,
    size INTEGER NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (room, person)
);
CREATE INDEX model_data_by_size ON model_data (size);
CREATE INDEX model_data_by_person ON model_data (person);

-- Each person's last !predict, which may have used someone else's model.
CREATE TABLE predictions (
    room TEXT NOT NULL,
    person TEXT NOT NULL,
    at REAL NOT NULL,
    model INTEGER NOT NULL,
    point TEXT NOT NULL,
    PRIMARY KEY (room, person)
);
CREATE INDEX predictions_by_person ON predictions (person);
