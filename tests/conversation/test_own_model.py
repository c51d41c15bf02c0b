"""Questions about the speaker's own model and the last reply."""

import re

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from bot import plots
from bot.conversation.own_model import printed, topics
from bot.conversation.own_model.meanings import MEANINGS, Value, numbers_in
from bot.datasets import Task, sets
from bot.datasets.columns import Choice
from bot.datasets.given import dataset_of
from bot.models import fitting
from bot.models.inspecting import Inquiry, picture, scores
from bot.models.model import Settings
from bot.text import number, percent, plain
from tests.conversation.talk import tell

FLOWERS, SPAM, HOUSES = "!train flowers", "!train spam", "!regress houses"
DESCENT, BLOBS = "!train spam solver=gd lr=0.1 steps=200", "!kmeans blobs k=3"


@pytest.fixture(autouse=True)
def undrawn(monkeypatch):
    """Drawing takes most of the time, and only a picture's words matter here."""
    monkeypatch.setattr("bot.plots.figure.draw", lambda frames: frames)
    monkeypatch.setattr("bot.plots.encoding.png", lambda *_: b"")
    monkeypatch.setattr("bot.plots.encoding.gif", lambda *_: b"")


def load(name, task=Task.CLASSIFY):
    return dataset_of(sets.SETS[name], Choice(task=task))


def ask(topic, data, model, words="", **options):
    fitted = fitting.fit_model(data, Settings.of(model, **options))
    return plain(topics.JOBS[topic](Inquiry(fitted, words)).text)


DIALOGUES = {
    (FLOWERS,): {
        "what does the -22.53 mean?": "-22.53 is the bias: z when length and width are both 0",
        "whats 22.5": "-22.53 is the bias",
        "what's the 6.4": "6.365 is the weight of length",
        "explain the 3.14": "3.14 is the weight of width",
        "what does 100 percent mean": "100% is the accuracy",
        "why 0.13?": "0.1303 is the mean log loss",
        "where does 8 of 8 come from": "how many of the 8 points it gets right",
        "what is that lambda thing you mentioned?": "0.01 is λ",
        "what's the weight of width": "3.14 is the weight of width",
        "how many points did you use": "8 is the number of points",
        "what is my recall": "1 is the recall for red",
        "what is my r2": "logistic regression, has no R²",
        "is 0.13 a good loss?": "0.1303, against 0.6931",
        "it got 100%, is it overfitting?": "8 training points cannot tell",
        "where exactly is the boundary?": "width = 7.174 - 2.027·length",
        "what is the slope of that line": "width = 7.174 - 2.027·length",
        "which point is it least sure of": "(3, 1), which is blue",
        "what am I looking at in this plot?": "Across is length, and up is width",
    },
    (FLOWERS, "!predict 3 1"): {
        "what does 0.4275 mean": "the probability that the model gives to red",
        "what is the star?": "the point that you asked me to predict",
        "why did it predict that": "σ(-0.2919)",
    },
    (DESCENT,): {
        "why is that point wrong?": "congratulations = 5, which is not spam: it says spam",
        "did it converge?": "It has not settled",
        "show me the cost curve": "in 200 steps the cost (log loss) goes 0.6931 → 0.3708",
        "what's the 0.321": "the lowest cost",
        'what does "lowest possible" mean': "0.321 is the lowest cost",
        "is 93% good?": "against 53.3%",
    },
    (SPAM, "!eval threshold=0.8"): {
        "what is the 0.5 there": "0.5 is the recall for spam",
        "how did you get precision 0.8": "4/(4 + 1)",
        "how many false negatives do i have": "4 is the number of false negatives",
        "is that good?": "10 of 15 right",
        "explain this chart": "confusion matrix",
        "which points are wrong": "takes spam for not spam 4 times and not spam for spam 1 time",
    },
    ("!train xor",): {
        "why only 50%?": "No straight boundary splits these classes. Train it again with degree=2",
        "what does made up mean": "invented for teaching",
    },
    ("!train circles degree=2",): {"why is north² in there?": "adds powers and products"},
    ("!kmeans blobs",): {"how did you decide on 3?": "Up to k = 3"},
    ("!train penguins",): {
        "why were rows dropped?": "row 4 has no bill_length_mm",
        "why several equations?": "so I fitted 3 models",
    },
    (HOUSES,): {"what's my R²": "0.969 is R²", "what's my accuracy": "has no accuracy"},
    (BLOBS,): {"what does 60.69 mean": "inertia", "how big are the clusters": "#1 has 20"},
    ("!train vehicles",): {"what is the -7.875": "the bias for bike"},
    ("!compare spam",): {"why 4.026": "the cut"},
}


