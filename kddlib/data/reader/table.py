"""A file's table: named columns of cells, and the rows that are not data."""

from collections.abc import Collection
from contextlib import suppress
from numbers import Integral

from kddlib.data.reader.cells import Row, folded, is_word, shown
from kddlib.data.reader.column import Column, Habits
from kddlib.data.reader.errors import ask, check_shape, listed
from kddlib.data.reader.layout import Layout
from kddlib.data.reader.sources import FRAME_HEADER, Grid
from kddlib.data.reader.summaries import find_summaries
from kddlib.models.inputs import DataError

MAX_LABELS = 20


class Table:
    """Parsed once, so that any choice of columns can be loaded from it."""

    def __init__(
        self,
        grid: Grid,
        header: int | None = None,
        decimal: str | None = None,
        day_first: bool | None = None,
        keep: int | Collection[int] = (),
        drop: int | Collection[int] = (),
    ) -> None:
        if decimal not in (None, ".", ","):
            raise DataError(f'decimal must be "." or ",", not {decimal!r}.')
        if not any(grid.rows.values()):
            raise DataError(f"{grid.name} is empty. Save it again.")
        keep, drop = ([*rows] if isinstance(rows, Collection) else [rows] for rows in (keep, drop))
        for number in [*keep, *drop, *([] if header is None or header is False else [header])]:
            if number not in grid.rows:
                raise DataError(f"Row {number!r} is empty or absent. Count from 1, in the file.")
        layout = Layout(grid)
        self.name = grid.name
        self.notes = [f'Read the sheet "{grid.sheet}".'] * (len(grid.sheets) > 1)
        self.left_out = dict.fromkeys(drop, "as you asked")
        if FRAME_HEADER in grid.rows:
            self.header: int | None = FRAME_HEADER
            self.rows = {n: row for n, row in grid.rows.items() if n >= 0 and n not in drop}
            names = grid.rows[FRAME_HEADER]
        else:
            self.header = layout.find_header() if header is None else int(header) or None
            names = self._sort_rows(layout, set(keep))
        if not self.rows:
            reasons = listed(sorted(set(self.left_out.values())))
            raise DataError(f"{grid.name} has no rows of data{reasons and ', only '}{reasons}.")
        if self.header != FRAME_HEADER:
            self._remove_summaries(layout.numeric, set(keep))
        check_shape(len(self.rows), 0)
        rows = [names, *self.rows.values()]
        #: Where each column is within a row. One with neither name nor values does not count.
        self.places = [j for j in range(len(names)) if any(row[j] != "" for row in rows)]
        given = [shown(names[j]) for j in self.places]
        self.names = [
            f"column {j}" if not name else f"{name} (column {j})" if given.count(name) > 1 else name
            for j, name in enumerate(given)
        ]
        self._habits = Habits(layout.sample, grid.separator, decimal, day_first)

    def _sort_rows(self, layout: Layout, keep: set[int]) -> Row:
        """Put each row in `rows` or in `left_out`. Return the names, as wide as the rows."""
        header = self.header or 0
        names = layout.grid.rows.get(header, [])
        if header:
            self.notes.append(f"The column names are in row {header}.")
        else:
            self.notes.append("No row names the columns, so they are numbered from 0.")
        if names and layout.has_row_names(names):
            names = ["", *names]
        has_unnamed_cells = any(cell != "" for row in layout.sample for cell in row[len(names) :])
        width = len(names) if names and has_unnamed_cells else max(len(names), layout.width)
        # Names such as 1, 2, 3 can come again as data.
        again = [str(name).lower() for name in names] if any(map(is_word, names)) else [""]
        self.rows = {}
        for number, row in layout.grid.rows.items():
            if number == header or number in self.left_out:
                continue
            if number in keep:
                reason = None
            elif number < header:
                reason = "above the column names"
            elif str(row[0]).lower() == again[0] and [str(cell).lower() for cell in row] == again:
                reason = "the column names again"
            else:
                reason = layout.why_not_data(number, row, width, is_first=not self.rows)
            if reason:
                self.left_out[number] = reason
            else:
                self.rows[number] = _padded(row, width)
        return _padded(names, width)

    def _remove_summaries(self, numeric: set[int], keep: set[int]) -> None:
        numbers = list(self.rows)
        summaries, doubtful = find_summaries(list(self.rows.values()), numeric)
        for number in {numbers[i] for i in summaries} - keep:
            del self.rows[number]
            self.left_out[number] = "a total or other summary"
        for number in sorted({numbers[i] for i in doubtful} - keep)[-10:]:
            cells = listed([shown(cell) for cell in self.rows[number]], 4)
            doubt = f"Row {number} ({cells}) may be a summary, but was kept as data."
            self.notes.append(ask(doubt, ("leave it out", "drop", [number])))

    def column(self, key: str | int) -> Column:
        """The column with this name, or at this position."""
        position = self._position(key)
        cells = [row[self.places[position]] for row in self.rows.values()]
        return Column(self.names[position], cells, list(self.rows), self._habits)

    def labels(self, column: str | int, as_written: bool = False) -> list[str]:
        """The values that could be the positive class. Empty if there are too many."""
        found = self.column(column)
        if len(set(found.cells)) <= 10 * MAX_LABELS:
            with suppress(DataError):
                found.read_labels(as_written)
        return found.labels if len(found.labels) <= MAX_LABELS else []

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
            "If those are not the names, pass header= or separator=."
        )


def _padded(row: Row, width: int) -> Row:
    return row if len(row) == width else [*row, *[""] * width][:width]
