"""`!ask`, `!doubts` and `!answer`."""

import re
from dataclasses import replace
from functools import partial
from typing import Annotated

from bot.chat import Button, Message, Person, Reply, RoomId, Via
from bot.errors import UserError
from bot.services.arguments import one_of
from bot.services.context import Context
from bot.services.declaration import Example, Option, command
from bot.services.dispatcher import Dispatcher
from bot.services.doubts import Doubts
from bot.services.doubts.gallery import Gallery
from bot.services.doubts.library import Library
from bot.store import doubts as store
from bot.teaching import sums
from bot.teaching.notes import Note
from bot.text import code, count, from_markdown, listing, quote

MAX_QUESTION = 1000
LISTED = 8
_COURTESIES = {
    r"(hi|hello|hey|yo|good (morning|afternoon|evening))( there| all| mentor| bot)?": (
        "Hello! Ask me about the course, or try `!help`."
    ),
    r"(ok,? )?(thanks?( you)?|thx|ty|cheers)(,? (a lot|so much|mentor|bot|that help\w+))*": (
        "You're welcome!"
    ),
}
_QUESTION = re.compile(r"\?|^(wh\w+|wat|how|is|are|can|could|do|does|should|explain)\b", re.I)
_UNANSWERED = "!ask what is a transformer?"


@command(
    "Doubts",
    examples=[Example("!ask why sigmoid?", "log-odds"), Example("!ask sigmoid(0)?", "= 0.5")],
)
async def ask(ctx: Context, question: Annotated[str, Option("Your question")]) -> Reply:
    """Ask about the course. I answer from written notes, and say so when I can't.

    You can also ask me by name or in private. What I can't answer waits for a mentor, without
    your name if you asked in private.
    """
    if len(question) > MAX_QUESTION:
        raise UserError(f"Please ask that in under {MAX_QUESTION:,} characters.")
    question = " ".join(question.split())
    if ctx.message.edited:
        store.withdraw(ctx.hub.db, ctx.room, ctx.message.ref)
    for pattern, courtesy in _COURTESIES.items():
        if re.fullmatch(rf"{pattern}\W*", question, re.I):
            return Reply(from_markdown(courtesy))
    if line := sums.as_command(question):
        return await _run(ctx, line)
    if worked := sums.work_out(question):
        return Reply(worked.text, values=worked.values)
    group = ctx.hub.get(Doubts).class_of(ctx.room, ctx.person)
    found = await ctx.hub.get(Library).find(question, group.key if group else "")
    related = tuple(Button(note.question, f"ask {note.question}") for note in found.nearest)
    if found.note:
        return replace(await _from_note(ctx, found.note), buttons=related)
    topics = listing((code(f"!ask {note.question}") for note in found.nearest), "or")
    text = (
        f"I'm not sure, and won't guess. The nearest that I can answer: {topics}"
        if topics
        else "I have no note on that, and won't guess. It may be outside this course."
    )
    filed = _file(ctx, question)
    return Reply(text + filed, f"I'm not sure.{filed}", buttons=related, refused=True)


async def _from_note(ctx: Context, note: Note) -> Reply:
    # The heading comes first, so that nobody takes it for the answer to another question.
    if note.group:
        text = f"On {quote(note.question, 120)}, a mentor said: {note.answer}"
    else:
        text = from_markdown(f"{note.question} — {note.answer}")
    attempt = from_markdown(f" Try {note.attempt}.") if note.attempt else ""
    gallery = ctx.hub.get(Gallery)
    picture = await gallery.picture(note.plot, partial(_run, ctx)) if note.plot else None
    return Reply(text + attempt, text, picture, values={"note": note.question})


async def _run(ctx: Context, line: str) -> Reply:
    """Run a command where it touches nobody's model."""
    room = RoomId("notes", "scratch")
    message = Message(room, Person("notes", "notes"), line, Via.LESSON, logged=False)
    return (await ctx.hub.get(Dispatcher).evaluate(message))[0]


def _file(ctx: Context, question: str) -> str:
    """Keep a question for the mentors, and say so. Mere chatter is not kept."""
    if not (_QUESTION.search(question) or (ctx.invocation.prefixed and len(question) > 12)):
        return ""
    number = ctx.hub.get(Doubts).file(ctx.message, question)
    if number is None:
        return " Ask a mentor in the class."
    nameless = ", without your name" if ctx.room.private else ""
    return f" It waits for a mentor as doubt {number}{nameless}."


