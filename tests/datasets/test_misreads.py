"""Input that is easy to misread gives the right numbers, or a question that names the cause."""

import numpy as np
import pandas as pd
import pytest

from bot.datasets import Task
from bot.datasets.columns import Choice
from bot.datasets.given import File, Text, dataset_of
from bot.errors import UserError
from bot.text import plain
from tests.support.chat import chatting

AREA, RENT = [35, 52, 78, 110], [650, 890, 1250, 1900]


def as_file(text):
    return File("file", text.encode())


saved_or_pasted = pytest.mark.parametrize("given", [as_file, Text])


def read(given, task=Task.REGRESS, **choice):
    return dataset_of(given, Choice(task, **choice))


def question(given, **choice):
    with pytest.raises(UserError) as error:
        read(given, **choice)
    return plain(str(error.value))


def rents(top, row):
    """The rents under some top lines. In the row, `dotted` is the rent as a German writes it."""
    dotted = [f"{rent:,}".replace(",", ".") for rent in RENT]
    cells = enumerate(zip(AREA, RENT, dotted, strict=True))
    return top + "\n".join(row.format(x=x, y=y, dotted=d, n=n, m=n + 1) for n, (x, y, d) in cells)


@saved_or_pasted
@pytest.mark.parametrize(
    ("top", "row"),
    [
        ("area;rent\n", "{x};{dotted}"),
        ("area;rent\n", "{x};{dotted} €"),
        ("area\trent\n", "{x}\t{y:,}"),
        ("", "{x}\t${y:,}"),
        ("area\trent\n", "{x}\tCHF {y}"),
        ("area,rent\n", '{x},"Rs. {y:,}"'),
        ("area,rent\n", "{x} m²,{y} zł"),
        ("area,rent\n", '{x} sq ft,"{y:,} dollars"'),
        ("area|rent\n", "{x}sqm|{y}"),
        ("area,rent\n-,$\n", "{x},{y}"),
        ("area,rent\n,€\n", "{x},{y}"),
        ("floor area,cold rent\nsq ft,1000 EUR\n", "{x},{y}"),
        ("area,rent\nint64,float64\n", "{x},{y}"),
        ("My study, first week\nhours,rent\n", "{x},{y}"),
        ("Author,Ana\n\nhours,rent\n", "{x},{y}"),
        ("# A tibble: 4 × 2\n   area  rent\n  <dbl> <int>\n", "{m} {x:>5} {y:>5}"),
        ("    area  rent\n   <num> <num>\n", "{m}  {x:>5} {y:>5}"),
        ("rent (y) area (x)\n", "{y} {x}"),
        ("y,x\n", "{y},{x}"),
        (",0,1\n", "{n},{x},{y}"),
        (";0;1\n", "7;{x};{y}"),
        ("    0    1\n", "{n}  {x}  {y}"),
        ("0,1,price\n", "{x},same,{y}"),
        ("Unnamed: 0,area,rent\n", "{x},{x},{y}"),
        ("% 1 - 2 a\n% 4 - 5 b\n% 7 - 8 a\n% 9 - 9 b\n% 2 - 3 a\n", "{x},{y}"),
        ("# 1,2\n// 3,4\n", "{x},{y}\n# 5,6"),
    ],
)
def test_tables_give_the_same_points(given, top, row):
    data = read(given(rents(top, row)))
    assert (data.x.T.tolist(), data.y.tolist()) == ([AREA], RENT)


@saved_or_pasted
@pytest.mark.parametrize(
    "units", ["-,-,$", "(m2),(years),", "<dbl>,<int>,<dbl>", "m²,yrs,kEUR", "tatami,decades,yen"]
)
@pytest.mark.parametrize("first", ["area", "floor area"])
def test_units_and_types_do_not_replace_the_names(given, first, units):
    data = read(given(rents(f"{first},age,price\n{units}\n", "{x},1{n},{y}")))
    assert (data.names, data.label) == ((first, "age"), "price")


