"""A reply about a few points, for which only the picture is left to a worker."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace

from bot.chat import Reply, Via
from bot.errors import UserError
from bot.plots import Scene, png, sketch
from bot.services.context import Context
from bot.text import code


def can_share(ctx: Context) -> bool:
    """Only a worker knows the `Manner` in which a lesson's command draws."""
    return ctx.message.via is not Via.LESSON


async def drawn(ctx: Context, scene: Scene, answer: Callable[[], Awaitable[Reply]]) -> Reply:
    """The answer with the scene's picture. It is worked out, and saved, while a worker draws."""

    async def meanwhile() -> tuple[Reply, str]:
        return await answer(), sketch(scene)

    rest = asyncio.create_task(meanwhile())
    try:
        picture = await ctx.hub.workers.run(png, scene)
    except UserError:
        picture = None
    finally:
        reply, text = await rest
    if picture is None:
        return replace(reply, text=f"{reply.text} I failed to draw it: try {code('!plot')}.")
    return replace(reply, picture=replace(picture, text=text))
