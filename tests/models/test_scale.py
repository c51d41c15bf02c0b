"""`scale=yes`, against scikit-learn's `StandardScaler` after `PolynomialFeatures`."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from bot.ml import linear, logistic, softmax
from bot.ml.metrics import held_out


def pipeline(degree, model):
    return make_pipeline(PolynomialFeatures(degree, include_bias=False), StandardScaler(), model)


def classifier(l2):
    return LogisticRegression(C=1 / l2, solver="newton-cholesky", tol=1e-12)


def typed(x, y):
    return "; ".join(" ".join(map(str, [*row, label])) for row, label in zip(x, y, strict=True))


def ring(seed=0, noise=0.2):
    random = np.random.default_rng(seed)
    labels, angles = np.arange(60) % 2, random.uniform(0, 2 * np.pi, 60)
    radii = 1.2 + 2.3 * labels + random.normal(0, noise, 60)
    return (5 + radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])).round(2), labels


@pytest.mark.parametrize("seed", range(12))
def test_every_exact_fit_is_the_pipelines(seed):
    random = np.random.default_rng(seed)
    x = random.normal(size=(80, 2))
    labels = (x @ random.normal(size=(2, 3)) + random.gumbel(size=(80, 3))).argmax(axis=1)
    x = (x + random.normal(size=2)) * 10 ** random.uniform(-4, 4, 2)
    if seed % 3 == 0:
        x = np.column_stack([x, np.full(80, 7.0), x[:, 0]])
    degree, l2, y = 1 + seed % 4, 10.0 ** (seed % 5 - 2), labels + random.normal(size=80)
    for fit, oracle in [
        (logistic.train(x, labels, 3, degree, l2, True), OneVsRestClassifier(classifier(l2))),
        (softmax.train(x, labels, 3, degree, l2, True), classifier(l2)),
    ]:
        expected = pipeline(degree, oracle).fit(x, labels)
        assert_allclose(fit.scores(x), expected.decision_function(x), atol=1e-6)
        by_formula = PolynomialFeatures(degree).fit_transform(x) @ fit.weights
        assert_allclose(by_formula, expected.decision_function(x), atol=1e-6)
    expected = pipeline(degree, Ridge(l2, solver="svd")).fit(x, y).predict(x)
    assert_allclose(linear.train(x, y, degree, l2, True).scores(x)[:, 0], expected, atol=1e-7)


async def test_a_penalty_smooths_the_ring_and_the_reply_says_when_it_cannot(chat):
    x, labels = ring()
    raw = await chat.reply(f"!eval {typed(x, labels)} degree=10 l2=1000")
    assert raw.values["log_loss"] < 1e-4
    assert "scale=yes" in raw.text
    assert "scale=yes" in await chat.say("!compare l2=1,1000")
    scaled = await chat.reply("!eval scale=yes")
    assert "scale=yes" not in scaled.text
    expected = pipeline(10, classifier(1000)).fit(x, labels).predict_proba([[4, 6]])[0, 1]
    assert (await chat.reply("!predict 4 6")).values["probability"] == pytest.approx(expected)
    explained = (await chat.reply("!explain")).values
    assert explained["bias"] + sum(explained["contributions"]) == pytest.approx(explained["z"])


@pytest.mark.parametrize("name", ["flowers", "spam", "iris", "moons degree=3", "circles degree=2"])
@pytest.mark.parametrize("l2", [1e-6, 0.01, 1, 1000])
async def test_ordinary_penalties_get_no_warning(chat, name, l2):
    assert "scale=yes" not in await chat.say(f"!train {name} l2={l2}")


async def test_held_out_points_play_no_part_in_the_scaling(chat):
    x, labels = ring(noise=1)
    found = await chat.reply(f"!eval {typed(x, labels)} degree=3 l2=2 scale=yes test=0.3")
    out = held_out(labels, 0.3, 0)
    chances = pipeline(3, classifier(2)).fit(x[~out], labels[~out]).predict_proba(x[out])
    expected = -np.log(chances[np.arange(out.sum()), labels[out]]).mean()
    assert found.values["log_loss"] == pytest.approx(expected)


async def test_descent_ends_at_the_pipelines_weights(chat):
    x, labels = ring(noise=1)
    x *= [1000, 0.01]
    await chat.reply(f"!eval {typed(x, labels)} degree=2 l2=2 scale=yes")
    expected = pipeline(2, classifier(2)).fit(x, labels).decision_function(x)
    powers = PolynomialFeatures(2).fit_transform(x)
    fits = (await chat.reply("!compare solver=exact,gd steps=5000")).values["fits"]
    for found in [*fits, (await chat.reply("!animate lr=0.5 steps=5000")).values]:
        assert_allclose(powers @ [found["bias"], *found["weights"]], expected, atol=1e-3)
    stepped = await chat.reply("!step steps=5000")
    assert "Standardised" in stepped.text
    assert stepped.values["cost"] == pytest.approx(fits[1]["cost"])


async def test_compare_sets_scaled_beside_unscaled(chat):
    reply = await chat.reply("!compare penguins l2=10 scale=no,yes")
    assert "scale=no" in reply.text
    unscaled, scaled = reply.values["fits"]
    assert scaled["log_loss"] != pytest.approx(unscaled["log_loss"], rel=0.1)