@saved_or_pasted
@pytest.mark.parametrize(
    "text",
    [
        "y = {y}\nx = {x}",
        "Area (m2): 35 52 78 110\nRent [€]: 650 890 1250 1900",
        "y,{ys}\nx,{xs}",
        "Y: {ys}; X: {xs}",
        "y_vals={y} x_vals={x}",
        "rent = {y}; x = {x}",
        "Area (x): {xs}\nRent (y): {ys}",
        "Rent (y): {ys}\nFloor area (x): {xs}",
        "y (rent): {ys}\nx (area): {xs}",
        "Area [m2] = {xs}\nRent [k€] = {ys}",
        "Area: {xs}\nRent: {ys}",
        "x = {x}  #area\ny = {y}# rent (1-12)",
        "x = np.array({x}) #1st, 2nd\ny = np.array({y})  ## from range(4)",
        "x = {x}; y = {y}  # weeks 1, 2",
        "x = [\n 35,\n 52,\n 78,\n 110,\n]\ny = {y}  #2 (rent)",
        "x = {x}; % area\ny = {y}; % rent",
        "x = [35, 52, #small\n  78, 110]\ny = {y}",
        "1: 35 650; 2: 52 890; 3: 78 1250; 4: 110 1900",
        "{{35:650, 52:890, 78:1250, 110:1900}}",
        rents("    area  rent\n   <num> <num>\n", "{m}: {x:>5} {y:>5}"),
    ],
)
def test_lists_go_by_their_names(given, text):
    data = read(given(text.format(x=AREA, y=RENT, xs=str(AREA)[1:-1], ys=str(RENT)[1:-1])))
    assert (data.x.T.tolist(), data.y.tolist()) == ([AREA], RENT)


@saved_or_pasted
@pytest.mark.parametrize(
    "text",
    [
        "1,500\t$245,000\n2,100\t$349,500",
        "1,500 £245,000\n2,100 £349,500",
        "a\tb\n1,500\t245,000\n2,100\t349,500\n950\t160,000",
        "a;b\n1.500;245.000\n2.100;349.500\n950;160.000",
    ],
)
def test_one_column_shows_the_thousands_mark_of_the_others(given, text):
    data = read(given(text))
    assert (data.x[:2, 0].tolist(), data.y[:2].tolist()) == ([1500, 2100], [245000, 349500])


@saved_or_pasted
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (rents("a\tb\n", "{x}\t{dotted}"), '"1.250" could be 1250'),
        (rents("a,b\n", "{x},{dotted}"), '"1.250" could be 1250'),
        (rents("a;b\n", "{x};{y:,}"), '"1,250" could be 1250'),
        ("a;b\n35;24.531\n52;31.207", '"24.531" could be 24531'),
        (rents("0,1\n", "{x},{y}"), 'first line, "0, 1"'),
        (rents("2019\t2020\n", "{x}\t{y}"), 'first line, "2019, 2020"'),
        (rents("1,2,3\n", "{x},{n},{y}"), 'first line, "1, 2, 3"'),
        ("a,b\n22 kmpl,5\n20 km/kg,7\n17 kmpl,8", "mixes units"),
        ("a,b\n1.2k,5\n950,7\n1.7k,8\n2k,9", "mixes units"),
        ("a,b\n45%,5\n0.5,7\n60%,8", "mixes units"),
        ("1:30 55\n2:15 62\n3:45 78", "times"),
        ("km,age,time\n5,55,21:30\n7,62,32:15\n9,78,43:45", '"21:30" as one number'),
        ("1:30 55; 2:15 62; 3:45 78; 4:00 81", '"1:30" a time'),
        ("(1:30, 55) (2:15, 62)", '"1:30" a time'),
        ("16:9 55; 4:3 62; 3:2 78", '"16:9" a time or a ratio'),
        ("10: 3 55; 20: 4 62; 35: 6 78", 'one point of "10"'),
        ("1=30 55; 2=15 62; 3=45 78", 'one point of "1"'),
        ("@relation r\n@attribute a {1, 2}\n@attribute b real\n@data\n1,2\n2,3", "ARFF"),
    ],
)
def test_two_readings_get_a_question(given, text, cause):
    assert cause in question(given(text))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x: 1,200 1,500 2,100\ny: 5 7 9", '"1,200" one number or two'),
        ("1,500 30; 2,100 40; 3,200 70", '"1,500" one number or two'),
        (rents("  a  b\n <dbl> <dbl>\n", "{m} {x} {y}") + "\n# … with 27 more rows", "27 more"),
        ("    a  b\n0   1  2\n..  ..  ...\n99  3  4", "leaves rows out"),
    ],
)
def test_typed_text_with_a_piece_in_doubt(text, cause):
    assert cause in question(Text(text))


