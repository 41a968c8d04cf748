"""A file's table: named columns of cells, and the rows that are not data."""

from collections import Counter
from contextlib import suppress
from numbers import Integral

from kddlib.data.cells import folded, is_word, shown
from kddlib.data.column import Column, Habits, listed
from kddlib.data.layout import HEADER_HELP, Layout, Row
from kddlib.data.sources import Grid
from kddlib.data.totals import find_totals
from kddlib.models.inputs import DataError

MAX_LABELS = 20


class Table:
    """Parsed once, so that any choice of columns can be loaded from it."""

    def __init__(self, grid: Grid, header: int | bool | None, decimal: str | None) -> None:
        if not grid.rows or not any(grid.rows.values()):
            raise DataError(f"{grid.name} is empty. Save it again.")
        layout = Layout(grid)
        header_row = _header_row(layout, header)
        self.name, self.notes = grid.name, list(grid.notes)
        names = [] if header_row is None else grid.rows[header_row]
        if header_row is None:
            self.notes.append("No row names the columns, so they are numbered from 0.")
        elif grid.header is None:
            self.notes.append(f"The column names are in row {header_row}.")
        if names and layout.has_row_names(names):
            names = ["", *names]
        self.rows, self.left_out = _sort_rows(layout, header_row, names)
        if not self.rows:
            reasons = listed(sorted(set(self.left_out.values())))
            raise DataError(f"{grid.name} has no rows of data{reasons and ', only '}{reasons}.")
        width = len(next(iter(self.rows.values())))
        names = _padded(names, width)
        rows = [names, *self.rows.values()]
        self._places = [j for j in range(width) if any(row[j] != "" for row in rows)]
        self.names = _distinct_names([shown(names[j]) for j in self._places])
        self._habits = Habits(layout.sample, grid.separator, decimal)

    def column(self, key: str | int) -> Column:
        """The column with this name, or at this position."""
        position = self._position(key)
        cells = [row[self._places[position]] for row in self.rows.values()]
        return Column(self.names[position], cells, list(self.rows), self._habits)

    def labels(self, column: str | int) -> list[str]:
        """The values that could be the positive class. Empty if there are too many."""
        found = self.column(column)
        if len(set(found.cells)) <= 10 * MAX_LABELS:
            with suppress(DataError):
                labels = found.labels().distinct
                return labels if len(labels) <= MAX_LABELS else []
        return []

    def _position(self, key: object) -> int:
        names = self.names
        if isinstance(key, Integral) and not isinstance(key, bool):
            if str(key) in names and names.index(str(key)) != key:
                raise DataError(f'{key} could be a position or a name. Give the name, as "{key}".')
            matches = [j for j in range(len(names)) if key in (j, j - len(names))]
        else:
            # NumPy and gnuplot put a # before the first name.
            wanted = (folded(str(key)), "#" + folded(str(key)), "# " + folded(str(key)))
            matches = [j for j, name in enumerate(names) if name == key]
            matches = matches or [j for j, name in enumerate(names) if folded(name) in wanted]
        if len(matches) == 1:
            return matches[0]
        problem = "Several columns match" if matches else "There is no column"
        columns = ", ".join(f"`{name}`" for name in names)
        raise DataError(
            f"{problem} `{key}`. The columns, at positions 0 to {len(names) - 1}, are {columns}. "
            f"If those are not the names, {HEADER_HELP}."
        )


def _header_row(layout: Layout, header: int | bool | None) -> int | None:
    grid = layout.grid
    if grid.header is not None:
        return grid.header
    if header is None:
        return layout.find_header()
    if header is False:
        return None
    if header not in grid.rows:
        raise DataError(f"Row {header!r} holds no names. Count from 1, and {HEADER_HELP}.")
    return int(header)


def _sort_rows(
    layout: Layout, header: int | None, names: Row
) -> tuple[dict[int, Row], dict[int, str]]:
    """The rows of data, all of one width, and the reason for leaving out each other row."""
    has_unnamed_cells = any(cell != "" for row in layout.sample for cell in row[len(names) :])
    width = len(names) if names and has_unnamed_cells else max(len(names), layout.width)
    # Names such as 1, 2, 3 can come again as data.
    folded_names = list(map(folded, names)) if any(map(is_word, names)) else []
    rows: dict[int, Row] = {}
    left_out: dict[int, str] = {}
    for number, row in layout.grid.rows.items():
        if number == header:
            continue
        if header is not None and number < header:
            reason: str | None = "above the column names"
        elif names and _starts_alike(row, names) and list(map(folded, row)) == folded_names:
            reason = "the column names again"
        elif not rows and layout.is_prose(row):
            reason = "text above the data, such as a title or units"
        else:
            reason = layout.why_not_data(number, row, width)
        if reason:
            left_out[number] = reason
        else:
            rows[number] = _padded(row, width)
    for number in find_totals(rows, layout):
        del rows[number]
        left_out[number] = "a total or other summary"
    return rows, left_out


def _starts_alike(row: Row, names: Row) -> bool:
    return str(row[0]).lower() == str(names[0]).lower()


def _padded(row: Row, width: int) -> Row:
    return row if len(row) == width else [*row, *[""] * width][:width]


def _distinct_names(names: list[str]) -> list[str]:
    counts = Counter(names)
    return [
        f"column {j}" if not name else f"{name} (column {j})" if counts[name] > 1 else name
        for j, name in enumerate(names)
    ]
