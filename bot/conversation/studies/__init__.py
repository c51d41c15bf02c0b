"""The learner's own studies, and small talk."""

from bot.conversation.studies import progress, replies, subjects
from bot.conversation.studies.replies import has
from bot.conversation.utterance import Reader, Reading, Utterance
from bot.core.messages import Call, Result
from bot.course.lessons.course import Course
from bot.course.store import classes
from bot.text import code, listing


async def read(said: Utterance) -> Reading | None:
    # Reading the course takes time, so most sentences must not get that far.
    if not any(has(form, said) for form in replies.DATA["forms"].keys() - {"about", "by_hand"}):
        return replies.small_talk(said)
    named = subjects.named(said.words, Course(said.ctx.env.home))
    if has("quiz", said) and (named or (has("quiz_me", said) and has("about", said))):
        return await quiz(said)
    if has("finished", said):
        return Reading(replies.written("finished"))
    if named and has("progress", said):
        return Reading(Call("score"))
    for feeling, reply in (("glad", "well done"), ("upset", "encourage")):
        if named and has(feeling, said):
            return Reading(replies.written(reply))
    if named and (reading := progress.place_in_course(said, named)):
        return reading
    return teach(said, named[0]) if named and has("teach", said) else replies.small_talk(said)


async def quiz(said: Utterance) -> Reading:
    course = Course(said.ctx.env.home)
    if named := subjects.named(said.words, course):
        return Reading(Call("quiz", named[0]))
    if has("about", said):
        known = listing(course.lessons(), "or")
        text = f"I have no questions on that. {code('!quiz')} takes a topic such as {known}."
        return Reading(Result(text))
    return Reading(Call("quiz", "number" if has("by_hand", said) else ""))


async def practice(said: Utterance) -> Reading:
    reading = await quiz(said)
    return Reading(Call("quiz", "number")) if reading.answer == Call("quiz") else reading


def teach(said: Utterance, subject: str) -> Reading:
    ctx, course = said.ctx, Course(said.ctx.env.home)
    lesson = course.find(subjects.lesson_of(subject, course))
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
