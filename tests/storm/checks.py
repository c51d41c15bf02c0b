"""What must hold after a storm. Each check yields its complaints."""

import os
import re
import sqlite3
import time
from collections import Counter
from contextlib import closing, suppress

import psutil

from bot.text import plain
from tests.storm.room import ASKED, LEARNERS, VERDICT

# A command's number in its answer: σ(n), (n, 6) or the class bn. A weight may have the same digits.
_ECHOED = re.compile(r"(?:\((?=\d{6}[),])|\b[ab])(\d{6})")
SERVED_SECONDS = 20  # far above a fair wait, so that a loaded machine passes


def _rows(after, query, network):
    with closing(sqlite3.connect(after.home / "mentorbot.db")) as db:
        return db.execute(query, (f"{network}%",)).fetchall()


def _transcript(after, network, lines):
    """Every answered command, and its answer, is there once. No other is there twice."""
    times = Counter(re.findall(r"<(\w+)> (.*\d{6}.*)", "\n".join(lines)))
    answers = Counter()
    for (speaker, text), n in times.items():
        for number in set(_ECHOED.findall(text)) if speaker.startswith("mentor") else ():
            answers[text.partition(":")[0], int(number)] += n
    for ask in after.seen[network].asks:
        found = (times[ask.name, ask.text], answers[ask.name, ask.number])
        if max(found) > 1 or (ask.answer and not ask.excused and found != (1, 1)):
            yield f"{network}: {ask.name}'s {ask.text} and its answer are there {found} times"


def messages_in_the_database(after):
    query = "SELECT name, iif(recipient = '', '', recipient || ': ') || text FROM lines WHERE "
    for network in after.seen:
        rows = _rows(after, query + "room LIKE ?", network)
        yield from _transcript(after, network, [plain(f"<{who}> {text}") for who, text in rows])


def messages_in_the_log_files(after):
    for network in after.seen:
        files = after.home.glob(f"logs/{network}/#class/*.log")
        lines = [line for file in files for line in file.read_text("utf-8").splitlines()]
        yield from _transcript(after, network, lines)
        ((rows,),) = _rows(after, "SELECT count(*) FROM lines WHERE room LIKE ?", network)
        if (entries := sum(line[:1].isdigit() for line in lines)) != rows:
            yield f"{network}: the files have {entries} entries, and the database {rows}"


def plots(after):
    query = "SELECT DISTINCT picture FROM lines WHERE picture != '' AND room LIKE ?"
    for network in after.seen:
        for (name,) in _rows(after, query, network):
            file = after.home / "logs" / network / "#class" / name
            if not (file.exists() and b"IEND" in file.read_bytes()[-12:]):
                yield f"{network}: {name} is missing or cut off"


def points(after):
    query = "SELECT x ->> 0, number FROM board_points WHERE room LIKE ?"
    for network, seen in after.seen.items():
        rows = _rows(after, query, network)
        times, ids = Counter(x for x, _ in rows), dict(rows)
        for ask in seen.asks:
            allowed = (1,) if ask.answer else (0,) if ask.refused else (0, 1)
            if not ask.text.startswith("!add"):
                continue
            if times[ask.number] not in allowed:
                yield f"{network}: {ask} is on the board {times[ask.number]} times"
            elif ask.answer and f"#{ids[ask.number]} (" not in ask.answer:
                yield f"{network}: {ask} has become #{ids[ask.number]}"


def _marks(after, network):
    query = (
        "SELECT name, question, correct FROM answers JOIN attendance USING (class, person) "
        "WHERE answers.room LIKE ? ORDER BY answers.at"
    )
    rows = _rows(after, query, network)
    return [(name, int(question.removeprefix("storm/q")), right) for name, question, right in rows]


