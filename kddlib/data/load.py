"""Read a student's own table as a Dataset."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from kddlib.data.dataset import Dataset
from kddlib.data.reader.dates import read_days
from kddlib.data.reader.errors import check_size
from kddlib.data.reader.labels import as_class, as_dummies, read_labels
from kddlib.data.reader.sources import Options, read_grid
from kddlib.data.reader.table import Table, as_list
from kddlib.models.inputs import Array, DataError


def read_table(source: Any, **options: Any) -> Table:
    """Find the table in a path, an upload or a DataFrame. Takes `load`'s keywords from sheet on."""
    if unknown := options.keys() - Options._fields:
        raise DataError(f"There is no {min(unknown)}=. There are {'=, '.join(Options._fields)}=.")
    chosen = Options(*map(options.get, Options._fields))
    if not isinstance(source, Table):
        return Table(read_grid(source, chosen), chosen)
    if given := [name for name, value in options.items() if value is not None]:
        raise DataError(f"This table is already read. Pass {given[0]}= to read_table.")
    return source


def load(
    source: Any,
    x: str | int | Iterable[str | int],
    y: str | int,
    positive: object = None,
    *,
    categories: str | int | Iterable[str | int] = (),
    sheet: str | int | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    header: int | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
    keep: int | Iterable[int] | None = None,
    drop: int | Iterable[int] | None = None,
    **misspelt: None,
) -> Dataset:
    """Read the columns `x` and `y`, by name or position, from a path, an upload or a DataFrame.

    Print the result to see which rows were left out and how labels became numbers.

    positive: the value of `y` that becomes 1. All others become 0.
    categories: columns to read as labels, exactly as written, even if they look like numbers.
    sheet: the name or position of a workbook's sheet.
    separator, encoding: those of a text file, such as ";" and "cp1251".
    header: the number of the row with the column names, counted from 1, or False for none.
    decimal: "." or ",", for a column in which 1,234 or 1.234 could mean two things.
    day_first: True or False, for a column in which 1/2/2024 could mean two things.
    keep, drop: the numbers of rows to put back, and to leave out.
    """
    options = Options(sheet, separator, encoding, header, decimal, day_first, keep, drop)
    table = read_table(source, **options._asdict(), **misspelt)
    *attributes, output = columns = [table.column(key) for key in [*as_list(x), y]]
    names = [column.name for column in columns]
    if not attributes:
        raise DataError("x is empty. Pick at least one column for it.")
    if repeated := [name for name in names if names.count(name) > 1]:
        raise DataError(f"`{repeated[0]}` is picked twice. Use each column once, in x or as y.")

    as_written = {table.column(key).name for key in as_list(categories)}
    left_out, row_numbers = dict(table.left_out), np.array(list(table.rows))
    used = np.ones(len(row_numbers), dtype=bool)
    for name, column in zip(names, columns, strict=True):
        is_labels = name in as_written or (column is output and positive is not None)
        value_of = {} if is_labels else column.numbers() or read_days(column)
        value_of = value_of or read_labels(column, name in as_written)
        column.values = np.array(list(map(value_of.get, column.cells)), dtype=float)
        gaps = np.isnan(column.values)
        left_out |= dict.fromkeys(row_numbers[used & gaps].tolist(), f"no value for `{name}`")
        used &= ~gaps
        if not used.any():
            others = "" if gaps.all() else " where the other columns have theirs"
            raise DataError(f"`{name}` has no values{others}. Pick another column.")
    for column in columns:
        column.values = column.values[used]

    inputs: list[tuple[str, Array]] = []
    for column in attributes:
        inputs += as_dummies(column) if column.labels else [(column.name, column.values)]
        check_size("With its categories as 0/1 columns, x", columns=len(inputs))
    X, x_names = np.column_stack([values for _, values in inputs]), [name for name, _ in inputs]
    outputs, classes = as_class(output, positive) if output.labels else (output.values, None)
    notes = [*table.notes, *(note for column in columns for note in column.notes)]
    gone = sorted(left_out.items())
    return Dataset(X, outputs, x_names, output.name, table.name, classes, gone, notes)
