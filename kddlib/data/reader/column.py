"""One column's cells, and how they are read as numbers with one decimal mark and one unit."""

import re
from collections.abc import Sequence, Set
from itertools import zip_longest

import numpy as np

from kddlib.data.reader.cells import CURRENCY, Cell, Row, has_unit, is_missing, quantity, shown
from kddlib.data.reader.errors import Choice, ask
from kddlib.data.reader.layout import Layout
from kddlib.models.inputs import Array, DataError

PLAIN = re.compile(r"-?\d{1,99}(\.\d+)?")


class Column:
    def __init__(self, name: str, cells: Row, row_numbers: list[int], layout: Layout) -> None:
        self.name, self.cells, self.row_numbers, self.layout = name, cells, row_numbers, layout
        self.distinct = [cell for cell in dict.fromkeys(cells) if not is_missing(cell)]
        #: Once read, each row's number, or the position of its label in `labels`.
        self.values = np.empty(0)
        self.labels: list[str] = []
        self.label_of: dict[Cell, str] = {}
        #: Sentences on how the cells were read.
        self.notes: list[str] = []

    def has(self, label: str) -> Array:
        return np.equal(self.values, self.labels.index(label)).astype(float)

    def numbers(self) -> dict[Cell, float]:
        """Each cell's number. Nothing for a column of words."""
        texts = [cell for cell in self.distinct if isinstance(cell, str)]
        # Most columns are plain, and quick to read. One with only cells like 1.234 is not.
        points = [text for text in texts if "." in text]
        if all(map(PLAIN.fullmatch, texts)) and not (points and "," in _decimal_marks(points)):
            return {cell: float(cell) for cell in self.distinct}
        if marks := _decimal_marks(texts):
            return self._in_one_unit(self._settle_decimal(texts) if len(marks) > 1 else marks)
        words = {text for text in texts if not _decimal_marks([text])}
        if all(cell in words or has_unit(cell) for cell in self.distinct):
            return {}
        self.refuse_strays(words, "number")
        point, comma = (self.locate(next(t for t in texts if not quantity(t, m))) for m in ",.")
        raise self._refusal(f"mixes decimal points, {point}, with commas, {comma}. Use one kind.")

    def _in_one_unit(self, decimal: str) -> dict[Cell, float]:
        found = {cell: it for cell in self.distinct if (it := quantity(cell, decimal))}
        examples = {it.unit: cell for cell, it in found.items()}
        unit = max(examples)
        # A forgotten $ changes nothing, but 12 beside 12% or 12k might.
        if len(examples.keys() - {""} if re.fullmatch(CURRENCY, unit) else examples) > 1:
            first, second, *_ = map(self.locate, examples.values())
            raise self._refusal(f"mixes units: {first}, but {second}. Write them in one unit.")
        if unit == "%":
            self.notes.append(f"In `{self.name}`, 100% was read as 1, as a spreadsheet stores it.")
        elif unit:
            self.notes.append(f"`{self.name}` is in {unit}.")
        return {cell: it.value / (100 if unit == "%" else 1) for cell, it in found.items()}

    def _settle_decimal(self, texts: list[str]) -> str:
        """The decimal mark of a column whose cells can all be read both ways."""
        if not (cell := next((text for text in texts if "," in text or "." in text), "")):
            return "."
        value = {mark: shown(it.value) for mark in ".," if (it := quantity(cell, mark))}
        choices = {mark: (f"it is {value[mark]}", "decimal", mark) for mark in ".,"}
        if not (decimal := self.layout.options.decimal or self._likely_decimal("\n".join(texts))):
            problem = f"{self.locate(cell)} could be {value['.']} or {value[',']}."
            raise DataError(ask(f"In `{self.name}`, {problem}", *choices.values()))
        other = choices["," if decimal == "." else "."]
        self.notes.append(ask(f'In `{self.name}`, "{cell}" was read as {value[decimal]}.', other))
        return decimal

    def _likely_decimal(self, text: str) -> str | None:
        """What the file's other columns and its separator suggest."""
        separator = self.layout.grid.separator
        columns = list(zip_longest(*self.layout.sample, fillvalue=""))
        others = set(map(_decimal_marks, columns)) & {".", ","}
        points_group_digits = any(_decimal_marks(it) == "," and "." in str(it) for it in columns)
        if others == {"."} or (others == {","} and ("," in text or points_group_digits)):
            return others.pop()
        if "," in text:
            return "." if not others and (separator == "," or text[0] in "$£") else None
        # Money seldom has three decimals, and 980 seldom stands beside 1.200 in such a column.
        hints_at_thousands = re.search(rf"(?m){CURRENCY}|^\d{{3}}$", text)
        is_continental = separator == ";" or ("," in others and separator != ",")
        return None if hints_at_thousands or is_continental else "."

    def refuse_strays(self, strays: Set[Cell], kind: str) -> None:
        """Numbers or dates with a few other cells among them must not pass for categories."""
        if rows := [i for i, cell in enumerate(self.cells) if cell in strays]:
            many = f"{len(rows):,} cells that are not {kind}s, first"
            count = many if len(rows) > 1 else f"a cell that is not a {kind},"
            problem = f"has {count} {self.locate(self.cells[rows[0]])}. Fix such cells, or pick"
            drop = [("leave such rows out", "drop", [self.row_numbers[i] for i in rows])]
            raise self._refusal(f"{problem} another column.", *(drop if len(rows) <= 20 else []))

    def _refusal(self, problem: str, *choices: Choice) -> DataError:
        as_labels = ("it holds labels", "categories", [self.name])
        return DataError(ask(f"`{self.name}` {problem}", as_labels, *choices))

    def locate(self, cell: Cell) -> str:
        return f'"{shown(cell)[:60]}" in row {self.row_numbers[self.cells.index(cell)]}'


def _decimal_marks(cells: Sequence[Cell]) -> str:
    """Those with which all the cells are numbers."""
    return "".join(mark for mark in ".," if all(quantity(c, mark) or is_missing(c) for c in cells))
