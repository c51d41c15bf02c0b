"""`!review`."""

from datetime import datetime

from bot.core.access import OWN
from bot.core.context import Context
from bot.core.declaration import Example, command
from bot.core.messages import Audience, Result
from bot.course.classroom import Classroom, Course
from bot.course.review import review_items
from bot.course.store import classes
from bot.text import code

QUESTIONS = 5


@command("Quiz", examples=[Example("!review", "!quiz")], access=OWN, private=True, reruns=False)
async def review(ctx: Context, classroom: Classroom, course: Course) -> list[Result]:
    """A few questions in private, chosen from those that you missed or may be forgetting.

    Each right answer puts a question further off. However long you were away, it is five at most.
    """
    env, now = ctx.env, ctx.env.now()
    # An optional question is about a room's own model, which a private room may not have.
    steps = {name: s for name, s in course.questions().items() if not s.optional}
    answers = [each for each in classes.answers_of(env.db, ctx.person.id) if each.question in steps]
    if not (known := review_items(answers, now)):
        text = (
            "There is nothing to review yet: a review brings back questions that you have "
            f"answered. Start with {code('!quiz')}, or a lesson from {code('!lesson list')}."
        )
        return [Result(text, values={"next": None})]
    if due := [each.question for each in known if each.missed or each.due <= now]:
        room = classroom.own_room(ctx.room, ctx.person)
        await classroom.quiz(room, due[:QUESTIONS], ctx.person, "Review")
        moved = Result("Your review is in private.", audience=Audience.RECEIPT)
        return [moved] if room != ctx.room else []
    soonest = datetime.fromtimestamp(min(each.due for each in known), env.config.timezone)
    seen = {each.question for each in known}
    begun = {steps[name].lesson for name in seen}
    fresh = next((s.lesson for s in steps.values() if s.lesson in begun and s.id not in seen), "")
    text = (
        f"Nothing is due: you are up to date. Come back after {soonest:%a} {soonest.day} "
        f"{soonest:%b, %H:%M %Z}, whenever it suits you. For more now, try "
        f"{code(f'!quiz {fresh}'.strip())}."
    )
    return [Result(text, values={"next": soonest.isoformat(timespec="seconds")})]
