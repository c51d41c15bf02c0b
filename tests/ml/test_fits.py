"""The exact fits, against statsmodels, scikit-learn, a linear programme and exact fractions."""

from fractions import Fraction

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy.optimize import linprog
from scipy.special import expit
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from bot.ml import linear, logistic, softmax, terms
from bot.ml.functions import log_loss, sigmoid

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
SEEDS = range(12)
SPAM = np.array([0, 0, 1, 1, 2, 2, 5, 3, 4, 4, 4, 5, 6, 7, 40.0])[:, None], np.arange(15) // 7 > 0


def problem(seed, classes=2, points=None):
    random = np.random.default_rng(seed)
    features = int(random.integers(1, 5))
    x = random.normal(size=(points or int(random.integers(150, 400)), features))
    z = x @ random.normal(size=(features, classes)) * 0.6
    labels = (z + random.gumbel(size=z.shape)).argmax(axis=1)
    return x * 10 ** random.uniform(-1, 1, features) + random.normal(size=features), labels


def oracle(x, labels, l2):
    model = LogisticRegression(C=1 / l2 if l2 else np.inf, solver="newton-cholesky", tol=1e-13)
    model.fit(x, labels)
    return np.vstack([model.intercept_, model.coef_.T])


def powers(x, degree):
    return PolynomialFeatures(degree, include_bias=False).fit_transform(x)


def standardised_oracle(x, labels, l2):
    scaler = StandardScaler().fit(x)
    found = oracle(scaler.transform(x), labels, l2)
    weights = found[1:] / scaler.scale_[:, None]
    return np.vstack([found[0] - scaler.mean_ @ weights, weights])


def separation(x, labels):
    """By linear programming: "full", "partial" or None."""
    signed = terms.expand(x, 1) * (2 * labels - 1)[:, None]
    m, n = signed.shape
    if linprog(np.zeros(n), -signed, -np.ones(m), bounds=(None, None)).status == 0:
        return "full"
    best = linprog(-signed.sum(axis=0), -signed, np.zeros(m), bounds=(-1, 1))
    return "partial" if -best.fun > 1e-7 else None


@pytest.mark.parametrize("seed", SEEDS)
def test_the_default_is_maximum_likelihood(seed):
    x, labels = problem(seed, points=12_000 if seed % 4 == 0 else None)
    degree = 1 + seed % 2
    fit = logistic.train(x, labels, 2, degree)
    expected = sm.Logit(labels, sm.add_constant(powers(x, degree))).fit(disp=0, tol=1e-12)
    assert fit.penalties == (0,)
    assert_allclose(fit.weights[:, 0], expected.params, rtol=1e-7)
    assert_allclose(fit.log_losses(fit.scores(x), labels), -expected.llf / len(x))


@pytest.mark.parametrize("seed", SEEDS)
def test_one_vs_all_with_a_penalty(seed):
    x, labels = problem(seed, 3, points=11_000 if seed == 0 else None)
    degree, l2 = 1 + seed % 3, 10.0 ** (seed % 5 - 2)
    expected = np.hstack([oracle(powers(x, degree), labels == c, l2) for c in range(3)])
    assert_allclose(logistic.train(x, labels, 3, degree, l2).weights, expected, rtol=1e-6)


@pytest.mark.parametrize("seed", SEEDS)
def test_softmax(seed):
    classes, degree, l2 = 3 + seed % 2, 1 + seed // 8, [None, 0.1, 10][seed % 3]
    x, labels = problem(seed, classes, points=11_000 if seed == 0 else None)
    expected = oracle(powers(x, degree), labels, l2)
    expected -= expected.mean(axis=1, keepdims=True)
    assert_allclose(softmax.train(x, labels, classes, degree, l2).weights, expected, rtol=1e-6)


def test_softmax_on_separate_classes_is_penalised():
    x, labels = np.arange(9.0)[:, None], np.arange(9) // 3
    fit = softmax.train(x, labels, 3)
    assert fit.penalties == (0.01,) * 3
    assert_allclose(fit.weights, standardised_oracle(x, labels, 0.01), atol=1e-6)


@pytest.mark.parametrize("seed", range(150))
def test_separation_is_what_a_linear_programme_finds(seed):
    random = np.random.default_rng(seed)
    x = random.integers(0, 2 + seed % 5, size=(random.integers(4, 25), 1 + seed % 3)).astype(float)
    z = (x - x.mean(axis=0)) @ random.normal(size=x.shape[1]) * 2 + random.logistic(size=len(x))
    labels = (z > np.median(z)).astype(int)
    degree = 1 + seed % 4 // 3
    expanded = powers(x, degree)
    fit, kind = logistic.train(x, labels, 2, degree), separation(expanded, labels)
    if kind is None:
        assert fit.penalties == (0,)
        return
    for l2 in 10.0 ** -np.arange(2, 9):
        expected = standardised_oracle(expanded, labels, l2)
        margins = (terms.expand(x, degree) @ expected)[:, 0] * (2 * labels - 1)
        if kind == "partial" or margins.min() > 0:
            break
    assert fit.penalties == pytest.approx((l2,))
    assert_allclose(fit.weights, expected, rtol=1e-6, atol=1e-7)


