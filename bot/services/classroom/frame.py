"""The bot's own steps around a lesson: the opening, and the close."""

import math

from bot.chat import RoomId
from bot.services.classroom.minute_book import MinuteBook
from bot.services.hub import Hub
from bot.services.links import Links
from bot.services.transcript import Transcript
from bot.store import classes, quotations
from bot.store.classes import Class
from bot.store.doubts import waiting
from bot.teaching.cards import Card
from bot.teaching.lesson import Kind, Lesson
from bot.teaching.wording import CROWD, sentence
from bot.text import code, count, from_markdown, listing, quote

KINDS = (Kind.WELCOME, Kind.ROLL, Kind.RECALL, Kind.FAREWELL, Kind.RESULT)

_ROLL = from_markdown("Who is here? Say `!here`, or anything at all.")
_TOGETHER = from_markdown(
    "Say `!lost` whenever I lose you (in private, nobody will know), and `!ask` at any time."
)
_ALONE = from_markdown(
    "You set the pace: `!next` moves on, `!lost` brings another explanation, and `!lesson stop` "
    "ends it."
)


def card(hub: Hub, held: Class, lesson: Lesson, kind: Kind, *, solo: bool) -> Card | None:
    """The card for one of `KINDS`, or None if this class has no use for it."""
    if kind is Kind.RECALL:
        return _recall(hub, held, lesson, solo=solo)
    if kind is Kind.WELCOME:
        text = _welcome(hub, held.room, lesson, solo=solo)
    elif kind is Kind.FAREWELL:
        text = _farewell(hub, held, lesson, solo=solo)
    elif kind is Kind.RESULT:
        text = _result(hub, held, solo=solo)
    else:
        text = "" if solo else _ROLL
    return Card(kind, text) if text else None


def _welcome(hub: Hub, room: RoomId, lesson: Lesson, *, solo: bool) -> str:
    opening = f"Welcome! Today: {lesson.title}, in {count(len(lesson.sections), 'part')}."
    if solo:
        return f"{opening} {_ALONE}"
    if not hub.get(Transcript).is_open(room):
        return f"{opening} {_TOGETHER}"
    link = hub.get(Links).record(room)
    where = f" Read it at {link}" if link else ""
    return f"{opening} {_TOGETHER} {hub.config.record.notice()}{where}"


def _recall(hub: Hub, held: Class, lesson: Lesson, *, solo: bool) -> Card | None:
    """What the room missed last time, and its open doubts."""
    book, db = hub.get(MinuteBook), hub.db
    last_id = classes.last_lesson(db, held.room, with_results=True)  # this one has none yet
    last = book.of(last_id) if last_id else None
    doubts = [quote(doubt, 100) for doubt in book.open_doubts(held.room, math.inf)]
    said = []
    if last and last.missed:
        worst = last.missed[0]
        said.append(f"Last time ({last.title}) this was the hard one: {worst.question}")
        said.append(worst.solution)
    elif last and not solo:
        said.append(f"Last time we did {sentence(last.title)}")
    if doubts:
        asked = [doubt.quoted(100) for doubt in waiting(db, held.room) if doubt.on_record]
        quotations.add(db, held.room, asked[:2], class_id=held.id)
        said.append(f"Still open in {code('!doubts')}: {listing(doubts, most=2)}.")
    if not said:
        return None
    if lesson.steps[lesson.start_of(0)].kind is Kind.CHECK:  # which asks about doubts itself
        return Card(Kind.SAY, " ".join(said))
    points = [part.points[0] for part in last.sections if part.points] if last else []
    again = (" ".join(points[-3:]),) if points else ()
    text = " ".join([*said, "Anything unclear before we start?"])
    return Card(Kind.RECALL, text, again=again, go_on="no")


def _farewell(hub: Hub, held: Class, lesson: Lesson, *, solo: bool) -> str:
    book = hub.get(MinuteBook)
    said = ["That is the lesson. Well done!" if solo else "That is the class. Thank you all!"]
    if lesson.reading:
        said.append(f"Further reading: {sentence(from_markdown('; '.join(lesson.reading)))}")
    if lesson.next:
        said.append(f"Next: {sentence(book.describe_next(lesson.next))}")
    said.append(from_markdown("Practise with `!quiz`, and bring doubts to `!ask`."))
    if path := book.path(held):
        link = hub.get(Links).record(held.room)
        file = code(path.relative_to(hub.home.state).as_posix())
        said.append(f"Reread the class and its minutes at {link}" if link else f"Minutes: {file}")
    return " ".join(said)


def _result(hub: Hub, held: Class, *, solo: bool) -> str:
    results = [each for each in classes.results(hub.db, held.id) if solo or each.answered >= CROWD]
    right, given = sum(each.right for each in results), sum(each.answered for each in results)
    lead = "That's all:" if solo else "That's all. The counts add up to"
    ending = f"{lead} {right} of {given} right." if right else "That's all."
    return f"{ending} {code('!score')} shows your progress by topic."
