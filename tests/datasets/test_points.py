"""Typed points: every way of writing them gives the same points, or a refusal that says why."""

import json
from contextlib import suppress

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from bot.datasets import Task
from bot.datasets.columns import Choice, to_dataset
from bot.datasets.typed.points import read_points
from bot.errors import UserError
from bot.text import plain


def read(text, **choice):
    return to_dataset(read_points(text), Choice(**choice))


def rows(text):
    data = read(text)
    return [(*x, data.classes[y]) for x, y in zip(data.x.tolist(), data.labels, strict=True)]


WORDS = [(2, 1, "blue"), (3, -1.5, "blue"), (5, 2, "red"), (6.5, 4, "red")]
DIGITS = [(*point[:2], "0" if point[2] == "blue" else "1") for point in WORDS]

# One point, what stands between two, and what stands around all.
ROWS = [
    "{x},{y},{c}", "{x}, {y}, {c}", "{x} {y} {c}", "{x}\t{y}\t{c}", "({x},{y},{c})",
    "[{x} {y} {c}]",
    "( {x} , {y} , {c} )", "[{x}, {y}, '{c}']", "({x}, {y}, “{c}”)", "（{x}，{y}，{c}）",
    "({x}, {y}) {c}", "({x},{y}),{c}", "(({x}, {y}), {c})", "[[{x}, {y}], [{c}]]", "{x} {y} -> {c}",
    "{x},{y}=>{c}", "({x}, {y}) → {c}", "{x}, {y}: {c}", "({x},{y})={c}", "{c}: ({x}, {y})",
    "{c}: {x}, {y}", "{c} ({x}, {y})", '{{"u": {x}, "v": {y}, "label": "{c}"}}', "({x}; {y}; {c})",
    "{{'x': [{x}, {y}], 'y': '{c}'}}", "{{{x}, {y}, {c}}}", "{c} -> {x} {y}",
]  # fmt: skip
BETWEEN = ["; ", ";", " | ", "\n", ";\n", "\n\n", ", ", " / "]
AROUND = ["{}", "```\n{}\n```", "`{}`", "[{}]", "{};", "data = [{}]"]


def written(points, row, between, around="{}"):
    return around.format(between.join(row.format(x=x, y=y, c=c) for x, y, c in points))


@pytest.mark.parametrize("row", ROWS)
@pytest.mark.parametrize("points", [WORDS, DIGITS], ids=["words", "digits"])
def test_each_way_of_writing_a_point(points, row):
    for between in BETWEEN:
        if (row, between) == ("{x}, {y}, {c}", ", ") and points is DIGITS:
            continue  # nothing marks where a point ends
        for around in AROUND:
            text = written(points, row, between, around)
            assert rows(text) == points, text


numbers = st.one_of(
    st.integers(-2000, 2000),
    st.floats(-1e9, 1e9).map(lambda value: round(value, 2)),
    st.floats(-1e-6, 1e-6),
)
label_pairs = st.sampled_from(
    [("0", "1"), ("-1", "1"), ("cat", "dog"), ("not spam", "spam"), ("🍎", "🍌"), ("猫", "犬")]
)


@settings(max_examples=400)
@given(
    st.lists(st.tuples(numbers, numbers), min_size=2, max_size=7),
    label_pairs,
    st.sampled_from(ROWS),
    st.sampled_from(BETWEEN[:6]),
    st.sampled_from(AROUND),
)
def test_round_trip(places, labels, row, between, around):
    points = [(x, y, labels[n % 2]) for n, (x, y) in enumerate(places)]
    # `no: 1, 2; yes: 6, 7` may be four points, and is refused.
    assume(len(points) > 2 or row not in ("{c}: {x}, {y}", "{c} -> {x} {y}"))
    assert rows(written(points, row, between, around)) == points


@pytest.mark.parametrize("row", ["{x},{y},{c}", "{x} {y} {c}", "{x},{y} {c}"])
@pytest.mark.parametrize("between", ["; ", "\n"])
def test_long_lists(row, between):
    points = [(n, n / 4, "spam" if n < 100 else "not spam") for n in range(200)]
    assert rows(written(points, row, between)) == points


