"""The lessons on disk: those that ship, and the home's, which add to or replace them."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from bot import config
from bot.core.arguments import nearest
from bot.course.engine.lesson import Lesson, LessonError, Step, StepKind
from bot.course.lessons.parser import parse
from bot.errors import UserError
from bot.text import code, listing, quote

log = logging.getLogger(__name__)
parsed = lru_cache(maxsize=64)(parse)


def source_of(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise LessonError(path.name, 1, "Save this file as UTF-8.") from None
    except OSError as error:
        raise UserError(f"Cannot read {path.name}: {error.strerror}.") from None


def name_of(path: Path) -> str:
    return _hyphenated(path.stem)


def lesson_at(path: Path) -> Lesson:
    return parsed(name_of(path), source_of(path), path.name)


def _hyphenated(name: str) -> str:
    return "-".join(name.lower().split())


@dataclass
class Course:
    """Files are read at each use, so an edit needs no restart."""

    home: config.Home

    def files(self) -> dict[str, Path]:
        return {
            name_of(path): path
            for folder in (config.SHIPPED_LESSONS, self.home.lessons)
            for path in sorted(folder.glob("*.md"))
            if path.stem.lower() != "readme" and not path.name.startswith(".")
        }

    def lessons(self) -> dict[str, Lesson]:
        """Those that can be taught, in the course's order."""
        lessons = []
        for path in self.files().values():
            try:
                lessons.append(lesson_at(path))
            except UserError as error:
                log.warning("%s", error)
        return {each.name: each for each in sorted(lessons, key=lambda each: each.order)}

    def find(self, name: str) -> Lesson:
        """The lesson of this name or title."""
        files, wanted = self.files(), _hyphenated(name.strip("\"'.!"))
        if path := files.get(wanted.removesuffix(".md")):
            return lesson_at(path)
        lessons = self.lessons()
        for lesson in lessons.values():
            if _hyphenated(lesson.title) == wanted:
                return lesson
        raise _unknown("lesson", name, lessons, "!lesson start")

    def questions(self) -> dict[str, Step]:
        return {step.id: step for each in self.lessons().values() for step in each.questions}

    def topics(self) -> list[str]:
        """What a quiz can be about: each lesson, then the topics within."""
        steps = self.questions().values()
        return [*dict.fromkeys([*(s.lesson for s in steps), *sorted(s.topic for s in steps)])]

    def about(self, topic: str) -> list[Step]:
        """The questions on a topic, of a kind, or in the lesson of that name or title."""
        wanted = _squeezed(topic)
        steps = [
            step
            for lesson in self.lessons().values()
            for step in lesson.questions
            if wanted in map(_squeezed, (step.topic, step.kind, lesson.name, lesson.title))
        ]
        if not steps:
            raise _unknown("topic", topic, self.topics(), "!quiz")
        return steps

    def quiz(self, title: str, ids: Sequence[str]) -> Lesson:
        """A lesson of questions only. One that is no longer in the course keeps its place."""
        known = self.questions()
        steps = [
            replace(known[id_], section=-1, helps=(), heading=f"[{title} {n}/{len(ids)}]")
            if id_ in known
            else Step(StepKind.SAY)
            for n, id_ in enumerate(ids, start=1)
        ]
        return Lesson("", title, (*steps, Step(StepKind.RESULT)))


def _squeezed(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _unknown(what: str, given: str, known: Collection[str], command: str) -> UserError:
    meant = nearest(given.lower(), known)
    hint = (
        f"Did you mean {code(f'{command} {meant}')}?"
        if meant
        else f"I have {listing(known, most=12) or 'none'}."
    )
    return UserError(f"I have no {what} {quote(given)}. {hint}")
