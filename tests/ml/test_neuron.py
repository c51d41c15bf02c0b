import numpy as np
import pytest

from bot.ml import descent, neuron

X = np.array([(2, 1), (3, 1), (2, 0.5), (1, 1), (3, 1.5), (3.5, 0.5), (4, 1.5), (5.5, 1)])
RED = np.array([0.0] * 4 + [1.0] * 4)


@pytest.mark.parametrize("seed", range(5))
def test_it_lands_where_the_original_program_does(seed):
    b, w1, w2 = neuron.train(X, RED, seed=seed).weights[:, 0]
    assert 6.60 <= w1 <= 7.24
    assert 2.99 <= w2 <= 3.47
    assert -24.79 <= b <= -24.15
    assert 1 / (1 + np.exp(-(4.5 * w1 + w2 + b))) >= 0.9997


def test_it_is_stochastic_descent_on_squared_error():
    run = neuron.train(X, RED, steps=300, seed=7)
    assert 0 < np.abs(run.path[0]).max() <= 0.1
    same = descent.descend(
        X, RED[:, None], "squared", solver="sgd", lr=0.2, steps=300, seed=7, start=run.path[0]
    )
    assert run.path == pytest.approx(same.path)
    assert run.costs == pytest.approx(same.costs)


@pytest.mark.filterwarnings("error")
def test_huge_features_saturate_it_without_overflow():
    assert np.isfinite(neuron.train(X * 1e6, RED, steps=500).costs).all()
