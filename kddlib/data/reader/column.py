"""One column's cells, read together as numbers, dates or labels."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import timedelta
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from kddlib.data.reader.cells import (
    CURRENCY,
    MISSING,
    Cell,
    Row,
    folded,
    is_missing,
    is_number,
    moment,
    quantity,
    shown,
)
from kddlib.data.reader.errors import ask
from kddlib.models.inputs import DataError

PLAIN = re.compile(r"-?\d{1,99}(\.\d+)?")
YES = {"yes", "y", "true", "t", "ja", "oui", "sí", "si", "sim", "wahr", "vrai"}
NO = {"no", "n", "false", "f", "nein", "non", "não", "falsch", "faux"}


class Habits(NamedTuple):
    """What settles a column whose own cells leave 1,234 or 1/2/24 open."""

    sample: list[Row]
    separator: str
    decimal: str | None
    day_first: bool | None

    def likely_decimal(self, text: str) -> str | None:
        """The decimal mark in a column's text, going by the rest of the file."""
        columns = list(zip_longest(*self.sample, fillvalue=""))
        others = {marks for marks in map(_decimal_marks, columns) if len(marks) == 1}
        groups = any(_decimal_marks(it) == "," and "." in str(it) for it in columns)
        if others == {"."} or others == {","} and ("," in text or groups):
            return others.pop()
        if "," in text:
            return "." if not others and (self.separator == "," or text[0] in "$£") else None
        # Money seldom has three decimals, and 980 seldom stands beside 1.200 in such a column.
        hints_at_thousands = re.search(rf"(?m){CURRENCY}|^\d{{3}}$", text)
        is_continental = self.separator == ";" or ("," in others and self.separator != ",")
        return None if hints_at_thousands or is_continental else "."


