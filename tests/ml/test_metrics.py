import numpy as np
import pytest
from sklearn import metrics as peer

from bot.ml import metrics


@pytest.mark.parametrize("seed", range(5))
def test_scores_match_scikit_learn(seed):
    random = np.random.default_rng(seed)
    actual, predicted = random.integers(0, 3, size=(2, 60))
    counts = metrics.confusion(actual, predicted, 3)
    assert (counts == peer.confusion_matrix(actual, predicted)).all()
    expected = np.array(peer.precision_recall_fscore_support(actual, predicted)[:3])
    for which in range(3):
        found = metrics.class_scores(counts, which)
        assert [found.precision, found.recall, found.f1] == pytest.approx(expected[:, which])
    tied = np.round(actual + random.normal(size=60))
    assert metrics.roc(tied, actual == 2)[2] == pytest.approx(peer.roc_auc_score(actual == 2, tied))
    assert metrics.r_squared(tied, actual) == pytest.approx(peer.r2_score(tied, actual))


def test_a_class_that_is_never_predicted_has_no_precision():
    assert metrics.class_scores(np.array([[3, 0], [2, 0]]), 1) == metrics.ClassScores(None, 0, 0)


def test_the_held_out_part_is_stratified_and_leaves_each_class_a_point():
    labels = np.repeat([0, 1, 2], [70, 30, 1])
    assert np.bincount(labels[metrics.held_out(labels, 0.3, 0)], minlength=3).tolist() == [21, 9, 0]
    assert np.bincount(labels[~metrics.held_out(labels, 0.999, 0)]).tolist() == [1, 1, 1]
    assert (metrics.held_out(labels, 0.3, 0) != metrics.held_out(labels, 0.3, 1)).any()
