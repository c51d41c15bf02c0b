"""scikit-learn and pyplot, drawing what mentorbot draws at the same size. Run it for `flowers`.

It imports only what that run needs, and spares itself pyplot's slow extras: no tight layout, and
no search for the legend's place.
"""

import io
from contextlib import contextmanager

import matplotlib.pyplot as plt
import numpy as np
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.linear_model import LogisticRegression

plt.switch_backend("agg")


@contextmanager
def picture(title, names):
    figure, axes = plt.subplots(figsize=(8, 6), dpi=100)
    yield axes
    axes.set(title=title, xlabel=names[0], ylabel=names[1])
    figure.savefig(io.BytesIO(), format="png")
    plt.close(figure)


def regions(axes, model, x, labels, marked, meaning, **style):
    DecisionBoundaryDisplay.from_estimator(model, x, response_method="predict", ax=axes, alpha=0.3)
    for label in np.unique(labels):
        axes.plot(*x[labels == label].T, "o", label=str(label))  # faster than `scatter`
    axes.plot(*marked.T, linestyle="", label=meaning, **style)
    axes.legend(loc="upper left")


def fit(x, labels):
    """At the default tolerance, which is looser than mentorbot's."""
    return LogisticRegression(C=np.inf).fit(x, labels)


def boundary(model, x, labels, names=("x1", "x2"), asked=None):
    wrong = model.predict(x) != labels
    title = f"{1 - wrong.mean():.0%} right" if asked is None else str(model.predict_proba([asked]))
    with picture(title, names) as axes:
        regions(axes, model, x, labels, x[wrong], "wrong", marker="o", fillstyle="none", ms=12)
        if asked is not None:
            axes.plot(*asked, "*")


if __name__ == "__main__":
    flowers = np.array([[3, 2, 4, 3, 3.5, 2, 5.5, 1], [1.5, 1, 1.5, 1, 0.5, 0.5, 1, 1]]).T
    colours = np.array(["red", "blue"] * 4)
    boundary(fit(flowers, colours), flowers, colours, ("length", "width"))
