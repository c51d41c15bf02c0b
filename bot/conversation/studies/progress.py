"""What to study next, from the lessons that someone took and from their answers."""

from collections import Counter

from bot.conversation import choices
from bot.conversation.studies import subjects
from bot.conversation.studies.replies import has
from bot.conversation.utterance import Reading, Utterance
from bot.core.context import Context
from bot.core.messages import Audience, Button, Call, Result
from bot.course.engine.lesson import Lesson
from bot.course.lessons.course import Course
from bot.course.store import classes
from bot.text import code, count

_WEAK = 2  # wrong answers on a topic; one alone may be a slip


def may_start(ctx: Context) -> bool:
    return ctx.room.private or ctx.person.mentor


def how_to_start(ctx: Context, lesson: Lesson) -> str:
    line = code(f"!lesson start {lesson.name}")
    if may_start(ctx):
        return f"{line} begins it."
    return f"To take it at your own pace, send me {line} in private."


def place_in_course(said: Utterance, named: list[str]) -> Reading | None:
    """What comes before or after the subjects that a sentence names, or which lesson has them."""
    course = Course(said.ctx.env.home)
    lessons = list(course.lessons().values())
    places = [list(course.lessons()).index(subjects.lesson_of(it, course)) for it in named]
    lesson, earlier = lessons[max(places)], lessons[: max(places)]
    if has("before", said) and earlier:
        text = (
            f"“{lesson.title}” is lesson {len(earlier) + 1}, after “{earlier[-1].title}”. If "
            f"{code(f'!quiz {earlier[-1].name}')} goes well, you are ready for it."
        )
    elif has("skip", said):
        quiz = code(f"!quiz {lesson.name}")
        text = f"You can take the lessons in any order. If {quiz} goes well, skip “{lesson.title}”."
    elif has("after", said) and lesson is lessons[-1]:
        text = f"“{lesson.title}” is the last lesson. {code('!review')} keeps them all fresh."
    elif has("after", said):
        after = lessons[len(earlier) + 1]
        text = f"After “{lesson.title}” comes “{after.title}”. {how_to_start(said.ctx, after)}"
    elif has("which_lesson", said):
        text = f"That is in the lesson “{lesson.title}”. {how_to_start(said.ctx, lesson)}"
    else:
        return None
    return Reading(Result(text))


async def what_next(said: Utterance) -> Reading | None:
    ctx, course = said.ctx, Course(said.ctx.env.home)
    db, person, lessons = ctx.env.db, ctx.person, course.lessons()
    if not lessons:
        return None
    parts = classes.parts_taken(db, person.id, person.proven_since)
    taken = [name for name, it in lessons.items() if parts.get(name, 0) > len(it.sections) // 2]
    left = [it for name, it in lessons.items() if name not in taken]
    latest = {it.question: it for it in classes.answers_of(db, person.id, person.proven_since)}
    missed = Counter(answer.topic for answer in latest.values() if not answer.correct)
    if not left:
        text = f"You have taken every lesson. {code('!review')} keeps them fresh."
    elif taken:
        text = f"You have taken {len(taken)} of {count(len(lessons), 'lesson')}. Next is"
    elif parts or latest:
        text = "The first lesson that you have not finished is"
    else:
        text = "Welcome! You need only school maths. Start with"
    if left:
        text += f" “{left[0].title}”. {how_to_start(ctx, left[0])}"
    for topic, wrong in missed.most_common(1):
        if wrong >= _WEAK:
            text += f" You missed {wrong} questions on {topic}: {code('!review')} asks them again."
    if left and ctx.room.private:
        start = Button(left[0].title, Call("lesson", f"start {left[0].name}"))
        return Reading(choices.offer(text, [start]))
    # Even a welcome tells the room that someone has taken nothing, so all of it is private.
    return Reading(Result(text, audience=Audience.PRIVATE))
