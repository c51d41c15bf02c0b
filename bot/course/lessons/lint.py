"""What makes a lesson a good class, beyond being readable. `mentorbot lessons check` holds it."""

from collections.abc import Iterator

from bot.course.engine.lesson import ACTIVITIES, CHECKS, Lesson, LessonError, StepKind

MOST_IN_A_ROW = 5


def faults(lesson: Lesson) -> Iterator[LessonError]:
    yield from _monologues(lesson)
    for index, section in enumerate(lesson.sections):
        steps = [step for step in lesson.steps if step.section == index]
        lacks = {
            'a key point, as a paragraph that starts with ">"': not section.points,
            "something for the learners to do": not any(s.kind in ACTIVITIES for s in steps),
            'a second explanation, as a check or an "again" block': not steps[0].helps,
        }
        for what in filter(lacks.get, lacks):
            yield LessonError(lesson.file, section.line, f"This section needs {what}.")


def _monologues(lesson: Lesson) -> Iterator[LessonError]:
    """The bot adds a message of its own: the welcome, or what it says as an activity closes."""
    heard, last = 1, lesson.steps[0]
    for step in lesson.steps[lesson.start_of(0) :]:
        last = step if step.section >= 0 else last
        if step.kind in ACTIVITIES:
            heard = 0 if step.kind in CHECKS else 1
            continue
        heard += 1
        if heard == MOST_IN_A_ROW + 1:
            closing = step.kind in (StepKind.SUMMARY, StepKind.FAREWELL)
            yield last.error(
                f"{'With the two that close the class, this' if closing else 'This'} makes more "
                f"than {MOST_IN_A_ROW} messages with nothing to do, counting the bot's welcome or "
                "last answer. Add a check or a question before it."
            )
