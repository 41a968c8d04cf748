"""Read a student's own table as a Dataset."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from kddlib.data.cells import as_cell, folded, shown
from kddlib.data.column import Column, Labels, listed
from kddlib.data.dataset import Dataset
from kddlib.data.limits import MAX_BYTES, check_shape
from kddlib.data.sources import read_grid
from kddlib.data.table import Table
from kddlib.models.inputs import Array, DataError

__all__ = ["MAX_BYTES", "Table", "load", "read_table"]

MAX_CATEGORIES = 60

Key = str | int
Values = list[float | None] | Labels


def read_table(
    source: Any,
    *,
    sheet: str | int | None = None,
    header: int | bool | None = None,
    decimal: str | None = None,
) -> Table:
    """Find the table in a path, an upload or a DataFrame. The options are those of `load`."""
    if decimal not in (None, ".", ","):
        raise DataError(f'decimal must be "." or ",", not {decimal!r}.')
    if not isinstance(source, Table):
        return Table(read_grid(source, sheet), header, decimal)
    if (sheet, header, decimal) != (None, None, None):
        raise DataError("This table is already read. Pass sheet, header and decimal to read_table.")
    return source


def load(
    source: Any,
    x: Key | Iterable[Key],
    y: Key,
    positive: object = None,
    *,
    categories: Key | Iterable[Key] = (),
    sheet: str | int | None = None,
    header: int | bool | None = None,
    decimal: str | None = None,
) -> Dataset:
    """Read the columns `x` and `y`, by name or position, from a path, an upload or a DataFrame.

    Print the result to see which rows were left out and how labels became numbers.

    positive: the value of `y` that becomes 1. All others become 0.
    categories: columns to read as labels, exactly as written, even if they look like numbers.
    sheet: the name or position of a workbook's sheet.
    header: the number of the row with the column names, counted from 1, or False for none.
    decimal: "." or ",", for a column in which 1,234 or 1.234 could mean two things.
    """
    table = read_table(source, sheet=sheet, header=header, decimal=decimal)
    *attributes, output = columns = [table.column(key) for key in [*_keys(x), y]]
    names = [column.name for column in columns]
    if not attributes:
        raise DataError("x is empty. Pick at least one column for it.")
    if repeated := [name for name in names if names.count(name) > 1]:
        raise DataError(f"`{repeated[0]}` is picked twice. Use each column once, in x or as y.")
    as_written = {table.column(key).name for key in _keys(categories)}
    values = [_read(column, column.name in as_written) for column in attributes]
    values.append(_read(output, output.name in as_written, is_class=positive is not None))
    used, incomplete = _complete_rows(columns, values)

    X: list[tuple[str, Array]] = []
    for column, read in zip(attributes, values, strict=False):
        X += _attribute(column, read, used)
        check_shape(0, len(X), "With its categories as 0/1 columns, x")
    outputs, classes = _output(output, values[-1], used, positive)
    return Dataset(
        np.column_stack([numbers for _, numbers in X]),
        outputs,
        [name for name, _ in X],
        output.name,
        table.name,
        classes,
        left_out=sorted({**table.left_out, **incomplete}.items()),
        notes=[*table.notes, *(note for column in columns for note in column.notes)],
    )


def _keys(keys: Key | Iterable[Key]) -> list[Key]:
    return [keys] if isinstance(keys, str) or not isinstance(keys, Iterable) else list(keys)


def _read(column: Column, as_written: bool, is_class: bool = False) -> Values:
    numbers = None if as_written or is_class else column.numbers()
    return numbers or column.labels(as_written)


def _complete_rows(columns: list[Column], values: list[Values]) -> tuple[list[int], dict[int, str]]:
    """The positions of the rows that have every value, and what each other row lacks."""
    incomplete: dict[int, str] = {}
    for column, read in zip(columns, values, strict=True):
        entries = read.values if isinstance(read, Labels) else read
        gaps = [n for n, entry in zip(column.row_numbers, entries, strict=True) if entry is None]
        incomplete = dict.fromkeys(gaps, f"no value for `{column.name}`") | incomplete
        if len(incomplete) == len(entries):
            others = "" if len(gaps) == len(entries) else " where the other columns have theirs"
            raise DataError(f"`{column.name}` has no values{others}. Pick another column.")
    return [i for i, n in enumerate(columns[0].row_numbers) if n not in incomplete], incomplete


def _in_use(column: Column, read: Labels, used: list[int]) -> tuple[Array, list[str]]:
    """The labels that the used rows have, and for each such row the position of its own."""
    present = {read.values[i] for i in used}
    labels = [label for label in read.distinct if label in present]
    if len(labels) == 1:
        raise DataError(f'`{column.name}` is "{labels[0]}" in every row used. Pick another column.')
    codes: dict[str | None, int] = {label: code for code, label in enumerate(labels)}
    return np.array([codes[read.values[i]] for i in used], dtype=float), labels


def _attribute(column: Column, read: Values, used: list[int]) -> list[tuple[str, Array]]:
    """The named columns of X that one column of the table becomes."""
    if not isinstance(read, Labels):
        return [(column.name, np.array(read, dtype=float)[used])]
    codes, labels = _in_use(column, read, used)
    if len(labels) > MAX_CATEGORIES or 2 < len(labels) == len(used):
        raise DataError(
            f"`{column.name}` holds {len(labels):,} different labels ({listed(labels, 3)}), too "
            "many for categories. Pick another column, or write this one as numbers."
        )
    column.notes.append(
        f"`{column.name}` became a 0/1 column for {'each of ' * (len(labels) > 2)}"
        f'{listed(labels[1:])}. The baseline, "{labels[0]}", has none.'
    )
    # A column for the baseline too would make the columns add up to the intercept's.
    return [(f"{column.name} = {labels[k]}", 1.0 * (codes == k)) for k in range(1, len(labels))]


def _output(
    column: Column, read: Values, used: list[int], positive: object
) -> tuple[Array, tuple[str, str] | None]:
    """y, and what its 0 and 1 stand for if it is a class."""
    if not isinstance(read, Labels):
        return np.array(read, dtype=float)[used], None
    codes, labels = _in_use(column, read, used)
    if positive is None and len(labels) > 2:
        raise DataError(
            f"`{column.name}` holds {len(labels):,} different labels: {listed(labels)}. "
            "Pass the one that counts as 1 as positive=, or pick another column."
        )
    one = labels[1] if positive is None else _find_label(column, read, labels, positive)
    rest = [label for label in labels if label != one]
    column.notes.append(f'In `{column.name}`, "{one}" became 1 and {listed(rest)} became 0.')
    classes = (rest[0] if len(rest) == 1 else f"not {one}", one)
    return 1.0 * (codes == labels.index(one)), classes


def _find_label(column: Column, read: Labels, labels: list[str], positive: object) -> str:
    wanted = shown(as_cell(positive))
    if wanted in labels:
        return wanted
    spellings = {*zip(column.cells, read.values, strict=True)}
    matches = {label for cell, label in spellings if folded(cell) == folded(wanted)}
    if len(found := [label for label in labels if label in matches]) != 1:
        raise DataError(
            f'No row used has "{wanted}" for `{column.name}`. '
            f"Pass one of {listed(labels, 20)} as positive=."
        )
    return found[0]
