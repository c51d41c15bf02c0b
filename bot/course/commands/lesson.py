"""Running a class, and taking part in one."""

import re
from collections.abc import Iterator
from typing import Annotated

from bot.core.access import OWN, READS, Access, Effect
from bot.core.arguments import nearest
from bot.core.context import Context
from bot.core.declaration import Example, command
from bot.core.messages import Result
from bot.core.options import Option
from bot.course.classroom import Classroom, Course
from bot.course.classroom.command_events import control, own_class, take_part
from bot.course.engine import wording
from bot.course.engine.events import Goto, Here, Lost, Pause, Resume, Skip, Stop
from bot.course.engine.lesson import Lesson
from bot.course.store import classes
from bot.errors import UserError
from bot.text import code, listing, quote

_VERBS = {
    "list": READS,
    "start": Access(Effect.SHARED, "start a class here. Send me that in private to take it"),
    "pause": Access(Effect.SHARED, "pause the class"),
    "resume": Access(Effect.SHARED, "resume the class"),
    "stop": Access(Effect.DESTROYS, "stop the class"),
    "goto": Access(Effect.SHARED, "jump in the class"),
}
_STARTED = ("!lesson start logistic",)
_RECAP_CHARACTERS = 700


def _suggestions(_: Context, course: Course) -> Iterator[str]:
    yield from (f"start {name}" for name in course.lessons())
    yield from (verb for verb in _VERBS if verb != "start")


Action = Annotated[
    str, Option("list, start NAME, pause, resume, stop or goto PART", suggest=_suggestions)
]


@command(
    "Class",
    examples=[Example("!lesson list", "logistic"), Example("!lesson start logistic", "Welcome")],
    actions=_VERBS,
    reruns=False,
)
async def lesson(ctx: Context, classroom: Classroom, action: Action = "") -> list[Result]:
    """List the lessons, or start, pause, resume or stop one.

    In a channel this is for mentors; in private anyone can take a lesson at their own pace.
    `!lesson goto 3` jumps to a part, by its number or its title.
    """
    verb, _, rest = " ".join(action.split()).partition(" ")
    verb = verb.lower() or "list"
    if verb == "list":
        return [_course(ctx, classroom)]
    if verb == "start":
        return await _start(ctx, classroom, rest)
    if verb not in _VERBS:
        meant = nearest(verb, _VERBS) or (verb in classroom.course.files() and f"start {verb}")
        hint = f"Did you mean {code(f'!lesson {meant} {rest}'.strip())}?" if meant else ""
        raise UserError(f"{code('!lesson')} takes {listing(_VERBS, 'or')}. {hint}".strip())
    session = own_class(ctx, classroom)
    if verb == "goto":
        step = session.lesson.start_of(_part(session.lesson, rest))
        return await control(ctx, classroom, Goto(step))
    if verb == "pause":
        session.apply(Pause("mentor"))
        return [Result(f"Paused. {code('!lesson resume')} goes on from here.")]
    if verb == "resume":
        if not (session.state.paused or session.state.solo):
            return [Result(f"The class is running. {code('!next')} moves it on.")]
        return await control(ctx, classroom, Resume())
    path = classroom.minutes.path(session.class_row)
    minutes = f" Minutes: {code(path.relative_to(ctx.env.home.state).as_posix())}" if path else ""
    await control(ctx, classroom, Stop())
    if classroom.current(ctx.room):
        return []  # the lesson that a quiz interrupted has said that it goes on
    return [Result(f"{session.lesson.title} has ended.{minutes}")]


def _course(ctx: Context, classroom: Classroom) -> Result:
    lessons = classroom.course.lessons()
    if not lessons:
        return Result("I have no lessons. Whoever runs me can add some.")
    start = f"{code(f'!lesson start {next(iter(lessons))}')} begins one, here or in private."
    titles = "; ".join(f"{code(name)} ({each.title})" for name, each in lessons.items())
    now = ""
    if session := classroom.current(ctx.room):
        now = f"{'Paused' if session.state.paused else 'Running'}: {session.lesson.title}. "
    return Result(
        f"{now}Lessons: {titles}. {start}",
        short=f"{now}Lessons: {', '.join(lessons)}.",
        values={"lessons": list(lessons)},
    )


