import subprocess
import sys

import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from bot.core.messages import Attachment
from bot.models import views
from bot.models.families.tree import FittedTree
from bot.plots import Regions, grid
from bot.text import plain


def sample(seed, classes):
    dice = np.random.default_rng(seed)
    x = dice.normal(size=(60, 3)).round(2)
    y = dice.integers(classes, size=60) if classes else (x[:, 0] ** 2 + x[:, 1]).round(2)
    rows = zip(x.tolist(), y.tolist(), strict=True)
    return x, y, "; ".join(" ".join(map(str, [*row, label])) for row, label in rows)


async def test_two_questions_sort_most_irises(chat):
    reply = await chat.reply("!train iris model=tree depth=2")
    assert (reply.values["accuracy"], reply.values["leaves"]) == (0.96, 3)
    assert (
        "This tree of depth 2 has 3 rules: if petal_width ≤ 0.8 then setosa; "
        "if petal_width > 0.8 and petal_width ≤ 1.75 then versicolor; "
        "if petal_width > 1.75 then virginica."
    ) in plain(reply.text)
    assert (
        "petal_width (1.7) > 0.8 and petal_width (1.7) ≤ 1.75, so it follows the same rule as "
        "54 training points (versicolor: 49, virginica: 5)"
    ) in await chat.say("!explain 6 3 5 1.7")


async def test_rules_name_a_text_columns_word_and_a_numbered_class(chat):
    file = Attachment("ship.csv", b"sex,age,lived\n" + b"f,20,1\nm,20,0\nf,30,1\nm,30,0\n" * 2)
    said = await chat.say("!train model=tree label=lived", attachments=(file,))
    assert "if sex ≠ m then lived = 1; if sex = m then lived = 0." in said


@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize(("depth", "seed"), [(1, 0), (3, 1), (None, 2)])
async def test_it_is_scikit_learns_tree(chat, classes, depth, seed):
    x, y, text = sample(seed, classes)
    Oracle = DecisionTreeClassifier if classes else DecisionTreeRegressor
    oracle = Oracle(max_depth=depth, random_state=seed).fit(x, y)
    options = f"model=tree seed={seed}" + f" depth={depth}" * bool(depth)
    values = (await chat.reply(f"!{'train' if classes else 'regress'} {text} {options}")).values
    assert values["accuracy" if classes else "r2"] == pytest.approx(oracle.score(x, y))
    assert values["importances"] == pytest.approx(oracle.feature_importances_)
    answer, point = (await chat.reply("!predict 0.3 -0.2 1")).values, [[0.3, -0.2, 1]]
    if classes:
        assert list(answer["scores"].values()) == pytest.approx(oracle.predict_proba(point)[0])
        assert answer["winner"] == str(oracle.predict(point)[0])
    else:
        assert answer["prediction"] == oracle.predict(point)[0]


async def test_the_written_rules_give_the_trees_own_answers(chat):
    x, y, text = sample(3, 3)
    reply = await chat.reply(f"!train {text} model=tree")
    rules = [
        rule[3:].replace("≤", "<=").split(" then ")
        for rule in reply.file.data.decode().splitlines()
    ]
    for row, label in zip(x, y, strict=True):
        point = dict(zip(reply.values["features"], row, strict=True))
        assert [answer for test, answer in rules if eval(test, {}, point)] == [f"class = {label}"]


@pytest.mark.parametrize(
    ("low", "high", "cut"),
    [(1.0001, 1.0003, "1.0002"), (2002, 2003, "2002.5"), (100.2, 100.3, "100.25"), (0.6, 1, "0.8")],
)
async def test_a_cut_gets_the_digits_that_it_needs(chat, low, high, cut):
    assert f"x ≤ {cut} " in await chat.say(f"!train {low} a; {high} b model=tree")


async def test_depth_counts_only_beside_the_tree(chat):
    reply = await chat.reply("!train depth=1 width=2 a; depth=3 width=1 b")
    assert reply.values["features"] == ["depth", "width"]
    assert "needs model=tree" in await chat.say("!train iris depth=2")
    fits = (await chat.reply("!compare iris model=logistic,tree depth=2")).values["fits"]
    assert [(fit["model"], fit["correct"]) for fit in fits] == [("logistic", 147), ("tree", 144)]
    fits = (await chat.reply("!compare iris model=tree depth=1,2")).values["fits"]
    assert [fit["correct"] for fit in fits] == [100, 144]


async def test_without_scikit_learn_it_says_so(chat, monkeypatch):
    await chat.say("!train flowers model=tree")
    monkeypatch.setitem(sys.modules, "sklearn", None)
    for line in ("!predict 1 1", "!train flowers model=tree"):
        assert "I need scikit-learn for a decision tree" in await chat.say(line)
    assert "8 of 8" in await chat.say("!train flowers")


def test_only_workers_import_scikit_learn(tmp_path):
    script = (
        "import atexit, sys; from bot.cli import main\n"
        "atexit.register(lambda: print('loaded:', 'sklearn' in sys.modules)); main()"
    )
    lines = "!train flowers model=tree", "!predict 4.5 1"
    command = [sys.executable, "-c", script, "say", "--home", str(tmp_path), *lines]
    printed = subprocess.check_output(command, encoding="utf-8")
    assert "is red" in printed and "loaded: False" in printed


async def test_an_estimator_whose_probabilities_are_not_numbers_is_refused(chat, monkeypatch):
    monkeypatch.setattr(FittedTree, "build", lambda _: GaussianNB())  # which divides by a variance
    reply = await chat.reply("!train 1 1 a; 1 1 b model=tree")
    assert reply.refused and "not numbers" in reply.text


async def test_a_tree_that_uses_few_features_is_drawn_on_them_with_its_regions(chat, monkeypatch):
    drawn, draw = [], views.scene
    monkeypatch.setattr(views, "scene", lambda model: drawn.append(draw(model)) or drawn[-1])
    await chat.say("!train iris model=tree depth=2")
    await chat.say("!train iris model=tree")
    (panel,), deep = drawn[0].panels, drawn[1]
    (regions,) = (layer for layer in panel.layers if isinstance(layer, Regions))
    assert panel.y.name == "petal_width"
    widths = grid(panel.x, panel.y, 128)[:, 1]
    assert (regions.scores.argmax(axis=1) == np.digitize(widths, [0.8, 1.75])).all()
    assert deep.note == "Shows 2 of the 4 features, so no boundary"
    assert not any(isinstance(layer, Regions) for layer in deep.panels[0].layers)
