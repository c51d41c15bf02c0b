"""A command's result holds a scene. A worker draws it only when it is to be shown."""

import logging
from dataclasses import fields, replace

from bot.core.messages import Reply, Result
from bot.core.workers import Workers
from bot.errors import UserError
from bot.plots import render

log = logging.getLogger(__name__)


async def draw(workers: Workers, result: Result) -> Reply:
    """The result with its picture. The answer stands even if the picture fails."""
    reply = Reply(**{field.name: getattr(result, field.name) for field in fields(result)})
    if result.scene is None:
        return reply
    try:
        return replace(reply, scene=None, picture=await workers.run(render, result.scene))
    except Exception as error:
        if not isinstance(error, UserError):
            log.exception("A picture failed")
        return replace(reply, scene=None, text=f"{reply.text} I failed to draw it.")
