"""The job behind `!notebook`: a model's data, and code that gives the same numbers.

Users' words stand only in string literals, never in Markdown, a comment or the file's name.
"""

import json
from collections.abc import Iterable
from typing import Any

import numpy as np

from bot import limits
from bot.core.messages import Attachment, Result
from bot.datasets import Task
from bot.errors import UserError
from bot.models import report
from bot.models.family import Section
from bot.models.model import Model
from bot.models.wording import capitalised
from bot.text import code, lossless


def notebook(model: Model) -> Result:
    family, values = model.family, report.values(model)
    title, (cells, names) = capitalised(family.called), family.notebook(model)
    sections = [
        (f"# {title}\n\nRun all cells. They are {family.library}.\n\n## The data", _data(model)),
        *cells,
        ("## Beside the bot's numbers", _beside({name: values[name] for name in names})),
    ]
    file = Attachment(f"{family.name}.ipynb", _ipynb(sections))
    if len(file.data) > limits.FILE_BYTES:
        raise _too_large()
    return Result(
        f"{title} on {model.points()}, as a notebook: the data, and {family.library} that gives "
        "the same numbers. Open it in Jupyter or Colab and run all cells.",
        short=f"{title} on {model.source}, as a notebook.",
        file=file,
        values=values | {"file": file.name},
    )


def _too_large() -> UserError:
    return UserError(
        f"With that data the notebook would pass my limit of {limits.FILE_BYTES >> 20} MB for a "
        f"file. Train on fewer rows, or on fewer columns with {code('features=')}."
    )


def _ipynb(sections: Iterable[Section]) -> bytes:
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


def _beside(results: dict[str, Any]) -> str:
    rows = "".join(f"    ({name!r}, {name}, {value}),\n" for name, value in results.items())
    return (
        f"results = [\n{rows}]\n"
        "for name, here, bots in results:\n"
        '    print(name, f"  here: {np.array(here).tolist()}", f"  bot:  {bots}", sep="\\n")'
    )
