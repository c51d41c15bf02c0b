"""Files as people save them, and the rules for their columns."""

import csv
import io
import json
import re
import zipfile
from contextlib import suppress

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_iris

from bot import limits
from bot.datasets import Dataset, Task
from bot.datasets.columns import Choice
from bot.datasets.given import File, dataset_of
from bot.datasets.sets import SETS
from bot.datasets.typed.query import read_query
from bot.errors import UserError
from bot.text import plain
from tests.support.sets import builtin

FRAME = pd.DataFrame(
    {
        "größe": [1.5, 2.25, 1200.5, -4.0, 5.125, 0.5],
        "age": [30, 41, 52, 2300, 64, 25],
        "état": ["non", "non", "sûr", "sûr", "non", "sûr"],
    }
)
CSV = FRAME.to_csv(index=False)


def read(content, **choice):
    content = content.encode() if isinstance(content, str) else content
    return dataset_of(File("file", content), Choice(**choice))


def refusal(content, **choice):
    with pytest.raises(UserError) as error:
        read(content, **choice)
    return plain(str(error.value))


def workbook(*sheets):
    book = openpyxl.Workbook()
    for n, rows in enumerate(sheets):
        sheet = book.create_sheet() if n else book.active
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def grouped(decimal, thousands, sep):
    marks = str.maketrans({".": decimal, ",": thousands})
    frame = FRAME.map(lambda cell: cell if isinstance(cell, str) else f"{cell:,}".translate(marks))
    return frame.to_csv(index=False, sep=sep)


