"""`!mydata` and `!forgetme`. Both reach only as far back as `Person.proven_since`."""

import asyncio
import io
import re
import zipfile
from datetime import datetime
from math import ceil
from typing import Annotated

from bot.core.access import DESTROYS
from bot.core.context import Context
from bot.core.declaration import Example, command
from bot.core.messages import WHY_UNPROVEN, Attachment, Button, Call, Result
from bot.core.options import Option
from bot.errors import UserError
from bot.privacy import personal_data, store
from bot.privacy.eraser import CONFIRM_SECONDS, Eraser
from bot.text import clip, code, listing, one_line, quote

PAGE = 5  # items
_ITEM_CHARACTERS = 600
_ZIP_BYTES = 4_000_000
Part = Annotated[str, Option("A part to read here, and a page of it: lines 2")]


@command(
    "Record",
    examples=[
        Example("!mydata", "lines", ("hello",)),
        Example("!mydata lines", "hello", ("hello",)),
    ],
    logged_as="",
    private=True,
    reruns=False,
)
async def mydata(ctx: Context, part: Part = "") -> Result:
    """All that I have stored about you, in private.

    It comes as a file where one can be sent. `!mydata lines` reads one part out, newest first.
    On IRC without a services account, it goes back only as far as I have seen you without a break.
    """
    person = ctx.person
    parts = personal_data.of(ctx.env, person.id, person.proven_since)
    unproven = _unproven(ctx, "I cannot show")
    if not parts:
        return Result(unproven or "I have nothing stored about you.", values={"parts": {}})
    if part:
        return _page(parts, part)
    sizes = {name: len(items) for name, items in parts.items()}
    return Result(
        f"Stored about you: {listing(f'{name} ({n:,})' for name, n in sizes.items())}. "
        f"{code(f'!mydata {next(iter(parts))}')} reads a part out here, and {code('!forgetme')} "
        f"erases it all. {unproven}".strip(),
        file=await asyncio.to_thread(_file, person.id, parts),
        values={"parts": sizes},
    )


def _file(person: str, parts: dict[str, list[personal_data.Item]]) -> Attachment:
    text = personal_data.as_json(person, parts).encode()
    if len(text) < _ZIP_BYTES:
        return Attachment("mydata.json", text)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mydata.json", text)
    return Attachment("mydata.zip", packed.getvalue())


def _page(parts: dict[str, list[personal_data.Item]], wanted: str) -> Result:
    match = re.fullmatch(r"(\w+)(?:\s+(\d{1,9}))?", wanted.lower())
    if not match or match[1] not in parts:
        raise UserError(f"I have no {quote(wanted)} of yours. There is {listing(parts)}.")
    name, page, items = match[1], int(match[2] or 1), parts[match[1]][::-1]
    if not 1 <= page <= (pages := ceil(len(items) / PAGE)):
        raise UserError(f"Ask for a page from 1 to {pages}.")
    rows = [_item_line(item) for item in items[(page - 1) * PAGE : page * PAGE]]
    more = [f"Earlier: {code(f'!mydata {name} {page + 1}')}"] if page < pages else []
    return Result("\n".join([f"Your {name}, page {page} of {pages}:", *rows, *more]))


def _item_line(item: personal_data.Item) -> str:
    fields = dict(item)
    head = f"{fields.pop('at')[:16].replace('T', ' ')} {fields.pop('room', '')}".strip()
    if "kind" in fields and "text" in fields:
        text = f"<{fields.get('name', '')}> {fields['text']}"
    else:
        text = ", ".join(f"{key} {value}" for key, value in fields.items())
    return f"{head}: {clip(one_line(text), _ITEM_CHARACTERS)}"


@command(
    "Record",
    examples=[Example("!forgetme", "undone"), Example("!forgetme yes", "erased", ("!forgetme",))],
    access=DESTROYS,
    logged_as="",
    private=True,
    reruns=False,
)
async def forgetme(
    ctx: Context,
    eraser: Eraser,
    confirm: Annotated[str, Option("yes, once you have read the warning")] = "",
) -> Result:
    """Erase all that I have stored about you. I ask you to confirm it first.

    On IRC without a services account, it goes back only as far as I have seen you without a break.
    """
    env, person, word = ctx.env, ctx.person, confirm.lower().strip(" .!")
    warned = eraser.take_warning(person)
    if word in ("no", "cancel"):
        return Result("Nothing was erased.")
    confirmed = word in ("yes", "y", "confirm")
    if not (warned and confirmed):
        eraser.warn(person)
        unproven = _unproven(ctx, "I cannot erase")
        start = f"{unproven} From that time on, this" if unproven else "This"
        site = ", from the published site too" if env.config.record.publish else ""
        text = (
            f"{'Nothing is erased yet. ' if confirmed else ''}{start} erases your lines and my "
            f"answers to them, and your points, models, scores and doubts, in every room{site}. It "
            f"cannot be undone. To go ahead, send {code('!forgetme yes')} within "
            f"{CONFIRM_SECONDS // 60} minutes."
        )
        return Result(text, buttons=(Button("Erase it all", Call("forgetme", "yes")),))
    unproven = _unproven(ctx, "I did not erase")
    newer = any(not t.identity for t in store.rows_of(env.db, person.id, person.proven_since))
    await eraser.forget(person.id, person.proven_since, by_command=True)
    if unproven and not newer:
        return Result(f"{unproven} There was nothing newer, so nothing was erased.")
    done = f"{unproven} Only what is newer is erased." if unproven else "Done: your data is erased."
    site = " The published site follows with its next push." if env.config.record.publish else ""
    return Result(f"{done}{site} What you do from now on is recorded as usual.")


def _unproven(ctx: Context, verb: str) -> str:
    """What is out of this person's reach and why, or nothing if all is provably theirs."""
    if not store.has_earlier(ctx.env.db, ctx.person.id, ctx.person.proven_since):
        return ""
    since = datetime.fromtimestamp(ctx.person.proven_since, ctx.env.config.timezone)
    return (
        f"{verb} what is stored under this nick from before {since:%Y-%m-%d %H:%M %Z}. "
        f"{WHY_UNPROVEN} For that part, please ask whoever runs me."
    )