@command(
    "Doubts",
    examples=[
        Example("!doubts", "transformer", given=(_UNANSWERED,)),
        Example("!doubts drop 1", "Dropped", given=(_UNANSWERED,)),
    ],
    reruns=False,
)
async def doubts(
    ctx: Context,
    action: Annotated[str, Option("A number to list from, or drop and a number")] = "",
) -> Reply:
    """The questions that wait for a mentor.

    `!doubts 9` lists from number 9 on. `!doubts drop 3` removes one, or a kept answer: mentors
    may drop any, and you your own.
    """
    room = _class(ctx)
    found = re.fullmatch(r"(drop\s+)?#?(\d{1,9})|", action.lower())
    if found is None:
        raise UserError(f"Use {code('!doubts')} or {code('!doubts drop 3')}, not {quote(action)}.")
    if found[1]:
        doubt = _numbered(ctx, room, int(found[2]))
        # In a channel, dropping a private doubt as its asker would show whose it was.
        if not (ctx.person.mentor or (doubt.asker == ctx.person and doubt.asked_in == ctx.room)):
            raise UserError("Only a mentor can drop that, or its asker where they asked it.")
        store.drop(ctx.hub.db, doubt)
        return Reply(f"Dropped doubt {doubt.number}.")
    waiting = [d for d in store.waiting(ctx.hub.db, room) if d.number >= int(found[2] or 0)]
    if not waiting:
        return Reply(f"No doubts are waiting. {code('!ask')} is always open.")
    rows = [f"{d.number}. {quote(d.question, 200)} ({d.signed})" for d in waiting[:LISTED]]
    if len(waiting) > LISTED:
        rows.append(f"More: {code(f'!doubts {waiting[LISTED].number}')}.")
    rows.append(f"Mentors reply with {code(f'!answer {waiting[0].number} …')}")
    summary = f"{count(len(waiting), 'doubt')} waiting."
    return Reply("\n".join([summary, *rows]), logged_as=summary, values={"waiting": len(waiting)})


@command(
    "Doubts",
    examples=[
        Example("!answer 1 A network for text. keep=yes", "kept", given=(_UNANSWERED,)),
    ],
    reruns=False,
)
async def answer(
    ctx: Context,
    reply: Annotated[str, Option("The doubt's number, then your answer")],
    *,
    keep: Annotated[str, Option("yes keeps it as a note for this group", one_of("yes", "no"))] = "",
) -> Reply:
    """For mentors: answer a waiting doubt. It reaches the asker.

    With `keep=yes` I give the same answer to whoever asks that in this group again.
    """
    if not ctx.person.mentor or ctx.room.private:
        raise UserError("Only a mentor can answer a doubt, in the class channel.")
    found = re.fullmatch(r"#?(\d{1,9})\b[.:,]?\s*(.*)", reply, re.S)
    if found is None:
        raise UserError(f"Start with the doubt's number, from {code('!doubts')}.")
    doubt, text = _numbered(ctx, _class(ctx), int(found[1])), " ".join(found[2].split())
    if not (text or (doubt.answer and keep == "yes")):
        raise UserError(f"Put your answer after the number: {code(f'!answer {doubt.number} …')}")
    if text:
        ctx.hub.get(Doubts).answer(doubt, text)
    if keep == "yes":
        store.keep(ctx.hub.db, doubt)
        return Reply(f"Doubt {doubt.number} is answered, and kept as a note for this group.")
    later = code(f"!answer {doubt.number} keep=yes")
    return Reply(f"Doubt {doubt.number} is answered. {later} keeps that as a note.")


def _class(ctx: Context) -> RoomId:
    if room := ctx.hub.get(Doubts).class_of(ctx.room, ctx.person):
        return room
    raise UserError("I can't tell which class you mean. Send that in its channel.")


def _numbered(ctx: Context, room: RoomId, number: int) -> store.Doubt:
    if doubt := store.numbered(ctx.hub.db, room, number):
        return doubt
    raise UserError(f"There is no doubt {number}. {code('!doubts')} lists them.")
