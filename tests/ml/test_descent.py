import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression, Ridge, SGDClassifier
from sklearn.multiclass import OneVsRestClassifier

from bot.errors import UserError
from bot.ml import descent
from bot.ml.descent import descend

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

WORDS = np.array([0, 0, 1, 1, 2, 2, 5, 3, 4, 4, 4, 5, 6, 7, 40.0])[:, None]
SPAM = np.array([0.0] * 7 + [1.0] * 8)[:, None]
OBJECTIVES = list(descent.LOSSES)


def problem(objective, seed=0, scale=1.0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(30, 2))
    if objective == "linear":
        return X * scale, X @ [[2.0], [-1.0]] + 3 + rng.normal(size=(30, 1))
    return X * scale, np.eye(3)[rng.integers(3, size=30)]


@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize("l2", [0, 2.5])
def test_gradient_matches_finite_differences(objective, l2):
    X, Y = problem(objective)
    W = np.random.default_rng(1).normal(size=(3, Y.shape[1]))
    nudges = 1e-6 * np.eye(W.size).reshape(-1, *W.shape)
    slopes = [
        (descent.cost(X, Y, W + d, objective, l2) - descent.cost(X, Y, W - d, objective, l2)) / 2e-6
        for d in nudges
    ]
    G = descent.gradient(X, Y, W, objective, l2)
    assert G.ravel() == pytest.approx(slopes, abs=1e-7)
    run = descend(X, Y, objective, lr=0.1, steps=1, l2=l2, start=W)
    assert run.weights == pytest.approx(W - 0.1 * G)


def test_linear_descent_reaches_ridge():
    X, Y = problem("linear")
    run, ridge = descend(X, Y, "linear", l2=3), Ridge(alpha=3).fit(X, Y[:, 0])
    assert run.outcome == "converged"
    assert run.steps < 1000
    assert run.weights[:, 0] == pytest.approx([ridge.intercept_, *ridge.coef_], abs=1e-4)


def test_softmax_and_one_vs_all_reach_scikit_learn():
    X, y = load_iris(return_X_y=True)
    X, Y = X - X.mean(axis=0), np.eye(3)[y]
    oracle = LogisticRegression(C=0.2, tol=1e-10, max_iter=1000)
    soft = descend(X, Y, "softmax", l2=5).weights
    assert pytest.approx(oracle.fit(X, y).coef_, abs=1e-3) == soft[1:].T
    each = OneVsRestClassifier(oracle).fit(X, y).estimators_
    expected = np.array([[*one.intercept_, *one.coef_[0]] for one in each])
    assert pytest.approx(expected, abs=1e-3) == descend(X, Y, "logistic", l2=5).weights.T


def test_sgd_makes_the_updates_of_scikit_learn():
    picks = descent.picks(len(WORDS), seed=4)
    order = [next(picks) for _ in range(200)]
    oracle = SGDClassifier(
        "log_loss", penalty=None, learning_rate="constant", eta0=0.01, shuffle=False
    ).partial_fit(WORDS[order], SPAM[order, 0], classes=[0, 1])
    run = descend(WORDS, SPAM, "logistic", solver="sgd", lr=0.01, steps=200, seed=4)
    assert run.weights[:, 0] == pytest.approx([*oracle.intercept_, *oracle.coef_[0]])


def test_spam_settles_although_its_first_steps_overshoot():
    run = descend(WORDS, SPAM, "logistic", lr=0.3, steps=5000)
    assert run.weights[:, 0] == pytest.approx([-3.953, 1.251], abs=1e-3)
    assert run.outcome == "converged"
    assert (run.at[0], run.steps, run.costs[0]) == (0, 5000, pytest.approx(np.log(2)))
    assert len(run.at) == len(run.costs) == len(run.path) < 200


@pytest.mark.parametrize("steps", [1000, 1001])
def test_a_zigzag_is_seen_at_any_step(steps):
    assert descend(WORDS, SPAM, "logistic", lr=10, steps=steps).outcome == "oscillating"


@pytest.mark.parametrize("solver", ["gd", "sgd"])
@pytest.mark.parametrize(("lr", "steps"), [(3, 10), (3, 5000), (1e300, 50)])
def test_divergence_is_a_finite_result(solver, lr, steps):
    run = descend(*problem("linear", scale=3), "linear", solver=solver, lr=lr, steps=steps)
    assert run.outcome == "diverged"
    assert np.isfinite(run.costs).all()
    assert np.isfinite(run.path).all()
    assert run.safe_lr < lr


def test_a_narrow_valley_is_not_taken_for_the_bottom():
    X, Y = problem("linear")
    assert descend(X + 2000, Y, "linear", steps=500).outcome == "unfinished"


@settings(max_examples=40)
@given(
    st.sampled_from(OBJECTIVES), st.integers(0, 99), st.integers(-6, 9), st.sampled_from([0, 50])
)
def test_the_chosen_rate_never_climbs(objective, seed, power, l2):
    run = descend(*problem(objective, seed, 10.0**power), objective, steps=60, l2=l2)
    assert run.outcome in ("converged", "unfinished")
    assert (np.diff(run.costs) <= 1e-12).all()
    assert run.costs[-1] < run.costs[0]


def test_too_much_work_is_refused_but_a_class_gets_a_million_steps():
    with pytest.raises(UserError, match="1,000,000 steps on 50,000 points"):
        descend(np.zeros((50_000, 10)), np.zeros((50_000, 1)), "linear", steps=1_000_000)
    assert descent.seconds(100, 2, 1, "gd", 1_000_000) < 10
