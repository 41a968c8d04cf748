"""Where the table sits among a file's rows: its header, its data and everything else."""

import re
from collections import Counter
from itertools import islice, pairwise
from statistics import median_high, mode

from kddlib.data.reader.cells import Row, filled, is_missing, is_number, is_word, shown
from kddlib.data.reader.errors import ask
from kddlib.data.reader.sources import Grid
from kddlib.models.inputs import DataError

SAMPLE_ROWS = 200


class Layout:
    """What most rows look like, and how a given row compares with that."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        rows = [row for row in grid.rows.values() if str(row[0])[:2] != "# "][:SAMPLE_ROWS]
        rows = [row for row in rows if filled(row) > 1] or rows or [[""]]
        # Titles are at the top, so the lower half is the better guide to the table.
        self.sample = rows[min(len(rows) // 2, SAMPLE_ROWS // 4) :]
        self.width = mode(len(row) for row in self.sample)
        self.usually_filled = median_high(map(filled, self.sample))
        numbers = Counter(j for row in self.sample for j, cell in enumerate(row) if is_number(cell))
        words = Counter(j for row in self.sample for j, cell in enumerate(row) if is_word(cell))
        self.numeric = {j for j in numbers if numbers[j] >= words[j] and j < self.width}

    def _numbers(self, row: Row) -> Row:
        return [cell for j, cell in enumerate(row) if j in self.numeric and is_number(cell)]

    def _misplaced_words(self, row: Row) -> int:
        return len({cell for j, cell in enumerate(row) if j in self.numeric and is_word(cell)})

    def _repeated_cells(self, row: Row) -> int:
        """How many of its cells occur again in their columns, as labels do and names do not."""
        others = [other for other in self.sample if other != row and len(other) == len(row)]
        return sum(any(other[j] == cell != "" for other in others) for j, cell in enumerate(row))

    def _is_comment(self, row: Row) -> bool:
        if not (start := str(row[0])).startswith(("#", "//", "%")) or is_missing(start):
            return False
        return 0 in self.numeric or start[1:2] == " " or not self._numbers(row)

    def find_header(self) -> int | None:
        """The number of the row that names the columns, if one does."""
        named: list[int] = []
        for number, row in islice(self.grid.rows.items(), SAMPLE_ROWS):
            numbers, has_words = self._numbers(row), self._misplaced_words(row) > 0
            if self._is_comment(row) and (numbers or len(row) < self.usually_filled):
                continue
            if numbers and not has_words and filled(row) + (row[0] == "") >= self.usually_filled:
                if not named and self._has_numbers_for_names(number, row):
                    return number
                break
            is_title = len(row) < self.usually_filled and number + 1 not in self.grid.rows
            # An index column has no name.
            is_wide = filled(row) + (row[0] == "") > self.usually_filled / 2
            if is_wide and not is_title and (has_words or not self.numeric):
                named.append(number)
        if not named:
            return None
        row = self.grid.rows[header := max(named, key=self._rank_as_header)]
        looks_like_labels = not self.numeric and 2 * self._repeated_cells(row) > filled(row)
        if looks_like_labels or self._numbers(row) and not _are_years(self._numbers(row)):
            raise _unclear(header)
        return header

    def _rank_as_header(self, number: int) -> tuple[int, ...]:
        row = self.grid.rows[number]
        names = len(set(row[: self.width]) - {""}) - filled(row[self.width :])
        if not self.numeric:
            return not self._is_comment(row), min(names, self.width - 1), -number
        # Among equals, take the top of the block nearest to the data: units come below names.
        block = next(n for n in range(number, 0, -1) if n - 1 not in self.grid.rows)
        if self.grid.separator == " " and not shown(row[-1]).startswith(("(", "[")):
            # Here a title can have as many words as the table has columns.
            block = number
        return not self._is_comment(row), self._misplaced_words(row), names, block

    def _has_numbers_for_names(self, number: int, row: Row) -> bool:
        """Whether the columns are named by years, or 0, 1, 2 as pandas names them."""
        names, counting = list(map(shown, row)), list(map(str, range(len(row))))
        if names == counting and (len(row) > 2 or "." in "".join(map(shown, self.sample[0]))):
            raise _unclear(number)
        if len(years := self._numbers(row)) > 1 and _are_years(years):
            return not _are_years(self._numbers(self.sample[-1]))
        return len(row) > 2 and names == ["", *counting[:-1]]

    def has_row_names(self, names: Row) -> bool:
        """Whether each row starts with a name that has no header cell, as R writes tables."""
        starts = {row[0] for row in self.sample if len(row) == len(names) + 1 and row[-1] != ""}
        # With commas, an unquoted 1,5 in every row looks just the same.
        return len(starts) == len(self.sample) and self.grid.separator != ","

    def why_not_data(self, number: int, row: Row, width: int, is_first: bool) -> str | None:
        """The reason to leave out a row that lies below the header."""
        if self._is_comment(row):
            return "a comment"
        if filled(row) == 1 < self.usually_filled and any(map(is_word, row)):
            return "text in one cell and nothing else"
        stands_apart = is_first or self.grid.separator == " " or number - 1 not in self.grid.rows
        is_wordy = (len(row) != width or stands_apart) and not self._numbers(row)
        if is_wordy and self._misplaced_words(row) and not self._repeated_cells(row):
            return "a line of text, such as units or a footnote"
        if len(row) == width:
            return None
        # Empty cells at the end are often dropped or added, but a cell lost or split in
        # the middle of a row shifts the rest into the wrong columns.
        is_aligned = all(
            is_missing(cell) or is_number(cell) == (j in self.numeric) for j, cell in enumerate(row)
        )
        if is_aligned and len(row) > max(self.numeric, default=0) and not filled(row[width:]):
            return None
        if len(row) < width:
            return f"fewer than {width} cells"
        problem = (
            f"Row {number} has {len(row)} cells, but the table has {width} columns. Put quotation "
            f'marks around any cell that contains "{self.grid.separator}", and name every column.'
        )
        raise DataError(ask(problem, ("leave it out", "drop", [number])))


def _are_years(cells: Row) -> bool:
    years = [int(text) for text in map(shown, cells) if re.fullmatch(r"(19|20)\d\d", text)]
    return 0 < len(years) == len(cells) and all(0 < abs(b - a) <= 10 for a, b in pairwise(years))


def _unclear(number: int) -> DataError:
    choices = ("it holds the names", "header", number), ("it is data", "header", False)
    return DataError(ask(f"Row {number} could be column names or data.", *choices))
