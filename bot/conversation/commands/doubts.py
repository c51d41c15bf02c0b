"""`!doubts` and `!answer`."""

import re
from collections.abc import Iterator
from typing import Annotated

from bot.conversation import store
from bot.conversation.doubts import Doubts
from bot.core.access import DESTROYS, OWN, SHARED, Access, Effect
from bot.core.context import Context
from bot.core.declaration import Example, command
from bot.core.messages import Audience, Result
from bot.core.options import Option, one_of
from bot.errors import UserError
from bot.text import code, count, quote

LISTED = 8
_WHICH_CLASS = "I can't tell which class you mean. Send that in its channel."
_UNANSWERED = "!ask what is a transformer?"


@command(
    "Doubts",
    examples=[
        Example("!doubts", "transformer", given=(_UNANSWERED,)),
        Example("!doubts drop 1", "Dropped", given=(_UNANSWERED,)),
    ],
    actions={"drop": DESTROYS, "send": SHARED, "cancel": OWN},
    reruns=False,
)
async def doubts(
    ctx: Context,
    service: Doubts,
    action: Annotated[str, Option("A number to list from, or drop and a number")] = "",
) -> list[Result]:
    """The questions that wait for a mentor.

    `!doubts 9` lists from number 9 on. `!doubts drop 3` removes one, or a kept answer: mentors
    may drop any, and you your own. In private, `!doubts send` passes on the question that I could
    not answer. Only mentors can read those, and only in private.
    """
    if action.lower() in ("send", "cancel"):
        return [_decide(ctx, service, send=action.lower() == "send")]
    match = re.fullmatch(r"(drop\s+)?#?(\d{1,9})|", action.lower())
    if match is None:
        raise UserError(f"Use {code('!doubts')} or {code('!doubts drop 3')}, not {quote(action)}.")
    if not match[1]:
        return _listed(ctx, service, int(match[2] or 0))
    doubt = _numbered(ctx, service, int(match[2]))
    # In a channel, dropping a private doubt as its asker would show whose it was.
    if not (ctx.person.mentor or (doubt.asker == ctx.person and doubt.asked_in == ctx.room)):
        raise UserError("Only a mentor can drop that, or its asker where they asked it.")
    store.drop(ctx.env.db, doubt)
    return [Result(f"Dropped doubt {doubt.number}.")]


def _decide(ctx: Context, service: Doubts, *, send: bool) -> Result:
    if not ctx.room.private:
        raise UserError("That is for a question that you asked me in private. Send it there.")
    if not (offer := service.take_offer(ctx.person)):
        raise UserError("I hold no question of yours. Please ask it again.")
    if not send:
        return Result("All right. I did not keep it.")
    if (number := service.file(offer.message, offer.question)) is None:
        raise UserError("I could not pass it on. Please ask a mentor in the class.")
    question = quote(offer.question, 120)
    return Result(f"{question} waits for a mentor as doubt {number}, without your name.")


def _listed(ctx: Context, service: Doubts, first: int) -> list[Result]:
    """A room sees the questions that were asked in it. The others go to a mentor in private."""
    room = service.class_of(ctx.room, ctx.person)
    if room is None:
        raise UserError(_WHICH_CLASS)
    waiting = [doubt for doubt in store.waiting(ctx.env.db, room) if doubt.number >= first]
    if not waiting:
        return [Result(f"No doubts are waiting. {code('!ask')} is always open.")]
    for_them = [d for d in waiting if d.private and (ctx.person.mentor or d.asked_in == ctx.room)]
    shown = [d for d in waiting if not d.private or (ctx.room.private and d in for_them)]
    summary = f"{count(len(waiting), 'doubt')} waiting."
    if hidden := len(waiting) - len(shown):
        summary += f" {hidden} asked in private, for mentors only."
    text = "\n".join([summary, *_rows(shown)])
    replies = [Result(text, logged_as=summary, values={"waiting": len(waiting)})]
    if for_them and not ctx.room.private:
        text = "\n".join(["Asked in private, so best answered in private:", *_rows(for_them)])
        replies.append(Result(text, audience=Audience.PRIVATE))
    return replies


def _rows(waiting: list[store.Doubt]) -> Iterator[str]:
    for doubt in waiting[:LISTED]:
        signed = "anonymous" if doubt.private else doubt.asker.name
        yield f"{doubt.number}. {quote(doubt.question, 200)} ({signed})"
    if len(waiting) > LISTED:
        yield f"More: {code(f'!doubts {waiting[LISTED].number}')}."
    if waiting:
        yield f"Mentors reply with {code(f'!answer {waiting[0].number} …')}"


@command(
    "Doubts",
    examples=[Example("!answer 1 A network for text. keep=yes", "kept", given=(_UNANSWERED,))],
    access=Access(Effect.SHARED, "answer a doubt", in_private=False),
    reruns=False,
)
async def answer(
    ctx: Context,
    service: Doubts,
    reply: Annotated[str, Option("The doubt's number, then your answer")],
    *,
    keep: Annotated[str, Option("yes keeps it as a note for this group", one_of("yes", "no"))] = "",
) -> Result:
    """For mentors: answer a waiting doubt. It reaches the asker.

    With `keep=yes` I give the same answer to whoever asks that in this group again.
    """
    match = re.fullmatch(r"#?(\d{1,9})\b[.:,]?\s*(.*)", reply, re.S)
    if match is None:
        raise UserError(f"Start with the doubt's number, from {code('!doubts')}.")
    doubt, text = _numbered(ctx, service, int(match[1])), " ".join(match[2].split())
    if not (text or (doubt.answer and keep == "yes")):
        raise UserError(f"Put your answer after the number: {code(f'!answer {doubt.number} …')}")
    if text:
        service.answer(doubt, text)
    if keep == "yes":
        store.keep(ctx.env.db, doubt)
        return Result(f"Doubt {doubt.number} is answered, and kept as a note for this group.")
    later = code(f"!answer {doubt.number} keep=yes")
    return Result(f"Doubt {doubt.number} is answered. {later} keeps that as a note.")


def _numbered(ctx: Context, service: Doubts, number: int) -> store.Doubt:
    """Each class counts its own doubts, so in private the number must fit only one."""
    rooms = service.classes_of(ctx.room, ctx.person)
    candidates = [doubt for room in rooms if (doubt := store.numbered(ctx.env.db, room, number))]
    candidates = [doubt for doubt in candidates if doubt.asked_in == ctx.room] or candidates
    if len(candidates) > 1 or not rooms:
        raise UserError(_WHICH_CLASS)
    if not candidates:
        raise UserError(f"There is no doubt {number}. {code('!doubts')} lists them.")
    return candidates[0]
