"""The bot's own steps around a lesson: the opening, and the close."""

import math
from dataclasses import dataclass, replace

from bot.core.environment import Environment
from bot.core.messages import RoomId
from bot.course.classroom.minutes_writer import MinutesWriter
from bot.course.engine.cards import Card
from bot.course.engine.lesson import Lesson, StepKind
from bot.course.engine.wording import MIN_ANSWERS, sentence
from bot.course.store import classes
from bot.course.store.classes import Class
from bot.text import code, count, from_markdown, listing, quote
from bot.transcript.store import quotations
from bot.transcript.transcript import Transcript
from bot.web.links import Links

KINDS = (StepKind.WELCOME, StepKind.ROLL, StepKind.RECALL, StepKind.FAREWELL, StepKind.RESULT)

_ROLL = from_markdown("Who is here? Say `!here`, or anything at all.")
_TOGETHER = from_markdown(
    "Say `!lost` whenever I lose you (in private, nobody will know), and `!ask` at any time."
)
_ALONE = from_markdown(
    "You set the pace: `!next` moves on, `!lost` brings another explanation, and `!lesson stop` "
    "ends it."
)


@dataclass
class BuiltinSteps:
    env: Environment
    minutes: MinutesWriter
    links: Links
    transcript: Transcript

    def card(self, class_row: Class, lesson: Lesson, kind: StepKind, *, solo: bool) -> Card | None:
        """The card for one of `KINDS`, or None if this class has no use for it."""
        if kind is StepKind.RECALL:
            return self._recall(class_row, lesson, solo=solo)
        if kind is StepKind.WELCOME:
            text = self._welcome(class_row.room, lesson, solo=solo)
        elif kind is StepKind.FAREWELL:
            text = self._farewell(class_row, lesson, solo=solo)
        elif kind is StepKind.RESULT:
            text = self._result(class_row, solo=solo)
        else:
            text = "" if solo else _ROLL
        return Card(kind, text) if text else None

    def _welcome(self, room: RoomId, lesson: Lesson, *, solo: bool) -> str:
        opening = f"Welcome! Today: {lesson.title}, in {count(len(lesson.sections), 'part')}."
        if solo:
            return f"{opening} {_ALONE}"
        if not self.transcript.is_open(room):
            return f"{opening} {_TOGETHER}"
        link = self.links.record(room)
        where = f" Read it at {link}" if link else ""
        return f"{opening} {_TOGETHER} {self.env.config.record.notice()}{where}"

    def _recall(self, class_row: Class, lesson: Lesson, *, solo: bool) -> Card | None:
        """What the room missed last time, and its open doubts."""
        writer, db = self.minutes, self.env.db
        last_id = classes.last_lesson(
            db, class_row.room, with_results=True
        )  # this one has none yet
        last = writer.of(last_id) if last_id else None
        doubts = [
            replace(d, text=quote(d.text, 100))
            for d in writer.open_doubts(class_row.room, math.inf)
        ]
        sentences = []
        if last and last.missed:
            worst = last.missed[0]
            sentences.append(f"Last time ({last.title}) this was the hard one: {worst.question}")
            sentences.append(worst.solution)
        elif last and not solo:
            sentences.append(f"Last time we did {sentence(last.title)}")
        if doubts:
            quotations.add(
                db, class_row.room, [d for d in doubts[:2] if d.person], class_id=class_row.id
            )
            sentences.append(
                f"Still open in {code('!doubts')}: {listing((d.text for d in doubts), most=2)}."
            )
        if not sentences:
            return None
        if (
            lesson.steps[lesson.start_of(0)].kind is StepKind.CHECK
        ):  # which asks about doubts itself
            return Card(StepKind.SAY, " ".join(sentences))
        points = [part.points[0] for part in last.sections if part.points] if last else []
        again = (" ".join(points[-3:]),) if points else ()
        text = " ".join([*sentences, "Anything unclear before we start?"])
        return Card(StepKind.RECALL, text, again=again, go_on="no")

    def _farewell(self, class_row: Class, lesson: Lesson, *, solo: bool) -> str:
        writer = self.minutes
        sentences = [
            "That is the lesson. Well done!" if solo else "That is the class. Thank you all!"
        ]
        if lesson.reading:
            sentences.append(
                f"Further reading: {sentence(from_markdown('; '.join(lesson.reading)))}"
            )
        if lesson.next:
            sentences.append(f"Next: {sentence(writer.describe_next(lesson.next))}")
        sentences.append(from_markdown("Practise with `!quiz`, and bring doubts to `!ask`."))
        if path := writer.path(class_row):
            link = self.links.record(class_row.room)
            file = code(path.relative_to(self.env.home.state).as_posix())
            sentences.append(
                f"Reread the class and its minutes at {link}" if link else f"Minutes: {file}"
            )
        return " ".join(sentences)

    def _result(self, class_row: Class, *, solo: bool) -> str:
        results = [
            each
            for each in classes.results(self.env.db, class_row.id)
            if solo or each.answered >= MIN_ANSWERS
        ]
        right, given = sum(each.right for each in results), sum(each.answered for each in results)
        lead = "That's all:" if solo else "That's all. The counts add up to"
        ending = f"{lead} {right} of {given} right." if right else "That's all."
        return f"{ending} {code('!score')} shows your progress by topic."
