"""The learner's own studies, and small talk."""

import re

from bot.conversation.studies import progress, replies, subjects
from bot.conversation.utterance import Reader, Reading, Utterance
from bot.core.messages import Call, Result
from bot.course.lessons.course import Course
from bot.course.store import classes
from bot.text import code, listing

# A sentence that names a subject is near that subject's notes in meaning, so these go by form.
_QUIZ = re.compile(
    r"\b(?:(?:quiz+|test|drill|grill|examine) (?:me|us|my (?:self|knowledge|understanding))\b"
    r"|check (?:how (?:much|well)|what|if) i (?:know|remember|underst\w+)"
    r"|ask me\b.*\b(?:on|about)\b|(?:want|like|need|let me|can i|let'?s)(?: to)? practi[cs]e"
    r"|(?:give|set|want|like|need|have|got|do|take|start|try|any)\b(?: [\w-]+){0,3} "
    r"(?:quiz(?:zes)?|exercises?|mcqs?|practi[cs]e \w+)\b"
    r"|(?:give|set) me(?: [\w-]+){0,3} (?:questions?|problems?) (?:on|about)\b)"
    r"|^(?:an? )?(?:quiz|exercises?|practi[cs]e(?: \w+)?) (?:on|about|for)\b"
)
_TEACH = re.compile(
    r"\b(?:teach (?:me|us)|(?:(?:want|like|need|ready) to|wanna|let'?s|can (?:i|we)|help me) "
    r"(?:learn|study)"
    r"|(?:start|begin|walk me|take|do|open|have|want|is there|give me)\b.*\blesson)\b"
    r"(?!.*\b(?:how|why|what|when|difference|without|before|after|first|if)\b)"
)
_ABOUT = re.compile(r"\b(?:on|about) (?!.*\b(?:th(?:is|at|ese)|it|what|\w+thing|paper|my|today))")
_QUIZ_ME_ON = re.compile(rf"\b(?:quiz|test) me {_ABOUT.pattern}")
_BY_HAND = re.compile(r"\b(?:hand|paper|numeric\w*|calculat\w+|exercises?|problems?)\b")


async def read(said: Utterance) -> Reading | None:
    if _QUIZ.search(said.words) and (
        _QUIZ_ME_ON.search(said.words) or subjects.named(said.words, Course(said.ctx.env.home))
    ):
        return await quiz(said)
    return (teach(said) if _TEACH.search(said.words) else None) or replies.small_talk(said)


async def quiz(said: Utterance) -> Reading:
    course = Course(said.ctx.env.home)
    if named := subjects.named(said.words, course):
        return Reading(Call("quiz", named[0]))
    if _ABOUT.search(said.words):
        known = listing(course.lessons(), "or")
        text = f"I have no questions on that. {code('!quiz')} takes a topic such as {known}."
        return Reading(Result(text))
    return Reading(Call("quiz", "number" if _BY_HAND.search(said.words) else ""))


async def practice(said: Utterance) -> Reading:
    reading = await quiz(said)
    return Reading(Call("quiz", "number")) if reading.answer == Call("quiz") else reading


def teach(said: Utterance) -> Reading | None:
    ctx, course = said.ctx, Course(said.ctx.env.home)
    if not (named := subjects.named(said.words, course)):
        return None
    lesson = course.find(subjects.lesson_of(named[0], course))
    if progress.may_start(ctx):
        # It would end the class that is on, or begin one for a whole channel.
        is_busy = any(each.room == ctx.room for each in classes.unfinished(ctx.env.db))
        call = Call("lesson", f"start {lesson.name}")
        return Reading(call, confirm=is_busy or not ctx.room.private)
    text = f"That is in the lesson “{lesson.title}”. {progress.how_to_start(ctx, lesson)}"
    return Reading(Result(text))


async def _run_bare(said: Utterance) -> Reading:
    """With no words filled in: "is there class on Friday?" must never schedule one."""
    assert said.intent
    name, _, text = said.intent.action.partition(" ")
    return Reading(Call(name, text))


HANDLERS: dict[str, Reader] = {
    "quiz": quiz,
    "practice": practice,
    "what next": progress.what_next,
    **dict.fromkeys(("score", "review", "recap", "schedule", "lesson list"), _run_bare),
    **dict.fromkeys(replies.DATA["fixed"], replies.fixed),
}
