"""From a chat message to a finished picture, through the parser, the store and a real worker."""

import io
import subprocess
import sys
from functools import partial

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.animation import FuncAnimation, PillowWriter

from benchmarks import insides
from benchmarks import pyplot_peer as peer
from benchmarks.inputs import blobs, classes_csv
from benchmarks.measure import Row, race
from benchmarks.processes import scratch, warm_workers
from tests.support import shell
from tests.support.chat import chatting

PEER = "scikit-learn with pyplot"
LR, STEPS, FRAMES = 0.1, 1000, 40


def read(text):
    """The features, the last column, and the names."""
    frame = pd.read_csv(io.StringIO(text))
    return frame.iloc[:, :-1].to_numpy(), np.array(frame.iloc[:, -1].tolist()), frame.columns


def peer_train(text):
    x, labels, names = read(text)
    peer.boundary(peer.fit(x, labels), x, labels, names)


def peer_gif(text):
    """The same film: the artists are made once, and only what moves is replaced."""
    x, labels, names = read(text)
    x, y = (x - x.mean(0)) / x.std(0), labels == labels[0]
    A, w, path = np.column_stack([np.ones(len(x)), x]), np.zeros(3), []
    for _ in range(STEPS):
        w = w - LR * A.T @ (1 / (1 + np.exp(-A @ w)) - y) / len(y)
        path.append(w)
    costs = np.logaddexp(0, (1 - 2 * y) * (np.array(path) @ A.T)).mean(axis=1)
    figure, (left, right) = plt.subplots(1, 2, figsize=(9.6, 6), dpi=100)
    left.scatter(*x.T, c=y, zorder=2)
    left.set(xlabel=names[0], ylabel=names[1], autoscale_on=False)
    right.set(xlabel="step", ylabel="cost", xlim=(0, STEPS), ylim=(0, costs.max()))
    ends, (side,) = np.array(left.get_xlim()), left.fill([0], [0], alpha=0.3, edgecolor="black")
    (rings,), (curve,) = left.plot([], [], "o", fillstyle="none", ms=12), right.plot([], [])
    title = figure.suptitle("")

    def draw(step):
        b, w1, w2 = path[step]
        side.set_xy([*zip(ends, -(b + w1 * ends) / w2, strict=True), (ends[1], 99), (ends[0], 99)])
        rings.set_data(*x[(A @ path[step] > 0) != y].T)
        curve.set_data(range(step), costs[:step])
        title.set_text(f"Step {step}: cost {costs[step]:.4g}")

    frames = np.linspace(0, STEPS - 1, FRAMES, dtype=int)
    with scratch() as folder:
        FuncAnimation(figure, draw, frames).save(folder / "a.gif", PillowWriter(fps=10))
    plt.close(figure)


async def picture(chat, line, text=""):
    """Send a line with its data: pasted, or as a file if Discord would not take it as text."""
    if len(text) < 2000:
        replies = await chat.replies(f"{line}\n{text}")
    else:
        replies = await chat.replies(line, attachments=insides.attached(text.encode()))
    if not any(reply.picture for reply in replies):
        raise RuntimeError(f"No picture: {replies}")
    return replies[0]


async def our_gif(chat, text):
    reply = await picture(chat, f"!animate lr={LR} steps={STEPS}", text)
    if reply.values["frames"] != FRAMES:
        raise RuntimeError(f"The film has {reply.values['frames']} frames.")


async def redraws(chat):
    x, labels = blobs(30, 2, 2)
    board = [*zip(x.round(3), labels, strict=True)]
    await picture(chat, "!add", "\n".join(f"{a},{b},{label}" for (a, b), label in board))
    fitted = peer.fit(x, labels)

    def new_point(seed):
        return np.random.default_rng(seed).normal(size=2).round(3)

    def peer_add(point):
        board.append((point, 1))
        data = [*map(np.array, zip(*board, strict=True))]
        peer.boundary(peer.fit(*data), *data)

    for name, line, theirs in (
        ("predict", "!predict {} {}", partial(peer.boundary, fitted, x, labels, ("x1", "x2"))),
        ("add", "!add {} {} 1", peer_add),
    ):
        times = await race(
            lambda point, line=line: picture(chat, line.format(*point)),
            theirs,
            prepare=new_point,
            rounds=31,
        )
        yield Row(f"`!{name}` to a redrawn PNG", *times, PEER, 4)


async def cold(home):
    def ours(_):
        if not shell.say(home, "!train flowers")[0]["image"]:
            raise RuntimeError("`mentorbot say` drew nothing.")

    script = [sys.executable, peer.__file__]
    times = await race(ours, lambda _: subprocess.run(script, check=True), rounds=5)
    return Row("`mentorbot say '!train flowers'`, cold", *times, f"a script of {PEER}", 2)


async def rows():
    with scratch() as folder:
        async with warm_workers() as pool, chatting(folder, pool) as chat:
            for points in (30, 3000):
                sides = partial(picture, chat, "!train"), peer_train
                times = await race(*sides, prepare=partial(classes_csv, points), rounds=21)
                yield Row(f"`!train` to a PNG, {points:,} new points", *times, PEER, 2.5)
            async for row in redraws(chat):
                yield row
            films = partial(our_gif, chat), peer_gif
            times = await race(*films, prepare=partial(classes_csv, 30), rounds=3)
            yield Row(f"`!animate` to a {FRAMES}-frame GIF", *times, "`FuncAnimation`", 8)
        yield await cold(folder)
