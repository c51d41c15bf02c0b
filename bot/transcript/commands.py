"""`!log` and `!search`."""

from datetime import datetime
from typing import Annotated
from urllib.parse import urlencode

from bot.core.access import Access, Effect
from bot.core.context import Context
from bot.core.declaration import Example, command
from bot.core.messages import Audience, Result, RoomId
from bot.core.options import Option
from bot.core.platform import Platforms
from bot.errors import UserError
from bot.text import code, count, quote
from bot.transcript.store import lines
from bot.transcript.store import search as index
from bot.transcript.transcript import Transcript
from bot.web.links import Links

SHOWN = 3
_ACTIONS = {
    "renew": Access(Effect.DESTROYS, "renew this room's links"),
    "report": Access(Effect.OWN, "see the report"),
}
Action = Annotated[str, Option("For mentors: renew or report", suggest=lambda _: _ACTIONS)]


@command("Record", examples=[Example("!log", "link")], actions=_ACTIONS, reruns=False)
async def log(
    ctx: Context, links: Links, platforms: Platforms, transcript: Transcript, action: Action = ""
) -> Result:
    """The link to this room's transcript, with its plots, classes and minutes.

    For mentors, `!log report` sends attendance and progress in private, and `!log renew` ends
    every link to this room and makes a new one.
    """
    action = action.lower()
    if action and action not in _ACTIONS:
        raise UserError(
            f"Send {code('!log')} alone, {code('!log report')} or {code('!log renew')}, "
            f"not {quote(action)}. To find a line, use {code('!search')}."
        )
    if action and ctx.room.private:
        raise UserError(f"Send {code('!log ' + action)} in the class's channel.")
    rooms = _recorded_rooms(ctx, platforms, transcript)
    if action == "report":
        return _report(ctx, links)
    renewed = ""
    if action == "renew":
        links.renew(ctx.room)
        renewed = "Every earlier link to this room's transcript, plots and whiteboard has ended. "
    if links.base(ctx.room) is None:
        if (settings := ctx.env.config.record).publish and settings.site_url:
            return Result(f"{renewed}The transcript is published at {settings.site_url}")
        return Result(f"{renewed}There is no link to the transcript: {links.why_none(ctx.room)}")
    titles = lines.titles(ctx.env.db)
    urls = {titles[room]: links.record(room) for room in rooms}
    text = "\n".join(f"The transcript of {title}, live: {url}" for title, url in urls.items())
    return Result(renewed + text, values={"links": urls})


def _report(ctx: Context, links: Links) -> Result:
    if (url := links.personal("report", ctx.room, ctx.person)) is None:
        return Result(
            f"There is no link to the report: {links.why_none(ctx.room)} "
            f"In the shell, {code('mentorbot report')} gives the same."
        )
    return Result(
        f"Attendance and progress, for mentors only. This link lasts an hour: {url}",
        audience=Audience.PRIVATE,
        values={"url": url},
    )


@command(
    "Record",
    examples=[Example("!search learning rate", "too high", ("Is my learning rate too high?",))],
)
async def search(
    ctx: Context,
    links: Links,
    platforms: Platforms,
    transcript: Transcript,
    words: Annotated[str, Option("What to look for")],
) -> Result:
    """Find lines in this room's transcript, newest first.

    A line must hold every word, in any form: `weight` finds "weights". Words in "quotes" must
    stand together. In private, it searches the class channels that you are in.
    """
    if not 1 <= len(index.terms(words)) <= index.MOST_WORDS:
        raise UserError(
            f"Give me 1 to {index.MOST_WORDS} words to look for, as in {code('!search sigmoid')}."
        )
    env = ctx.env
    hits = [
        hit
        for room in _recorded_rooms(ctx, platforms, transcript)
        for hit in index.find(env.db, room, words, SHOWN + 1, prefix=env.config.prefix, width=14)
    ]
    hits.sort(key=lambda hit: hit.line.id, reverse=True)
    if not hits:
        return Result("No line in the transcript has those words.", values={"lines": []})
    excerpts = []
    for hit in hits[:SHOWN]:
        when = datetime.fromtimestamp(hit.line.at, env.config.timezone)
        heading = f"{when.day} {when:%b %H:%M} {hit.line.name}".strip()
        excerpts.append(f"{heading}: {quote(hit.excerpt, 100)}")
    head = f"The newest {SHOWN} matches" if len(hits) > SHOWN else count(len(hits), "match")
    page = links.record(hits[0].line.room)
    more = [f"In context: {page}search?{urlencode({'q': words})}"] if page else []
    return Result(
        "\n".join([f"{head}:", *excerpts, *more]),
        short=f"Newest match, {excerpts[0]}",
        logged_as=f"{head}.",  # others' words must go when their own lines do
        values={"lines": [{"id": hit.line.id, "at": hit.line.at} for hit in hits[:SHOWN]]},
    )


def _recorded_rooms(ctx: Context, platforms: Platforms, transcript: Transcript) -> list[RoomId]:
    """This room; in private, the speaker's class channels."""
    rooms = platforms.rooms_of(ctx.person, ctx.room) if ctx.room.private else [ctx.room]
    if recorded := [room for room in rooms if transcript.is_open(room)]:
        return recorded
    raise UserError("I keep no transcript here, so there is no link. Ask in the class's channel.")
