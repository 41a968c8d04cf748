"""What kdd.load makes of files as people write them."""

import inspect
from types import SimpleNamespace

import numpy as np
import pytest

import kddlib as kdd
from kddlib.data.load import read_table
from kddlib.data.reader.sources import Options
from kddlib.models.inputs import DataError

HOUSES = [[12, 1.5], [30, 2.25], [25, 4]]
STUDENTS = "hours,major,passed\n1,Math,No\n2,Art,Yes\n3,Law,No\n4,Math,Yes\n5,Art,Yes\n"


def upload(text):
    return SimpleNamespace(name="own.csv", content=text.encode())


def load(text, x=0, y=1, **options):
    return kdd.load(upload(text), x=x, y=y, **options)


def rows(data):
    return np.column_stack([data.X, data.y]).tolist()


def column(*cells, **options):
    text = "n\tvalue\n" + "".join(f"{7 * i}\t{cell}\n" for i, cell in enumerate(cells))
    return load(text, x="value", y="n", **options)


@pytest.mark.parametrize(
    "text",
    [
        "area,price\n12,1.5\n30,2.25\n25,4",
        "area,price\r12,1.5\r30,2.25\r25,4\r",
        "area,price\r\r\n12,1.5\r\r\n30,2.25\r\r\n25,4\r\r\n",
        " Area , PRICE \n12 , 1.5\n30 , 2.25\n25 , 4\n",
        '"area" , "price"\n"12" , "1.5"\n"30" , "2.25"\n"25" , "4"\n',
        "'area','price'\n'12','1.5'\n'30','2.25'\n'25','4'\n",
        "area;price\n12;1,5\n30;2,25\n25;4\n",
        "sep=;\narea;price\n12;1,5\n30;2,25\n25;4\n",
        'area,price\n12,"1,5"\n30,"2,25"\n25,4\n',
        "area, price\n12, 1.5\n30, 2.25\n25, 4\n",
        "area|price\n12|1.5\n30|2.25\n25|4\n",
        "area\tprice\n12\t\t1.5\n30\t\t2.25\n25\t\t4\n",
        "  area  price\n    12   1.5\n    30   2.25\n    25   4\n",
        "area price\n12 1,5\n30 2,25\n25 4,0\n",
        "# area price\n12 1.5\n30 2.25\n25 4\n",
        '"area" "price"\n"1" 12 1.5\n"2" 30 2.25\n"3" 25 4\n',
        ",area,price\n0,12,1.5\n1,30,2.25\n2,25,4\n",
        "id,area,price\nHouse 1,12,1.5\nHouse 2,30,2.25\nHouse 3,25,4\n",
        "#,area,price\n1,12,1.5\n2,30,2.25\n3,25,4\n",
        "rank,area,price\n#1,12,1.5\n#2,30,2.25\n#3,25,4\n",
        "area,price,\n12,1.5,\n,,\n30,2.25,\n25,4,\n,,\n",
        "area,price,note\n12,1.5\n30,2.25,old\n25,4\n",
        'area,price,note\n12,1.5,"old,\nbut dry"\n30,2.25,\n25,4,\n',
        "Houses\nExported,today\nRows,3\n\narea,price\n12,1.5\n30,2.25\n25,4\n",
        "# sold, mostly\narea,price\n12,1.5\n#99,9\n30,2.25\n25,4\n\nSource,the town\n",
        "area,price\nm2,millions\n12,1.5\n30,2.25\n25,4\n",
        "House,,Sale\nid,area,price\na,12,1.5\nb,30,2.25\nc,25,4\n",
        "North\narea,price\n12,1.5\n\nSouth\narea,price\n30,2.25\n25,4\n",
        "area,price\n12,1.5\n?,3\n30,2.25\n8,NA\n9,#DIV/0!\n25,4\n",
        "id,area,price\na,12,1.5\nb,30,2.25\nc,25,4\nTotal,67,7.75\n",
        "id,area,price\nTotal,67,7.75\na,12,1.5\nb,30,2.25\nc,25,4\n",
        ",id,area,price\n0,a,12,1.5\n1,b,30,2.25\n2,c,25,4\n3,Total,67,7.75\n",
        "id,area,price\na,12,1.5\nb,30,2.25\nNorth total,42,3.75\nc,25,4\nGrand total,67,7.75\n",
        "id,area,price\na,12,1.5\nb,30,2.25\nc,25,4\nAverage,22.3,2.58\nMax,30,4\n",
        "area,price\n12,1.5\n30,2.25\n25,4\nTotal,7.75\n",
        "id,area,price\nTotal,12,1.5\nPartial,30,2.25\nTotal,25,4\n",
        "id,area,price\nGood,12,1.5\nPoor,30,2.25\nAverage,25,4\n",
    ],
)
def test_every_layout_gives_the_same_table(text):
    assert rows(load(text, "area", "price")) == HOUSES