async def _start(ctx: Context, classroom: Classroom, name: str) -> list[Result]:
    if not name:
        names = listing(classroom.course.lessons(), "or")
        raise UserError(f"Which lesson? {code('!lesson start NAME')} takes {names}.")
    await classroom.start(ctx.room, name, ctx.person)
    return []


def _part(lesson: Lesson, wanted: str) -> int:
    titles = [section.title.lower() for section in lesson.sections]
    if not titles:
        raise UserError(f"A quiz has no parts. {code('!next')} moves it on.")
    name = re.sub(r"^(?:part|section) ", "", wanted.lower())
    fits = [i for i, title in enumerate(titles) if name in (title, str(i + 1))]
    fits = fits or [i for i, title in enumerate(titles) if name in title and not name.isdigit()]
    if wanted and len(fits) == 1:
        return fits[0]
    parts = "; ".join(f"{n} {each.title}" for n, each in enumerate(lesson.sections, start=1))
    fault = f"{'Several parts fit' if fits else 'No part fits'} {quote(wanted)}." if wanted else ""
    raise UserError(f"{fault or 'Go to which part?'} {parts}.")


@command(
    "Class",
    name="next",
    examples=[Example("!next", "Who is here?", _STARTED)],
    access=Access(Effect.SHARED, "move the class on"),
    reruns=False,
)
async def next_(ctx: Context, classroom: Classroom) -> list[Result]:
    """Move the class on. An open question closes, and its answer is shown.

    In a channel this is for mentors.
    """
    return await control(ctx, classroom, Skip())


@command("Class", examples=[Example("!here", "Noted", _STARTED)], access=OWN, reruns=False)
async def here(ctx: Context, classroom: Classroom) -> list[Result]:
    """Answer the roll call, or say that you are following."""
    return await take_part(ctx, classroom, Here)


@command(
    "Class", examples=[Example("!lost", "!ask", _STARTED)], access=OWN, logged_as="", reruns=False
)
async def lost(ctx: Context, classroom: Classroom) -> list[Result]:
    """Ask for another explanation. Sent in private, it is anonymous."""
    return await take_part(ctx, classroom, lambda speaker: Lost(speaker, ctx.room.private))


@command("Class", examples=[Example("!recap", "only just begun", _STARTED)], private=True)
async def recap(ctx: Context, classroom: Classroom) -> Result:
    """Catch up on the class so far, or on the last one, in private."""
    session = classroom.class_of(ctx.room, ctx.person)
    if session and not session.is_quiz:
        rooms = [session.class_row.room]
    elif ctx.room.private:
        rooms = [ctx.room, *classroom.sender.platforms.rooms_of(ctx.person, ctx.room)]
    else:
        rooms = [ctx.room]
    if not (last := max(classes.last_lesson(ctx.env.db, room) for room in rooms)):
        raise UserError(f"There has been no class yet. {code('!lesson list')} shows the lessons.")
    minutes = classroom.minutes.of(last)
    running = minutes.ended is None
    past = minutes.sections[:-1] if running else minutes.sections
    points = [point for part in past for point in part.points]
    if len("".join(points)) > _RECAP_CHARACTERS:
        points = [point for part in past for point in part.points[:1]]
    paragraphs = [
        f"{minutes.title}, {'so far' if running else 'the last class'}: {' '.join(points)}"
    ]
    if not points:
        paragraphs = [f"{minutes.title} {'has only just begun' if running else 'ended early'}."]
    if running and minutes.sections:
        paragraphs.append(f"We are now at: {wording.sentence(minutes.sections[-1].title)}")
    if session and (card := session.state.open_card):
        paragraphs[-1] += f" Open now: {wording.card_message(card, solo=session.state.solo)}"
    return Result("\n".join(paragraphs))