@pytest.mark.parametrize("seed", range(100))
def test_a_point_far_out_in_every_feature_neither_hides_nor_fakes_separation(seed):
    random = np.random.default_rng(seed)
    x = random.integers(0, 4, size=(random.integers(6, 25), 1 + seed % 3)).astype(float)
    z = (x - x.mean(axis=0)) @ random.normal(size=x.shape[1]) * 2 + random.logistic(size=len(x))
    labels = (z > np.median(z)).astype(int)
    x[0] *= 10 ** random.uniform(2, 5)
    assert any(logistic.train(x, labels, 2).penalties) == bool(separation(x, labels))


def test_the_ladder_goes_down_for_each_model_by_itself():
    x = np.array([0, 1, 2, 3, 50, 99, 99.9, 99.99, 100, 200])[:, None]
    labels = np.array([0, 0, 0, 0, 1, 1, 1, 1, 2, 2])
    fit = logistic.train(x, labels, 3)
    assert fit.penalties[:2] == (0.01, 0)
    assert fit.penalties[2] < 1e-5
    assert ((fit.scores(x)[:, 2] > 0) == (labels == 2)).all()


@pytest.mark.parametrize("degree", [1, 2])
@pytest.mark.parametrize("first", range(0, 12, 2))
def test_one_rare_category_among_many_points_is_partial_separation(first, degree):
    x, labels = problem(1, points=20_000)
    rare = np.zeros(len(x))
    rare[np.flatnonzero(labels)[first : first + 2]] = 1
    assert logistic.train(np.column_stack([x, rare]), labels, 2, degree).penalties == (0.01,)


@pytest.mark.parametrize("far", [40, 1e3, 1e6, 1e9, 1e11])
def test_a_far_point_on_its_own_side_changes_nothing(far):
    x = np.where(SPAM[0] == 40, far, SPAM[0])
    fit = logistic.train(x, SPAM[1].astype(int), 2)
    assert fit.penalties == (0,)
    assert_allclose(fit.weights[:, 0], [-3.953, 1.251], atol=5e-4)


@pytest.mark.parametrize(("unit", "offset"), [(1e-9, 0), (1e9, 0), (1, 2000), (1, 1e9)])
@pytest.mark.parametrize("degree", [1, 4])
def test_units_and_offsets_do_not_change_the_scores(unit, offset, degree):
    random = np.random.default_rng(0)
    x = random.integers(0, 30, size=(200, 2)).astype(float)
    labels = (x.sum(axis=1) + random.logistic(size=200) * 8 > 30).astype(int)
    moved = x * unit + offset
    for train, y in ((lambda *a: logistic.train(*a, 2, degree), labels), (linear.train, x[:, 0])):
        assert_allclose(train(moved, y).scores(moved), train(x, y).scores(x), atol=1e-6)


def test_constant_columns_get_nothing_and_copies_share():
    x, labels = SPAM[0], SPAM[1].astype(int)
    b, w = logistic.train(x, labels, 2).weights[:, 0]
    odd = np.column_stack([x, np.full(15, 7.1), x])
    assert_allclose(logistic.train(odd, labels, 2).weights[:, 0], [b, w / 2, 0, w / 2])
    assert_allclose(logistic.train(odd, labels, 2, l2=1).weights, oracle(odd, labels, 1), atol=1e-9)
    assert_allclose(logistic.train(odd * 1e9, labels, 2, l2=1).weights[1::2], w / 2e9)


@pytest.mark.parametrize("l2", [None, 1.0])
@pytest.mark.parametrize("unit", [1, 1e-9, 1e9])
def test_more_terms_than_points(l2, unit):
    x, labels = np.random.default_rng(0).normal(size=(6, 3)) * unit, np.arange(6) % 2
    fit = logistic.train(x, labels, 2, 5, l2)
    assert np.isfinite(fit.weights).all()
    if not l2 or unit > 1:  # a penalty on tiny weights is next to none
        assert (fit.winners(fit.scores(x)) == labels).all()
    assert_allclose(linear.train(x, labels * 1.0, 5).scores(x)[:, 0], labels, atol=1e-8)