@saved_or_pasted
def test_a_first_point_that_is_like_the_rest_stays(given):
    assert read(given("0,1\n1,3\n2,5\n3,7")).y.tolist() == [1, 3, 5, 7]


def test_a_pasted_polars_frame_has_its_types_skipped():
    data = read(
        Text(rents("shape: (4, 2)\n│ a ┆ b │\n│ --- ┆ --- │\n│ i64 ┆ i64 │\n", "│ {x} ┆ {y} │"))
    )
    assert (data.names, data.x.T.tolist(), data.y.tolist()) == (("a",), [AREA], RENT)


def test_a_hashtag_beside_a_point_is_its_label():
    assert read(Text("(1, 2) #ham\n(2, 4) #spam"), Task.CLASSIFY).classes == ("#ham", "#spam")


def test_seats_are_no_amounts_with_units():
    assert read(as_file("seat,a,price\n12A,1,2\n14B,2,4\n3A,4,7\n7B,5,9")).names == ("a",)


def test_years_head_columns():
    data = read(as_file(rents("town,2019,2020\n", "t{n},{x},{y}")), label="2020")
    assert (data.names, data.y.tolist()) == (("2019",), RENT)


@pytest.mark.parametrize("where", [0, 150, 299])
def test_a_long_file_has_its_thousands_seen_anywhere(where):
    rows = [f"{n};{'1.250' if n == where else 600 + n}" for n in range(300)]
    assert read(as_file("\n".join(["a;b", *rows]))).y[where] == 1250


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("sep", [",", "\t", " "])
def test_three_decimals_are_not_taken_for_thousands(seed, sep):
    values = np.random.default_rng(seed).uniform(1, 999, (20, 2)).round(3)
    data = read(as_file(pd.DataFrame(values).to_csv(sep=sep, index=False, float_format="%.3f")))
    assert np.column_stack([data.x, data.y]).tolist() == values.tolist()


def test_a_doubtful_column_can_be_left_out():
    file = as_file("a,b,c\n22 kmpl,1,5\n20 km/kg,2,7\n17 kmpl,4,8")
    assert read(file, features=["b"], label="c").x.T.tolist() == [[1, 2, 4]]


def test_a_unit_that_was_taken_off_is_named():
    assert 'I read area in "sqm".' in read(as_file(rents("area,rent\n", "{x} sqm,{y}"))).remarks


def test_a_few_repeated_words_with_digits_stay_words():
    data = read(as_file("net,price\n4G,1\n5G,3\n4G,2\n5G,5"))
    assert data.names == ("net=5G",)


@saved_or_pasted
@pytest.mark.parametrize("code", ["XK/2 {}", "C{}", "{}-B", "555-{}", "0{}"])
def test_codes_are_no_amounts_and_cost_no_rows(given, code):
    cells = [code.format(1000 + n) if n % 4 == 0 else 9000 + 37 * n for n in range(24)]
    text = pd.DataFrame({"age": range(20, 44), "ref": cells, "won": [0, 1] * 12}).to_csv(
        index=False
    )
    data = read(given(text), Task.CLASSIFY)
    assert (data.names, len(data)) == (("age",), 24)
    assert "ref (not all amounts" in " ".join(data.remarks)


def test_one_word_for_unknown_costs_only_its_rows():
    rows = [f"{'unknown' if n % 4 == 0 else n},{2 * n}" for n in range(24)]
    assert len(read(as_file("\n".join(["age,price", *rows])))) == 18


@pytest.mark.parametrize(
    "row", ['{x}   {y}.\t"ab {n} ls"', "{x},{y},ab {n} ls", '{x};{y};"(1) {n}"']
)
def test_names_with_digits_do_not_hide_a_table(row):
    text = rents("", row) + "\n" + row.format(x="?", y=5, n=9)
    data = read(as_file(text), label="2")
    assert (data.x.T.tolist(), data.y.tolist()) == ([AREA], RENT)


async def test_lists_in_chat_predict_y_from_x(tmp_path):
    async with chatting(tmp_path) as chat:
        await chat.say("!regress y = [2, 4, 5, 4, 7]  #marks\nx = [1, 2, 3, 4, 5]  #hours")
        assert (await chat.reply("!predict 10")).values["prediction"] == pytest.approx(11.4)
