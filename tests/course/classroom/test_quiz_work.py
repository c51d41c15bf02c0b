"""What a quiz remembers, and what it does not draw."""

import pytest

from bot.course.classroom.step_runner import StepRunner
from bot.course.store import classes
from bot.plots import Animation, encoding
from tests.course.classroom.dialogue import public
from tests.support.chat import CLASS, chatting

FILMED = "logistic/weight-meaning"  # takes its numbers from an `!animate`


async def test_a_quiz_takes_a_films_numbers_without_filming(chat, monkeypatch):
    monkeypatch.setattr(encoding, "gif", lambda *_: pytest.fail("It was filmed"))
    (run,) = chat.env.course.questions()[FILMED].needs
    assert isinstance((await StepRunner(chat.env.runner, CLASS).result(run)).scene, Animation)
    await chat.env.classroom.quiz(CLASS, [FILMED])
    assert "Quiz 1/1" in public(chat)[-1]


async def test_questions_are_ranked_by_when_they_were_last_asked(tmp_path):
    now = [1000.0]
    async with chatting(tmp_path, now=lambda: now[0]) as chat:
        ids = [name for name, s in chat.env.course.questions().items() if not s.optional][:3]
        for question in ids:
            now[0] += 1000
            await chat.env.classroom.quiz(CLASS, [question])
            await chat.say("!next", "teacher")
            await chat.say("!lesson stop", "teacher")
        last = classes.last_asked(chat.env.db, CLASS)
        assert sorted(last, key=last.get) == ids
