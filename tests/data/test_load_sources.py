"""Paths, uploads, DataFrames and workbooks, and the limits on their size."""

import io
import subprocess
import sys
import zipfile
from datetime import date, datetime
from types import SimpleNamespace

import ipywidgets
import openpyxl
import pandas as pd
import pytest
from PIL import Image

import kddlib as kdd
from kddlib.data.load import read_table
from kddlib.data.reader import errors
from kddlib.data.reader.errors import MAX_BYTES
from kddlib.models.inputs import DataError

CSV = b"x,y\n1,2\n3,5\n"
SALES = [["x", "y"], [1.234, True], [3, False], [5, True]]


def upload(content):
    return SimpleNamespace(name="own", content=content)


def workbook(edit=lambda sheet: None, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        edit(sheet)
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
        ((), "No files have been uploaded"),
        ({}, "No files have been uploaded"),
        ((upload(CSV), upload(CSV)), "2 files"),
        ([[1, 2], [3, 4]], "a path, an upload or a DataFrame"),
        (upload(b"PK\3\4 and no more"), "damaged"),
        (upload(b"\xd0\xcf\x11\xe0" + bytes(500)), "old .xls.*Save it as CSV or .xlsx"),
        (upload(b"%PDF-1.7\n1 0 obj"), "a PDF"),
        (upload(b"% Iris\n@RELATION iris\n@attribute a real\n@data\n1,2\n3,4\n"), "ARFF"),
        (upload(b'<?xml version="1.0"?>\n<svg>\n1 2\n3 4\n</svg>'), "SVG picture"),
        (upload(b'[{"x": 1, "y": 2},\n{"x": 3, "y": 4}]'), "JSON"),
        (upload(bytes(range(256)) * 9), "not text"),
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
    with pytest.raises(DataError, match='sheet="North" or sheet="South"'):
        read_table(book)
    with pytest.raises(DataError, match="no sheet 'East'"):
        read_table(book, sheet="East")
    assert [len(kdd.load(book, 0, 1, sheet=sheet)) for sheet in ("south", 1)] == [4, 3]


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP"])
def test_a_picture_is_refused_as_a_picture(kind):
    Image.new("RGB", (9, 9)).save(saved := io.BytesIO(), kind)
    with pytest.raises(DataError, match="is a picture"):
        read_table(upload(saved.getvalue()))


def test_a_dataframes_rows_are_all_data():
    names = ["# one", "name", "//", "Total"]
    frame = pd.DataFrame({"name": names, "x": [1, 2, 3, 6], "y": [2, 4, 5, 11]})
    data = kdd.load(frame, "x", "y")
    assert (data.y.tolist(), data.left_out, data.notes) == ([2, 4, 5, 11], [], [])
    assert kdd.load(frame, "x", "y", drop=[0]).y.tolist() == [4, 5, 11]


def test_a_merged_label_belongs_to_each_of_its_rows():
    def merge(sheet):
        for cells in ("A1:C1", "A3:A5", "A6:A7"):
            sheet.merge_cells(cells)

    rows = [["Sales"], ["region", "x", "y"], ["North", 1, 2], [None, 2, 4], [None, 3, 5]]
    data = kdd.load(workbook(merge, Sales=[*rows, ["South", 4, 7], [None, 5, 9]]), "region", "y")
    assert data.X[:, 0].tolist() == [0, 0, 0, 1, 1]


def test_a_hidden_sheet_is_read_only_on_request():
    def hide(sheet):
        sheet.sheet_state = "hidden" if sheet.title == "Old" else "visible"

    book = workbook(hide, Old=[*SALES, [7, False]], New=SALES)
    assert (len(kdd.load(book, 0, 1)), len(kdd.load(book, 0, 1, sheet="Old"))) == (3, 4)


@pytest.mark.parametrize("style", ["yyyy-mm-dd", "[h]:mm:ss"])
@pytest.mark.parametrize("value", [-1, 0, 60, 20240115, 1e10, 4915112345678, -1e15, -1e300])
def test_an_odd_date_in_another_column_raises_nothing(value, style):
    def add(sheet):
        sheet["C1"], sheet["C2"] = "when", value
        sheet["C2"].number_format = style

    assert kdd.load(workbook(add, Sales=SALES), "x", "y").y.tolist() == [1, 0, 1]


def test_dates_in_a_workbook_or_a_dataframe_count_days():
    days = [date(2024, 2, 28), datetime(2024, 3, 1, 12), None, date(2024, 2, 27)]
    rows = [[day, y] for y, day in enumerate(days)]
    frame = pd.DataFrame({"day": pd.to_datetime(days), "y": range(4)})
    for source in (workbook(Sales=[["day", "y"], *rows]), frame):
        data = kdd.load(source, "day", "y")
        assert data.X[:, 0].tolist() == [1, 3.5, 0]
        assert data.x_names == ("day (days from 2024-02-27)",)


def test_limits_on_a_text_file(tmp_path):
    with (path := tmp_path / "large.csv").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(DataError, match="50 MB"):
        read_table(path)
    assert len(read_table(upload((b"7," * 199 + b"7\n") * 3)).names) == 200
    with pytest.raises(DataError, match="200 columns"):
        read_table(upload((b"7," * 200 + b"7\n") * 3))


def test_the_limit_on_rows_counts_only_data(monkeypatch):
    monkeypatch.setitem(errors.LIMITS, "rows", 1000)
    text = b"Title\n\nx,y\n" + b"7,7\n\n" * 1000
    assert len(read_table(upload(text + b"Total,7000\n")).rows) == 1000
    with pytest.raises(DataError, match="limit of 1,000 rows"):
        read_table(upload(text + b"7,7\n"))


def test_one_row_of_numbers_too_many_is_refused_before_parsing(monkeypatch):
    monkeypatch.setitem(errors.LIMITS, "rows", 1000)
    text = b"x,y\n" + b"7,7\n" * 1000
    assert len(read_table(upload(text)).rows) == 1000
    monkeypatch.delattr("csv.reader")
    with pytest.raises(DataError, match="limit of 1,000 rows"):
        read_table(upload(text + b"7,7"))


def test_a_workbook_that_unpacks_past_the_limit():
    saved = io.BytesIO(workbook(Sales=SALES).content)
    with zipfile.ZipFile(saved, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet9.xml", bytes(MAX_BYTES))
    with pytest.raises(DataError, match="Unpacked.*50 MB"):
        read_table(upload(saved.getvalue()))


@pytest.mark.parametrize("cell", ["GS2", "GR900000", "XFD1048576"])
def test_a_far_off_cell(cell):
    with pytest.raises(DataError, match="stray cells"):
        read_table(workbook(lambda sheet: sheet.__setitem__(cell, "stray"), Sales=SALES))


def test_the_readers_are_imported_on_first_use():
    code = "import sys, kddlib; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"chardet", "python_calamine", "pandas"} & set(modules)
