"""From a command to an event in the right class, and back to its replies."""

from collections.abc import Callable

from bot.chat import Audience, Result, Via
from bot.errors import UserError
from bot.services.classroom.ears import who
from bot.services.classroom.rooms import Classroom
from bot.services.classroom.sitting import Sitting, as_reply
from bot.services.context import Context
from bot.teaching.events import Act, Control, Who
from bot.text import from_markdown

_NO_CLASS = from_markdown("No class or quiz is running. Try `!lesson list` or `!quiz`.")
_CLOSED = Result("That one has closed.", audience=Audience.PRIVATE, refused=True)


def own_class(ctx: Context, classroom: Classroom) -> Sitting:
    """The class of the room in which the command was sent."""
    if (sitting := classroom.current(ctx.room)) is None:
        raise UserError(_NO_CLASS.replace("running", "running here"))
    return sitting


async def control(ctx: Context, classroom: Classroom, event: Control) -> list[Result]:
    """Steer the room's own class, which speaks for itself."""
    await own_class(ctx, classroom).settle()
    sitting = own_class(ctx, classroom)
    if _is_stale(ctx, sitting):
        return [_CLOSED]
    sitting.apply(event)
    await _settle(classroom, sitting)
    return []


async def act(ctx: Context, classroom: Classroom, event: Callable[[Who], Act]) -> list[Result]:
    """Take part in the speaker's class, which from a private room may be in a channel."""
    if (sitting := classroom.class_of(ctx.room, ctx.person)) is None:
        raise UserError(_NO_CLASS)
    if _is_stale(ctx, sitting):
        return [_CLOSED]
    solo = sitting.state.solo  # read first, as the act may end the class
    responses = sitting.apply(event(who(ctx.message, seen=ctx.message.via is Via.TEXT)))
    if solo:
        await _settle(classroom, sitting)
    elif any(each.helps for each in responses):
        sitting.respond(ctx.message, responses)
        return []
    return [*map(as_reply, responses)]


def _is_stale(ctx: Context, sitting: Sitting) -> bool:
    """Whether this is a tap on the buttons of an earlier activity."""
    message, state = ctx.message, sitting.state
    current = sitting.prompt(state.opened) if state.open_card else None
    return message.via is Via.BUTTON and bool(message.prompt) and message.prompt != current


async def _settle(classroom: Classroom, sitting: Sitting) -> None:
    """Let the class say what it can say at once, and a lesson that a quiz gave way to as well."""
    await sitting.settle()
    if current := classroom.current(sitting.held.room):
        await current.settle()