@pytest.mark.parametrize("outputs", [1, 2])
def test_derivatives_match_finite_differences(outputs):
    random = np.random.default_rng(0)
    A, Y = random.normal(size=(20, 4)), np.eye(3)[random.integers(0, 3, 20)]
    loss = logistic.LogisticLoss(A, Y[:, 0]) if outputs == 1 else softmax.SoftmaxLoss(A, Y)
    weights = random.normal(size=4 * outputs)
    gradient, hessian = loss.derivatives(weights)
    for index, nudge in enumerate(np.eye(weights.size) * 1e-6):
        up, down = weights + nudge, weights - nudge
        assert_allclose((loss.value(up) - loss.value(down)) / 2e-6, gradient[index], rtol=1e-6)
        bend = (loss.derivatives(up)[0] - loss.derivatives(down)[0]) / 2e-6
        assert_allclose(bend, hessian[index], atol=1e-7)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_textbook_forms_match_scikit_learn_by_themselves(seed):
    x, labels = problem(seed, 3)
    A, Y = terms.expand(x, 1), np.eye(3)[labels]
    penalty = np.diag([0] + [2.0] * x.shape[1])
    found = logistic.logistic_regression(A, Y[:, 0], penalty)
    assert_allclose(found, oracle(x, Y[:, 0], 2)[:, 0], rtol=1e-6)
    assert_allclose(softmax.softmax_regression(A, Y, penalty), oracle(x, labels, 2), rtol=1e-6)


def test_extreme_scores_do_not_overflow():
    z = np.array([-1000.0, 0, 1000])
    assert sigmoid(z).tolist() == [0, 0.5, 1]
    assert_allclose(log_loss(z, np.ones(3)), [1000, np.log(2), 0])


@pytest.mark.parametrize("seed", SEEDS)
def test_regression(seed):
    x, _ = problem(seed)
    y = x.sum(axis=1) + np.random.default_rng(seed + 99).normal(size=len(x))
    degree, l2 = 1 + seed % 3, [None, 0.5, 100, None][seed % 4]
    peer = (Ridge(l2, solver="svd") if l2 else LinearRegression(tol=0)).fit(powers(x, degree), y)
    expected = [peer.intercept_, *peer.coef_]
    assert_allclose(linear.train(x, y, degree, l2).weights[:, 0], expected, rtol=1e-7)


def test_longley_has_the_certified_weights():
    data = sm.datasets.longley.load_pandas()
    certified = [  # by NIST
        -3482258.63459582, 15.0618722713733, -0.0358191792925910, -2.02022980381683,
        -1.03322686717359, -0.0511041056535807, 1829.15146461355,
    ]  # fmt: skip
    fit = linear.train(data.exog.to_numpy(), data.endog.to_numpy())
    assert_allclose(fit.weights[:, 0], certified, rtol=1e-9)


@pytest.mark.parametrize("l2", [0, 1, 1000])
@pytest.mark.parametrize("degree", [2, 3, 6, 10])
def test_powers_of_years_against_exact_fractions(degree, l2):
    years, y = np.arange(1990, 2021), np.random.default_rng(0).integers(0, 50, 31)
    rows = np.array([[Fraction(int(year)) ** p for p in range(degree + 1)] for year in years])
    system = np.column_stack([rows.T @ rows + np.diag([0] + [l2] * degree), rows.T @ y])
    for i in range(degree + 1):
        pivot = system[i] / system[i, i]
        system -= np.outer(system[:, i], pivot)
        system[i] = pivot
    x = years[:, None].astype(float)
    fit = linear.train(x, y.astype(float), degree, l2)
    assert_allclose(fit.scores(x)[:, 0], (rows @ system[:, -1]).astype(float), rtol=1e-6)
    assert_allclose(fit.weights[-1, 0], float(system[-1, -1]), rtol=1e-5)


@pytest.mark.parametrize("degree", [3, 5])
@pytest.mark.parametrize("far", [50, 300])
def test_the_powers_of_a_far_point_do_not_pass_for_separation(far, degree):
    random = np.random.default_rng(0)
    x = random.normal(size=(200, 1))
    labels = (x[:, 0] + random.logistic(size=200) > 0).astype(int)
    near = logistic.train(x, labels, 2, degree)
    side = near.winners(near.scores(np.array([[far]])))
    fit = logistic.train(np.vstack([x, [far]]), np.append(labels, side), 2, degree)
    assert fit.penalties == (0,)
    assert_allclose(fit.weights, near.weights, rtol=1e-6)


def test_sigmoid_keeps_its_digits_at_both_ends():
    z = np.append(np.linspace(-700, 800, 3001), [-np.inf, -1e308, 1e308, np.inf])
    with np.errstate(over="raise", invalid="raise"):
        np.testing.assert_allclose(sigmoid(z), expit(z), rtol=1e-14)
