"""Where the table sits among a file's rows: its header, its data and everything else."""

import re
from collections import Counter
from itertools import islice, pairwise
from statistics import median_high, mode

from kddlib.data.reader.cells import Row, filled, has_unit, is_missing, is_number, is_word, shown
from kddlib.data.reader.errors import ask
from kddlib.data.reader.sources import Grid, Options
from kddlib.models.inputs import DataError

SAMPLE_ROWS = 200


class Layout:
    """What most rows look like, and how a given row compares with that."""

    def __init__(self, grid: Grid, options: Options) -> None:
        self.grid, self.options = grid, options
        uncommented = (row for row in grid.rows.values() if not str(row[0]).startswith("# "))
        rows = list(islice(uncommented, SAMPLE_ROWS))
        rows = [row for row in rows if filled(row) > 1] or rows or [[""]]
        # Titles are at the top, so the lower rows are the better guide to the table.
        self.sample = rows[min(len(rows) // 2, SAMPLE_ROWS // 4) :]
        self.width = mode(map(len, self.sample))
        self.usually_filled = median_high(map(filled, self.sample))
        numbers = Counter(j for row in self.sample for j, cell in enumerate(row) if is_number(cell))
        words = Counter(j for row in self.sample for j, cell in enumerate(row) if is_word(cell))
        #: The positions of the columns that mostly hold numbers.
        self.numeric = {j for j in numbers if numbers[j] >= words[j] and j < self.width}

    def find_header(self) -> int | None:
        """The number of the row that names the columns: the likeliest one above the data."""
        candidates: list[int] = []
        for number, row in islice(self.grid.rows.items(), SAMPLE_ROWS):
            numbers, words = self._numbers(row), self._words_for_numbers(row)
            # An index column has no name.
            cells = filled(row) + (row[0] == "")
            is_short = len(row) < self.usually_filled
            if self._is_comment(row) and (numbers or is_short):
                continue
            if numbers and not words and cells >= self.usually_filled:
                if not candidates and self._has_numbers_for_names(row):
                    candidates.append(number)
                break
            is_title = is_short and number + 1 not in self.grid.rows
            if 2 * cells > self.usually_filled and not is_title and (words or not self.numeric):
                candidates.append(number)
        header = max(candidates, key=self._rank_as_header, default=None)
        if header and self._could_be_data(self.grid.rows[header]):
            choices = ("it holds the names", "header", header), ("it is data", "header", False)
            raise DataError(ask(f"Row {header} could be column names or data.", *choices))
        return header

    def _has_numbers_for_names(self, row: Row) -> bool:
        """Whether a row is like `0,1,2`, `,0,1`, `Name,1,2,3`, `Town,2020,2021` or `Name,100m`."""
        numbers, last = self._numbers(row), self._numbers(self.sample[-1])
        is_numbered = _counts(row, 0) and (len(row) > 2 or "." in "".join(map(shown, last)))
        is_indexed = row[0] == "" and len(row) > 2 and _counts(row[1:], 0)
        is_labelled = len(row) > len(numbers) > 2 and _counts(numbers, 1)
        has_years = len(numbers) > 1 and _are_years(numbers) and not _are_years(last)
        has_units = all(map(has_unit, numbers)) and not any(map(has_unit, last))
        return is_numbered or is_indexed or is_labelled or has_years or has_units

    def _rank_as_header(self, number: int) -> tuple[int, ...]:
        row = self.grid.rows[number]
        names = len(set(row[: self.width]) - {""}) - filled(row[self.width :])
        if not self.numeric:
            return not self._is_comment(row), min(names, self.width - 1), -number
        # Of equals, the first after an empty row wins, since units come below names. But where
        # spaces separate, a title can have as many words as there are columns, so the last wins.
        place = next(n for n in range(number, 0, -1) if n - 1 not in self.grid.rows)
        if self.grid.separator == " " and not shown(row[-1]).startswith(("(", "[")):
            place = number
        return not self._is_comment(row), self._words_for_numbers(row), names, place

    def _could_be_data(self, row: Row) -> bool:
        if numbers := self._numbers(row):
            return not _are_years(numbers) and not (row[0] == "" and _counts(row[1:], 0))
        return not self.numeric and 2 * self._repeated_cells(row) > filled(row)

    def why_not_data(self, number: int, row: Row, width: int, is_first: bool) -> str | None:
        """The reason to leave out a row that lies below the header."""
        if self._is_comment(row):
            return "a comment"
        if filled(row) == 1 < self.usually_filled and any(map(is_word, row)):
            return "text in one cell and nothing else"
        stands_apart = is_first or self.grid.separator == " " or number - 1 not in self.grid.rows
        is_text = (stands_apart or len(row) != width) and not self._numbers(row)
        if is_text and self._words_for_numbers(row) and not self._repeated_cells(row):
            return "a line of text, such as units or a footnote"
        if len(row) == width:
            return None
        # Empty cells at the end come and go, but one lost or split in the middle shifts numbers.
        fits = (is_missing(it) or is_number(it) == (j in self.numeric) for j, it in enumerate(row))
        if all(fits) and len(row) > max(self.numeric, default=0) and not filled(row[width:]):
            return None
        if len(row) < width:
            return f"fewer than {width} cells"
        problem = (
            f"Row {number} has {len(row)} cells, but the table has {width} columns. Put quotation "
            f'marks around any cell that contains "{self.grid.separator}", and name every column.'
        )
        raise DataError(ask(problem, ("leave it out", "drop", [number])))

    def _is_comment(self, row: Row) -> bool:
        if not (start := str(row[0])).startswith(("#", "//", "%")) or is_missing(start):
            return False
        return 0 in self.numeric or start[1:2] == " " or not self._numbers(row)

    def _numbers(self, row: Row) -> Row:
        return [cell for j, cell in enumerate(row) if j in self.numeric and is_number(cell)]

    def _words_for_numbers(self, row: Row) -> int:
        return len({cell for j, cell in enumerate(row) if j in self.numeric and is_word(cell)})

    def _repeated_cells(self, row: Row) -> int:
        """How many of its cells occur again in their columns, as labels do and names do not."""
        others = [other for other in self.sample if other != row and len(other) == len(row)]
        return sum(any(other[j] == cell != "" for other in others) for j, cell in enumerate(row))


def find_second_table(rows: dict[int, Row], header: int | None) -> int | None:
    """The row below a table with its names reordered, or apart, with new names over numbers."""
    names: list[str] = []
    has_table = False
    for number, row in rows.items():
        if header and number < header:
            continue
        is_apart = not has_table or filled(rows.get(number - 1, [])) < 2
        # The same names in another order start a table even with no empty row above them.
        if is_apart or (row and str(row[0]).lower() in names):
            cells = [str(cell).lower() for cell in row if cell != ""]
            if has_table and cells != names and sorted(cells) == sorted(names):
                return number
        if is_apart:
            # A row of units may come between the names and their numbers.
            below = max(rows.get(number + 1, []), rows.get(number + 2, []), key=_count_numbers)
            is_names = all(map(is_word, cells)) and len(set(cells)) >= max(2, filled(below) - 1)
            if is_names and _count_numbers(below) and not str(row[0]).startswith("#"):
                if has_table and cells != names:
                    return number
                names = names or cells
            # A name and a value in each row could be a list of settings above the table.
            is_data = _count_numbers(row) >= (1 if filled(row) > 2 else 2)
            has_table = has_table or (bool(names) and is_data)
    return None


def _count_numbers(row: Row) -> int:
    return sum(map(is_number, row))


def _counts(cells: Row, start: int) -> bool:
    return all(shown(cell) == str(count) for count, cell in enumerate(cells, start))


def _are_years(cells: Row) -> bool:
    years = [int(text) for text in map(shown, cells) if re.fullmatch(r"(19|20)\d\d", text)]
    return 0 < len(years) == len(cells) and all(0 < abs(b - a) <= 10 for a, b in pairwise(years))
