"""Paths, uploads, DataFrames and workbooks, and the limits on their size."""

import io
import subprocess
import sys
import zipfile
from datetime import datetime
from types import SimpleNamespace

import ipywidgets
import openpyxl
import pandas as pd
import pytest

import kddlib as kdd
from kddlib.data.load import MAX_BYTES, read_table
from kddlib.models.inputs import DataError

CSV = b"x,y\n1,2\n3,5\n"
SALES = [["x", "y"], [1.234, True], [3, False], [5, True]]


def upload(content):
    return SimpleNamespace(name="own", content=content)


def workbook(stray_cell=None, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        if stray_cell:
            sheet[stray_cell] = "stray"
    book.save(saved := io.BytesIO())
    return upload(saved.getvalue())


def test_paths_and_every_form_of_upload(tmp_path):
    (path := tmp_path / "own").write_bytes(CSV)
    widget = ipywidgets.FileUpload()
    entry = {"name": "own", "content": memoryview(CSV), "type": "", "size": len(CSV)}
    widget.set_trait("value", ({**entry, "last_modified": datetime(2024, 1, 1)},))
    old = {"own": {"metadata": {"name": "own"}, "content": CSV}}
    uploads = [widget, widget.value, widget.value[0], SimpleNamespace(value=old), old, old["own"]]
    for source in [path, str(path), upload(CSV), read_table(path), *uploads]:
        data = kdd.load(source, x="x", y="y")
        assert (data.name, data.y.tolist()) == ("own", [2, 5])


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("no such file.csv", "Cannot open"),
        ((), "No file has been uploaded"),
        ({}, "No file has been uploaded"),
        ((upload(CSV), upload(CSV)), "2 files"),
        ([[1, 2], [3, 4]], "a path, an upload or a DataFrame"),
        (upload(b"PK\3\4 and no more"), "damaged"),
        (upload(b"\xd0\xcf\x11\xe0" + bytes(500)), "Save it as CSV or .xlsx"),
    ],
)
def test_what_is_not_a_table(source, message):
    with pytest.raises(DataError, match=message):
        read_table(source)


def test_a_dataframe_with_gaps():
    x = pd.array([1, None, 3, 4, 5], dtype="Int64")
    frame = pd.DataFrame({"x": x, "z": [1.234, 2, None, 4, 5], "y": [True] * 4 + [False]})
    data = kdd.load(frame, x=["x", "z"], y="y", positive=False)
    assert (data.X.tolist(), data.y.tolist()) == ([[1, 1.234], [4, 4], [5, 5]], [0, 0, 1])
    assert data.left_out == [(1, "no value for `x`"), (2, "no value for `z`")]


def test_a_number_that_is_one_columns_name_and_anothers_position():
    frame = pd.DataFrame([[1, 2, 3], [4, 5, 7]], columns=[1, 2, 3])
    with pytest.raises(DataError, match="a position or a name"):
        kdd.load(frame, x=1, y=2)
    assert kdd.load(frame, x="1", y="3").y.tolist() == [3, 7]


def test_a_table_in_the_middle_of_a_sheet():
    rows = [[], [None, "Sales"], [], *([None, *row] for row in [*SALES, ["#N/A", True]])]
    data = kdd.load(workbook(Notes=[["Read me"]], Sales=rows), x=0, y=1)
    assert (data.X[:, 0].tolist(), data.y.tolist()) == ([1.234, 3, 5], [1, 0, 1])
    assert [row for row, _ in data.left_out] == [2, 8]
    assert 'Read the sheet "Sales".' in data.notes


def test_two_sheets_with_tables_need_a_choice():
    book = workbook(North=SALES, South=[*SALES, [7, False]])
    with pytest.raises(DataError, match='"North", "South" as sheet='):
        read_table(book)
    with pytest.raises(DataError, match="no sheet 'East'"):
        read_table(book, sheet="East")
    assert [len(kdd.load(book, 0, 1, sheet=sheet)) for sheet in ("south", 1)] == [4, 3]


def test_limits_on_a_text_file(tmp_path):
    with (path := tmp_path / "large.csv").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(DataError, match="50 MB"):
        read_table(path)
    assert len(read_table(upload((b"7," * 199 + b"7\n") * 3)).names) == 200
    with pytest.raises(DataError, match="201 columns"):
        read_table(upload((b"7," * 200 + b"7\n") * 3))
    with pytest.raises(DataError, match="1,000,001 rows"):
        read_table(upload(b"7,7\n" * 1_000_001))


def test_a_workbook_that_unpacks_past_the_limit():
    saved = io.BytesIO(workbook(Sales=SALES).content)
    with zipfile.ZipFile(saved, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet9.xml", bytes(MAX_BYTES))
    with pytest.raises(DataError, match="Unpacked.*50 MB"):
        read_table(upload(saved.getvalue()))


@pytest.mark.parametrize("cell", ["GS2", "GR900000", "XFD1048576"])
def test_a_far_off_cell(cell):
    with pytest.raises(DataError, match="stray cells"):
        read_table(workbook(cell, Sales=SALES))


def test_the_readers_are_imported_on_first_use():
    code = "import sys, kddlib; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"bs4", "clevercsv", "python_calamine", "pandas"} & set(modules)
