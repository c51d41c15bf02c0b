"""`!schedule`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from typing import Annotated

from bot.core.access import READS, Access, Effect
from bot.core.arguments import nearest
from bot.core.context import Context
from bot.core.declaration import Example, command
from bot.core.messages import Result
from bot.core.options import Option
from bot.core.platform import Platforms
from bot.course.classroom import Course
from bot.course.store import timetable
from bot.course.store.timetable import ScheduledClass
from bot.course.timetable import REMINDER_SECONDS, Timetable, when
from bot.errors import UserError
from bot.text import code, count, from_markdown, quote
from bot.transcript.store import lines

MOST = 50  # in one room
MOST_DAYS = 730
APART_SECONDS = 25 * 60  # the shortest lesson
_LISTED = 8
_LIST = ("", "list", "show")
_CANCEL = ("cancel", "delete", "remove", "drop", "stop", "clear")
_HOW = from_markdown("`!schedule logistic friday 18:00` or `!schedule weekly friday 18:00`")
_WEEKLY = ("!schedule weekly friday 18:00",)


def _suggestions(_: Context, course: Course) -> Iterator[str]:
    yield from ("weekly friday 18:00", "cancel", "skip")
    yield from (f"{name} friday 18:00" for name in course.lessons())


Plan = Annotated[
    str, Option("A lesson and a time; weekly and a time; skip; or cancel", suggest=_suggestions)
]


@command(
    "Class",
    examples=[
        Example("!schedule logistic friday 6pm", "18:00"),
        Example(_WEEKLY[0], "every Friday"),
        Example("!schedule", "every Friday", _WEEKLY),
        Example("!schedule cancel 1", "Cancelled", _WEEKLY),
    ],
    access=Access(Effect.SHARED, "change the schedule"),
    actions=dict.fromkeys(_LIST, READS),
    reruns=False,
)
async def schedule(ctx: Context, table: Timetable, platforms: Platforms, plan: Plan = "") -> Result:
    """The coming classes. Mentors can add one, run the course weekly, or cancel.

    Times are in the group's time zone. I remind the channel half an hour before, and start the
    class myself. `!schedule skip` leaves out the weekly course's next date.
    """
    verb, _, rest = " ".join(plan.lower().split()).partition(" ")
    if verb in _LIST:
        return _listing(ctx, table, platforms)
    if ctx.room.private:
        raise UserError("Change the schedule in the class's channel.")
    if verb in _CANCEL:
        return _cancel(ctx, table, rest or ("all" if verb == "clear" else ""))
    if verb == "skip" and rest in ("", "next", "next week", "weekly"):
        return _skip(ctx, table)
    return _add(ctx, table, rest if verb in ("add", "start") else plan)


def _listing(ctx: Context, table: Timetable, platforms: Platforms) -> Result:
    env, rooms = ctx.env, [ctx.room, platforms.class_of(ctx.room)]
    rooms += platforms.rooms_of(ctx.person, ctx.room) if ctx.room.private else []
    entries = [entry for entry in timetable.entries(env.db) if entry.room in rooms]
    if not (entries := [entry for entry in entries if table.lessons_left(entry)]):
        return Result(f"No class is scheduled. A mentor can say {_HOW}.", values={"classes": []})
    titles = {room: title for room, title in lines.titles(env.db).items() if room != ctx.room}
    rows = [
        f"{entry.id}. {_describe(table, entry)}"
        + (f" in {titles[entry.room]}" if entry.room in titles else "")
        for entry in entries[:_LISTED]
    ]
    more = [f"And {len(entries) - _LISTED} later."] if len(entries) > _LISTED else []
    return Result(
        "\n".join([f"Coming classes ({env.config.timezone}):", *rows, *more]),
        short=f"Next: {_describe(table, entries[0])}.",
        values={"classes": [_values(table, entry) for entry in entries]},
    )


def _add(ctx: Context, table: Timetable, plan: str) -> Result:
    env, now = ctx.env, ctx.env.now()
    name, text = _split(table, plan)
    read = when.read(text, datetime.fromtimestamp(now, env.config.timezone))
    for word in read.rest.split():
        if meant := nearest(word, table.course.files()):
            raise UserError(f"I have no lesson {quote(word)}. Did you mean {code(meant)}?")
    if read.rest:
        raise UserError(
            f"I can't read {quote(read.rest)} as a lesson or as a part of a time in "
            f"{env.config.timezone}. Try {_HOW}; {code('!lesson list')} has the names."
        )
    due, others = read.wall.timestamp(), timetable.entries(env.db, ctx.room)
    entry = ScheduledClass(
        ctx.room,
        table.course.find(name).name if name else _next_lesson(ctx, table, others),
        due,
        read.wall.replace(tzinfo=None) if read.weekly else None,
        now,
        reminded=due if due - now <= REMINDER_SECONDS else 0,
    )
    _check(table, entry, others)
    entry = replace(entry, id=table.save(entry))
    reminder = "" if entry.reminded else " I will remind the channel half an hour before."
    return Result(
        f"Scheduled ({env.config.timezone}): {_describe(table, entry)}.{reminder} "
        f"{code(f'!schedule cancel {entry.id}')} takes it back.",
        short=f"Scheduled: {_describe(table, entry)}.",
        values=_values(table, entry),
    )


def _split(table: Timetable, plan: str) -> tuple[str, str]:
    """The lesson that a plan names, if any, and the rest of it."""
    plan = " ".join(plan.lower().split())
    course = table.course
    names = {lesson.title.lower(): name for name, lesson in course.lessons().items()}
    names |= {name: name for name in course.files()}
    name = ""
    for called in sorted(names, key=len, reverse=True):
        spelled = "-?".join(map(re.escape, called))  # "k-means" is kmeans
        plan, removed = re.subn(rf"""(?<!\S)["']?{spelled}["',:]?(?!\S)""", "", plan, count=1)
        if removed:
            name = names[called]
            break
    if re.search(r"\bcourse\b", plan) and not re.search(r"\b(weekly|every|each)\b", plan):
        plan += " weekly"
    return name, re.sub(r"\b(course|lesson|class)\b", "", plan)


def _next_lesson(ctx: Context, table: Timetable, others: list[ScheduledClass]) -> str:
    """The first that the room has neither had nor planned."""
    done = table.taught(ctx.room) | {each.lesson for each in others if not each.weekly}
    for name in table.course.lessons():
        if name not in done:
            return name
    raise UserError(f"This room has had or planned every lesson. Name one: {_HOW}.")


def _check(table: Timetable, entry: ScheduledClass, others: list[ScheduledClass]) -> None:
    start = when.spoken(entry.due, table.env.config.timezone)
    if entry.due <= entry.made:
        raise UserError(f"I read that as {start}, which has passed.")
    if entry.due > entry.made + MOST_DAYS * 86_400:
        raise UserError(f"I read that as {start}. I plan at most {MOST_DAYS} days ahead.")
    if len(others) >= MOST:
        raise UserError(f"A room can have at most {MOST} classes scheduled.")
    for other in others:
        cancel = code(f"!schedule cancel {other.id}")
        if entry.weekly and other.weekly:
            raise UserError(f"This room has a weekly course already. {cancel} ends it.")
        course, single = (entry, other) if entry.weekly else (other, entry)
        near = table.slot(course, single.due - APART_SECONDS) if course.weekly else course.due
        if abs(near - single.due) < APART_SECONDS:
            raise UserError(f"{start} clashes with {_describe(table, other)}. {cancel} makes room.")


def _cancel(ctx: Context, table: Timetable, which: str) -> Result:
    entries = timetable.entries(ctx.env.db, ctx.room)
    if not entries:
        raise UserError("No class is scheduled here.")
    if which in ("weekly", "course", "the course"):
        entries = [entry for entry in entries if entry.weekly]
    elif which not in ("", "all"):
        word = which.removeprefix("#").removesuffix(".")
        entries = [e for e in entries if word == str(e.id) or (word == e.lesson and not e.weekly)]
    if not entries or (len(entries) > 1 and which != "all"):
        raise UserError(
            f"Which one? Give its number from {code('!schedule')}, or say weekly or all."
        )
    what = _describe(table, entries[0]) if len(entries) == 1 else f"all {len(entries)}"
    for entry in entries:
        timetable.drop(ctx.env.db, entry)
    return Result(f"Cancelled: {what}.", values={"cancelled": [entry.id for entry in entries]})


def _skip(ctx: Context, table: Timetable) -> Result:
    env = ctx.env
    for entry in timetable.entries(env.db, ctx.room):
        if entry.weekly:
            table.save(later := table.skip_slot(entry))
            off = when.spoken(entry.due, env.config.timezone)
            return Result(
                f"No class on {off}. Next: {_describe(table, later)}.", values=_values(table, later)
            )
    raise UserError(f"This room has no weekly course. {code('!schedule cancel')} drops one class.")


def _describe(table: Timetable, entry: ScheduledClass) -> str:
    first, *later = table.lessons_left(entry) or [entry.lesson]
    text = f"{table.title(first)} on {when.spoken(entry.due, table.env.config.timezone)}"
    if entry.weekly:
        text += f", then every {entry.weekly:%A at %H:%M} ({count(len(later), 'more lesson')})"
    return text


def _values(table: Timetable, entry: ScheduledClass) -> dict[str, object]:
    lesson, *_ = table.lessons_left(entry) or [entry.lesson]
    at = datetime.fromtimestamp(entry.due, table.env.config.timezone).isoformat(timespec="seconds")
    return {"number": entry.id, "lesson": lesson, "at": at, "weekly": entry.weekly is not None}
