import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris, make_blobs

from bot.errors import UserError
from bot.ml import kmeans

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.mark.parametrize("seed", range(6))
def test_it_does_as_well_as_scikit_learn(seed):
    X = make_blobs(300, 3, centers=2 + seed, cluster_std=1.5, random_state=seed)[0]
    fit = kmeans.cluster(X, 2 + seed)
    assert fit.inertia <= 1.001 * KMeans(2 + seed, n_init=10, random_state=0).fit(X).inertia_
    oracle = KMeans(2 + seed, init=fit.moves[0], n_init=1, tol=0).fit(X)
    assert fit.centres == pytest.approx(oracle.cluster_centers_)
    assert fit.labels.tolist() == oracle.labels_.tolist()
    assert fit.inertia == pytest.approx(oracle.inertia_)


@pytest.mark.parametrize("offset", [0, 1e9])
def test_iris_wherever_it_lies(offset):
    X = load_iris().data + offset
    fit = kmeans.cluster(X, 3)
    assert (fit.sizes.tolist(), round(fit.inertia, 2)) == ([50, 62, 38], 78.85)
    assert kmeans.nearest(X, fit.centres).tolist() == fit.labels.tolist()


def test_a_few_far_points_among_many_get_their_own_centre():
    X = np.random.default_rng(0).normal(size=(100_000, 2))
    X[:50_000] += 10
    X[-3:] += 5000
    assert kmeans.cluster(X, 3).sizes.tolist() == [49_997, 50_000, 3]


@settings(max_examples=60)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1), st.integers(1, 8))
def test_duplicates_leave_no_cluster_empty(points, k):
    X = np.array(points) / 10
    if k > len(set(points)):
        with pytest.raises(UserError, match=f"this data has {len(set(points))}"):
            kmeans.cluster(X, k)
        return
    fit = kmeans.cluster(X, k)
    assert fit.sizes.min() > 0
    assert (np.diff(fit.costs) <= 1e-12).all()


@pytest.mark.parametrize("k", [2, 3, 4, 5, 6])
def test_the_elbow_finds_clear_groups(k):
    corners = [(0, 0), (10, 0), (0, 10), (10, 10), (20, 5), (5, 20)]
    X = make_blobs(40 * k, centers=corners[:k], random_state=k)[0]
    assert kmeans.bend(kmeans.elbow(X)) == k


def test_one_cloud_has_no_elbow():
    assert kmeans.bend(kmeans.elbow(np.random.default_rng(0).normal(size=(300, 2)))) is None


@pytest.mark.parametrize("far", [1e5, 1e8, 1e10, 1e15])
async def test_a_far_point_does_not_blur_the_other_clusters(chat, far):
    found = (await chat.reply(f"!kmeans 1; 2; 3; 10; 11; 12; {far} k=3")).values
    assert found["sizes"] == [3, 3, 1]
    assert np.ravel(found["centres"]) == pytest.approx([2, 11, far])
    assert (await chat.reply("!step steps=20")).values["sizes"] == [3, 3, 1]


@pytest.mark.filterwarnings("error::RuntimeWarning")
async def test_a_spread_too_small_for_a_float_counts_as_none(chat):
    reply = await chat.reply("!kmeans 1e-320 1 1 0; -0 3 1 0")
    assert reply.values["sizes"] == [1, 1]


@pytest.mark.parametrize("points", [300, 7_000])
def test_the_cost_of_every_move_is_its_inertia(points):
    X = np.random.default_rng(points).normal(size=(points, 3))
    fit = kmeans.cluster(X, 4)
    costs = [kmeans.squared_distances(X, centres).min(axis=0).sum() for centres in fit.moves]
    assert len(costs) > 3
    assert fit.costs == pytest.approx(costs, rel=1e-12)
