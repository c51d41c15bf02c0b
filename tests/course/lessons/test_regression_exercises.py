"""The exercises from linear regression to the neuron, tried in ways other than their solutions."""

import pytest

from tests.support.chat import chatting
from tests.support.learner import Learner, attend

SOLVED = "That does it"

# For each exercise, in order: what one learner types, and words from what they are told.
ATTEMPTS = {
    "linear": {
        "price-per-metre": [
            ("!try w=2 b=0", "Raise w"),
            ("!try w=3 b=0", "Lower w"),
            ("!try w=2.088 b=44.09", "Keep b=0"),
            ("!try w=2.45 b=0", SOLVED),
        ],
        "one-bad-record": [
            ("!add 100 200", "The weight is still"),
            ("!add 500 1; 600 1", "just one house"),
            ("!add 10, 900", SOLVED),
        ],
        "on-a-budget": [
            ("!predict 80 2", "more space"),
            ("!predict 200 2", "over their budget"),
            ("!predict 125 3", "wants 2 rooms"),
            ("!predict rooms=2 size=128", SOLVED),
        ],
        "perfect-fit": [
            ("!regress degree=3", "bend more"),
            ("!regress degree=6", "bend more"),
            ("!regress degree=10", SOLVED),
        ],
    },
    "descent": {
        "positive-slope": [
            ("!step w=1 b=3", "is -11 there"),
            ("!step w=2 b=3", "is 0 there"),
            ("!step w=2.5 b=3", SOLVED),
        ],
        "overshoot": [
            ("!step w=1 b=3 lr=0.05", "still fell"),
            ("!step w=1 b=3 lr=0.16", "still fell"),
            ("!step w=1 b=3 lr=1", SOLVED),
        ],
        "tune-the-rate": [
            ("!regress lr=0.01", "too slow"),
            ("!regress lr=0.165", "overshoots"),
            ("!regress lr=5", "overshoots"),
            ("!regress lr=0.125", SOLVED),
        ],
        "uphill-step": [
            ("!step", "went down"),
            ("!step steps=5", "went down"),
            ("!step steps=14", SOLVED),
        ],
    },
    "logistic": {
        "break-the-line": [
            ("!add 9 spam", "far more often"),
            ("!add 40 not spam", "trips both"),
            ("!add 40 spam; 50 spam", "Add just one mail"),
            ("!add 100, Spam", SOLVED),
        ],
        "place-the-boundary": [
            ("!try w=1 b=-6", "boundary is at 6"),
            ("!try w=0 b=1", "make w positive"),
            ("!try flowers w=2,1 b=-7.25", "about the mails"),
            ("!try w=2 b=-6", SOLVED),
        ],
        "toss-up": [
            ("!predict 150 4", "is likely to sell"),
            ("!predict 50 1", "is unlikely to sell"),
            ("!predict 130 2", SOLVED),
        ],
        "nobody-claims-it": [
            ("!predict 200 150", "bike model claims"),
            ("!predict 500 100", SOLVED),
        ],
    },
    "neuron": {
        "all-eight": [
            ("!try w=2,1 b=-4", "lower b"),
            ("!try w=2,1 b=-8", "higher b"),
            ("!try w=6.365,3.14 b=-22.53", "between -3 and 3"),
            ("!try w=1,0.5 b=-3.6", SOLVED),
        ],
        "flat-sigmoid": [
            ("!sigmoid 1", "slope is 0.1966"),
            ("!sigmoid 4", "further from 0"),
            ("!sigmoid -6", SOLVED),
        ],
        "puzzle-it": [
            ("!predict 2 1", "is blue"),
            ("!predict 3.5 1", "is red"),
            ("!predict 3.1 1", SOLVED),
        ],
        "sure-and-wrong": [
            ("!step w=0,0 b=-1", "three links"),
            ("!step w=0,0 b=9", "not wrong"),
            ("!step w=0,0 b=-10", SOLVED),
        ],
    },
}


@pytest.mark.looptime
@pytest.mark.parametrize("lesson", ATTEMPTS)
async def test_each_attempt_is_told_what_it_lacks(tmp_path, lesson):
    ana = Learner("ana")
    async with chatting(tmp_path) as chat:
        await chat.say(f"!lesson start {lesson}", "teacher")
        for exercise, attempts in ATTEMPTS[lesson].items():
            assert await attend(chat, [ana], until=opens(f"{lesson}/{exercise}"))
            for typed, words in attempts:
                assert words in await chat.say(typed, "ana")


def opens(name):
    return lambda state: state.open_card and state.open_card.id == name