def votes(after):
    for network, seen in after.seen.items():
        marks = _marks(after, network)
        for key, n in Counter(mark[:2] for mark in marks).items():
            if n > 1:
                yield f"{network}: the vote {key} was marked {n} times"
        for key, right in seen.votes.items():
            if (*key, right) not in marks:
                yield f"{network}: the vote {key} was taken, but not marked as {right}"
        for verdict in filter(None, map(VERDICT.search, seen.said)):
            given = [right for _, n, right in marks if n == int(verdict[3])]
            if verdict[1] and (sum(given), len(given)) != (int(verdict[1]), int(verdict[2])):
                yield f"{network}: the room heard {verdict[0]!r}, but the marks are {given}"
        if not seen.votes:
            yield f"{network}: no vote was taken"


def scores(after):
    for network, seen in after.seen.items():
        marks = _marks(after, network)
        for name in LEARNERS:
            own = [right for who, _, right in marks if who == name]
            right, total, partial = seen.scores.get(name, (0, 0, False))
            # A guest is shown only their latest answers, and is told so, once the clock has leapt.
            shown = own[-total:] if partial else own
            if (right, total) != (sum(shown), len(shown)):
                yield f"{network}: {name} was told {seen.scores.get(name)}, with the marks {own}"


def the_class_went_on(after):
    for network, seen in after.seen.items():
        said = "\n".join(seen.said)
        steps = {
            "fits": re.findall(r"Fit (\d+) gets 8", said),
            "questions": ASKED.findall(said),
            "verdicts": [found[2] for found in VERDICT.findall(said)],
        }
        for kind, heard in steps.items():
            # What a frozen server never confirmed is sent again, so the room may hear it twice.
            if (order := [*map(int, dict.fromkeys(heard))]) != [*range(after.questions)]:
                yield f"{network}: the {kind} came as {order}"
        own = _rows(after, "SELECT text FROM lines WHERE room LIKE ? ORDER BY id", network)
        asked = [int(n) for (text,) in own for n in ASKED.findall(text)]
        if asked != sorted(asked):
            yield f"{network}: the class went back to an earlier question: {asked}"
        ended = _rows(after, "SELECT ended > 0 FROM classes WHERE room LIKE ?", network)
        minutes = list(after.home.glob(f"logs/{network}/#class/minutes-*.md"))
        if "That is the class" not in said or ended != [(1,)] or len(minutes) != 1:
            yield f"{network}: the class did not end, with a farewell and its minutes"


def the_others_were_served(after):
    for network, seen in after.seen.items():
        for fault, wait in seen.waits:
            if wait is None or wait > SERVED_SECONDS:
                yield f"{network}: the wait for an answer was {wait} s ({fault})"


def no_worker_is_left(after, patience=10):
    deadline = time.monotonic() + patience
    while (left := list(_survivors(after))) and time.monotonic() < deadline:
        time.sleep(0.1)
    yield from (f"process {pid} is still running" for pid in left)


def _survivors(after):
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if os.getsid(process.pid) in after.sessions and process.status() != "zombie":
                yield process.pid


def nothing_broke(after):
    with closing(sqlite3.connect(after.home / "mentorbot.db")) as db:
        if (verdict := db.execute("PRAGMA integrity_check").fetchall()) != [("ok",)]:
            yield f"the database is damaged: {verdict}"
    if after.exit_code:
        yield f"SIGTERM ended the bot with status {after.exit_code}"
    # Python itself prints one, from "<string>", if a worker's parent is killed as it is spawned.
    if found := re.search(r'.*\nTraceback.*\n(?!  File "<string>")(.*\n){0,20}', after.output):
        yield f"the operator's log has a traceback: {found[0]}"
    if found := re.search(r"!(sigmoid|add) \d{6}", after.output):
        yield f"the operator's log has a learner's words: {found[0]}"


CHECKS = (
    messages_in_the_database,
    messages_in_the_log_files,
    plots,
    points,
    votes,
    scores,
    the_class_went_on,
    the_others_were_served,
    no_worker_is_left,
    nothing_broke,
)