@pytest.mark.parametrize("title", ["", "My houses\n", "# sold, mostly\n# in 2024\n"])
@pytest.mark.parametrize("body", ["12,1.5\n30,2.25\n25,4\n", "12;1,5\n30;2,25\n25;4\n"])
def test_without_a_header_the_first_row_is_data(title, body):
    assert rows(load(title + body)) == HOUSES


def test_numbers_as_column_names():
    assert rows(load("town,2020,2021\na,12,1.5\nb,30,2.25\nc,25,4\n", "2020", "2021")) == HOUSES
    text = "0,1,2\n12,1.5,7\n30,2.25,7\n25,4,7\n"
    with pytest.raises(DataError, match="Row 1 could be column names or data.*header="):
        load(text)
    assert rows(load(text, header=1)) == HOUSES
    assert rows(load(text, header=False)) == [[0, 1], *HOUSES]


@pytest.mark.parametrize("names", ["Student,1,2,3", "Name,100m,200m,400m"])
def test_numbered_names_beside_a_label_are_asked_about(names):
    text = f"{names}\nAnn,12,1.5,7\nBo,30,2.25,9\nCy,25,4,8\n"
    with pytest.raises(DataError, match="Row 1 could be column names or data"):
        load(text)
    assert rows(load(text, *names.split(",")[1:3], header=1)) == HOUSES


def test_help_shows_every_keyword_and_a_wrong_one_lists_them():
    assert set(Options._fields) < set(inspect.signature(kdd.load).parameters)
    with pytest.raises(DataError, match="There is no sep=.* separator=,"):
        load(STUDENTS, sep=",")


def test_it_reports_rows_by_their_number_in_the_file():
    data = load("Houses\n\nid,area,price\na,12,1.5\n\nb,?,3\nc,25,4\nTotal,37,8.5\n", 1, 2)
    assert data.left_out == [
        (1, "above the column names"),
        (6, "no value for `area`"),
        (8, "a total or other summary"),
    ]
    assert "own.csv: 2 rows" in repr(data)


def test_a_numbered_label_before_a_comma_is_not_a_decimal():
    assert load("room,seats\nRoom 1,5\nRoom 2,7\nRoom 1,8\n").y.tolist() == [5, 7, 8]


def test_a_row_that_lost_a_cell_is_not_shifted():
    data = load("a,b,c\n1,2,3\n4,6\n7,8,9\n2,5,8\n")
    assert data.left_out == [(3, "fewer than 3 cells")]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["$1,054.98 ", "-$3", "($2.50)", "$-4", "5"], [1054.98, -3, -2.5, -4, 5]),
        (["1.054,98 €", "−4,2 €"], [1054.98, -4.2]),
        (["1\u00a0054,5", "2'000"], [1054.5, 2000]),
        (["1,234,567", "12,34,567", "1,200"], [1234567, 1234567, 1200]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["0.125", "1.250", ".5", "+1e-3"], [0.125, 1.25, 0.5, 0.001]),
        (["$1,200", "$980"], [1200, 980]),
        (["12%", "7.5 %"], [0.12, 0.075]),
        (["12 m²", "7m²"], [12, 7]),
    ],
)
def test_numbers(cells, numbers):
    assert column(*cells).X[:, 0].tolist() == numbers


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["1", "call us", "3", "ask"], '2 cells that are not numbers, first "call us" in row 3'),
        (["1", "2", "inf", "3"], 'not a number, "inf" in row 4'),
        (["1", "2", "1e999", "3"], "not a number"),
        (["1", "2", "10²", "3"], "not a number"),
        (["1.5", "2,5"], "mixes decimal points"),
        (["12 kg", "30 lb"], "mixes units"),
        (["12%", "0.3"], "mixes units"),
        (["$12", "€30"], "mixes units"),
        (["1,200", "3,400"], 'could be 1200 or 1.2. Pass decimal="."'),
        (["980", "1.200"], "could be 1.2 or 1200"),
        (["Aa", "aa", "AA", "aa"], "Spell them alike"),
        (["red", "green", "blue"], "too many for categories"),
        (["red", "red"], "in every row"),
        (["?", "NA"], "has no values"),
    ],
)
def test_a_doubtful_column_is_named(cells, message):
    with pytest.raises(DataError, match=f"`value`.*{message}"):
        column(*cells)


