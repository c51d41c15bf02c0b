-- A lesson or a quiz, running or over.
CREATE TABLE classes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    room TEXT NOT NULL,
    person TEXT NOT NULL,  -- whose private class it is; empty in a channel
    at REAL NOT NULL,
    ended REAL,
    lesson TEXT NOT NULL,  -- empty for a quiz
    title TEXT NOT NULL,
    source TEXT NOT NULL,  -- the lesson's file as the class began
    questions TEXT NOT NULL,  -- a quiz's, as a JSON list of ids
    state TEXT NOT NULL  -- the engine's, as JSON
);
CREATE INDEX classes_by_room ON classes (room, id);
CREATE INDEX classes_by_end ON classes (ended);
CREATE INDEX classes_by_lesson ON classes (room, lesson, at) WHERE lesson != '';
CREATE INDEX classes_by_person ON classes (person, at);

-- The plot of the step that a class is at.
CREATE TABLE class_pictures (
    class INTEGER PRIMARY KEY REFERENCES classes ON DELETE CASCADE,
    data BLOB NOT NULL,
    alt TEXT NOT NULL,
    text TEXT NOT NULL,
    format TEXT NOT NULL
);

CREATE TABLE class_sections (
    class INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    at REAL NOT NULL,
    title TEXT NOT NULL,
    points TEXT NOT NULL  -- a JSON list
);
CREATE INDEX class_sections_by_class ON class_sections (class);

-- A question as it was put, once it has closed.
CREATE TABLE class_questions (
    id INTEGER PRIMARY KEY,
    class INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    question TEXT NOT NULL,
    text TEXT NOT NULL,
    solution TEXT NOT NULL
);
CREATE INDEX class_questions_by_class ON class_questions (class);

CREATE TABLE attendance (
    class INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    room TEXT NOT NULL,
    person TEXT NOT NULL,
    at REAL NOT NULL,  -- when they came
    name TEXT NOT NULL,
    mentor INTEGER NOT NULL,
    seen REAL NOT NULL,
    vote TEXT NOT NULL,  -- this and the rest are for the open question only
    round INTEGER NOT NULL,
    hints INTEGER NOT NULL,
    PRIMARY KEY (class, person)
);
CREATE INDEX attendance_by_person ON attendance (person, at);

CREATE TABLE answers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    class INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    room TEXT NOT NULL,
    person TEXT NOT NULL,
    at REAL NOT NULL,
    question TEXT NOT NULL,  -- lesson/name
    topic TEXT NOT NULL,
    correct INTEGER NOT NULL,
    slip TEXT NOT NULL,  -- the wrong option, word or slip, where it is a known one
    asked INTEGER REFERENCES class_questions ON DELETE SET NULL  -- none for an exercise
);
CREATE INDEX answers_by_person ON answers (person, at);
CREATE INDEX answers_by_class ON answers (class);
CREATE INDEX answers_by_asking ON answers (asked);

-- Someone who has been lent an activity's model. Their own waits in `models`, under another room.
CREATE TABLE loans (
    class INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    opened INTEGER NOT NULL,  -- the activity
    room TEXT NOT NULL,
    person TEXT NOT NULL,
    at REAL NOT NULL,
    digest TEXT NOT NULL,  -- of the lent model's data
    PRIMARY KEY (room, person)
);
