"""What stands around points, and long input."""

import numpy as np
import pytest

from bot.datasets import Column, Task
from bot.datasets.columns import Choice, to_dataset
from bot.datasets.given import File, Text, dataset_of, table_of
from bot.datasets.tables.bulk import read_long
from bot.datasets.tables.grid import read_grid
from bot.datasets.typed.query import read_query
from bot.errors import UserError


@pytest.mark.parametrize(
    "text",
    [
        "3 1 a; 8 6 b thanks!",
        "h,w,k; 3,1,a; (8, 6, b)",
        "on 3 1 a; 8 6 b",
        "point (3,1) class a; (8,6) class b",
        "a points: (3,1) b points: (8,6)",
        "a is (3,1), b is (8,6)",
        "1. 3 1 a 2. 8 6 b",
        "0) 3, 1, a; 1) 8, 6, b",
        "| # | h | w | k |\n|--|--|--|--|\n| 1 | 3 | 1 | a |\n| 2 | 8 | 6 | b |",
        "#,h,w,k\n1,3,1,a\n2,8,6,b",
        "could you do a 3 1; b 8 6",
        "A(3,1) a, B(8,6) b",
        "(3;1) a (8;6) b",
        "a at (3,1), b at (8,6)",
        "3 1 (a); 8 6 (b)",
        "3kg 1 year a; 8kg 6 years b",
        "x=3 y=1 a; x=8 y=6 b",
        "exam results\n3 1 a\n8 6 b",
        "data =\n  3  1  a\n  8  6  b",
        "pd.DataFrame([[3,1,'a'],[8,6,'b']], columns=['h','w','kind'])",
        "[(np.int64(3), np.float64(1.0), 'a'), (np.int64(8), np.float64(6.0), 'b')]",
        "rbind(c(3,1,'a'), c(8,6,'b'))",
        "┌───┐\n│ 3 │ 1 │ a │\n│ 8 │ 6 │ b │\n└───┘",
    ],
)
def test_surroundings_are_no_part_of_the_points(text):
    data = dataset_of(Text(text), Choice())
    assert (data.x.tolist(), data.classes) == ([[3, 1], [8, 6]], ("a", "b"))


@pytest.mark.parametrize(
    "text",
    [
        "2 1 red if that is ok",
        "1 2 a; 6 5 b; 7 8 b what now",
        "30min no; 2h yes",
        "3 apples 1 pears cat",
        "2 by 1 a; 5 by 4 b",
        "1 word ham; 2 words ham; 6 words spam; 7 words spam",
        "no: 1, 2; yes: 6, 7",
        "no=[1,2] yes=[6,7]",
        "(2,1) should be a, (5,4) should be b",
        "hmm a 2 1; a 3 1; b 5 4",
        "2 1 a; 5 4 b; predict 4 2",
        "X=np.log([[1],[2]]); y=[0,1]",
    ],
)
def test_unclear_surroundings_are_refused(text):
    with pytest.raises(UserError):
        table_of(Text(text))


@pytest.mark.parametrize(
    "pair",
    [("high", "very high"), ("Iris setosa", "Iris virginica"), ("cat", "guinea pig"),
     ("did not pass", "passed"), ("bus", "sports car"), ("type A", "type B")],
)  # fmt: skip
def test_labels_of_several_words(pair):
    text = "; ".join(f"{n} 1 {pair[n // 2]}" for n in range(4))
    assert dataset_of(Text(text), Choice()).classes == pair


def test_quotation_marks_settle_a_label():
    assert dataset_of(Text('1 a; 2 "a or b"'), Choice()).classes == ("a", "a or b")


def test_a_query_may_have_units_but_none_is_converted():
    columns = (Column("bill_mm"), Column("mass_g"))
    assert read_query(columns, "50mm 3000g").tolist() == [[50, 3000]]
    assert read_query((Column("x"),), "$40,000").tolist() == [[40000]]
    for text in ("5cm 3000g", "50mm 3000g; 50mm 3kg"):
        with pytest.raises(UserError, match="convert no units"):
            read_query(columns, text)


