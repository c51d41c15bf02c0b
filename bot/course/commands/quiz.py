"""Quizzes, answers, hints and scores."""

from collections import defaultdict
from typing import Annotated

from bot.core.access import OWN, SHARED
from bot.core.context import Context
from bot.core.declaration import Example, command
from bot.core.messages import WHY_UNPROVEN, Audience, Result, Via
from bot.core.options import Option
from bot.course.classroom import Classroom, Course
from bot.course.classroom.command_events import take_part
from bot.course.engine.events import Voted, WantsHint
from bot.course.store import classes
from bot.text import code


def _topics(_: Context, course: Course) -> list[str]:
    return course.topics()


Topic = Annotated[str, Option("A topic, a lesson, or choice, number or word", suggest=_topics)]
Vote = Annotated[str, Option("A letter, a number or a word")]
EARLIER = f" Earlier answers are left out. {WHY_UNPROVEN} Log in to an account to keep your score."


@command("Quiz", examples=[Example("!quiz logistic", "Quiz 1/")], access=SHARED, reruns=False)
async def quiz(ctx: Context, classroom: Classroom, topic: Topic = "") -> list[Result]:
    """A few questions, on a topic or on what this room has been taught.

    During a class, a learner's quiz comes in private, and a mentor's makes the lesson wait.
    A mentor's quiz replaces one that is running.
    """
    room = ctx.room
    session = classroom.current(room)
    if session and not (session.is_quiz or ctx.person.mentor):
        room = classroom.own_room(room, ctx.person)
    await classroom.quiz(room, await classroom.pick(room, topic), ctx.person)
    moved = Result("A class is on, so your quiz is in private.", audience=Audience.RECEIPT)
    return [moved] if room != ctx.room else []


@command(
    "Quiz",
    examples=[Example("!a b", "Got it", ("!quiz choice",))],
    access=OWN,
    logged_as="(answered)",
    reruns=False,
)
async def a(ctx: Context, classroom: Classroom, answer: Vote) -> list[Result]:
    """Answer the open question. A bare letter or number works too, here or in private.

    Send it again to change your answer. Nothing is marked until the question closes, and other
    learners cannot work out an answer that you give in private.
    """
    bare = ctx.message.words == answer
    return await take_part(ctx, classroom, lambda speaker: Voted(speaker, answer, bare))


@command(
    "Quiz", examples=[Example("!hint", "int", ("!quiz logistic",))], access=SHARED, reruns=False
)
async def hint(ctx: Context, classroom: Classroom) -> list[Result]:
    """The next hint for the open question or exercise. In private, it is for you alone."""
    private = ctx.room.private or ctx.message.via is Via.BUTTON
    return await take_part(ctx, classroom, lambda speaker: WantsHint(speaker, private))


@command("Quiz", examples=[Example("!score", "!quiz")], private=True)
async def score(ctx: Context, course: Course) -> Result:
    """Your own progress by topic, in private. Your latest answer to each question counts."""
    db, person = ctx.env.db, ctx.person
    proven = classes.answers_of(db, person.id, person.proven_since)
    earlier = EARLIER if len(proven) < len(classes.answers_of(db, person.id)) else ""
    latest = {each.question: each for each in proven}
    if not latest:
        none = "I have no recent answers of yours" if earlier else "I have no answers of yours yet"
        return Result(f"{none}. Try {code('!quiz')}.{earlier}")
    topics: defaultdict[str, list[int]] = defaultdict(list)
    for answer in latest.values():
        topics[answer.topic].append(answer.correct)
    right = sum(map(sum, topics.values()))
    total = f"You have {right} of {len(latest)} right."
    rows = ", ".join(f"{topic} {sum(marks)}/{len(marks)}" for topic, marks in topics.items())
    offered = course.topics()
    weak = [topic for topic, marks in topics.items() if not all(marks) and topic in offered]
    weakest = min(weak, key=lambda topic: sum(topics[topic]) / len(topics[topic]), default="")
    by_topic = {topic: {"right": sum(m), "answered": len(m)} for topic, m in topics.items()}
    return Result(
        f"{total} By topic: {rows}. To practise: {code(f'!quiz {weakest}'.strip())}.{earlier}",
        values={"right": right, "answered": len(latest), "topics": by_topic},
    )
