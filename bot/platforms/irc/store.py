"""The nicks and services accounts by which people on IRC are known again."""

from bot.storage.database import Database


def by_name(db: Database, network: str, userhost: str, nick: str) -> str | None:
    """Who has had this nick at this user@host, else one that differs by the marks clients add."""
    row = db.execute(
        "SELECT person FROM irc_names WHERE network = ? AND userhost = ? "
        "AND rtrim(nick, '_`') = ? COLLATE NOCASE ORDER BY nick = ? DESC, rowid LIMIT 1",
        (network, userhost, nick.rstrip("_`"), nick),
    ).fetchone()
    return row["person"] if row else None


def save_name(db: Database, network: str, userhost: str, nick: str, person: str, at: float) -> None:
    """A nick at a user@host stays with the first who had it."""
    db.execute(
        "INSERT INTO irc_names VALUES (?, ?, ?, ?, ?) ON CONFLICT (network, userhost, nick) "
        "DO UPDATE SET at = excluded.at WHERE person = excluded.person",
        (network, userhost, nick, person, at),
    )


def by_account(db: Database, network: str, account: str) -> tuple[str, float] | None:
    """The account's person, and the time from which their rows are provably its owner's."""
    row = db.execute(
        "SELECT person, proven_since FROM irc_accounts WHERE network = ? AND account = ?",
        (network, account),
    ).fetchone()
    return tuple(row) if row else None


def has_account(db: Database, person: str) -> bool:
    return bool(db.execute("SELECT 1 FROM irc_accounts WHERE person = ?", (person,)).fetchone())


def save_account(
    db: Database, network: str, account: str, owner: tuple[str, float], at: float
) -> None:
    db.execute(
        "INSERT OR REPLACE INTO irc_accounts VALUES (?, ?, ?, ?, ?)", (network, account, *owner, at)
    )


def last_seen(db: Database, person: str) -> tuple[str, str, str] | None:
    """Their latest nick and user@host, and their account if they have one."""
    row = db.execute(
        "SELECT nick, userhost, coalesce(account, '') FROM irc_names "
        "LEFT JOIN irc_accounts USING (person) WHERE person = ? ORDER BY irc_names.at DESC LIMIT 1",
        (person,),
    ).fetchone()
    return tuple(row) if row else None