@pytest.mark.filterwarnings("error")
def test_the_largest_numbers_are_refused_without_a_warning():
    with pytest.raises(UserError, match="too large"):
        dataset_of(Text("n,k; 1e308 a; -1e308 b"), Choice())


@pytest.mark.parametrize("text", ["km; 1;2;3;7;8;9", "1;2;3;7;8;9", "[1,2,3,7,8,9]"])
def test_one_list_to_cluster(text):
    assert dataset_of(Text(text), Choice(Task.CLUSTER)).x.T.tolist() == [[1, 2, 3, 7, 8, 9]]


def test_lists_are_variables_where_they_cannot_be_points():
    assert dataset_of(Text("1, 2, 8"), Choice(Task.CLUSTER)).x.tolist() == [[1], [2], [8]]
    assert dataset_of(Text("[1,2,3] [2,4,7]"), Choice(Task.REGRESS)).y.tolist() == [2, 4, 7]


def test_a_lone_euro_sign_is_western():
    text = "price;kind\n1,50 €;a\n2,50 €;b\n"
    assert dataset_of(File("f", text.encode("cp1252")), Choice()).x.tolist() == [[1.5], [2.5]]


@pytest.mark.parametrize("seed", range(8))
def test_a_few_true_minus_signs_are_utf_8(seed):
    x = np.random.default_rng(seed).uniform(-5, 50, (1000, 2)).round(2).tolist()
    rows = (f"{a},{b},{('cat', 'dog')[n % 2]}".replace("-", "−") for n, (a, b) in enumerate(x))
    content = "\n".join(["height,income,kind", *rows]).encode()
    assert dataset_of(File("f", content), Choice()).x.tolist() == x


@pytest.mark.parametrize("unicode", ["", "utf-8", "utf-16"])
@pytest.mark.parametrize("rows", [4, 400])
@pytest.mark.parametrize(
    ("code_page", "words"),
    [
        ("cp1252", "größe état sûr été"),
        ("cp1251", "высота класс красный синий"),
        ("cp1253", "ύψος κλάση κόκκινο μπλε"),
        ("cp1256", "الطول الفئة أحمر أزرق"),
        ("gbk", "身高 类别 红色 蓝色"),
        ("cp932", "身長 種類 赤 青"),
        ("cp949", "공부시간 결과 불합격 합격"),
    ],
)
def test_each_encoding_keeps_its_letters(code_page, words, rows, unicode):
    name, label, *classes = words.split()
    text = f"{name};{label}\n" + "".join(f"{n},5;{classes[n % 2]}\n" for n in range(rows))
    data = dataset_of(File("f", text.encode(unicode or code_page)), Choice())
    assert (data.names, data.label, set(data.classes)) == ((name,), label, set(classes))
    assert data.x[:, 0].tolist() == [n + 0.5 for n in range(rows)]


@pytest.mark.parametrize("odd", ["1,2,A", "nan,2,a", "1,2,", "1e3,2,c", "", "NA,2,a", "h,w,k"])
def test_long_text_gives_what_the_usual_rules_give(odd):
    rows = [f"{n / 8},{n % 7},{'ab'[n % 2]}" for n in range(300)]
    text = "\n".join(["h,w,k", *rows[:150], odd, *rows[150:]])
    quick = read_long(text, read_grid)
    assert (quick is None) == (odd in ("", "NA,2,a", "h,w,k"))
    if quick:
        ours, usual = (to_dataset(table, Choice()) for table in (quick, read_grid(text)))
        assert (ours.x.tolist(), ours.y.tolist()) == (usual.x.tolist(), usual.y.tolist())
        assert (ours.classes, ours.remarks) == (usual.classes, usual.remarks)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("end", ["", "\n", "\n\n\n", "\n\nSource: us\n"])
def test_long_text_keeps_every_row_and_its_line(newline, end):
    rows = [f"{n / 8},{'inf' if n == 7000 else n % 7},{'ab'[n % 2]}" for n in range(9000)]
    text = ("\n".join(["Title", "h,w,k", *rows]) + end).replace("\n", newline)
    data = to_dataset(read_long(text, read_grid), Choice())
    assert data.x.tolist() == [[n / 8, n % 7] for n in range(9000) if n != 7000]
    assert "line 7003" in data.remarks[-1]
