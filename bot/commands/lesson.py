"""Running a class, and taking part in one."""

import re
from collections.abc import Iterator
from typing import Annotated

from bot.chat import Reply
from bot.errors import UserError
from bot.services.arguments import nearest
from bot.services.classroom import Classroom, Course, MinuteBook
from bot.services.classroom.acts import act, control, own_class
from bot.services.context import Context
from bot.services.declaration import Example, Option, command
from bot.services.post import Post
from bot.store import classes
from bot.teaching import wording
from bot.teaching.lesson import Lesson
from bot.teaching.state import Goto, Here, Lost, Pause, Resume, Skip, Stop
from bot.text import code, listing, quote

_VERBS = ("list", "start", "pause", "resume", "stop", "goto")
_STARTED = ("!lesson start logistic",)
_RECAP_CHARACTERS = 700


def _suggestions(ctx: Context) -> Iterator[str]:
    yield from (f"start {name}" for name in ctx.hub.get(Course).lessons())
    yield from (verb for verb in _VERBS if verb != "start")


Action = Annotated[
    str, Option("list, start NAME, pause, resume, stop or goto PART", suggest=_suggestions)
]


@command(
    "Class",
    examples=[Example("!lesson list", "logistic"), Example("!lesson start logistic", "Welcome")],
    reruns=False,
)
async def lesson(ctx: Context, action: Action = "") -> list[Reply]:
    """List the lessons, or start, pause, resume or stop one.

    In a channel this is for mentors; in private anyone can take a lesson at their own pace.
    `!lesson goto 3` jumps to a part, by its number or its title.
    """
    verb, _, rest = " ".join(action.split()).partition(" ")
    verb = verb.lower() or "list"
    if verb == "list":
        return [_course(ctx)]
    if verb == "start":
        return await _start(ctx, rest)
    if verb not in _VERBS:
        meant = nearest(verb, _VERBS) or (verb in ctx.hub.get(Course).files() and f"start {verb}")
        hint = f"Did you mean {code(f'!lesson {meant} {rest}'.strip())}?" if meant else ""
        raise UserError(f"{code('!lesson')} takes {listing(_VERBS, 'or')}. {hint}".strip())
    ctx.require_mentor(f"{'jump in' if verb == 'goto' else verb} the class")
    sitting, state = own_class(ctx)
    if verb == "goto":
        return await control(ctx, Goto(sitting.lesson.start_of(_part(sitting.lesson, rest))))
    if verb == "pause":
        sitting.apply(Pause("mentor"))
        return [Reply(f"Paused. {code('!lesson resume')} goes on from here.")]
    if verb == "resume":
        if not (state.paused or state.solo):
            return [Reply(f"The class is running. {code('!next')} moves it on.")]
        return await control(ctx, Resume())
    path = ctx.hub.get(MinuteBook).path(sitting.held)
    minutes = f" Minutes: {code(path.relative_to(ctx.hub.home.state).as_posix())}" if path else ""
    await control(ctx, Stop())
    if ctx.hub.get(Classroom).current(ctx.room):
        return []  # the lesson that a quiz interrupted has said that it goes on
    return [Reply(f"{sitting.lesson.title} has ended.{minutes}")]


def _course(ctx: Context) -> Reply:
    lessons = ctx.hub.get(Course).lessons()
    if not lessons:
        return Reply("I have no lessons. Whoever runs me can add some.")
    start = f"{code(f'!lesson start {next(iter(lessons))}')} begins one, here or in private."
    titles = "; ".join(f"{code(name)} ({each.title})" for name, each in lessons.items())
    found = ctx.hub.get(Classroom).current(ctx.room)
    now = (
        f"{'Paused' if found[1].paused else 'Running'}: {found[0].lesson.title}. " if found else ""
    )
    return Reply(
        f"{now}Lessons: {titles}. {start}",
        short=f"{now}Lessons: {', '.join(lessons)}.",
        values={"lessons": list(lessons)},
    )


async def _start(ctx: Context, name: str) -> list[Reply]:
    if not (ctx.person.mentor or ctx.room.private):
        raise UserError("Only a mentor can start a class here. Send me that in private to take it.")
    if not name:
        names = listing(ctx.hub.get(Course).lessons(), "or")
        raise UserError(f"Which lesson? {code('!lesson start NAME')} takes {names}.")
    await ctx.hub.get(Classroom).start(ctx.room, name, ctx.person)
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


@command("Class", name="next", examples=[Example("!next", "Who is here?", _STARTED)], reruns=False)
async def next_(ctx: Context) -> list[Reply]:
    """Move the class on. An open question closes, and its answer is shown.

    In a channel this is for mentors.
    """
    ctx.require_mentor("move the class on")
    return await control(ctx, Skip())


@command("Class", examples=[Example("!here", "Noted", _STARTED)], reruns=False)
async def here(ctx: Context) -> list[Reply]:
    """Answer the roll call, or say that you are following."""
    return await act(ctx, Here)


@command("Class", examples=[Example("!lost", "!ask", _STARTED)], logged_as="", reruns=False)
async def lost(ctx: Context) -> list[Reply]:
    """Ask for another explanation. Sent in private, it is anonymous."""
    return await act(ctx, lambda who: Lost(who, ctx.room.private))


@command("Class", examples=[Example("!recap", "only just begun", _STARTED)], private=True)
async def recap(ctx: Context) -> Reply:
    """Catch up on the class so far, or on the last one, in private."""
    found = ctx.hub.get(Classroom).class_of(ctx.room, ctx.person)
    if found and found[0].lesson.name:
        rooms = [found[0].held.room]
    elif ctx.room.private:
        rooms = [ctx.room, *ctx.hub.get(Post).rooms_of(ctx.person, ctx.room)]
    else:
        rooms = [ctx.room]
    if not (last := max(classes.last_lesson(ctx.hub.db, room) for room in rooms)):
        raise UserError(f"There has been no class yet. {code('!lesson list')} shows the lessons.")
    minutes = ctx.hub.get(MinuteBook).of(last)
    running = minutes.ended is None
    past = minutes.sections[:-1] if running else minutes.sections
    points = [point for part in past for point in part.points]
    if len("".join(points)) > _RECAP_CHARACTERS:
        points = [point for part in past for point in part.points[:1]]
    said = [f"{minutes.title}, {'so far' if running else 'the last class'}: {' '.join(points)}"]
    if not points:
        said = [f"{minutes.title} {'has only just begun' if running else 'ended early'}."]
    if running and minutes.sections:
        said.append(f"We are now at: {wording.sentence(minutes.sections[-1].title)}")
    if found and (card := found[1].open_card):
        said[-1] += f" Open now: {wording.asking(card, solo=found[1].solo)}"
    return Reply("\n".join(said))
