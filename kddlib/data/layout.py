"""Where the table sits among a file's rows: its header, its data and everything else."""

import re
from collections import Counter
from itertools import islice, pairwise
from statistics import median_high, mode

from kddlib.data.cells import Cell, is_missing, is_number, is_word, shown
from kddlib.data.sources import Grid
from kddlib.models.inputs import DataError

SAMPLE_ROWS = 200
HEADER_HELP = "pass their row number as header=, or header=False if there are none"

Row = list[Cell]


def filled(row: Row) -> int:
    return len(row) - row.count("")


class Layout:
    """What most rows look like, and how a given row compares with that."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        rows = list(grid.rows.values())
        rows = [row for row in rows if not shown(row[0]).startswith("# ")] or rows
        rows = [row for row in rows[:SAMPLE_ROWS] if filled(row) > 1] or rows[:SAMPLE_ROWS]
        # Titles are at the top, so the lower half is the better guide to the table.
        self.sample = rows[min(len(rows) // 2, SAMPLE_ROWS // 4) :]
        self.width = mode(len(row) for row in self.sample)
        self.usually_filled = median_high(map(filled, self.sample))
        numbers = Counter(j for row in self.sample for j, cell in enumerate(row) if is_number(cell))
        words = Counter(j for row in self.sample for j, cell in enumerate(row) if is_word(cell))
        self.numeric = {j for j in numbers if numbers[j] >= words[j] and j < self.width}

    def where_numbers_belong(self, row: Row) -> Row:
        return [cell for j, cell in enumerate(row) if j in self.numeric]

    def has_numbers(self, row: Row) -> bool:
        return any(map(is_number, self.where_numbers_belong(row)))

    def misplaced_words(self, row: Row) -> set[Cell]:
        return set(filter(is_word, self.where_numbers_belong(row)))

    def is_comment(self, row: Row) -> bool:
        start = row[0]
        if not isinstance(start, str) or not start.startswith(("#", "//", "%")):
            return False
        is_label = 0 not in self.numeric and self.has_numbers(row) and start[1:2] != " "
        return not is_label and not is_missing(start)

    def is_prose(self, row: Row) -> bool:
        """Whether it has only words where numbers belong, and no label that other rows have."""
        is_wordy = not self.has_numbers(row) and bool(self.misplaced_words(row))
        return is_wordy and not self._repeated_cells(row)

    def _repeated_cells(self, row: Row) -> int:
        """How many of its cells occur again in their columns, as labels do and names do not."""
        others = [other for other in self.sample if other != row and len(other) == len(row)]
        return sum(any(other[j] == cell != "" for other in others) for j, cell in enumerate(row))

    def is_record(self, row: Row) -> bool:
        is_full = filled(row) >= self.usually_filled and not self.is_comment(row)
        return is_full and self.has_numbers(row) and not self.misplaced_words(row)

    def find_header(self) -> int | None:
        """The number of the row that names the columns, if one does."""
        top = dict(islice(self.grid.rows.items(), SAMPLE_ROWS))
        first = next((number for number, row in top.items() if self.is_record(row)), None)
        above = [number for number in top if first is None or number < first]
        named = [number for number in above if self._could_be_names(number, top[number])]
        if named:
            header = max(named, key=self._rank_as_header)
            if not self.numeric and 2 * self._repeated_cells(top[header]) > filled(top[header]):
                raise _unclear(header)
            numbers = list(filter(is_number, self.where_numbers_belong(top[header])))
            if not numbers or _are_years(numbers):
                return header
            if self.is_comment(top[header]):
                return None
            raise _unclear(header)
        for number in [*above, first] if first else above:
            if self._has_numbers_for_names(number, top[number]):
                return number
        return None

    def _could_be_names(self, number: int, row: Row) -> bool:
        stands_apart = self.is_comment(row) or number + 1 not in self.grid.rows
        if stands_apart and len(row) < self.usually_filled:
            return False
        # An index column has no name.
        is_wide = filled(row) + (row[0] == "") > self.usually_filled / 2
        return is_wide and (not self.numeric or bool(self.misplaced_words(row)))

    def _rank_as_header(self, number: int) -> tuple[bool, int, int, int]:
        row = self.grid.rows[number]
        distinct_names = len(set(row[: self.width]) - {""}) - filled(row[self.width :])
        if not self.numeric:
            return not self.is_comment(row), min(distinct_names, self.width - 1), -number, 0
        # Among equals, take the top of the block nearest to the data: units come below names.
        block = next(n for n in range(number, 0, -1) if n - 1 not in self.grid.rows)
        if self.grid.separator == " " and not shown(row[-1]).startswith(("(", "[")):
            # Here a title can have as many words as the table has columns.
            block = number
        return not self.is_comment(row), len(self.misplaced_words(row)), distinct_names, block

    def _has_numbers_for_names(self, number: int, row: Row) -> bool:
        """Whether the columns are named by years, or 0, 1, 2 as pandas names them."""
        if _are_years(numbers := self.where_numbers_belong(row)) and len(numbers) > 1:
            return not _are_years(self.where_numbers_belong(self.sample[-1]))
        names, counting = list(map(shown, row)), list(map(str, range(len(row))))
        if names == counting and (len(row) > 2 or "." in "".join(map(shown, self.sample[0]))):
            raise _unclear(number)
        return len(row) > 2 and names == ["", *counting[:-1]]

    def has_row_names(self, names: Row) -> bool:
        """Whether each row starts with a name that has no header cell, as R writes tables."""
        rows = [row for row in self.sample if len(row) == self.width and row[-1] != ""]
        is_one_short = len(names) == self.width - 1 and len(rows) == len(self.sample)
        # With commas, an unquoted 1,5 in every row looks just the same.
        return (
            is_one_short and self.grid.separator != "," and len({r[0] for r in rows}) == len(rows)
        )

    def why_not_data(self, number: int, row: Row, width: int) -> str | None:
        """The reason to leave out a row that lies below the header."""
        if self.is_comment(row):
            return "a comment"
        if filled(row) == 1 < self.usually_filled and any(map(is_word, row)):
            return "text in one cell and nothing else"
        stands_apart = self.grid.separator == " " or number - 1 not in self.grid.rows
        if (len(row) != width or stands_apart) and self.is_prose(row):
            return "a line of text"
        if len(row) == width:
            return None
        # Empty cells at the end are often dropped or added, but a cell lost or split in
        # the middle of a row shifts the rest into the wrong columns.
        is_aligned = all(
            is_missing(cell) or is_number(cell) == (j in self.numeric) for j, cell in enumerate(row)
        )
        if len(row) < width:
            is_complete = is_aligned and len(row) > max(self.numeric, default=0)
            return None if is_complete else f"fewer than {width} cells"
        if is_aligned and not filled(row[width:]):
            return None
        raise DataError(
            f"Row {number} has {len(row)} cells, but the table has {width} columns. Put quotation "
            f'marks around any cell that contains "{self.grid.separator}", and name every column.'
        )


def _are_years(cells: Row) -> bool:
    texts = [shown(cell) for cell in cells if cell != ""]
    if not texts or not all(re.fullmatch(r"(19|20)\d\d", text) for text in texts):
        return False
    steps = [int(b) - int(a) for a, b in pairwise(texts)]
    return all(0 < step <= 10 for step in steps) or all(0 < -step <= 10 for step in steps)


def _unclear(number: int) -> DataError:
    return DataError(f"Row {number} could be column names or data. For the names, {HEADER_HELP}.")
