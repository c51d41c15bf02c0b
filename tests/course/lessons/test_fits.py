"""The fits that the lessons show, worked out again with scikit-learn, statsmodels and numpy."""

import csv
from importlib.resources import files
from itertools import islice

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.polynomial import Polynomial
from pytest import approx
from scipy.special import expit
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import confusion_matrix, f1_score, roc_auc_score
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from bot.config import SHIPPED_LESSONS
from bot.course.classroom.step_runner import StepRunner
from bot.course.lessons.parser import parse
from bot.ml.descent import picks


def lesson_called(name):
    return parse(name, (SHIPPED_LESSONS / f"{name}.md").read_text("utf-8"))


@pytest.fixture
def shown(chat):
    """The values of a `run` block, as in `await shown("linear/fit")`."""

    async def values(block):
        lesson, name = block.split("/")
        (run,) = (run for run in lesson_called(lesson).runs if run.name == name)
        return (await StepRunner(chat.env.runner, None).result(run)).values

    return values


def table(text, *columns):
    """The columns, without the rows that lack one of them."""
    rows = list(csv.DictReader(text.splitlines(), skipinitialspace=True))
    cells = np.array([[row[name] for name in columns or row] for row in rows])
    complete = cells[(cells != "NA").all(axis=1)]
    return [column if column[0].isalpha() else column.astype(float) for column in complete.T]


def data_set(name, *columns):
    return table(files("bot.datasets").joinpath("csv", f"{name}.csv").read_text("utf-8"), *columns)


def piece(lesson, name):
    return table(lesson_called(lesson).runs[0].text_table[name].replace(";", "\n"))


def parameters(values):
    return [values["bias"], *values["weights"]]


def lightly_penalised(X, y, penalty):
    """What the bot fits to classes that separate, in the features' own units."""
    scaler = StandardScaler().fit(X)
    fit = LogisticRegression(C=1 / penalty, solver="newton-cholesky", tol=1e-12)
    weights = fit.fit(scaler.transform(X), y).coef_[0] / scaler.scale_
    return [fit.intercept_[0] - weights @ scaler.mean_, *weights]


async def test_penguins(shown):
    columns = ("bill_length_mm", "flipper_length_mm", "body_mass_g", "species")
    bill, flipper, mass, species = data_set("penguins", *columns)
    X, names = sm.add_constant(np.c_[bill, flipper]), np.unique(species)
    scores = [sm.Logit(species == name, X).fit(disp=0).predict(X) for name in names]
    assert (await shown("intro/fit"))["correct"] == sum(names[np.argmax(scores, 0)] == species)
    assert parameters(await shown("intro/line")) == approx(np.polyfit(flipper, mass, 1)[::-1])
    assert (await shown("intro/year"))["accuracy"] == approx(152 / 344)  # the Adelies' share


async def test_houses_and_their_ages(shown):
    size, rooms, price = data_set("houses", "size", "rooms", "price")
    assert {(76, 179), (164, 416)} <= set(zip(size, price, strict=True))
    assert (size.min(), size.max(), rooms.min(), rooms.max()) == (46, 189, 1, 6)
    both = sm.OLS(price, sm.add_constant(np.c_[size, rooms])).fit()
    assert parameters(await shown("linear/both")) == approx(both.params)
    assert parameters(await shown("linear/fit")) == approx(np.polyfit(size, price, 1)[::-1])
    age, price = piece("linear", "ages")
    for degree, fit in enumerate((await shown("linear/bend"))["fits"], 1):
        assert parameters(fit) == approx(np.polyfit(age, price, degree)[::-1])
    for block, degree in (("linear/calm", 2), ("linear/wild", 7)):
        assert (await shown(block))["prediction"] == approx(Polynomial.fit(age, price, degree)(100))


async def test_taxi_rides(shown):
    km, fare = piece("descent", "rides")
    X = sm.add_constant(km)

    def cost_after(rate, steps):
        weights = np.zeros(2)
        for _ in range(steps):
            weights -= rate * X.T @ (X @ weights - fare) / len(km)
        return np.mean((X @ weights - fare) ** 2) / 2

    slow, good, _ = (await shown("descent/race"))["fits"]
    assert [slow["cost"], good["cost"]] == approx([cost_after(0.001, 30), cost_after(0.05, 30)])
    assert cost_after(0.2, 30) > cost_after(0.2, 0)
    assert parameters(await shown("descent/walk")) == approx(sm.OLS(fare, X).fit().params, 1e-4)


