"""From a command to an event in the right class, and back to its replies."""

from collections.abc import Callable

from bot.core.context import Context
from bot.core.messages import Audience, Result, Via
from bot.course.classroom.answer_reader import speaker_of
from bot.course.classroom.rooms import Classroom
from bot.course.classroom.session import ClassSession, as_reply
from bot.course.engine.events import ControlEvent, LearnerEvent, Speaker
from bot.errors import UserError
from bot.text import from_markdown

_NO_CLASS = from_markdown("No class or quiz is running. Try `!lesson list` or `!quiz`.")
_CLOSED = Result("That one has closed.", audience=Audience.PRIVATE, refused=True)


def own_class(ctx: Context, classroom: Classroom) -> ClassSession:
    """The class of the room in which the command was sent."""
    if (session := classroom.current(ctx.room)) is None:
        raise UserError(_NO_CLASS.replace("running", "running here"))
    return session


async def control(ctx: Context, classroom: Classroom, event: ControlEvent) -> list[Result]:
    """Steer the room's own class, which speaks for itself."""
    await own_class(ctx, classroom).settle()
    session = own_class(ctx, classroom)
    if _is_stale(ctx, session):
        return [_CLOSED]
    session.apply(event)
    await _settle(classroom, session)
    return []


async def take_part(
    ctx: Context, classroom: Classroom, event: Callable[[Speaker], LearnerEvent]
) -> list[Result]:
    """Take part in the speaker's class, which from a private room may be in a channel."""
    if (session := classroom.class_of(ctx.room, ctx.person)) is None:
        raise UserError(_NO_CLASS)
    if _is_stale(ctx, session):
        return [_CLOSED]
    solo = session.state.solo  # read first, as the act may end the class
    responses = session.apply(event(speaker_of(ctx.message, seen=ctx.message.via is Via.TEXT)))
    if solo:
        await _settle(classroom, session)
    elif any(each.helps for each in responses):
        session.respond(ctx.message, responses)
        return []
    return [*map(as_reply, responses)]


def _is_stale(ctx: Context, session: ClassSession) -> bool:
    """Whether this is a tap on the buttons of an earlier activity."""
    message, state = ctx.message, session.state
    current = session.prompt(state.opened) if state.open_card else None
    return message.via is Via.BUTTON and bool(message.prompt) and message.prompt != current


async def _settle(classroom: Classroom, session: ClassSession) -> None:
    """Let the class say what it can say at once, and a lesson that a quiz gave way to as well."""
    await session.settle()
    if current := classroom.current(session.class_row.room):
        await current.settle()
