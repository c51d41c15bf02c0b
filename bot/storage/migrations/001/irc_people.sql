CREATE TABLE irc_names (
    network TEXT NOT NULL,
    userhost TEXT NOT NULL COLLATE NOCASE,
    nick TEXT NOT NULL COLLATE NOCASE,
    person TEXT NOT NULL,
    at REAL NOT NULL,  -- last used
    PRIMARY KEY (network, userhost, nick)
);
CREATE INDEX irc_names_by_person ON irc_names (person, at);

CREATE TABLE irc_accounts (
    network TEXT NOT NULL,
    account TEXT NOT NULL COLLATE NOCASE,
    person TEXT NOT NULL,
    proven_since REAL NOT NULL,
    at REAL NOT NULL,  -- last used
    PRIMARY KEY (network, account)
);
CREATE INDEX irc_accounts_by_person ON irc_accounts (person);
