import numpy as np
import pytest
from sklearn import metrics as peer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import precision_score
from sklearn.preprocessing import StandardScaler

from bot.core.messages import Attachment
from bot.ml.metrics import held_out

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(100, 2)).round(3)
Y = (X[:, 0] + RANDOM.logistic(size=100) > 0.5).astype(int)


def file(y):
    rows = "\n".join(f"{a},{b},{c}" for (a, b), c in zip(X, y, strict=True))
    return {"attachments": (Attachment("data.csv", rows.encode()),)}


@pytest.mark.parametrize("positive", [0, 1])
async def test_a_threshold_on_the_training_data(chat, positive):
    await chat.say("!train l2=1", **file(Y))
    reply = await chat.reply(f"!eval threshold=0.3 positive={positive}")
    p = LogisticRegression(tol=1e-10).fit(X, Y).predict_proba(X)[:, positive]
    actual = positive == Y
    expected = peer.precision_recall_fscore_support(actual, p >= 0.3, average="binary")[:3]
    assert [reply.values[key] for key in ("precision", "recall", "f1")] == pytest.approx(expected)
    assert reply.values["auc"] == pytest.approx(peer.roc_auc_score(actual, p))
    assert reply.values["baseline"] == max(Y.mean(), 1 - Y.mean())
    assert "training data" in reply.text
    assert "training data" in reply.short


async def test_nothing_is_learned_from_held_out_points_not_even_their_scale(chat):
    y = (X[:, 0] > 0.3).astype(int)  # separable, so the penalty depends on the scaling
    values = (await chat.reply("!eval test=30% seed=4", **file(y))).values
    out = held_out(y, 0.3, 4)
    z = StandardScaler().fit(X[~out]).transform(X)
    ladder = (LogisticRegression(C=10**n, solver="newton-cholesky", tol=1e-12) for n in range(2, 9))
    fit = next(it for it in ladder if it.fit(z[~out], y[~out]).score(z[~out], y[~out]) == 1)
    assert values["points"] == 30
    assert values["log_loss"] == pytest.approx(peer.log_loss(y[out], fit.predict_proba(z[out])))
    assert values["confusion"] == peer.confusion_matrix(y[out], fit.predict(z[out])).tolist()


async def test_holding_out_leaves_the_model_alone(chat):
    before = (await chat.reply("!train iris")).values["weights"]
    assert len((await chat.reply("!eval test=0.5")).values["per_class"]) == 3
    assert (await chat.reply("!plot")).values["weights"] == before


async def test_a_regression_is_scored_by_its_errors(chat):
    y = (X[:, 0] ** 3 + X[:, 1]).round(3)
    await chat.say("!regress", **file(y))
    out = held_out(np.zeros(100, int), 0.2, 0)
    expected = LinearRegression().fit(X[~out], y[~out]).score(X[out], y[out])
    assert (await chat.reply("!eval test=0.2")).values["r2"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("!eval iris threshold=0.4", "two classes"),
        ("!eval flowers positive=green", "blue and red"),
        ("!eval flowers test=30", "between 0 and 1"),
        ("!eval 1 a; 2 b test=0.5", "too few points"),
    ],
)
async def test_refusals(chat, line, says):
    assert says in await chat.say(line)


async def test_a_class_that_is_never_predicted_lowers_the_average(chat):
    found = (await chat.reply("!eval 1 a; 2 a; 3 a; 2 b; 7 c; 8 c; 9 c; 8.5 b l2=1")).values
    actual, predicted = zip(
        *((a, p) for (a, p), n in np.ndenumerate(found["confusion"]) for _ in range(n)), strict=True
    )
    assert 1 not in predicted
    wanted = precision_score(actual, predicted, average="macro", zero_division=0)
    assert found["precision"] == pytest.approx(wanted)


async def test_a_held_out_score_comes_with_the_training_one(chat):
    await chat.say("!regress 1 1; 2 4.5; 3 8; 4 17; 5 24; 6 37; 7 48; 8 66 degree=2 l2=0.5")
    reply = await chat.reply("!eval test=0.3 seed=2")
    found = reply.values
    assert (found["degree"], found["l2"], found["seed"]) == (2, 0.5, 2)
    assert found["training_rmse"] != found["rmse"]
    assert reply.text.endswith(f"RMSE {found['training_rmse']:.4g}.")
    assert (await chat.reply("!eval flowers test=0.3")).values["training_accuracy"] == 1


async def test_a_seed_without_a_share_is_not_ignored(chat):
    assert "needs test=" in await chat.say("!eval iris seed=3")


async def test_a_class_is_named_as_for_train(chat):
    await chat.say("!train 1 0; 2 0; 3 1; 4 0; 5 1 positive=1.0")
    assert (await chat.reply("!eval positive=0.0")).values["positive"] == "0"