def test_other_columns_or_an_option_settle_the_decimal_mark():
    assert load("a;b\n1,200;1,5\n3,400;2\n").X[0, 0] == 1.2
    assert load("a;b\n1,200;1.5\n3,400;2\n").X[0, 0] == 1200
    assert load("a;b\n1.200;1.000,5\n3.400;2\n").X[0, 0] == 1200
    with pytest.raises(DataError, match="decimal="):
        load("a;b\n1.200;1\n3.400;2\n")
    assert load("a;b\n1.200;1\n3.400;2\n", decimal=",").X[0, 0] == 1200
    assert load("a;b\n1.200;1\n3.400;2\n", decimal=".").X[0, 0] == 1.2


@pytest.mark.parametrize(
    ("zero", "one"), [("No", "Yes"), ("nein", "ja"), ("not fire", "fire"), ("-", "+"), ("B", "M")]
)
def test_two_labels_become_0_and_1(zero, one):
    data = load(f"x,y\n1,{one}\n2,{zero}\n3,{one}\n")
    assert (data.y.tolist(), data.classes) == ([1, 0, 1], (zero, one))
    assert f'"{one}" became 1' in repr(data)


def test_spellings_of_one_label_are_merged():
    assert load("x,y\n1,Yes\n2,no\n3,y\n4,No.\n5, YES \n").y.tolist() == [1, 0, 1, 0, 1]
    assert column("Café", "CAFE\u0301", "Bar").X[:, 0].tolist() == [1, 1, 0]


def test_categories_leave_out_a_baseline():
    data = load(STUDENTS, ["hours", "major"], "passed")
    assert data.x_names == ("hours", "major = Law", "major = Math")
    assert data.X[:, 1:].tolist() == [[0, 1], [0, 0], [1, 0], [0, 1], [0, 0]]
    assert 'baseline, "Art"' in repr(data)


def test_a_category_seen_only_in_rows_left_out_gets_no_column():
    assert load(STUDENTS + "6,Music,?\n", "major", "passed").X.shape == (5, 2)


def test_labels_that_look_like_numbers_or_gaps():
    assert column("1st", "2nd", "1st").x_names == ("value = 2nd",)
    assert column("None", "Attached", "None").x_names == ("value = Attached",)
    assert column("3+", "1", "1", "3+", categories="value").X[:, 0].tolist() == [1, 0, 0, 1]
    assert column("1", "2", "3", "1", categories=["value"]).x_names == ("value = 2", "value = 3")
    assert column("Aa", "aa", "aa", categories="value").X[:, 0].tolist() == [0, 1, 1]


def test_one_class_against_the_rest():
    data = load(STUDENTS, "hours", "major", positive="math")
    assert (data.y.tolist(), data.classes) == ([1, 0, 0, 1, 0], ("not Math", "Math"))
    with pytest.raises(DataError, match='positive="Art" or positive="Law" or positive="Math"'):
        load(STUDENTS, "hours", "major")
    with pytest.raises(DataError, match='"Music".*positive="Art"'):
        load(STUDENTS, "hours", "major", positive="Music")


