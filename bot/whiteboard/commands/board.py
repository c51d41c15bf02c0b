"""`!board`."""

from typing import Annotated

from bot.core.access import OWN, Access, Effect
from bot.core.context import Context
from bot.core.declaration import Example, Uses, command
from bot.core.messages import Audience, Result, Via
from bot.core.options import Option
from bot.errors import UserError
from bot.text import code, quote
from bot.web.links import Links
from bot.whiteboard.boards import Boards

_ACTIONS = ("lock", "unlock")
Action = Annotated[str, Option("For mentors: lock or unlock", suggest=lambda _: _ACTIONS)]


@command(
    "Data",
    examples=[Example("!board", "link"), Example("!board lock", "locked")],
    access=OWN,
    actions={action: Access(Effect.SHARED, f"{action} the board") for action in _ACTIONS},
    uses=Uses.BOARD,
    reruns=False,
)
async def board(ctx: Context, boards: Boards, links: Links, action: Action = "") -> Result:
    """Your own link to the whiteboard, where you tap to add points.

    It is the board of `!add`, in a browser. After `!board lock` only mentors can change the
    board, here or there, until `!board unlock`.
    """
    if not action:
        return _link(ctx, links)
    action = action.lower()
    if action not in _ACTIONS:
        raise UserError(
            f"Send {code('!board')} alone, {code('!board lock')} or {code('!board unlock')}, "
            f"not {quote(action)}. To put points on it, use {code('!add')}."
        )
    locked = action == "lock"
    boards.lock(ctx.message, locked)
    text = "locked: only mentors can change it" if locked else "unlocked: anyone can add points"
    return Result(f"The board is {text}.", values={"locked": locked})


def _link(ctx: Context, links: Links) -> Result:
    if links.base(ctx.room) is None:
        return Result(
            f"There is no link to the whiteboard: {links.why_none(ctx.room)} "
            f"You can still add points here, as in {code('!add 2 1 blue')}."
        )
    if ctx.message.via is Via.LESSON:  # it speaks to the whole room
        return Result(f"Send {code('!board')} for your own link to the whiteboard.")
    url = links.personal("board", ctx.room, ctx.person)
    which = "your private" if ctx.room.private else "the"
    return Result(
        f"Your own link to {which} whiteboard, where you tap to add points: {url}",
        audience=Audience.PRIVATE,
        values={"url": url},
    )
