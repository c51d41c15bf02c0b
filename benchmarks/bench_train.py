"""From a chat message to a finished PNG, through the dispatcher, the store and a real worker."""

import io
import tempfile
from collections.abc import AsyncIterator
from contextlib import closing
from functools import partial
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.linear_model import LogisticRegression

from benchmarks.bench_fit import blobs
from benchmarks.measure import Row, race
from bot.chat import Attachment
from bot.workers import Pool
from tests.support.chat import chatting

PEER = "scikit-learn with DecisionBoundaryDisplay and pyplot"


def as_text(x, labels):
    return "\n".join(f"{a:.3f},{b:.3f},{c}" for (a, b), c in zip(x, labels, strict=True))


def new_data(points, seed):
    return as_text(*blobs(points, 2, 2, seed))


def new_point(seed):
    return np.random.default_rng(seed).normal(size=2).round(3)


def peer_picture(x, labels, model=None, asked=None):
    model = model or LogisticRegression(C=np.inf).fit(x, labels)
    figure, axes = plt.subplots(figsize=(8, 6), dpi=100)
    DecisionBoundaryDisplay.from_estimator(model, x, response_method="predict", ax=axes, alpha=0.3)
    axes.scatter(*x.T, c=labels)
    if asked is not None:
        axes.scatter(*asked, marker="*", label=str(model.predict_proba([asked])))
    axes.set(title=f"{model.score(x, labels):.0%} right", xlabel="x1", ylabel="x2")
    figure.savefig(io.BytesIO(), format="png")
    plt.close(figure)


def peer_train(text):
    table = np.loadtxt(io.StringIO(text), delimiter=",")
    peer_picture(table[:, :2], table[:, 2].astype(int))


async def picture(chat, line, **fields):
    replies = await chat.replies(line, **fields)
    if not any(reply.picture for reply in replies):
        raise RuntimeError(f"No picture: {replies}")


async def train(chat, text):
    if len(text) < 2000:
        return await picture(chat, f"!train {text}")
    return await picture(chat, "!train", attachments=(Attachment("data.csv", text.encode()),))


async def redraws(chat) -> AsyncIterator[Row]:
    x, labels = blobs(30, 2, 2, None)
    await picture(chat, f"!add {as_text(x, labels)}")
    fitted = LogisticRegression(C=np.inf).fit(x, labels)
    mine, other = await race(
        lambda point: picture(chat, f"!predict {point[0]} {point[1]}"),
        lambda point: peer_picture(x, labels, fitted, point),
        prepare=new_point,
    )
    yield Row("`!predict` to a redrawn PNG", mine, other, PEER, 8)

    board = [*zip(x, labels, strict=True)]

    def peer_add(point):
        board.append((point, 1))
        peer_picture(*map(np.array, zip(*board, strict=True)))

    mine, other = await race(
        lambda point: picture(chat, f"!add {point[0]} {point[1]} 1"), peer_add, prepare=new_point
    )
    yield Row("`!add` to a redrawn PNG", mine, other, PEER, 8)


async def rows() -> AsyncIterator[Row]:
    plt.switch_backend("agg")
    pool = Pool(1, "bot.plots.warm:warm_up")
    with tempfile.TemporaryDirectory() as folder, closing(pool):
        async with chatting(Path(folder), pool) as chat:
            for points in (30, 3000):
                prepare = partial(new_data, points)
                mine, other = await race(partial(train, chat), peer_train, prepare=prepare)
                yield Row(f"`!train` to a PNG, {points:,} points", mine, other, PEER, 4)
            async for row in redraws(chat):
                yield row
