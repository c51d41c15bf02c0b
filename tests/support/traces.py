"""Looking for what should be gone, in files and in git remotes."""

import asyncio
import subprocess
import sys

from bot.core.messages import Reply
from tests.support.chat import CLASS
from tests.support.learner import reply_to, state_of

BRANCH = "mentorbot-site"


def git(folder, *arguments):
    who = ("-c", "user.name=Someone", "-c", "user.email=someone@example.net")
    done = subprocess.run(["git", *who, *arguments], cwd=folder, capture_output=True, check=True)
    return done.stdout.decode(errors="replace").strip()


def bare(folder):
    folder.mkdir()
    git(folder, "init", "--bare", "--initial-branch=main")
    return folder


def published(remote):
    """Every object that a clone would get, unpacked."""
    objects = git(remote, "rev-list", "--all", "--objects", "--no-object-names").encode()
    command = ["git", "cat-file", "--batch"]
    done = subprocess.run(command, cwd=remote, input=objects, capture_output=True, check=True)
    return done.stdout.decode(errors="replace")


def _read(file):
    """A process that closes a database's file loses its locks on it, so another reads those."""
    if ".db" not in file.name:
        return file.read_bytes()
    show = "import sys; sys.stdout.buffer.write(open(sys.argv[1], 'rb').read())"
    return subprocess.check_output([sys.executable, "-IS", "-c", show, file])


def traces(folder, *words):
    """Each file that holds one of the words, in its name or its bytes, in any case."""
    files = {
        str(file.relative_to(folder)): _read(file) for file in folder.rglob("*") if file.is_file()
    }
    return {
        (name, word)
        for name, data in files.items()
        for word in words
        if word.lower().encode() in (name.encode() + data).lower()
    }


def tables_with(db, column=None):
    query = "SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c"
    rows = db.execute(f"{query} WHERE t.type = 'table'")
    return {table for table, own in rows if column in (own, None)}


def announce(chat, room=CLASS):
    """What an adapter does as it joins."""
    chat.env.sender.send(room, Reply(chat.env.config.record.notice()))


async def pushed(chat):
    """Wait until the publisher has nothing left to do."""
    publisher = chat.env.publisher
    async with asyncio.timeout(60):
        while await asyncio.sleep(0.01, True) and (
            publisher._due.is_set() or not publisher._due._waiters
        ):
            pass


async def sit_through(chat, people, room=CLASS, *, until=lambda state: False):
    while (state := state_of(chat, room)) and not until(state):
        for who in people if state.open_card else ():
            await chat.say(reply_to(state.open_card, right=False), who, room=room)
        if state_of(chat, room) == state or not room.private:
            await chat.say("!next", people[0] if room.private else "teacher", room=room)