@pytest.mark.parametrize(
    "text",
    [
        "2 1 blue 3 -1.5 blue 5 2 red 6.5 4 red",
        "a,b,kind; 2,1,blue; 3,-1.5,blue; 5 2 -> red; red: (6.5, 4)",
        "blue 2 1 blue 3 -1.5 red 5 2 red 6.5 4",
        "2,1,blue 3,-1.5,blue 5,2,red 6.5,4,red",
        "blue,2,1\nblue,3,-1.5\nred,5,2\nred,6.5,4",
        "2,1 blue\n3,-1.5 blue\n5,2 red\n6.5,4 red",
        "blue 2,1\nblue 3,-1.5\nred 5,2\nred 6.5,4",
        "2 1 Blue; 3 −1.5 BLUE; red 5 2; 6.5 4 red.",
        "2 1 blue; 3 -1.5 blue\n5 2 red; 6.5 4 red",
        "2 1 blue; 3 -1,5 blue; 5 2 red; 6,5 4 red",
        "2;1;blue|3;-1,5;blue|5;2;red|6,5;4;red",
        "blue: (2,1) (3,-1.5) red: (5,2) (6.5,4)",
        "blue: 2,1; 3,-1.5; red: 5,2; 6.5,4",
        "blue: 2 1, 3 -1.5 | red: 5 2, 6.5 4",
        "blue:\n2 1\n3 -1.5\nred:\n5 2\n6.5 4",
        "blue (2,1) (3,-1.5) red (5,2) (6.5,4)",
        "(2,1) (3,-1.5) blue; (5,2) (6.5,4) red",
        "(2,1), (3,-1.5) -> blue; (5,2), (6.5,4) -> red",
        "blue = [(2,1), (3,-1.5)]\nred = [(5,2), (6.5,4)]",
        "my points: blue: (2,1) (3,-1.5) red: (5,2) (6.5,4)",
        '{"blue": [[2,1],[3,-1.5]], "red": [[5,2],[6.5,4]]}',
        "{(2,1): 'blue', (3,-1.5): 'blue', (5,2): 'red', (6.5,4): 'red'}",
        "X=[[2,1],[3,-1.5],[5,2],[6.5,4]], y=['blue','blue','red','red']",
        "x=[2,3,5,6.5] y=[1,-1.5,2,4] colour=[blue,blue,red,red]",
        "x=2 y=1 c=blue; x=3 y=-1.5 c=blue; x=5 y=2 c=red; x=6.5 y=4 c=red",
        "| a | b | kind |\n|:--|--:|---|\n| 2 | 1 | blue |\n|3|-1.5|blue|\n|5|2|red|\n|6.5|4|red|",
        "a,b,kind; 2,1,blue; 3,-1.5,blue; 5,2,red; 6.5,4,red",
        "a b kind; 2 1 blue; 3 -1.5 blue; 5 2 red; 6.5 4 red",
        "- 2, 1, blue\n- 3, -1.5, blue\n- 5, 2, red\n- 6.5, 4, red",
        "1. 2 1 blue\n2. 3 -1.5 blue\n3. 5 2 red\n4. 6.5 4 red",
        "1) (2, 1) blue\n2) (3, -1.5) blue\n3) (5, 2) red\n4) (6.5, 4) red",
        "#1 (2, 1) blue; #2 (3, -1.5) blue; #3 (5, 2) red; #7 (6.5, 4) red",
        "(2,1) is blue, (3,-1.5) is blue, (5,2) is red and (6.5,4) is red",
        "2,1 - blue; 3,-1.5 - blue; 5,2 - red; 6.5,4 - red",
        "here you go (2,1,blue) (3,-1.5,blue) and (5,2,red) (6.5,4,red) cheers ;)",
        "here are my points:\n2 1 blue\n3 -1.5 blue\n5 2 red\n6.5 4 red\nthanks",
        "２，１，ｂｌｕｅ；３，－１．５，ｂｌｕｅ；５，２，ｒｅｄ；６．５，４，ｒｅｄ",
    ],
)
def test_words_as_labels(text):
    assert rows(text) == WORDS