@pytest.mark.parametrize("before", DIALOGUES)
async def test_answers(chat, before):
    for question, expected in DIALOGUES[before].items():
        if not chat.sent or len(DIALOGUES[before]) > 6:  # memory holds only the last few turns
            for line in before:
                await chat.say(line)
        assert expected in await tell(chat, question), question


@pytest.mark.parametrize(
    "question",
    [
        "what is a bias?",
        "what is a decision boundary?",
        "what does the 47.11 mean?",
        "what would it say for length 3 and width 1?",
        "what about 8?",
        "What is the bias term?",
        "what does a recall of 0.1 mean",
        "what does degree=2 do",
        "how do i read the elbow plot",
        "why is my log loss negative?",
        "what are the signs of overfitting",
        "my accuracy is 98% but on the test set 71%, is it overfitting?",
        "how do i choose the learning rate",
    ],
)
async def test_other_questions_are_left_alone(chat, question):
    await chat.say(FLOWERS)
    await tell(chat, question)
    assert chat.sent[-1].reply.values.get("read_as") != "own_model"


async def test_general_questions_are_left_alone_after_a_fit(chat):
    for question in ("why is accuracy not enough", "why do we use log loss", "is accuracy good"):
        await chat.say(SPAM)
        await tell(chat, question)
        assert chat.sent[-1].reply.values.get("read_as") != "own_model", question


@pytest.mark.parametrize(
    ("typed", "value", "fits"),
    [
        ("6.4", 6.365, True),
        ("6.3", 6.365, True),
        ("6.2", 6.365, False),
        ("3", 3.14, False),
        ("0.3", 0.3708, False),
        ("22", -22.53, True),
        ("87%", 0.8667, True),
        ("50,000", 50000, True),
        ("9.557e-5", 0.00009557, True),
    ],
)
def test_rounding(typed, value, fits):
    assert printed.rounds_to(typed, value) == fits


async def test_every_printed_value_of_every_example_has_a_meaning(chat):
    examples = {it for command in chat.env.runner.commands.values() for it in command.examples}
    groups = ("Models", "Seeing it learn", "Basics", "Data")
    wanted = {c.name for c in chat.env.runner.commands.values() if c.group in groups}
    checked = set()
    for example in sorted(examples, key=lambda it: it.line):
        if example.line[1:].split()[0] not in wanted - {"animate"}:
            continue
        for line in (FLOWERS, *example.given):
            await chat.say(line)
        reply = await chat.reply(example.line)
        numerals = printed.NUMERAL.findall(plain(reply.text))
        for value in numbers_in(reply.values):
            if any(printed.rounds_to(numeral, value.amount) for numeral in numerals):
                assert value.key in MEANINGS, (example.line, value.key)
                assert "{" not in value.meaning
                checked.add(value.key)
    assert len(checked) > 50


@pytest.mark.parametrize("key", MEANINGS)
def test_a_meaning_needs_no_blanks(key):
    assert Value(key, 0.5, {}).meaning.endswith(".")


@pytest.mark.parametrize(
    ("name", "task", "model", "options"),
    [
        *(
            (name, Task.CLASSIFY, model, options)
            for name in ("spam", "flowers", "vehicles", "penguins")
            for model, options in [
                ("logistic", {}),
                ("softmax", {"degree": 2}),
                ("tree", {"depth": 2}),
            ]
        ),
        ("iris", Task.CLASSIFY, "softmax", {}),
        ("moons", Task.CLASSIFY, "logistic", {"lr": 1e6, "steps": 20}),
        ("flowers", Task.CLASSIFY, "neuron", {"steps": 200}),
        ("houses", Task.REGRESS, "linear", {}),
        ("houses", Task.REGRESS, "linear", {"degree": 3}),
        ("houses", Task.REGRESS, "tree", {}),
        ("blobs", Task.CLUSTER, "kmeans", {"k": 1}),
        ("iris", Task.CLUSTER, "kmeans", {"k": 3}),
    ],
)
def test_every_family_answers_every_question(name, task, model, options):
    asked = Inquiry(fitting.fit_model(load(name, task), Settings.of(model, **options)))
    jobs = dict(topics.JOBS, picture=picture.describe)
    if name == "penguins":  # its many fits are slow, and the other sets cover them
        jobs = {key: jobs[key] for key in jobs.keys() - {"cost_curve", "improvement"}}
    for topic, job in jobs.items():
        text = plain(job(asked).text)
        assert text.endswith("."), topic
        assert not re.search(r"\b(nan|None\b(?!:)|undefined)|np\.|  ", text), (topic, text)
    assert scores.all_values(asked).values["points"] == len(asked.model.data)


