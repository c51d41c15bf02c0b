"""`!ask`, which is also where all plain talk to the bot goes."""

from dataclasses import replace
from typing import Annotated

from bot.conversation import choices, english, store
from bot.conversation.doubts import Doubts
from bot.conversation.ideas import follow_ups, glossary, subjects
from bot.conversation.memory import Memory
from bot.conversation.notes.note_index import SearchResult
from bot.conversation.notes.note_search import NoteSearch
from bot.conversation.understanding import Understood, understand
from bot.conversation.utterance import Reading, Utterance
from bot.core.access import SHARED, Effect
from bot.core.arguments import bind
from bot.core.context import Context
from bot.core.declaration import Example, command
from bot.core.messages import Button, Call, Message, Result, RoomId
from bot.core.options import Option
from bot.core.runner import Runner
from bot.errors import UserError
from bot.text import clip, code, listing, one_line

MAX_TEXT = 8000  # room for a function and its traceback
MAX_DOUBT = 1000
_SHOWN = 60  # characters of the command that a sentence came to


@command(
    "Doubts",
    examples=[Example("!ask why sigmoid?", "log-odds"), Example("!ask sigmoid(0)?", "= 0.5")],
    access=SHARED,
)
async def ask(
    ctx: Context,
    doubts: Doubts,
    memory: Memory,
    note_search: NoteSearch,
    runner: Runner,
    question: Annotated[str, Option("Your question, or what you want me to do")],
) -> Result:
    """Ask in your own words: about the course, your model, a sum or your code.

    You can also talk to me by name or in private. I answer from written notes and from your own
    numbers, and say so when I can't. What I can't answer waits for a mentor; if you asked in
    private, only when you say so, and without your name.
    """
    if len(question) > MAX_TEXT:
        raise UserError(f"Please ask that in under {MAX_TEXT:,} characters.")
    if ctx.message.edited:
        doubts.withdraw(ctx.room, ctx.message.ref)
    said, group = await _hear(ctx, doubts, memory, note_search, runner, question)
    understood = await understand(said, note_search, group.key if group else "")
    result = await _answer(said, understood, doubts, group)
    return replace(result, values={**result.values, "read_as": understood.kind})


@command("Doubts", examples=())
async def interpret(
    ctx: Context,
    doubts: Doubts,
    memory: Memory,
    note_search: NoteSearch,
    runner: Runner,
    *,
    text: Annotated[str, Option("A sentence")],
) -> Result:
    """Say how a sentence would be understood, and do nothing about it."""
    said, group = await _hear(ctx, doubts, memory, note_search, runner, text[:MAX_TEXT])
    understood = await understand(said, note_search, group.key if group else "")
    answer = understood.reading and understood.reading.answer
    search = understood.search or SearchResult(None, ())
    parts = {
        "Words": said.words,
        "Kind": understood.kind,
        "Intent": understood.intent,
        "Runs": isinstance(answer, Call) and f"!{answer}",
        "Says": isinstance(answer, Result) and answer.text,
        "Note": search.note and search.note.question,
        "Near": "; ".join(note.question for note in search.nearest),
    }
    lines = (f"{name}: {value}" for name, value in parts.items() if value)
    return Result("\n".join(lines), values={"kind": understood.kind})


async def _hear(
    ctx: Context, doubts: Doubts, memory: Memory, note_search: NoteSearch, runner: Runner, text: str
) -> tuple[Utterance, RoomId | None]:
    """The sentence with its context, and the class that it belongs to."""
    await ctx.catch_up_own()
    turns, notes = memory.turns(ctx.message), note_search.notes()
    said = Utterance(ctx, runner, text, english.core(text), turns, notes)
    return said, doubts.class_of(ctx.room, ctx.person)


async def _answer(
    said: Utterance, understood: Understood, doubts: Doubts, group: RoomId | None
) -> Result:
    if reading := understood.reading:
        result = _carry_out(said, reading, confirmed=understood.kind == "choices")
        if reading.doubt and reading.follows:
            filed = _file(said, doubts, reading.follows.message, reading.doubt)
            return replace(result, text=result.text + filed)
        return result
    search = understood.search or SearchResult(None, ())
    # A group's own notes are learners' words, so they are never offered.
    nearest = [note for note in search.nearest if note.answer and not note.group]
    related = tuple(Button(note.question, Call("ask", note.question)) for note in nearest)
    if search.note and not search.note.group:
        result = await follow_ups.from_subject(said, search.note)
        return replace(result, buttons=result.buttons or related)
    if (
        search.note
        and group
        and (kept := store.numbered(said.ctx.env.db, group, search.note.doubt))
    ):
        return replace(_from_mentor(kept), buttons=related)
    if search.rivals:
        return choices.which(search.rivals)
    topics = listing((code(f"!ask {note.question}") for note in nearest), "or")
    related_as = "On the same topic" if glossary.share_a_term(said.text, nearest) else "The nearest"
    text = (
        f"I have no note on exactly that, and won't guess. {related_as}: {topics}"
        if topics
        else "I have no note on that, and won't guess. It may be outside this course."
    )
    # Mere chatter is not kept.
    asks = english.is_question(said.text) or not said.ctx.call.implicit
    is_doubt = asks and len(said.words.split()) >= 3
    question = subjects.with_context(said)
    filed = _file(said, doubts, said.ctx.message, question) if is_doubt else ""
    return replace(choices.offer(text + filed, related, f"I'm not sure.{filed}"), refused=True)


def _carry_out(said: Utterance, reading: Reading, *, confirmed: bool) -> Result:
    ctx, call = said.ctx, reading.answer
    if turn := reading.follows:
        ctx.quotations += turn.reply.quotations
        if turn.message.off_record:
            ctx.go_off_record()
    if isinstance(call, Result):
        return call
    declared = said.runner.commands[call.name]
    access = declared.access_for(bind(declared, call))
    access.check(ctx.message)
    asks_itself = call.name == "forgetme"
    if (reading.confirm or access.effect is Effect.DESTROYS) and not (confirmed or asks_itself):
        return choices.confirm(call)
    return Result("" if call.name == "ask" else code(clip(one_line(f"!{call}"), _SHOWN)), then=call)


def _from_mentor(doubt: store.Doubt) -> Result:
    if doubt.private:
        heading = "a question like yours"
        return Result(f"On {heading}, a mentor said: {doubt.answer}", values={"note": heading})
    asked = doubt.quoted(120)
    text = f"On {asked.text}, a mentor said: {doubt.answer}"
    return Result(text, quotations=(asked,), values={"note": doubt.question})


def _file(said: Utterance, doubts: Doubts, asked_in: Message, question: str) -> str:
    """Keep a question for the mentors, and say so."""
    ctx, question = said.ctx, clip(one_line(question), MAX_DOUBT)
    if ctx.message.off_record:
        return " Ask a mentor in the class."
    if ctx.room.private:
        if doubts.offer(asked_in, question):
            return (
                " Shall I pass it to the mentors, in private and without your name? Say yes, or "
                f"send {code('!doubts send')}."
            )
    elif number := doubts.file(asked_in, question):
        return f" It waits for a mentor as doubt {number}."
    return " Ask a mentor in the class."
