"""The lesson or the quiz topic that a sentence names."""

import re

from bot.conversation.notes.keywords import normalise
from bot.conversation.studies.replies import DATA
from bot.course.lessons.course import Course


def named(words: str, course: Course) -> list[str]:
    """Lessons and topics. The longest name counts, so "logistic regression" is not "regression"."""
    topics = course.topics()
    names = {name: topic for topic in topics for name in DATA["subjects"].get(topic, ())}
    names |= {topic: topic for topic in topics if topic != "learning"}  # too common a word
    for name, lesson in course.lessons().items():
        names |= {name: name, lesson.title: name}
    found = []
    for name in sorted(names, key=len, reverse=True):
        words, times = re.subn(rf"\b{re.escape(normalise(name))}s?\b", "", words)
        found += [names[name]] * times
    return list(dict.fromkeys(found))


def lesson_of(subject: str, course: Course) -> str:
    """The lesson of that name, or the one with the most questions on that topic."""
    if subject in course.lessons():
        return subject
    lessons = [step.lesson for step in course.about(subject)]
    return max(lessons, key=lessons.count)