def test_logistic_numbers_agree_with_scikit_learn():
    data = load("moons")
    oracle = LogisticRegression(C=np.inf, tol=1e-12).fit(data.x, data.y)
    (b,), (w,) = oracle.intercept_, oracle.coef_
    line = f"{number(-b / w[1])} + {number(-w[0] / w[1])}·"
    assert line in ask("boundary", data, "logistic")
    assert all(number(np.exp(it)) in ask("odds_ratios", data, "logistic") for it in w)
    z, wrong = oracle.decision_function(data.x), oracle.predict(data.x) != data.y
    worst = z[wrong][np.abs(z[wrong]).argmax()]
    assert re.search(
        rf"gets {wrong.sum()} of 60 [^;]+z = {number(worst)}", ask("mistakes", data, "logistic")
    )
    assert f"z = {number(z[np.abs(z).argmin()])}" in ask("close_call", data, "logistic")
    assert f"z = {number(z[np.abs(z).argmax()])}" in ask("close_call", data, "logistic", "surest")


def test_regression_numbers_agree_with_scikit_learn():
    data = load("houses", Task.REGRESS)
    x = StandardScaler().fit_transform(data.x)
    oracle = LinearRegression().fit(x, data.y)
    residuals = data.y - oracle.predict(x)
    assert f"is {number(max(residuals, key=abs))}, at" in ask("mistakes", data, "linear")
    for name, weight in zip(data.names, oracle.coef_, strict=True):
        assert f"{name} {number(abs(weight))}" in ask("importance", data, "linear")


def test_tree_importances_agree_with_scikit_learn():
    data = load("iris")
    shares = DecisionTreeClassifier(random_state=0).fit(data.x, data.y).feature_importances_
    text = ask("importance", data, "tree")
    assert text.startswith(f"{data.names[shares.argmax()]} matters most")
    assert percent(shares.max()) in text


def test_advice_is_what_helps_on_unseen_points():
    assert "with degree=" in ask("improvement", load("circles"), "logistic")
    assert "underfitting" in ask("overfitting", load("circles"), "logistic")
    assert "sign of overfitting: try" in ask(
        "overfitting", load("houses", Task.REGRESS), "linear", degree=5
    )


async def test_the_curve_is_that_of_the_very_run(chat):
    cost = (await chat.reply("!neuron steps=500")).values["cost"]
    await tell(chat, "show me the cost curve")
    assert chat.sent[-1].reply.values["cost"] == cost
    assert isinstance(chat.sent[-1].reply.picture, plots.Picture)


async def test_points_of_the_board_are_quoted_and_erased_with_their_author(chat):
    await chat.say("!add 1 blue; 2 blue; 3 blue; 6 red; 7 red; 8 red")
    await chat.say("!add 1.5 red", "bo")
    await chat.say("!train")
    assert "#7 (1.5) red" in await tell(chat, "which points are wrong?")
    quoted = [it for it in chat.sent[-1].reply.quotations if it.text]
    assert [(it.person, it.text) for it in quoted] == [("test/bo", "#7 (1.5) red")]


@pytest.mark.parametrize("question", ["which point is it least sure of", "what's my bias"])
async def test_answers_about_an_off_record_model_stay_off_the_record(chat, question):
    await chat.say("!train 1 blue; 2 blue; 3.25 red; 9 red", logged=False, off_record=True)
    answer = await tell(chat, question)
    assert re.search("least sure|is the bias", answer)
    assert answer[:20] not in chat.log()
