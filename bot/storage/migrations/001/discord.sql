-- How far each logged channel or thread has been read. Message ids grow with time.
CREATE TABLE discord_rooms (
    room TEXT PRIMARY KEY,
    channel INTEGER NOT NULL,  -- the class channel: a thread's parent
    first INTEGER NOT NULL,  -- logging began after this message
    last INTEGER NOT NULL,
    heard REAL NOT NULL,  -- the time of the latest message or edit, by Discord's clock
    notice TEXT NOT NULL  -- the logging notice that the room was given
);

-- Where people were met. A row for their private room means that they have used the bot.
CREATE TABLE discord_visits (
    person TEXT NOT NULL,
    room TEXT NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (person, room)
);

-- The bot's own messages.
CREATE TABLE discord_sent (
    message INTEGER PRIMARY KEY,
    channel INTEGER NOT NULL,
    ref TEXT NOT NULL,  -- what it answers
    line INTEGER NOT NULL,  -- in the transcript, or 0
    person TEXT NOT NULL,
    at REAL NOT NULL
);
CREATE INDEX discord_sent_by_ref ON discord_sent (ref) WHERE ref != '';
CREATE INDEX discord_sent_by_channel ON discord_sent (channel);
CREATE INDEX discord_sent_by_person ON discord_sent (person);

CREATE TABLE discord_buttons (
    id TEXT PRIMARY KEY,  -- Discord's custom_id
    label TEXT NOT NULL,
    command TEXT NOT NULL,
    asks TEXT NOT NULL,
    prompt TEXT NOT NULL,
    person TEXT NOT NULL,
    at REAL NOT NULL
);
CREATE INDEX discord_buttons_by_person ON discord_buttons (person);

-- Questions whose buttons Discord still shows as open.
CREATE TABLE discord_prompts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    room TEXT NOT NULL,
    prompt TEXT NOT NULL,
    buttons TEXT NOT NULL,  -- their ids, split by spaces
    person TEXT NOT NULL,
    at REAL NOT NULL,
    channel INTEGER NOT NULL DEFAULT 0,
    message INTEGER NOT NULL DEFAULT 0,  -- 0 until it is sent
    content TEXT NOT NULL DEFAULT '',
    status TEXT NOT NULL DEFAULT '',
    closed INTEGER NOT NULL DEFAULT 0
);
