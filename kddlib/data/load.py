"""Read a student's own table as a Dataset."""

from collections.abc import Iterable
from itertools import compress
from typing import Any

import numpy as np

from kddlib.data.dataset import Dataset
from kddlib.data.reader.cells import as_cell, folded, shown
from kddlib.data.reader.column import Column
from kddlib.data.reader.errors import ask, check_shape, listed
from kddlib.data.reader.sources import read_grid
from kddlib.data.reader.table import MAX_LABELS, Table
from kddlib.models.inputs import Array, DataError, Mask

MAX_CATEGORIES = 60

Keys = str | int | Iterable[str | int]


def read_table(source: Any, **options: Any) -> Table:
    """Find the table in a path, an upload or a DataFrame. The options are those of `load`."""
    if not isinstance(source, Table):
        of_file = [options.pop(name, None) for name in ("sheet", "separator", "encoding")]
        return Table(read_grid(source, *of_file), **options)
    if given := [name for name, value in options.items() if value is not None]:
        raise DataError(f"This table is already read. Pass {given[0]}= to read_table.")
    return source


def load(
    source: Any,
    x: Keys,
    y: str | int,
    positive: object = None,
    *,
    categories: Keys = (),
    **options: Any,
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
    keep, drop: lists of the numbers of rows to put back, and to leave out.
    """
    table = read_table(source, **options)
    *attributes, output = columns = [table.column(key) for key in [*_keys(x), y]]
    names = [column.name for column in columns]
    if not attributes:
        raise DataError("x is empty. Pick at least one column for it.")
    if repeated := [name for name in names if names.count(name) > 1]:
        raise DataError(f"`{repeated[0]}` is picked twice. Use each column once, in x or as y.")
    as_written = {table.column(key).name for key in _keys(categories)}
    left_out, row_numbers = dict(table.left_out), np.array(list(table.rows))
    used = np.ones(len(row_numbers), dtype=bool)
    for name, column in zip(names, columns, strict=True):
        if name in as_written or (column is output and positive is not None):
            column.read_labels(name in as_written)
        else:
            column.read()
        gaps = np.isnan(column.values)
        left_out |= dict.fromkeys(row_numbers[used & gaps].tolist(), f"no value for `{name}`")
        used &= ~gaps
        if not used.any():
            others = "" if gaps.all() else " where the other columns have theirs"
            raise DataError(f"`{name}` has no values{others}. Pick another column.")

    X: list[tuple[str, Array]] = []
    for column in attributes:
        X += _dummies(column, used) if column.labels else [(column.name, column.values[used])]
        check_shape(0, len(X), "With its categories as 0/1 columns, x")
    outputs, classes = _class(output, used, positive) if output.labels else (output.values, None)
    return Dataset(
        np.column_stack([numbers for _, numbers in X]),
        outputs[used],
        [name for name, _ in X],
        output.name,
        table.name,
        classes,
        left_out=sorted(left_out.items()),
        notes=[*table.notes, *(note for column in columns for note in column.notes)],
    )


def _keys(keys: Keys) -> list[str | int]:
    return [keys] if isinstance(keys, str) or not isinstance(keys, Iterable) else list(keys)


def _labels_in(column: Column, used: Mask) -> list[str]:
    labels = [column.labels[int(code)] for code in np.unique(column.values[used])]
    if len(labels) == 1:
        raise DataError(f'`{column.name}` is "{labels[0]}" in every row used. Pick another column.')
    return labels


def _is(column: Column, label: str) -> Array:
    return np.equal(column.values, column.labels.index(label)).astype(float)


def _dummies(column: Column, used: Mask) -> list[tuple[str, Array]]:
    """A named 0/1 column for each label but the first, whose column the intercept implies."""
    baseline, *others = labels = _labels_in(column, used)
    if len(labels) > MAX_CATEGORIES or 2 < len(labels) == used.sum():
        raise DataError(
            f"`{column.name}` holds {len(labels):,} different labels ({listed(labels, 3)}), too "
            "many for categories. Pick another column, or write this one as numbers."
        )
    column.notes.append(
        f"`{column.name}` became a 0/1 column for {'each of ' * (len(others) > 1)}"
        f'{listed(others)}. The baseline, "{baseline}", has none.'
    )
    return [(f"{column.name} = {label}", _is(column, label)[used]) for label in others]


def _class(column: Column, used: Mask, positive: object) -> tuple[Array, tuple[str, str]]:
    """The column as 0/1, and what 0 and 1 stand for."""
    labels = _labels_in(column, used)
    if positive is None:
        found = labels[1:]
        problem = f"`{column.name}` holds {len(labels):,} different labels."
    else:
        wanted = shown(as_cell(positive))
        codes = dict(zip(compress(column.cells, used), column.values[used], strict=True))
        alike = {code for cell, code in codes.items() if folded(cell) == folded(wanted)}
        found = [wanted] if wanted in labels else [column.labels[int(code)] for code in alike]
        problem = f'No row used has "{wanted}" for `{column.name}`.'
    if len(found) != 1:
        choices = [(label, "positive", label) for label in labels[:MAX_LABELS]]
        raise DataError(ask(f"{problem} Which counts as 1?", *choices))
    one, rest = found[0], [label for label in labels if label not in found]
    column.notes.append(f'In `{column.name}`, "{one}" became 1 and {listed(rest)} became 0.')
    return _is(column, one), (rest[0] if len(rest) == 1 else f"not {one}", one)