async def test_vehicles(chat):
    *features, vehicle = data_set("vehicles")
    fit = (await chat.reply("!train vehicles")).values
    for n, name in enumerate(fit["classes"]):
        expected = lightly_penalised(np.transpose(features), vehicle == name, fit["penalties"][n])
        assert [fit["bias"][n], *fit["weights"][n]] == approx(expected, 1e-5)


@pytest.mark.parametrize("name", ["circles", "xor"])
async def test_a_straight_boundary_fails_where_degree_two_does_not(chat, name):
    *features, label = data_set(name)
    straight, bent = (await chat.reply(f"!compare {name} degree=1,2")).values["fits"]
    X, y = np.transpose(features), label == bent["positive"]
    assert parameters(straight) == approx(sm.Logit(y, sm.add_constant(X)).fit(disp=0).params, 1e-5)
    terms = PolynomialFeatures(2, include_bias=False).fit_transform(X)
    assert parameters(bent) == approx(lightly_penalised(terms, y, *bent["penalties"]), 1e-5)
    assert straight["accuracy"] < 0.7 and bent["accuracy"] == 1


async def test_the_neuron(shown):
    length, width, colour = data_set("flowers")
    X, y = np.c_[np.ones(8), length, width], colour == "red"
    first = await shown("neuron/s")
    weights = np.array([first["bias_before"], *first["weights_before"]])
    for i in islice(picks(8, 3), 50_000):
        h = expit(X[i] @ weights)
        weights -= 0.2 * 2 * (h - y[i]) * h * (1 - h) * X[i]
    assert parameters(await shown("neuron/done")) == approx(weights, 1e-4)


async def test_tomatoes(shown):
    water, harvest = piece("overfitting", "plants")
    wild = Polynomial.fit(water, harvest, 10)
    assert (await shown("overfitting/silly"))["prediction"] == approx(wild(1.95))
    assert parameters(await shown("overfitting/wild")) == approx(wild.convert().coef, 1e-5)
    hidden = np.isin(water, [0.4, 1.0, 1.4, 1.8])
    misses = Polynomial.fit(water[~hidden], harvest[~hidden], 9)(water[hidden]) - harvest[hidden]
    assert (await shown("overfitting/held"))["rmse"] == approx(np.sqrt(np.mean(misses**2)))
    for fit in (await shown("overfitting/prices"))["fits"][1:]:
        ridge = Ridge(fit["value"], solver="svd").fit(water[:, None] ** np.arange(1, 11), harvest)
        assert parameters(fit) == approx([ridge.intercept_, *ridge.coef_], 1e-5)


@pytest.mark.parametrize(("block", "threshold"), [("plain", 0.5), ("wary", 0.2), ("jumpy", 0)])
async def test_brakes(shown, block, threshold):
    metres, brakes = piece("evaluation", "bikes")
    worn = brakes == "worn"
    chance = sm.Logit(worn, sm.add_constant(metres)).fit(disp=0).predict()
    scores = await shown(f"evaluation/{block}")
    assert scores["confusion"] == confusion_matrix(worn, chance >= threshold).tolist()
    assert scores["f1"] == approx(f1_score(worn, chance >= threshold))
    assert scores["auc"] == approx(roc_auc_score(worn, chance))


async def test_lockers(shown):
    homes = np.transpose(data_set("blobs", "east", "north"))
    best = [KMeans(k, n_init=20, random_state=0).fit(homes).inertia_ for k in (1, 2, 3, 4)]
    assert (await shown("kmeans/bend"))["elbow_costs"][:4] == approx(best, 0.01)
    for plan in (await shown("kmeans/twice"))["fits"]:
        again = KMeans(6, init=np.array(plan["centres"]), n_init=1).fit(homes)
        assert plan["inertia"] == approx(again.inertia_)  # so it was finished