ROWS = [list(FRAME.columns), *FRAME.to_numpy().tolist()]
SAVED = {
    "plain": CSV,
    "tabs": FRAME.to_csv(index=False, sep="\t"),
    "bars": FRAME.to_csv(index=False, sep="|"),
    "decimal commas": FRAME.to_csv(index=False, sep=";", decimal=","),
    "quoted decimal commas": FRAME.to_csv(index=False, decimal=","),
    "thousands": grouped(".", ",", ","),
    "German thousands": grouped(",", ".", ";"),
    "French thousands": grouped(",", "\u202f", ";"),
    "all quoted": FRAME.to_csv(index=False, quoting=csv.QUOTE_ALL),
    "index": FRAME.to_csv(),
    "shuffled index": FRAME.set_axis([9, 4, 7, 1, 0, 3]).to_csv(),
    "R": FRAME.to_csv(sep=" ", index_label=False, quoting=csv.QUOTE_NONNUMERIC),
    "printed": FRAME.to_string(),
    "CRLF": CSV.replace("\n", "\r\n"),
    "CR": CSV.replace("\n", "\r"),
    "empty rows": "\n" + CSV.replace("\n", "\n,,\n\n"),
    "trailing commas": CSV.replace("\n", ",,\n"),
    "empty first column": "".join(f",{line}\n" for line in CSV.splitlines()),
    "title": "Survey of 2024, part 2\n\n" + CSV,
    "padded title": "Survey,,\nRows:,6,\n,,\n" + CSV,
    "comments": "# made by hand, 3 times\n" + CSV,
    "units": CSV.replace("\n", "\n(cm),(years),\n", 1),
    "footer": CSV + "Total,2512,\n\nSource: our survey\n",
    "Excel's hint": "sep=;\n" + FRAME.to_csv(index=False, sep=";"),
    "BOM": CSV.encode("utf-8-sig"),
    "Windows": CSV.encode("cp1252"),
    "UTF-16": CSV.encode("utf-16"),
    "UTF-16 unmarked": CSV.encode("utf-16-le"),
    "records": FRAME.to_json(orient="records"),
    "lines": FRAME.to_json(orient="records", lines=True),
    "split": FRAME.to_json(orient="split"),
    "columns": FRAME.to_json(),
    "by index": FRAME.to_json(orient="index"),
    "lists": json.dumps(FRAME.to_dict("list"), indent=1),
    "rows": json.dumps(ROWS),
    "xlsx": workbook(ROWS),
    "xlsx with a cover": workbook([["Read me"]], [["Survey"], [], *ROWS]),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_data(way):
    data = read(SAVED[way])
    assert data.x.tolist() == FRAME[["größe", "age"]].to_numpy().tolist()
    assert [data.classes[n] for n in data.labels] == FRAME["état"].tolist()
    assert (data.names, data.label) == (("größe", "age"), "état")


@settings(max_examples=60)
@given(
    st.lists(st.tuples(st.floats(-1e9, 1e9), st.integers(-999, 999)), min_size=2, max_size=9),
    st.sampled_from([(",", "."), (";", ","), (";", "."), ("\t", "."), (" ", ".")]),
    st.booleans(),
)
def test_round_trip(points, dialect, header):
    frame = pd.DataFrame(points, columns=["a", "b"]).assign(label=np.arange(len(points)) % 2)
    text = frame.to_csv(sep=dialect[0], decimal=dialect[1], header=header, index=False)
    assume(not re.search(r"[.,]\d{3}\b", text))  # 1.125 may be thousands, and is asked about
    data = read(text)
    assert data.x.tolist() == [list(point) for point in points]
    assert data.y.tolist() == frame["label"].tolist()


@given(st.binary() | st.text('01,;.\t"\n a-[]{}:|', max_size=60), st.sampled_from(Task))
@settings(max_examples=400)
def test_any_file_is_read_or_refused(content, task):
    with suppress(UserError):
        assert np.isfinite(read(content, task=task).x).all()


def table(**columns):
    return pd.DataFrame(columns).to_csv(index=False)


SCORE = [3.5, 1.25, 7.0, 4.5, 9.5, 2.0]
BINARY = [0, 1, 1, 0, 1, 0]


def test_the_label_is_asked_for_when_two_columns_could_be_it():
    text = table(accepted=BINARY, score=SCORE, tier=[1, 2, 3, 1, 2, 3])
    assert "label=accepted or label=tier" in refusal(text)
    assert read(text, label="ACCEPTED").names == ("score", "tier")
    assert read(text, label="1", features=["3"]).names == ("tier",)
    assert "score" in refusal(text, label="nope")
    assert "both" in refusal(text, label="tier", features=["tier"])
    assert "label=score" in refusal(text, task=Task.REGRESS)


@pytest.mark.parametrize(
    ("text", "label"),
    [
        (table(won=BINARY, score=SCORE), "won"),
        (table(rooms=[1, 2, 3, 1, 2, 3], score=SCORE, won=BINARY), "won"),
        (table(male=BINARY[::-1], target=BINARY, score=SCORE), "target"),
        (table(x=SCORE, y=[1, 2, 1, 2, 1, 2], colour=list("ababab")), "colour"),
        ("a,1.5,2\nb,3,4\n", "column 1"),
        ("a,1.5,c\nb,3,d\n", "column 3"),
    ],
)
def test_a_clear_label_is_taken_and_named(text, label):
    assert f"I took {label} as the label." in read(text).remarks


def test_ids_dates_counters_and_names_are_left_out_and_years_stay():
    text = table(
        Obs=range(1, 7),
        PassengerId=[7, 3, 9, 1, 4, 12],
        day=[f"{n}/3/2021" for n in range(1, 7)],
        name=["Ann, Dr", "Bo", "Cy (2)", "Di", "Ed", "Flo"],
        year=range(2001, 2007),
        hours=range(1, 7),
        valid=SCORE,
        won=BINARY,
    )
    data = read(text)
    assert data.names == ("year", "hours", "valid")
    assert all(name in " ".join(data.remarks) for name in ("Obs", "PassengerId", "day", "name"))
    assert read(text, features=["obs"]).x[:, 0].tolist() == [1, 2, 3, 4, 5, 6]


def test_only_rows_that_lack_a_used_value_are_left_out():
    text = "a,b,won\nNA,,0\n1,,0\n2,5,1\n3,6,0\n4,7,1\n5,8,see note\n"
    data = read(text)
    assert data.x.tolist() == [[2, 5], [3, 6], [4, 7]]
    assert 'line 2 has no a, line 3 has no b, line 7 has "see note" for won' in data.remarks[-1]
    assert len(read(text, features=["a"])) == 4


def test_text_columns_become_indicators_that_a_query_can_name():
    town = ["Oslo", "New York", "Rome", "oslo", "Rome", "Rome"]
    data = read(table(town=town, paid=["Yes", "No"] * 3, score=SCORE, label=BINARY))
    assert data.names == ("town=oslo", "town=Rome", "paid=Yes", "score")
    assert data.x[:3].tolist() == [[1, 0, 1, 3.5], [0, 0, 0, 1.25], [0, 1, 1, 7]]
    for text in ("New York, yes, 2.5", "score=2,5 PAID=Yes town=new york", "('New York' 1 2.5)"):
        assert read_query(data.columns, text).tolist() == [[0, 0, 1, 2.5]]
    with pytest.raises(UserError, match='not "Bonn"'):
        read_query(data.columns, "Bonn yes 2")
    stored = Dataset.from_bytes(data.to_bytes())
    assert (stored.columns, stored.classes, stored.remarks) == (
        data.columns,
        ("0", "1"),
        data.remarks,
    )
    assert (stored.x.tolist(), stored.y.tolist()) == (data.x.tolist(), BINARY)


@pytest.mark.parametrize(
    ("name", "text", "points"),
    [
        ("flowers", "4.5,1?", [[4.5, 1]]),
        ("flowers", "4,5 1", [[4.5, 1]]),
        ("flowers", "4,5; 1,5", [[4, 5], [1, 5]]),
        ("flowers", "[[4.5, 1], [2, −2]]", [[4.5, 1], [2, -2]]),
        ("flowers", "width: 1, length: 4.5", [[4.5, 1]]),
        ("spam", "0,5", [[0.5]]),
        ("spam", "1 2 3", [[1], [2], [3]]),
    ],
)
def test_queries(name, text, points):
    assert read_query(builtin(name).columns, text).tolist() == points


@pytest.mark.parametrize(
    "text", ["", "1", "1 2 3", "1 2 3 4", "length=1", "1 red", "1e999 1", "()"]
)
def test_bad_queries(text):
    with pytest.raises(UserError):
        read_query(builtin("flowers").columns, text)


def bomb():
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        book.writestr("xl/sharedStrings.xml", bytes(limits.UNPACKED_BYTES + 1))
    return saved.getvalue()


def far_apart():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1000000"] = 1
    book.save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"1" * (limits.FILE_BYTES + 1), "10 MB"),
        (lambda: "1,0\n2,1\n" * 50_001, "100,000 rows"),
        (lambda: ("1," * 200 + "0\n") * 3, "201 columns"),
        (bomb, "unpacks"),
        (far_apart, "limit"),
        (lambda: b"PK\x03\x04 torn", "as a workbook"),
        (lambda: bytes(range(256)) * 8, "not text"),
        (lambda: "", "empty"),
        (lambda: workbook(ROWS[:1]), "rows under its names"),
        (lambda: "a,b,c\n1,2,0\n3,4,5,1\n5,6,1\n", "Line 3"),
        (lambda: 'a,b,c\n1,2,0\n5,6,1\n3,"4,1\n5,6,1\n7,8,0\n', "never closed"),
        (lambda: "a\tb\n1,234\t0\n2,345\t1\n", "1234 or 1.234"),
        (lambda: "a,b\n5 kg,0\n20 g,1\n", "mixes"),
    ],
)
def test_refusals_name_the_cause(make, cause):
    assert cause in refusal(make())


def test_a_file_at_the_limit_is_read():
    assert len(read("x,y\n" + "1,0\n2,1\n" * 50_000)) == limits.ROWS


@pytest.mark.parametrize("name", SETS)
def test_every_set_serves_every_task(name):
    assert len({len(builtin(name, task)) for task in Task}) == 1
    assert builtin(name, Task.CLUSTER).names == builtin(name).names


def test_the_sets_hold_what_they_say():
    spam, iris = builtin("spam"), load_iris()
    assert spam.x[spam.y == 0, 0].tolist() == [0, 0, 1, 1, 2, 2, 5]
    assert spam.x[spam.y == 1, 0].tolist() == [3, 4, 4, 4, 5, 6, 7, 40]
    assert builtin("iris").x.tolist() == iris.data.tolist()
    assert builtin("iris").y.tolist() == iris.target.tolist()
    assert (builtin("houses").label, builtin("houses", Task.REGRESS).label) == ("sold", "price")