@pytest.mark.parametrize("positive", [4, 4.0, "4", "4.0", np.int64(4)])
def test_a_numeric_y_is_a_class_only_on_request(positive):
    text = "x,y\n1,2\n2,4.0\n3,4\n"
    assert (load(text).y.tolist(), load(text).classes) == ([2, 4, 4], None)
    assert load(text, positive=positive).y.tolist() == [0, 1, 1]


def test_every_label_on_offer_is_accepted_as_positive():
    table = read_table(upload("x;a;b;c\n1;0,5;yes;10%\n2;?;No;20%\n3;10;Yes;10%\n4;2;no;5%\n"))
    assert table.labels("a") == ["0.5", "2", "10"]
    for name, counts in {"a": [1, 1, 1], "b": [2, 2], "c": [1, 2, 1]}.items():
        assert [kdd.load(table, "x", name, label).y.sum() for label in table.labels(name)] == counts
    assert read_table(upload("".join(f"{i},7\n" for i in range(21)))).labels(0) == []


def test_a_name_with_markup_stays_as_it_is():
    name = "<b>cost</b> $x^2$"
    assert load(f"{name},y\n1,2\n3,4\n", name, "y").x_names == (name,)
    with pytest.raises(DataError) as refusal:
        load(f"{name},y\n1,2\n3,4\n", "cost", "y")
    assert f"`{name}`, `y`" in str(refusal.value)


def test_names_that_are_alike():
    assert read_table(upload(",a,a\n0,1,2\n1,3,5\n")).names == [
        "column 0",
        "a (column 1)",
        "a (column 2)",
    ]
    assert rows(load("ab,AB\n1,2\n3,5\n", "AB", "ab")) == [[2, 1], [5, 3]]
    with pytest.raises(DataError, match="Several columns match"):
        load("ab,AB\n1,2\n3,5\n", "Ab", "ab")


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "is empty"),
        ("\n \n", {}, "is empty"),
        ("a,b\n", {}, "no rows of data"),
        (STUDENTS, {"separator": ";;"}, "one character"),
        (STUDENTS, {"drop": [9]}, "Row 9 is empty or absent"),
        ("a,b\n1,2\n3,1,054.98\n5,6\n7,8\n", {}, "Row 3 has 3 cells"),
        ("a,b\n1,2,5\n3,4,5\n", {}, "Row 2 has 3 cells"),
        ('a,b,c\n1,2,x\n3,4,"y\n5,6,z\n', {}, "Row 3 has a stray quotation mark"),
        ('a,b,c\n1,2,x\n3,4,"\n5,6,"\n', {}, "Row 3 has a stray quotation mark"),
        ("sun,no\nrain,yes\nsun,yes\nrain,no\n", {}, "Row 1 could be column names or data"),
        (STUDENTS, {"x": 3}, "positions 0 to 2"),
        (STUDENTS, {"x": []}, "x is empty"),
        (STUDENTS, {"x": [0, "major"]}, "`major` is picked twice"),
        (STUDENTS, {"header": 0}, "Count from 1"),
        (STUDENTS, {"decimal": ";"}, "decimal must be"),
    ],
)
def test_refusals_name_the_cause(text, options, message):
    with pytest.raises(DataError, match=message):
        load(text, **options)


@pytest.mark.parametrize(
    ("cells", "options"),
    [
        (["2024-01-31", "2024-03-01", "2024-01-02"], {}),
        (["2024/1/31", "2024/3/1", "2024/1/2"], {}),
        (["31.01.2024", "01.03.2024", "02.01.2024"], {}),
        (["1/31/24", "3/1/24", "1/2/24"], {}),
        (["31 Jan 2024", "March 1, 2024", "2-Jan-24"], {}),
        (["2024-01-31T01:00+01:00", "2024-03-01 0:00", "2024-01-02T00:00:00Z"], {}),
        (["2024/01/31 12:00 AM GMT+1", "2024/03/01 12:00 AM GMT+1", "2024/01/02 0:00 EST"], {}),
        (["1/31/2024 12:00 AM", "3/1/2024 12:00:00 AM", "1/2/2024"], {"day_first": False}),
    ],
)
def test_a_date_counts_days_and_says_from_when(cells, options):
    data = column(*cells, **options)
    assert data.X[:, 0].tolist() == [29, 59, 0]
    assert "`value` counts days from 2024-01-02." in data.notes


