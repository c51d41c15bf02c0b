"""Typed points with a second reading are refused, and their plain neighbours are read."""

import pytest

from bot.datasets import Task
from bot.datasets.columns import Choice
from bot.datasets.given import File, Text, dataset_of, points_of
from bot.errors import UserError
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
        ("(1,2) (2,1) (5,6) (6,5) red blue", '"red blue" the label of all 4 points'),
        ("red blue (1,2) (2,1) (5,6)", '"red blue" the label of all 3 points'),
        ("(1,2) (5,6) -> cat/dog", '"cat/dog" the label of all 2 points'),
        ("(1,2) (2,1) (5,6) 🔴🔴🔵", "the label of all 3 points"),
        ("(1,2) (2,1) (5,6) (6,5) 0011", "the label of all 4 points"),
        ("homework (1,2,0) (2,1,0) (6,7,1) (3,9,2)", "each point's last number"),
        ("Point(1,2,0), Point(2,1,0), Point(6,7,1)", "each point's last number"),
        ("exam: (1,0) (2,0) (5,1) (6,1)", "each point's last number"),
        ("(1,2) (2,1) (5,1) (6,2) red red blue blue", '"red red blue blue" hold the labels'),
        ("cat, dog: (1,2) (2,1) (5,1) (6,2)", '"cat, dog" hold the labels'),
        ("1,2\n2,1\n5,1\n6,2\na,a,b,b", '"a,a,b,b" hold the labels'),
        ("1,2 2,1 red 6,7 7,5 blue", '"1,2 2,1"'),
        ("x1 x2 y 1 2 0 2 1 0 6 7 1", "where each point ends"),
        ("X=[[1,2],[6,7]] y=[0,1] Z=[[3,3],[4,4]]", 'Which of "X", "y" and "Z"'),
        ("x=[1,2,6] y=[0,0,1] x_new=[3,4,5]", "should I learn from"),
        ("pass 6 7 8; fail 1 2 3", 'one point of "pass", or 3'),
        ("low 1,2,2,3\nmid 4,5,5,6\nhigh 8,9,9,7", 'one point of "low", or 4'),
        ("00 0; 01 1; 10 1; 11 0", '"01" one number'),
        ("; ".join(f"{n} {n % 3} 5.{n} {'ab'[n > 4]}" for n in range(8)), "features=2,3 to leave"),
        ("<a> 1 0\n<b> 3 1\n<a> 2 1\n<b> 5 0", '"<a>" a speaker or a label'),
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
        ("a (1,2) (2,1)\nb (6,7) (7,5)", ("a", "b")),
        ("a\t(1,2)\na\t(2,1)\nb\t(6,7)\nb\t(7,5)", ("a", "b")),
        ("(1,2) (2,1) light blue (6,7) (7,5) red", ("light blue", "red")),
        ("a - (1,2), (2,1)\nb - (6,7), (7,5)", ("a", "b")),
        ("1 2 caf\u00e9; 2 1 cafe\u0301; 6 7 tea; 7 5 tea", ("caf\u00e9", "tea")),
        ("x_vals=[1,2,6,7] y_vals=[2,1,7,5] labels=[0,0,1,1]", ("0", "1")),
        ("x_values=[1,2,6,7] y_values=[2,1,7,5] labels=[0,0,1,1]", ("0", "1")),
        ("12:01 <ana> 1 2 0\n12:01 <bo> 2 1 0\n12:02 <bo> 6 7 1\n12:03 <bo> 7 5 1", ("0", "1")),
        ("signs: (1,2,-1) (2,1,-1) (6,7,1) (7,5,1)", ("-1", "1")),
        ("<ana> 1 2 a\n<ana> 2 1 a\n[12:01] <@bo> 6 7 b\n<bo> 7 5 b", ("a", "b")),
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


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ('(1,2) (2,1) "red blue"', "red blue"),
        ("Iris setosa: (5.1,3.5) (4.9,3.0)", "Iris setosa"),
        ("group 2: (5,6) (7,8)", "group 2"),
        ("(1,2) (2,3) 👍🏽", "👍🏽"),
        ("(1,2) (2,1) not spam", "not spam"),
        ("(1,2) light blue (2,1) light blue", "light blue"),
        ("cat: (1,2) (2,1) (3,1) (4,2)", "cat"),
        ("red: (1,0) (2,1) (3,1) (4,0)", "red"),
    ],
)
def test_points_may_share_one_label(text, label):
    points, _ = points_of(Text(text), Choice())
    assert [point.label for point in points] == [label] * text.count("(")


@pytest.mark.parametrize("text", ["2 2 3 4 5 6 a", "a 2 2 3 4 5 6", "2,2,3,4,5,6,a"])
def test_one_point_may_have_many_features(text):
    (point,), _ = points_of(Text(text), Choice())
    assert (point.x, point.label) == ((2, 2, 3, 4, 5, 6), "a")


def test_a_title_is_no_list_of_labels():
    data = dataset_of(Text("my points (1,0) (2,0) (5,1)"), Choice())
    assert (data.x.tolist(), data.y.tolist()) == ([[1], [2], [5]], [0, 0, 1])


def test_a_few_points_that_count_up_keep_that_feature_with_a_remark():
    data = dataset_of(Text("1 5 2 a; 2 3 1 a; 3 6 7 b; 4 7 5 b"), Choice())
    assert data.x[:, 0].tolist() == [1, 2, 3, 4] and "numbers the rows" in data.remarks[-1]


def test_a_file_of_points_has_no_accountants_negative_numbers():
    data = dataset_of(File("f", b"a (1,2) (2,1)\nb (6,7) (7,5)\n"), Choice())
    assert data.x.tolist() == [[1, 2], [2, 1], [6, 7], [7, 5]]


@pytest.mark.parametrize("start", [0, 1])
def test_a_counter_without_a_header_is_asked_about_beside_two_features(start):
    def file(row):
        return File(
            "f", "\n".join(row.format(start + n, n % 7, n // 15) for n in range(30)).encode()
        )

    with pytest.raises(UserError, match="Does column 1 only number the rows"):
        dataset_of(file("{},{},2.5,{}"), Choice())
    assert dataset_of(file("{},{},2.5,{}"), Choice(features=["2", "3"])).x[1].tolist() == [1, 2.5]
    assert dataset_of(file("{},{},2.5,{}"), Choice(features=["1", "2", "3"])).x[0, 0] == start
    assert dataset_of(file("{0},{2}"), Choice()).x[:2].tolist() == [[start], [start + 1]]
    assert "only numbers the rows" in dataset_of(file("{},{},{}"), Choice()).remarks[-1]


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


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("a: (6) (7) b: (1) (2)", (4, 1)),
        ("6 7 8 pass; 1 2 3 fail", (2, 3)),
        ("pass 6 7; fail 1 2", (2, 2)),
        ("a 6 7 8 9; a 1 2 3 4; b 5 1 1 7", (3, 4)),
        ("pass (6,7,8); fail (1,2,3)", (2, 3)),
    ],
)
def test_what_is_no_list_for_each_class(text, shape):
    assert dataset_of(Text(text), Choice()).x.shape == shape
