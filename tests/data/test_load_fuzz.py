"""Random files give the right table, and damaged ones give a table or a DataError."""

import csv
import io
import random
from types import SimpleNamespace

import numpy as np
import pytest

import kddlib as kdd
from kddlib.models.inputs import DataError

DAMAGE = [b'"', b"'", b",", b";", b"\n", b" ", b"\t", b"#", b"\0", b"\xff", b"", b"1e999", b"%"]


def load(content, x=0, y=1):
    data = kdd.load(SimpleNamespace(name="own.csv", content=content), x=x, y=y)
    return np.column_stack([data.X, data.y]).tolist()


def random_file(rng):
    rows = [[round(rng.uniform(-9, 99), 4), rng.randrange(10**6) / 100] for _ in range(8)]
    marks = rng.choice([{}, str.maketrans(".,", ",.")])
    labels = ["Ann Lee", "O'Neil", "Lee, Jr.", "José", '5" nail']
    cells = [
        [rng.choice(labels), f"{a:.4f}".translate(marks), f"${b:,.2f}".translate(marks)]
        for a, b in rows
    ]
    text = io.StringIO()
    text.write(rng.choice(["", "My data\n", "Sales by region, 2024\n\n", "# typed in, today\n"]))
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.writer(text, delimiter=rng.choice(",;\t|"), quoting=quoting)
    writer.writerows([["who", "size", "cost ($)"]] * rng.randrange(2) + cells)
    return text.getvalue().encode(rng.choice(["utf-8", "utf-16", "cp1252"])), rows


def test_random_files_are_read_exactly():
    rng = random.Random(0)
    for _ in range(200):
        content, rows = random_file(rng)
        assert load(content, 1, 2) == rows, content


def test_damage_raises_nothing_but_data_errors():
    rng, refused = random.Random(1), 0
    for _ in range(300):
        content = bytearray(random_file(rng)[0])
        for _ in range(rng.randint(1, 3)):
            start = rng.randrange(len(content))
            content[start : start + rng.randrange(3)] = rng.choice(DAMAGE)
        try:
            load(content, 1, 2)
        except DataError:
            refused += 1
    assert 0 < refused < 300


@pytest.mark.parametrize(
    ("content", "x", "y", "rows"),
    [
        (b"a,b,c\n1,2,x\0\n3,5,y\n4,4,y\n", "a", "b", [[1, 2], [3, 5], [4, 4]]),
        (b"My data\narea age\n5 173\n3 891\n", "area", "age", [[5, 173], [3, 891]]),
        (b"27,8 1\n16,1001 0\n\nSource: me\n", 0, 1, [[27.8, 1], [16.1001, 0]]),
        (b'Sales, 2024\n\n"a"|"b"\n"1"|"2"\n"3"|"5"\n', "a", "b", [[1, 2], [3, 5]]),
        (b"Sales, 2024\n\na\tb\n62,9\t20,3\n-1,6\t14,8\n", 0, 1, [[62.9, 20.3], [-1.6, 14.8]]),
        (b"who,a,b\nAnn,2,10\nBo,4,30\nMax,3,20\n", "a", "b", [[2, 10], [4, 30], [3, 20]]),
        (b"# by hand, today\n1,2,ok\n3,5,ok\n", 0, 1, [[1, 2], [3, 5]]),
        (b"a,b age\n1504 54,83\n2339 8,3\n", 0, 1, [[1504, 54.83], [2339, 8.3]]),
        (b"2032;1950\n1072;2164\n", 0, 1, [[2032, 1950], [1072, 2164]]),
    ],
)
def test_files_that_fuzzing_found(content, x, y, rows):
    assert load(content, x, y) == rows
