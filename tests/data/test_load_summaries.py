"""A row is a summary only if its label says so and its numbers agree."""

from types import SimpleNamespace

import pytest

import kddlib as kdd

TABLE = "who,a,b\nAnn,12,1.5\nBo,30,2.25\nCy,25,4\n"


def load(text, **options):
    return kdd.load(SimpleNamespace(name="own.csv", content=text.encode()), "a", "b", **options)


@pytest.mark.parametrize(
    "foot",
    [
        "Min,12,1.5\nMax,30,4\nMean,22.33,2.6\nStdev,9.29,1.28",
        "\nMedian,25,2.25\nStd dev,7.6,1.05\nVariance,86.3,1.6\nCount,3,3",
        "count,3,3\nmean,22,3\nstd,9.291573,1.2829\n25%,18.5,1.875\n75%,27.5,3.125",
        "TOTAL:,67,7.76",
        "Class average,,2.58",
    ],
)
@pytest.mark.parametrize("marks", [{}, str.maketrans(",.", ";,")])
def test_statistics_under_a_table_are_left_out(foot, marks):
    data = load((TABLE + foot).translate(marks))
    assert data.y.tolist() == [1.5, 2.25, 4]
    assert len(data.left_out) == len(foot.strip().split("\n"))


@pytest.mark.parametrize(
    "row", ["Total,40,3", "Total,67,9", "Max,30,3", "Mean,22.4,2.6", ",67,7.75"]
)
def test_a_doubtful_row_is_kept_and_pointed_out(row):
    data = load(TABLE + row)
    assert len(data) == 4
    assert "Row 5" in data.notes[-1] and "drop=[5]" in data.notes[-1]
    assert load(TABLE + row, drop=[5]).left_out == [(5, "as you asked")]
    assert "Row 5" not in repr(load(TABLE + row, keep=[5]))


@pytest.mark.parametrize(
    "text",
    [
        "a,b,y\n0,0,0\n0,1,0\n1,0,0\n0,0,0\n0,0,1\n1,1,1",
        "who,a,b\nLow,1,10\nAverage,2,20\nHigh,3,30",
        "who,a,b\nAnn,1,0\nBo,4,1\nMax,4,1\nCy,2,0",
        "a,b,who,n\n7,1,Ann,3\n2,5,Bo,3\n9,2,Average,3",
        "a,b\n25%,1\n75%,3\n50%,2",
    ],
)
def test_numbers_that_agree_by_chance_are_data(text):
    assert len(load(text)) == text.count("\n")


def test_unlabelled_totals_below_an_empty_row_are_pointed_out():
    data = load("a,b\n12,1.5\n30,2.25\n25,4\n\n67,7.75\n")
    assert len(data) == 4 and "drop=[6]" in data.notes[-1]


def test_a_long_table_does_not_loosen_the_test_of_a_mean():
    assert len(load("who,a,b\n" + "Ann,0.25,0.75\n" * 900 + "All Saints,0.31,0.72")) == 901


def test_a_company_called_total_is_part_of_the_total():
    data = load(TABLE + "Total,3,1\nSum,70,8.75")
    assert (data.y.tolist(), data.left_out) == (
        [1.5, 2.25, 4, 1],
        [(6, "a total or other summary")],
    )


def test_subtotals_go_and_a_category_stays_without_a_word():
    group = "Good,1,2\nAverage,5,3\nPoor,2,2\nSubtotal,8,7\n"
    data = load("rating,a,b\n" + "Good,1,2\nPoor,4,3\nSubtotal,5,5\n" * 3 + "Total,15,15")
    assert [row for row, _ in data.left_out] == [4, 7, 10, 11]
    data = load("rating,a,b\n" + group * 3)
    assert [row for row, _ in data.left_out] == [5, 9, 13]
    assert data.notes == ["The column names are in row 1."]


def test_a_groups_mean_covers_a_person_called_max():
    data = load("who,a,b\n" + "Ann,1,2\nMax,7,3\nBo,4,4\nMean,4,3\n" * 3)
    assert [row for row, _ in data.left_out] == [5, 9, 13]


def test_a_row_can_be_put_back():
    assert load(TABLE + "Max,30,4\n#Di,1\n", keep=[5]).y.tolist() == [1.5, 2.25, 4, 4]
    assert load("a,b,c\n1,2,3\n4,6\n7,8,9\n2,5,8\n", keep=3).y.tolist() == [2, 6, 8, 5]
