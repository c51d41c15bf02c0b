"""Typed points with a second reading are refused, and their plain neighbours are read."""

import pytest

from bot.data import Task
from bot.data.columns import Choice
from bot.data.given import File, Text, dataset_of
from tests.support.chat import chatting


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,2,a; 2,NaN,a; 6,7,b; 7,5,b", "point 2 has no column 2"),
        ("1 0; 2 0; 5 1; 6 1; 7 ?", "point 5 has no label"),
        ("[[1,2,0],[2,1,None],[6,7,1],[7,5,1]]", "point 2 has no label"),
        ("h\tw\ty\n1\t2\t0\n2\t\t0\n6\t7\t1\n7\t5\t1", "point 2 has no w"),
        ("0 1 2; 0 2 1; 1 6 2; 1 7 3", "label=1 or label=3"),
        ("-1 1.5 2.2; -1 2 1.3; 1 6 7.7; 1 7 5.9", "label=1 or label=3"),
        ("Ann 1 2 0; Bo 2 1 0; Cy 6 7 1; Di 7 5 1", "label=4 or label=1"),
        ("X=[[0,0],[0,1],[1,0],[1,1]]", '"X" has no labels'),
        ("(1,2;0) (2,1;0) (6,7;1) (7,5;1)", '"(1,2;0)"'),
        ("a 1,2 2,1 b 6,7 7,5", '"1,2 2,1"'),
        ("h,w\n1,2,0\n2,1,0\n6,7,1\n7,5,1", "2 names for 3 columns"),
        ("h\tw\n150\t50\ta\n160\t55\ta\n180\t80\tb", "2 names for 3 columns"),
    ],
)
async def test_refused_with_the_cause(tmp_path, text, cause):
    async with chatting(tmp_path) as chat:
        assert cause in await chat.say(f"!train {text}")
        assert cause in await chat.say(f"!add {text}")
        assert (await chat.reply("!points")).values["points"] == []


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("1 2 ☀️; 2 1 ☀️; 6 7 🌧️; 7 5 🌧️", ("☀️", "🌧️")),
        ("1 2 ➡️ 1️⃣; 2 1 ➡️ 1️⃣; 6 7 ➡️ 2️⃣; 7 5 ➡️ 2️⃣", ("1️⃣", "2️⃣")),
        ("1 2 \u2764\ufe0f; 2 1 \u2764; 6 7 b; 7 5 b", ("\u2764", "b")),
        ("1 2 :cat:; 2 1 :cat:; 6 7 :dog:; 7 5 :dog:", (":cat:", ":dog:")),
        ("1 2 groß; 2 1 Groß; 6 7 klein; 7 5 KLEIN", ("groß", "klein")),
        ("y: (1,2) (2,1) n: (6,7) (7,5)", ("y", "n")),
        ("[[1,2,0], #low\n[2,1,0],#low\n[6,7,1],//high\n[7,5,1]] #end", ("0", "1")),
        ("a1=[1,2,0];\na2=[2,1,0];\nb1=[6,7,1];\nb2=[7,5,1];\nall = [a1, a2, b1, b2];", ("0", "1")),
        ("h\tw\tk\n7\t1\t2\ta\n8\t2\t1\ta\n9\t6\t7\tb\n10\t7\t5\tb", ("a", "b")),
    ],
)
def test_read_as_typed(text, labels):
    data = dataset_of(Text(text), Choice())
    assert data.x.tolist() == [[1, 2], [2, 1], [6, 7], [7, 5]]
    assert [data.classes[n] for n in data.labels] == [labels[0]] * 2 + [labels[1]] * 2


def test_the_label_or_the_task_settles_which_end():
    text = Text("0 1 2; 0 2 1; 1 6 2; 1 7 3")
    assert dataset_of(text, Choice(label="1")).y.tolist() == [0, 0, 1, 1]
    assert dataset_of(text, Choice(Task.REGRESS)).y.tolist() == [2, 1, 2, 3]


def test_a_truth_table_ends_in_its_label():
    assert dataset_of(Text("0 0 0; 0 1 1; 1 0 1; 1 1 2"), Choice()).classes == ("0", "1", "2")


def test_a_file_only_loses_its_incomplete_row():
    data = dataset_of(File("f", b"1,2,0\n2,,0\n6,7,1\n7,5,1\n"), Choice())
    assert data.x.tolist() == [[1, 2], [6, 7], [7, 5]]


async def test_the_board_takes_amounts_only_when_told(tmp_path):
    async with chatting(tmp_path) as chat:
        assert "lack their labels" in await chat.say("!add (1,2) (3,4) (5,6) (7,8)")
        assert (await chat.reply("!points")).values["points"] == []
        await chat.say("!add (1,2) (3,4) (5,6) (7,8) label=2")
        assert (await chat.reply("!points")).values["labels"] == ["2", "4", "6", "8"]
