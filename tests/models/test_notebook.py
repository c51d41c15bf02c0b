import inspect
import json

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

from bot.core.messages import Attachment
from bot.ml import linear, newton

CURVE = "1 1.2; 2 3.9; 3 9.4; 4 15.7; 5 25.1; 6 35.2"
YEARS = "; ".join(f"{2000 + n} {n * n % 7 + n / 3}" for n in range(12))
NUMBERS = ("bias", "weights", "accuracy", "log_loss", "r2", "mse", "centres", "sizes", "inertia")


async def made(chat, *lines, **fields):
    for line in lines:
        assert not (await chat.reply(line, **fields)).refused
    reply = await chat.reply("!notebook")
    book = nbformat.reads(reply.file.data.decode(), as_version=4)
    nbformat.validate(book)
    return book, {name: reply.values[name] for name in NUMBERS if name in reply.values}


def run(book):
    names = {}
    for cell in book.cells:
        if cell.cell_type == "code":
            exec(cell.source, names)
    return names


def assert_same(found, wanted):
    assert len(wanted) >= 3
    for name, value in wanted.items():
        np.testing.assert_allclose(found[name], value, rtol=1e-5, atol=1e-8, err_msg=name)


@pytest.mark.parametrize(
    "line",
    [
        "!train flowers",
        "!train iris multi=softmax",
        f"!regress {CURVE}",
        "!neuron steps=5000",
        "!kmeans blobs k=3",
    ],
)
async def test_jupyter_runs_it_and_prints_the_bots_numbers(chat, line):
    book, wanted = await made(chat, line)
    await NotebookClient(book, timeout=120).async_execute()
    printed = "".join(output.text for output in book.cells[-1].outputs).splitlines()
    found = {
        name: json.loads(here.split(":")[1])
        for name, here in zip(printed[::3], printed[1::3], strict=True)
    }
    assert_same(found, wanted)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "lines",
    [
        "!train spam",
        "!train iris",
        "!train penguins",
        "!train penguins multi=softmax",
        "!train vehicles multi=softmax l2=2",
        "!train circles degree=2",
        "!train moons degree=6",
        "!train moons degree=3 l2=0.5",
        "!train xor",
        "!train 1e9 7 a; 2e9 7 b; 3e9 7 a; 4e9 7 b",
        "!train 1 2 a; 2 4 b; 3 6 a; 4 8 b",
        "!train 1e-9 a; 2e-9 a; 3e-9 b",
        "!train spam solver=gd",
        "!train flowers solver=sgd steps=5000 seed=3 l2=0.1",
        "!train iris solver=gd steps=200 multi=softmax",
        f"!regress {CURVE} degree=2 l2=3",
        f"!regress {CURVE} solver=gd steps=500",
        f"!regress {YEARS} degree=2",
        "!regress 1 1.5; 2 3.5 degree=3",
        f"!regress {YEARS} degree=5",
        f"!regress {YEARS} degree=3 l2=1",
        "!train 2001 a; 2002 b; 2003 b; 2004 a; 2005 a; 2006 b degree=3",
        "!eval moons degree=3 l2=0.5 scale=yes",
        "!eval penguins multi=softmax l2=2 scale=yes",
        f"!regress {YEARS}\n!eval degree=3 l2=1 scale=yes",
        "!train iris solver=gd steps=200\n!eval l2=1 scale=yes",
        "!neuron spam scale=yes steps=2000",
        "!neuron",
        "!kmeans iris k=5 seed=2",
        "!train flowers\n!step\n!step",
        "!kmeans blobs k=3\n!step",
    ],
)
async def test_it_gives_the_bots_numbers(chat, lines):
    book, wanted = await made(chat, *lines.splitlines())
    assert_same(run(book), wanted)


async def test_users_words_stay_in_string_literals(chat):
    table = b"a'''+b\\,<b>kind</b>\n1,<i>it's\n2,%run x\n3,<i>it's\n4,%run x\n"
    book, _ = await made(chat, "!train", attachments=(Attachment("<u>.csv", table),))
    names = run(book)
    assert names["features"] == ["a'''+b\\"]
    assert set(names["classes"]) == {"<i>it's", "%run x"}
    assert all("<" not in cell.source for cell in book.cells if cell.cell_type == "markdown")


@pytest.mark.parametrize(
    "line", ["!train spam", "!train flowers", "!train iris l2=1", "!regress houses"]
)
async def test_ordinary_data_gets_the_bots_own_textbook_code(chat, line):
    book, wanted = await made(chat, line)
    method = book.cells[3].source
    textbook = linear.least_squares if "regress" in line else newton.newton
    assert inspect.getsource(textbook).strip() in method
    assert "Basis" not in method
    assert_same(run(book), wanted)


@pytest.mark.parametrize("line", ["!train spam", "!kmeans blobs k=3"])
async def test_steps_do_not_change_it(chat, line):
    before, _ = await made(chat, line)
    after, _ = await made(chat, "!step")
    assert after == before