@pytest.mark.parametrize(
    "text",
    [
        "2,1,0; 3 -1.5 0; (5, 2, 1); (6.5, 4) 1",
        "2,1 | 0\n3,-1.5 | 0\n5,2 | 1\n6.5,4 | 1",
        "2 1 | 0; 3 -1.5 | 0; 5 2 | 1; 6.5 4 | 1",
        "a=[2,1,0]; b=[3,-1.5,0]; c=[5,2,1]; d=[6.5,4,1]",
        "dataB = [[2,1,0],[3,-1.5,0]]\ndataR = [[5,2,1],[6.5,4,1]]",
        "A=(2,1,0) B=(3,-1.5,0) C=(5,2,1) D=(6.5,4,1)",
        "2,1,0 3,-1.5,0 5,2,1 6.5,4,1",
        "2 1 0, 3 -1.5 0, 5 2 1, 6.5 4 1",
        "2,1,0, 3,-1.5,0, 5,2,1, 6.5,4,1",
        "2,1 0; 3,-1.5 0; 5,2 1; 6.5,4 1",
        "2;1;0\n3;-1,5;0\n5;2;1\n6,5;4;1",
        "2 1 0\n3 -1,5 0\n5 2 1\n6,5 4 1",
        "2|1|0; 3|-1.5|0; 5|2|1; 6.5|4|1",
        "(2; 1; 0) (3; -1,5; 0) (5; 2; 1) (6,5; 4; 1)",
        "0: (2,1) (3,-1.5) 1: (5,2) (6.5,4)",
        "[[ 2.   1.   0. ]\n [ 3.  -1.5  0. ]\n [ 5.   2.   1. ]\n [ 6.5  4.   1. ]]",
        "array([[2e0, 1, 0], [3, -15e-1, 0], [5, +2, 1], [6.5, 4, 1.0]], dtype=float32)",
        "import numpy as np\nX = np.array([[2,1],[3,-1.5],[5,2],[6.5,4]])\ny = np.array([0,0,1,1])",
        "y = [0,0,1,1]; X = [[2,1],[3,-1.5],[5,2],[6.5,4]]",
        "X_train=[[2,1],[3,-1.5],[5,2],[6.5,4]] y_train=[[0],[0],[1],[1]]",
        "X = [2 1; 3 -1.5; 5 2; 6.5 4]; y = [0; 0; 1; 1];",
        "X = [2 1; 3 -1.5; 5 2; 6.5 4]; y = [0 0 1 1]';",
        "X=(2,1),(3,-1.5),(5,2),(6.5,4) y=0,0,1,1",
        "[[2,1],[3,-1.5],[5,2],[6.5,4]], [0,0,1,1]",
        '{"X": [[2,1],[3,-1.5],[5,2],[6.5,4]], "y": [0,0,1,1]}',
        "x1=[2,3,5,6.5] x2=[1,-1.5,2,4] y=[0,0,1,1]",
        "a <- c(2,3,5,6.5)\nb <- c(1,-1.5,2,4)\nok <- c(0,0,1,1)",
        "a: 2 3 5 6.5\nb: 1 -1.5 2 4\nok: 0 0 1 1",
        "pd.DataFrame({'a': [2,3,5,6.5], 'b': [1,-1.5,2,4], 'ok': [0,0,1,1]})",
        "// a, b, kind\nconst p1 = [2, 1, 0];\nlet p2 = [3, -1.5, 0]; // 2nd\nvar q1 = [5, 2, 1];\n"
        "var q2 = [6.5, 4, 1];",
        "point 1: 2,1,0\npoint 2: 3,-1.5,0\npoint 3: 5,2,1\npoint 4: 6.5,4,1",
        "pts = [\n  (2, 1, 0),  # row 1\n  (3, -1.5, 0),\n  # (9, 9, 9),\n"
        "  (5, 2, 1), (6.5, 4, 1),\n]",
        "     a    b  ok\n0  2.0  1.0   0\n1  3.0 -1.5   0\n2  5.0  2.0   1\n3  6.5  4.0   1",
        "a b ok\n7 2 1 0\n3 3 -1.5 0\n9 5 2 1\n4 6.5 4 1\n\n[4 rows x 3 columns]",
        "try these: (2,1,0) (3,-1.5,0) (5,2,1) (6.5,4,1)",
        "(2,1,0) (3,-1.5,0) (5,2,1) (6.5,4,1) ok?",
        json.dumps([{"a": x, "b": y, "ok": int(c)} for x, y, c in DIGITS], indent=2),
    ],
)
def test_numbers_as_labels(text):
    assert rows(text) == DIGITS


