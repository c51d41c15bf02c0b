"""A few plain points are fitted in the bot's own process, and all others in a worker."""

import numpy as np
import pytest

from bot.errors import UserError
from bot.lab import fitting
from tests.support.chat import Watched, chatting

POINTS = "1 1 a; 2 3 a; 3 2 b; 2 2 b; 4 4 a; 5 3 b"


@pytest.mark.parametrize(
    ("line", "job"),
    [
        (f"!train {POINTS}", "png"),
        (f"!add {POINTS}", "png"),
        ("!regress 1 3; 2 5; 3 7.5", "png"),
        (f"!train {POINTS} degree=2", "train"),
        (f"!train {POINTS} solver=gd", "train"),
        (f"!train {POINTS}; 1e7 1 a", "train"),
        (f"!train {POINTS}; 5.0000001 1 a", "train"),
    ],
)
async def test_only_the_picture_of_a_quick_fit_is_a_job(tmp_path, line, job):
    async with chatting(tmp_path, workers := Watched()) as chat:
        assert (await chat.reply(line)).picture
        assert workers.jobs == (job,)


@pytest.mark.parametrize("seed", range(12))
async def test_the_reply_is_the_same_either_way(chat, monkeypatch, seed):
    dice = np.random.default_rng(seed)
    x = dice.normal(size=(12, 1 + seed % 4)).round(1).tolist()
    text = "; ".join(" ".join(map(str, [*row, n % (2 + seed % 2)])) for n, row in enumerate(x))
    line = f"!{'train' if seed % 3 else 'regress'} {text}"
    lines = line, f"!predict {' '.join(map(str, x[0]))}"
    here = [await chat.reply(each) for each in lines]
    monkeypatch.setattr(fitting, "is_quick", lambda *_: False)
    assert all(reply.picture.text for reply in here)
    assert [await chat.reply(each) for each in lines] == here


async def test_a_model_that_could_not_be_drawn_is_still_told(chat, monkeypatch):
    async def crash(*_):
        raise UserError("My calculator crashed on that one.")

    with monkeypatch.context() as patch:
        patch.setattr(chat.hub.workers, "run", crash)
        reply = await chat.reply("!train 1 1 cat; 3 2 dog")
    assert "2 of 2" in reply.text and "failed to draw" in reply.text and not reply.refused
    assert (await chat.reply("!plot")).picture