class Column:
    def __init__(self, name: str, cells: Row, row_numbers: list[int], habits: Habits) -> None:
        self.name, self.cells, self._row_numbers, self._habits = name, cells, row_numbers, habits
        self._distinct = [cell for cell in dict.fromkeys(cells) if not is_missing(cell)]
        self._as_labels = ("it holds labels", "categories", [name])
        #: Once read, each row's number or the position of its label. NaN where it has none.
        self.values = np.empty(0)
        #: In order, with a label that means "no" first.
        self.labels: list[str] = []
        #: Sentences on how the cells were read.
        self.notes: list[str] = []

    def read(self) -> None:
        if values := self._numbers() or self._days():
            self._fill(values)
        else:
            self.read_labels()

    def read_labels(self, as_written: bool = False) -> None:
        """Read the cells as classes. Unless `as_written`, "Math" and "math" are one."""
        labels: dict[Cell, str] = {}
        with suppress(DataError):
            if not any(map(_has_unit, self._distinct)):
                labels = {cell: shown(number) for cell, number in self._numbers().items()}
        self.labels = sorted(set(labels.values()), key=float)
        if not labels:
            labels = self._spellings(as_written)
            self.labels = sorted(set(labels.values()), key=_order)
        codes = {label: code for code, label in enumerate(self.labels)}
        self._fill({cell: codes[label] for cell, label in labels.items()})

    def _fill(self, values: Mapping[Cell, float]) -> None:
        self.values = np.array(list(map(values.get, self.cells)), dtype=float)

    def _spellings(self, as_written: bool) -> dict[Cell, str]:
        """Each cell's label: the commonest way in which it is spelled."""
        counts = Counter(self.cells)
        missing = MISSING if "+" in counts else MISSING | {"-", "–"}
        cells = [cell for cell, _ in counts.most_common() if not is_missing(cell, missing)]
        words = set(map(folded, cells))
        is_yes_no = words <= YES | NO and bool(words & YES and words & NO)
        commonest: dict[object, str] = {}
        labels: dict[Cell, str] = {}
        for cell in cells:
            key = shown(cell) if as_written else folded(cell) in YES if is_yes_no else folded(cell)
            labels[cell] = label = commonest.setdefault(key, shown(cell))
            if label == shown(cell):
                continue
            # Case can be all that tells short codes apart, as in the genotypes Aa and aa.
            if len(label) <= 2 and not is_yes_no:
                problem = f'`{self.name}` has both "{label}" and "{cell}". Spell them alike.'
                raise DataError(ask(problem, ("they differ", "categories", [self.name])))
            self.notes.append(f'In `{self.name}`, "{shown(cell)}" was read as "{label}".')
        return labels

    def _numbers(self) -> dict[Cell, float]:
        """Each cell's number. Nothing for a column of words."""
        cells = self._distinct
        # Most columns are plain, and quick to read. One with only cells like 1.234 is not.
        texts = [cell for cell in cells if isinstance(cell, str)]
        points = [text for text in texts if "." in text]
        if all(map(PLAIN.fullmatch, texts)) and not (points and _all_read(points, ",")):
            return {cell: float(cell) for cell in cells}
        if not (marks := _decimal_marks(cells)):
            self._refuse_mixture()
            return {}
        decimal = self._settle_decimal(texts) if len(marks) > 1 else marks
        found = {cell: it for cell in cells if (it := quantity(cell, decimal))}
        examples = {it.unit: cell for cell, it in found.items()}
        units = sorted(filter(None, examples))
        # A forgotten $ changes nothing, but 12 beside 12% or 12k might.
        if len(examples) > 1 and not (len(units) == 1 and re.fullmatch(CURRENCY, units[0])):
            first, second, *_ = map(self._locate, examples.values())
            problem = f"`{self.name}` mixes units: {first}, but {second}. Write them in one unit."
            raise DataError(ask(problem, self._as_labels))
        if units == ["%"]:
            self.notes.append(f"In `{self.name}`, 100% was read as 1, as a spreadsheet stores it.")
            return {cell: it.value / 100 for cell, it in found.items()}
        self.notes += [f"`{self.name}` is in {unit}." for unit in units]
        return {cell: it.value for cell, it in found.items()}

    def _settle_decimal(self, texts: list[str]) -> str:
        if not (cell := next((text for text in texts if "," in text or "." in text), "")):
            return "."
        value = {mark: shown(it.value) for mark in ".," if (it := quantity(cell, mark))}
        choices = {mark: (f"it is {value[mark]}", "decimal", mark) for mark in ".,"}
        if not (decimal := self._habits.decimal or self._habits.likely_decimal("\n".join(texts))):
            problem = f"In `{self.name}`, {self._locate(cell)} could be {value['.']} or "
            raise DataError(ask(f"{problem}{value[',']}.", *choices.values()))
        del choices[decimal]
        note = f'In `{self.name}`, "{cell}" was read as {value[decimal]}.'
        self.notes.append(ask(note, *choices.values()))
        return decimal

    def _refuse_mixture(self) -> None:
        """Numbers with a few other cells among them must not pass for categories."""
        cells = self._distinct
        if any(is_number(cell) and not _has_unit(cell) for cell in cells):
            self._refuse({cell for cell in cells if not is_number(cell)}, "number")
            point, comma = (next(c for c in cells if not quantity(c, mark)) for mark in ",.")
            raise DataError(
                f"`{self.name}` mixes decimal points, as in {self._locate(point)}, with decimal "
                f"commas, as in {self._locate(comma)}. Write all its numbers one way."
            )

    def _refuse(self, strays: set[Cell], kind: str) -> None:
        if rows := [i for i, cell in enumerate(self.cells) if cell in strays]:
            one, many = f"a cell that is not a {kind},", f"cells that are not {kind}s, first"
            problem = (
                f"`{self.name}` has {f'{len(rows):,} {many}' if len(rows) > 1 else one} "
                f"{self._locate(self.cells[rows[0]])}. Fix such cells, or pick another column."
            )
            drop = [("leave such rows out", "drop", [self._row_numbers[i] for i in rows])]
            raise DataError(ask(problem, self._as_labels, *drop * (len(rows) <= 20)))

    def _days(self) -> dict[Cell, float]:
        """Each cell's days since the first date. Nothing for a column without dates."""
        cells, chosen = self._distinct, self._habits.day_first
        if 2 * sum(bool(moment(c, True) or moment(c, False)) for c in cells[:9]) <= len(cells[:9]):
            return {}
        orders = [True, False] if chosen is None else [chosen]
        readings = [{cell: it for cell in cells if (it := moment(cell, o))} for o in orders]
        dates, other = max(readings, key=len), min(reversed(readings), key=len)
        self._refuse(set(cells) - set(dates), "date")
        if len(other) == len(dates) and other != dates:
            cell = next(cell for cell in cells if dates[cell] != other[cell])
            choices = ("day first", "day_first", True), ("month first", "day_first", False)
            problem = f"In `{self.name}`, {self._locate(cell)} could start with the day or month."
            raise DataError(ask(problem, *choices))
        start = min(dates.values()).replace(hour=0, minute=0, second=0, microsecond=0)
        self.notes.append(f"`{self.name}` counts days from {start.date()}.")
        self.name += f" (days from {start.date()})"
        return {cell: (date - start) / timedelta(days=1) for cell, date in dates.items()}

    def _locate(self, cell: Cell) -> str:
        return f'"{shown(cell)[:60]}" in row {self._row_numbers[self.cells.index(cell)]}'


def _decimal_marks(cells: Iterable[Cell]) -> str:
    """Those with which all the cells are numbers."""
    return "".join(mark for mark in ".," if _all_read(cells, mark))


def _all_read(cells: Iterable[Cell], decimal: str) -> bool:
    return all(quantity(cell, decimal) or is_missing(cell) for cell in cells)


def _has_unit(cell: Cell) -> bool:
    """Whether letters follow a number, as they also do in labels such as "4 doors" or "3B"."""
    found = quantity(cell, ".") or quantity(cell, ",")
    return bool(found and found.unit and not re.fullmatch(f"%|{CURRENCY}", found.unit))


def _order(label: str) -> tuple[bool, str, str]:
    key = folded(label)
    is_negative = key in NO | {"-", "none"} or key.startswith(("no ", "not ", "non-"))
    return not is_negative, key, label