@pytest.mark.parametrize(
    "text",
    [
        "1 no; 2.5 no; 4 yes; 7 yes",
        "1,no 2.5,no 4,yes 7,yes",
        "1 -> no, 2.5 -> no, 4 -> yes, 7 -> yes",
        "no: 1; no: 2.5; yes: 4; yes: 7",
        "no: 1, no: 2.5, yes: 4, yes: 7",
        "1;no\n2,5;no\n4;yes\n7;yes",
        "X=[[1],[2.5],[4],[7]] y=[no,no,yes,yes]",
        "x = [1, 2.5, 4, 7], y = [no, no, yes, yes]",
        "{1: 'no', 2.5: 'no', 4: 'yes', 7: 'yes'}",
    ],
)
def test_one_feature(text):
    assert rows(text) == [(1, "no"), (2.5, "no"), (4, "yes"), (7, "yes")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2,1,blue; 3,1,blue; 3,red", 'Point 3 ("3,red") has 1 number and the others have 2'),
        ("2,1,blue\n3,1,blue\n3,red", 'Point 3 ("3,red")'),
        ("(1,2,0) (4,4) (5,1,1) (6,2,1)", '"4,4"'),
        ("(0, 1) -> ''", "no label"),
        ("neg: (2,1,0) (3,1,0) pos: (5,4,1) (6,4,1)", "its last number, or"),
        ("1 - 2 a; 3 - 4 b", "a minus"),
        ("1 000 2 a; 2 000 3 b", "thousands"),
        ("[1,2,3,4] [0,0,1,1]", "2 points, or"),
        ("[1,2,6,7] [2,3,7,7] [0,0,1,1]", "3 points, or"),
        ("1,2; 3,4; 5", 'Point 3 ("5")'),
        ("1 2 a; 3 4; 5 6 b", '"3 4") has no label'),
        ("1 2 a 3 4 b 5 6", '"5 6"'),
        ("(1,2) a; (3,4); (5,6) b", '"(3,4)"'),
        ("1 2 -> a; 3 4; 5 6 -> b", '"3 4" has no arrow'),
        ("1 2 -> a; 3 4 -> b; 5 6", '"5 6" has no arrow'),
        ("X=[[1,2],[3,4],[5,6]] y=[1,0]", "3 points"),
        ("[[1,2,0],[3,4,1]", "never closed"),
        ("(1,2,0)) (3,4,1)", "closes no bracket"),
        ("1,,0; 3,4,1", "between two commas"),
        ("1.2.3 4 a; 5 6 b", '"1.2.3"'),
        ("1/2 4 a; 5 6 b", '"1/2"'),
        ("10² 4 a; 5 6 b", '"10²"'),
        ("1 2 0; 3 x 1; 4 4 1", '"x"'),
        ("1 2 0\nx 4 1\n4 4 1", '"x"'),
        ("1,200 3 a; 1,500 4 b", "1200 or 1.200"),
        ("1,200, 3, a; 1,500, 4, b", "commas"),
        ("1,000,0; 2,000,1", "commas"),
        ("2,1 blue; 3 red; 4,1 red", '"3 red"'),
        ("pass: 5,6,7; fail: 1,2,3", "one point"),
        ("[[(1,2),(2,3)],[(5,6),(6,7)]]", "which class"),
        ("1 2 0 3 4 1 5 6 1", "where each point ends"),
        ("1 2 a # 3 4 b", "comment"),
        ("1 10; 2 19.5; 3 31; 4 42", "!regress"),
        ("0 1.5 2.5; 0 1 3.5; 1 4 4.5; 1 5 7", "label=1"),
        ("1e200 a; 2 b", "too large"),
        ("hello there", "no numbers"),
        ("1 a; 2 a", "two classes"),
        ("; ".join(f"{n} c{n % 21}" for n in range(42)), "limit is 20"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(UserError) as refusal:
        read(text)
    assert cause in plain(str(refusal.value))


@pytest.mark.parametrize(
    ("text", "remark"),
    [
        ("1 1 a; 1 1 b; 2 2 a; 3 3 b", "(1, 1) is both a and b"),
        ("1 red; 2 red; 5 blue; 6 blue; 7 bleu", '"bleu" has only one point'),
        ("1 0; 2 0; 5 1; 6 1; 7 dunno", 'point 5 has "dunno" for label'),
        ("1 not spam; 2 not spam; 5 spam; 20 1", "I took the label 1 for spam."),
        ("1 a; 2 a; 5 b; 6 b; 20 1", '"1" has only one point'),
        ("0,5;a\n1,5;b", '"0,5" as one number'),
        ("0,5 a; 1,5 a; 2,5 b; 3,5 b", '"0,5" as two numbers'),
    ],
)
def test_odd_data_gets_a_remark(text, remark):
    assert remark in " ".join(read(text).remarks)


@pytest.mark.parametrize(
    "pair",
    [("2", "10"), ("-1", "1"), ("no", "yes"), ("false", "true"), ("not spam", "spam"),
     ("not admitted", "admitted"), ("non-fraud", "fraud"), ("apple", "Zebra"), ("-", "+")],
)  # fmt: skip
def test_the_positive_class_is_never_the_order_of_typing(pair):
    for first, second in (pair, pair[::-1]):
        assert read(f"1 2 {first}; 3 4 {second}").classes == pair
    assert read(f"1 2 {pair[0]}; 3 4 {pair[1]}", positive=pair[0].upper()).classes == pair[::-1]


def test_positive_among_three_stands_against_the_rest():
    data = read("1 a; 2 b; 3 c", positive="b")
    assert (data.classes, data.y.tolist()) == (("not b", "b"), [0, 1, 0])


@pytest.mark.parametrize(
    "text",
    ["1 2.5; 2 4; 3 7", "(1,2.5) (2,4) (3,7)", "1,2.5 2,4 3,7", "x=[1,2,3] y=[2.5,4,7]",
     "x: 1 2 3; y: 2.5 4 7", "size=[1,2,3] cost=[2.5,4,7]", "x=1,y=2.5; x=2,y=4; x=3,y=7"],
)  # fmt: skip
def test_pairs_for_regression_and_clustering(text):
    line = read(text, task=Task.REGRESS)
    assert (line.x.tolist(), line.y.tolist()) == ([[1], [2], [3]], [2.5, 4, 7])
    assert read(text, task=Task.CLUSTER).x.tolist() == [[1, 2.5], [2, 4], [3, 7]]


PIECES = [
    *"()[]{},;|:=\n\t\"'#-. ",
    "->",
    "1",
    "2.5",
    "0",
    "a",
    "y",
    "X",
    "1e999",
    "```",
    "NA",
    " ",
]


@settings(max_examples=1000)
@given(
    st.lists(st.sampled_from(PIECES), max_size=25).map("".join) | st.text(), st.sampled_from(Task)
)
def test_anything_is_read_or_refused(text, task):
    with suppress(UserError):
        data = read(text, task=task)
        assert data.x.shape == (len(data.y), len(data.names))
