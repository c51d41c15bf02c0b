"""The job behind `!notebook`: a model's data, and plain numpy that gives the same numbers.

Users' words stand only in string literals, never in Markdown, a comment or the file's name.
"""

import json
from collections.abc import Iterable
from typing import Any

import numpy as np

from bot import limits
from bot.chat import Attachment, Reply
from bot.data import Task
from bot.data.model import Model
from bot.errors import UserError
from bot.lab import report
from bot.lab.notebook import methods
from bot.ml.fit import Kind
from bot.text import code, lossless

_NAMES = {
    Kind.LOGISTIC: "Logistic regression",
    Kind.SOFTMAX: "Softmax regression",
    Kind.LINEAR: "Linear regression",
    Kind.NEURON: "One neuron",
    Kind.KMEANS: "k-means",
}
_RESULTS = ("bias", "weights", "accuracy", "log_loss", "r2", "mse", "centres", "sizes", "inertia")


def notebook(model: Model) -> Reply:
    found = report.values(model)
    results = {name: found[name] for name in _RESULTS if name in found}
    kind, title = model.fit.kind, _NAMES[model.fit.kind]
    sections = [
        (f"# {title}\n\nRun all cells. They need only numpy.\n\n## The data", _data(model)),
        *methods.sections(model),
        ("## The result", _scoring(model)),
        ("## Beside the bot's numbers", _beside(results)),
    ]
    file = Attachment(f"{kind.value}.ipynb", _ipynb(sections))
    if len(file.data) > limits.FILE_BYTES:
        raise _too_large()
    return Reply(
        f"{title} on {model.points()}, as a notebook: the data, and plain numpy that gives the "
        "same numbers. Open it in Jupyter or Colab and run all cells.",
        short=f"{title} on {model.source}, as a notebook.",
        file=file,
        values=found | {"file": file.name},
    )


def _too_large() -> UserError:
    return UserError(
        f"With that data the notebook would pass my limit of {limits.FILE_BYTES >> 20} MB for a "
        f"file. Train on fewer rows, or on fewer columns with {code('features=')}."
    )


def _ipynb(sections: Iterable[methods.Section]) -> bytes:
    cells: list[dict[str, Any]] = []
    for words, source in sections:
        cells.append({"cell_type": "markdown", "source": words})
        cells.append(
            {"cell_type": "code", "source": source, "execution_count": None, "outputs": []}
        )
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    book = {
        "nbformat": 4,
        "nbformat_minor": 5,
        "metadata": {"kernelspec": kernel},
        "cells": [cell | {"id": f"cell-{n}", "metadata": {}} for n, cell in enumerate(cells)],
    }
    return json.dumps(book, indent=1).encode()


def _data(model: Model) -> str:
    data = model.data
    if data.x.size * 2 > limits.FILE_BYTES:
        raise _too_large()
    labelled = data.task is not Task.CLUSTER
    table = np.column_stack([data.x, data.y]) if labelled else data.x
    rows = (",".join(map(lossless, row)) for row in table.tolist())
    lines = [
        "import numpy as np\n",
        f"source = {data.source!r}\nfeatures = {list(data.names)!r}",
        f"classes = {list(data.classes)!r}  # y is an index into these" if data.classes else "",
        'table = np.loadtxt("""',
        *rows,
        '""".split(), delimiter=",", ndmin=2)',
        "X, y = table[:, :-1], table[:, -1]" if labelled else "X = table",
    ]
    return "\n".join(filter(None, lines))


def _scoring(model: Model) -> str:
    kind, many = model.fit.kind, len(model.data.classes) > 2
    if kind is Kind.KMEANS:
        return (
            "D = squared_distances(X, centres).T\n"
            "sizes = np.bincount(D.argmin(axis=1), minlength=len(centres))\n"
            "inertia = D.min(axis=1).sum()"
        )
    lines = ["bias, weights = " + ("W[0], W[1:].T" if many else "W[0, 0], W[1:, 0]")]
    if kind is Kind.LINEAR:
        lines.append("mse = np.mean((Z - Y) ** 2)")
        lines.append("r2 = 1 - mse / y.var()" if np.ptp(model.data.y) else "r2 = None")
        return "\n".join(lines)
    lines.append(f"accuracy = np.mean({'Z.argmax(axis=1)' if many else '(Z[:, 0] >= 0)'} == y)")
    if kind is Kind.SOFTMAX:
        lines.append("log_loss = np.mean(np.logaddexp.reduce(Z, axis=1) - (Y * Z).sum(axis=1))")
    else:
        lines.append("log_loss = np.mean(np.logaddexp(0, (1 - 2 * Y) * Z))  # -ln σ(±z)")
    return "\n".join(lines)


def _beside(results: dict[str, Any]) -> str:
    rows = "".join(f"    ({name!r}, {name}, {value}),\n" for name, value in results.items())
    return (
        f"results = [\n{rows}]\n"
        "for name, here, bots in results:\n"
        '    print(name, f"  here: {np.array(here).tolist()}", f"  bot:  {bots}", sep="\\n")'
    )
