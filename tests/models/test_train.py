import re

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from bot.core.messages import Attachment, Via
from bot.text import plain

OVERLAP = "1 no; 2 no; 3 yes; 4 no; 5 yes; 6 yes"


def table(x, y):
    rows = (",".join(map(str, [*row, label])) for row, label in zip(x.tolist(), y, strict=True))
    return (Attachment("data.csv", "\n".join(rows).encode()),)


async def test_a_reply_says_what_was_read_and_found(chat):
    reply = await chat.reply("!train flowers")
    for part in ("8 of 8", "P(red) = σ(", "·length", "log loss", "8 points", "λ = 0.01"):
        assert part in plain(reply.text)
    assert len(reply.text.encode()) < 400
    assert reply.picture.data.startswith(b"\x89PNG")
    assert (reply.values["accuracy"], reply.values["errors"]) == (1, 0)


async def test_the_spam_set_has_the_textbook_weights_by_either_solver(chat):
    for options in ("", "solver=gd lr=0.3 steps=5000"):
        values = (await chat.reply(f"!train spam {options}")).values
        assert [values["bias"], *values["weights"]] == pytest.approx([-3.953, 1.251], abs=5e-4)
        assert not values["separated"]


async def test_three_classes_get_each_formula_and_an_example(chat):
    reply = await chat.reply("!train vehicles")
    assert all(f"P({name}) = σ(" in plain(reply.text) for name in reply.values["classes"])
    assert list(reply.values["example"]["scores"]) == reply.values["classes"]


async def test_softmax_scores_are_scikit_learns(chat):
    x = np.random.default_rng(0).normal(size=(60, 2)).round(3)
    y = np.array(["a", "b", "c"] * 20)
    await chat.say("!train multi=softmax l2=2", attachments=table(x, y))
    scores = (await chat.reply("!predict 1 -1")).values["scores"]
    expected = LogisticRegression(C=0.5, tol=1e-12).fit(x, y).predict_proba([[1, -1]])[0]
    assert [scores[name] for name in "abc"] == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("!train 1 7 a; 2 7 b; 3 7 a; 4 7 b", "x2 never changes"),
        ("!train 1 2 a; 2 4 b; 3 6 a; 4 8 b", "x1 and x2 carry the same information"),
        ("!train flowers degree=4", "15 weights for 8 points"),
        ("!train 1 a; 2 a; 2 b; 3 b", "partly separate"),
        ("!train circles", "try it with degree=2"),
        ("!train flowers l2=0", "light penalty"),
        ("!train flowers multi=softmax", "softmax is logistic regression"),
        ("!train spam lr=50 steps=100", "overshoots"),
        ("!regress 1 2; 2 4; 3 7 lr=1", "diverges"),
        ("!regress 1 2; 2 4; 3 7 solver=gd", "(my choice)"),
        ("!regress 1 5; 2 5; 3 5", "R² undefined"),
    ],
)
async def test_odd_data_gets_a_true_answer(chat, line, says):
    reply = await chat.reply(line)
    assert says in plain(reply.text)
    assert reply.picture
    assert not reply.refused


async def test_the_suggested_rate_cures_a_divergence(chat):
    said = await chat.say("!regress 1 2; 2 4; 3 7 lr=1")
    assert "went astray" in await chat.say("!predict 2")
    cured = await chat.reply(f"!regress {re.search(r'Try (lr=[0-9.]*[0-9])', said)[1]}")
    assert cured.values["weights"] == pytest.approx([2.5], abs=1e-3)


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("!train iris degree=9", "limit is 500 terms"),
        ("!train iris degree=6 steps=1000000", "seconds of work"),
        ("!train 1e60 a; 2e60 b degree=3", "too large"),
        ("!train spam solver=exact lr=1", "solver=gd"),
        ("!train spam lr=0", "above 0"),
    ],
)
async def test_a_refusal_leaves_the_model_as_it_was(chat, line, says):
    await chat.say("!train flowers")
    reply = await chat.reply(line)
    assert reply.refused
    assert says in plain(reply.text)
    assert "flowers" in await chat.say("!plot")


@pytest.mark.parametrize("degree", [1, 2, 3, 5, 8])
async def test_a_printed_formula_gives_the_models_own_answers(chat, degree):
    years = np.arange(2000, 2021)
    y = (50 + 10 * np.sin(years / 3) + years - 2000).round(2)
    said = await chat.say(f"!regress degree={degree}", attachments=table(years[:, None], y))
    written = re.search(r"y = (.*)\.\n", said)[1].replace("·", "*")
    for power, raised in enumerate("²³⁴⁵⁶⁷⁸", start=2):
        written = written.replace(raised, f"**{power}")
    predicted = (await chat.reply("!predict 2017")).values["prediction"]
    assert eval(written, {"x": 2017}) == pytest.approx(predicted, abs=0.1)


async def test_a_formula_too_long_for_chat_comes_as_a_file(chat):
    reply = await chat.reply("!train iris degree=3 l2=1")
    assert "more" in reply.text
    assert reply.file.data.decode().count("·") > 3 * 34


async def test_a_lesson_trains_like_anyone(chat):
    assert "4 of 6" in await chat.say(f"!train {OVERLAP}", via=Via.LESSON)


async def test_a_quoted_command_gives_its_points_and_none_of_its_options(chat):
    quoted = "!train 1 1 a; 2 1 a; 3 2 b; 4 2 b model=tree depth=2"
    for text in (quoted, quoted.replace("model=tree depth=2", "scale=yes l2=1")):
        values = (await chat.reply("!train", quoted=text)).values
        assert (values["model"], values["points"], values["classes"]) == ("logistic", 4, ["a", "b"])
