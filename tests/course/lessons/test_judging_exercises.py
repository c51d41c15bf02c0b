"""The exercises of the first lesson and the last three, tried wrongly and then in a new way."""

import pytest

from tests.course.lessons.test_regression_exercises import SOLVED, opens
from tests.support.chat import chatting
from tests.support.learner import Learner, attend

# For each exercise, in order: a wrong attempt, words from what it is told, and a right attempt.
ATTEMPTS = {
    "intro": {
        "find-a-chinstrap": ("!predict 200 190", "no real bird", "!predict 50, 195"),
        "own-model": ("!train 4 cat; 25 dog", "four", "!train 1 low; 2 low; 8 high; 9 high"),
        "pick-two": (
            "!train penguins features=flipper,bill_length",
            "the pair I used",
            "!train penguins features=bill_length, body_mass",
        ),
        "five-kilos": ("!predict 230", "Too heavy", "!predict 216"),
    },
    "overfitting": {
        "best-water": ("!predict 1.8", "less water", "!predict 1.2"),
        "chase-the-error": ("!regress degree=9", "Go higher", "!regress degree=10"),
        "fair-exam": ("!eval degree=10", "Keep test=0.3", "!eval degree=3 test=0.3"),
        "tame-it": ("!eval degree=2 test=0.3", "only the price", "!eval degree=9 l2=1 test=0.3"),
    },
    "evaluation": {
        "catch-them-all": ("!eval threshold=0.01", "Go up", "!eval threshold=5%"),
        "no-false-alarms": ("!eval threshold=0.99", "Come down", "!eval threshold=0.9"),
        "best-f1": ("!eval threshold=0.1", "down by precision", "!eval threshold=0.2"),
        "unlucky-split": ("!eval test=0.3 seed=2", "lucky", "!eval test=0.3 seed=3"),
    },
    "kmeans": {
        "step-to-the-end": ("!step", "still want to change", "!step steps=2"),
        "better-start": ("!kmeans blobs k=6 seed=3", "another seed", "!kmeans blobs k=6 seed=4"),
        "cheaper-plan": ("!kmeans blobs k=4", "bolder", "!kmeans k=20"),
        "lonely-farm": ("!add 9 6", "still shares", "!add 20 1"),
    },
}


@pytest.mark.looptime
@pytest.mark.parametrize("lesson", ATTEMPTS)
async def test_a_wrong_attempt_is_steered_and_a_right_one_passes(tmp_path, lesson):
    ana = Learner("ana")
    async with chatting(tmp_path) as chat:
        await chat.say(f"!lesson start {lesson}", "teacher")
        for exercise, (wrong, words, right) in ATTEMPTS[lesson].items():
            assert await attend(chat, [ana], until=opens(f"{lesson}/{exercise}"))
            told = await chat.say(wrong, "ana")
            assert words in told
            assert SOLVED not in told
            assert SOLVED in await chat.say(right, "ana")


@pytest.mark.looptime
@pytest.mark.parametrize(
    "question", ["intro/room-mistakes", "evaluation/room-recall", "kmeans/room-cluster"]
)
async def test_the_exercises_leave_a_model_that_suits_the_rooms_question(tmp_path, question):
    async with chatting(tmp_path) as chat:
        await chat.say(f"!lesson start {question.partition('/')[0]}", "teacher")
        assert await attend(chat, [Learner("ana")], until=opens(question))


@pytest.mark.looptime
async def test_a_price_that_misses_is_told_which_way(tmp_path):
    async with chatting(tmp_path) as chat:
        await chat.say("!lesson start overfitting", "teacher")
        assert await attend(chat, [Learner("ana")], until=opens("overfitting/tame-it"))
        for price, words in ((1000, "Too high"), (0, "Too low"), (0.01, "Too low")):
            assert words in await chat.say(f"!eval l2={price} test=0.3", "ana")