def test_dates_that_could_be_read_two_ways_or_not_at_all():
    cells = ["1/2/2024", "1/3/2024", "1/2/2024"]
    with pytest.raises(DataError, match='"1/2/2024" in row 2.*day_first=True'):
        column(*cells)
    assert column(*cells, day_first=True).X[1, 0] == 29
    assert column(*cells, day_first=False).X[1, 0] == 1
    assert column(*cells, categories="value").x_names == ("value = 1/3/2024",)
    with pytest.raises(DataError, match='not a date, "2024-02-30" in row 4'):
        column("2024-01-01", "2024-01-02", "2024-02-30")


def test_each_choice_in_a_question_settles_it():
    for text in [
        "Student,1,2,3,Total\nAnn,4,5,6,15\nBo,5,3,1,9\nCy,2,2,4,8\n",
        "a;b;c\n1;1.200;5\n2;3.400;6\n",
        "a,b,c\n1,2,3\n4,5,6,7\n8,9,1\n2,4,4\n",
        "a,b,c\n1,2,3\n4,ask,6\n8,9,1\n2,2,4\n",
        "a,b,c\n1,2,Art\n4,5,Law\n8,9,Math\n",
    ]:
        with pytest.raises(DataError) as refusal:
            load(text, 1, 2)
        question = refusal.value.args[0]
        assert "=" not in question.text and question.choices
        for _, option, value in question.choices:
            assert len(load(text, 1, 2, **{option: value})) > 1


@pytest.mark.parametrize("between", ["\n", "\n\n\n", "\nBodies\n", "Bodies,,\n"])
@pytest.mark.parametrize(
    "second",
    [
        "name,height,weight\nAnn,165,58",
        "name,height\nAnn,165",
        "name,height,weight,age\nAnn,165,58,20",
        "name,height,weight\n,cm,kg\nAnn,165,58",
        "name,height,weight\n" + "Ann,165,58\nBob,180,80\n" * 6,
    ],
)
def test_only_the_first_of_two_tables_is_read(between, second):
    text = f"name,hours,score\nAnn,1,50\nBob,2,60\nCy,3,70\n{between}{second}"
    data = load(text, "hours", "score")
    assert rows(data) == [[1, 50], [2, 60], [3, 70]]
    start = 5 + between.count("\n")
    assert f"Another table starts in row {start}" in repr(data)
    assert read_table(upload(text), header=start).column("height").cells[0] == "165"


@pytest.mark.parametrize("between", ["", "\n", "\nSecond term\n"])
def test_the_same_names_in_another_order_start_another_table(between):
    text = f"a,b\n1,10\n2,20\n3,30\n{between}B,a\n40,4\n50,5\n"
    data, start = load(text, "a", "b"), 5 + between.count("\n")
    assert rows(data) == [[1, 10], [2, 20], [3, 30]]
    assert f"Another table starts in row {start}" in repr(data)
    assert rows(load(text, "a", "b", header=start)) == [[4, 40], [5, 50]]


def test_a_year_of_two_digits_is_not_far_in_the_future():
    data = column("31/01/55", "20/07/72", "15/03/04")
    assert data.x_names == ("value (days from 1955-01-31)",)
    assert data.X[:, 0].tolist() == [0, 6380, 17941]
    with pytest.raises(DataError, match="Write them with four digits"):
        column(*[f"31/01/{year:02}" for year in range(0, 100, 5)])


def test_all_at_the_end_of_a_label_does_not_make_a_summary():
    data = load("group,x,y\nI (a),1,2\nI (b),3,4\nI (all),2,3\n", "x", "y")
    assert len(data) == 3 and "summary" not in repr(data)
    assert len(load("group,x,y\na,1,2\nb,3,4\n(all),2,3\n", "x", "y")) == 2
