"""A scene of every kind, plain and awkward."""

import numpy as np

from bot.plots import (
    Bars,
    Boundary,
    Curve,
    Guide,
    Marks,
    Matrix,
    Panel,
    Points,
    Regions,
    Residuals,
    Scene,
    Surface,
    along,
    grid,
    span,
)

LONG = "the length of the longest petal in centimetres, measured twice on a dry day"


def clusters(names, n, seed=0, scale=1.0, shift=0.0, title="Nearest centre", axis="length"):
    rng = np.random.default_rng(seed)
    centres = rng.normal(0, 2, (len(names), 2))
    classes = np.arange(n) % len(names)
    at = (centres[classes] + rng.normal(0, 0.7, (n, 2))) * scale + shift

    def scores(points):
        return -((((points - shift) / scale)[:, None] - centres) ** 2).sum(axis=2)

    x, y = span(axis, at[:, 0]), span(axis, at[:, 1])
    wrong = scores(at).argmax(axis=1) != classes
    layers = [Regions(scores(grid(x, y))), Points(*at.T, classes, wrong)]
    return Scene(title, [Panel(x, y, layers)], classes=names)


def gallery():
    rng = np.random.default_rng(1)
    counts = np.array([0, 0, 1, 1, 2, 2, 5, 3, 4, 4, 4, 5, 6, 7])
    spam = np.arange(14) >= 7
    x = span("congratulations", counts)
    curve = Panel(
        x,
        span("P(spam)", 0, 1),
        [
            Guide("y", 0.5, "threshold 0.5"),
            Guide("x", 3.16),
            Curve(along(x), 1 / (1 + np.exp(3.95 - 1.25 * along(x))), "logistic"),
            Points(counts, spam, spam, (counts > 3.16) != spam),
            Marks([4.5], [0.84], label="4.5"),
        ],
        "Logistic: 2 wrong",
    )
    steps = np.arange(500)
    cost = Panel(
        span("step", steps, whole=True),
        span("cost", 1e-3, 2, log=True),
        [
            Curve(steps, 2 / (1 + steps) ** 1.2, "lr=0.3"),
            Curve(steps, 2 / (1 + steps) ** 0.3, "lr=0.01", "second", dashed=True),
        ],
        "Cost",
    )
    w = span("w", -3, 3)
    bowl = Panel(
        w,
        w,
        [
            Surface((grid(w, w) ** 2) @ [1, 4] + 2 * grid(w, w).prod(axis=1)),
            Curve([-2.5, -1.5, -0.7, 0], [-2, 0.6, 0.2, 0], "descent", dots=True),
            Marks([0], [0], "dot", "best"),
        ],
        "Log loss",
    )
    size = rng.uniform(50, 200, 25)
    price = 2000 * size + rng.normal(0, 3e4, 25)
    line = Panel(
        span("size", size),
        span("price", price),
        [
            Residuals(size, price, 2000 * size),
            Curve([0, 300], [0, 6e5], "fit"),
            Points(size, price),
        ],
    )
    three = clusters(("bicycle", "car", "bike"), 30, 3).panels[0]
    at = grid(three.x, three.y)
    lines = [Boundary(at @ [np.cos(c * 2), np.sin(c * 2)] - 1, ink=c) for c in range(3)]
    many = tuple(f"{LONG[:30]} {n} and more" for n in range(20))
    return {
        "two": clusters(("blue", "red"), 30, 2, title="30 of 30 right"),
        "three": Scene(
            "One against all",
            [Panel(three.x, three.y, [*lines, *three.layers])],
            classes=("bicycle", "car", "bike"),
            note="Dashed: each class's own line",
        ),
        "curve": Scene("Spam from 3.16 on", [curve], classes=("clean", "spam")),
        "pair": Scene("Step 500", [curve, cost], classes=("clean", "spam")),
        "four": Scene(
            "Four panels",
            [bowl, cost, line, Matrix(np.array([[6, 1], [1, 7]]))],
            classes=("clean", "spam"),
        ),
        "line": Scene("R² = 0.91", [line]),
        "bars": Scene("Terms", [Bars(["bias", LONG, "width"], [-25.16, 31.2, 3.2])]),
        "matrix": Scene(
            "Twenty", [Matrix(rng.poisson(0.3, (20, 20)) + 400 * np.eye(20))], classes=many
        ),
        "twenty": clusters(many, 300, title=f"{LONG} {LONG} {LONG}", axis=LONG),
        "tiny": clusters(
            ("🐶", "🐱", "猫", "垃圾邮件", "$x^$", "שלום"), 40, scale=1e-9, title="$\\frac{ 猫 ok"
        ),
        "huge": clusters(("white", "black", "yellow"), 50, shift=1e9),
        "dense": clusters(("a", "b", "c"), 100_000, scale=1e9),
    }
