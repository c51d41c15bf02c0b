import pytest

from bot.course.engine import attention, marking
from bot.course.engine.cards import AnswerOption, Card
from bot.course.engine.lesson import StepKind
from tests.course.classroom import replies

OPTIONS = ("Only 0 or 1", "Anything between 0 and 1", "It gets stuck")
CHOICE = Card(StepKind.CHOICE, "Which?", options=tuple(map(AnswerOption, OPTIONS)))
NUMBER = Card(StepKind.NUMBER, "How much?")
WORD = Card(
    StepKind.WORD,
    "Is that supervised, unsupervised or reinforcement learning?",
    options=(
        AnswerOption("supervised", "", True),
        AnswerOption("unsupervised", "x"),
        AnswerOption("reinforcement"),
    ),
)


def as_number(text):
    vote = marking.read(NUMBER, text, meant=False)
    return vote and float(vote)


def as_mark(text):
    vote = marking.read(WORD, text, meant=True)
    return vote and marking.mark(WORD, vote).right


@pytest.mark.parametrize(
    ("cases", "read"),
    [
        (replies.TO_FOLLOWING, lambda text: attention.read(text, "yes")),
        (replies.TO_DOUBTS, lambda text: attention.read(text, "no")),
        (replies.TO_CHOICE, lambda text: marking.read(CHOICE, text, meant=False)),
        (replies.TO_NUMBER, as_number),
        (replies.TO_WORD, as_mark),
    ],
    ids=["following", "doubts", "choice", "number", "word"],
)
def test_replies_as_people_type_them(cases, read):
    wanted = {text: reading for reading, texts in cases.items() for text in texts.split("|")}
    assert {text: read(text) for text in wanted if read(text) != wanted[text]} == {}
