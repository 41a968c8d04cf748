"""One column's cells, read together as numbers or as labels."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple

from kddlib.data.cells import (
    CURRENCY,
    MISSING,
    Cell,
    Quantity,
    folded,
    is_missing,
    is_number,
    quantity,
    shown,
)
from kddlib.models.inputs import DataError

YES = {"yes", "y", "true", "t", "ja", "oui", "sí", "si", "sim", "wahr", "vrai"}
NO = {"no", "n", "false", "f", "nein", "non", "não", "falsch", "faux"}


def listed(labels: Sequence[str], most: int = 10) -> str:
    return ", ".join(f'"{label}"' for label in labels[:most]) + (", …" * (len(labels) > most))


class Habits:
    """How a file writes its numbers, for a column whose own cells leave 1,234 or 1.234 open."""

    def __init__(self, rows: list[list[Cell]], separator: str, decimal: str | None) -> None:
        self.separator, self.chosen = separator, decimal
        self.decimals: set[str] = set()
        self.groups_with_points = False
        for column in zip_longest(*rows, fillvalue=""):
            texts = [cell for cell in column if isinstance(cell, str) and not is_missing(cell)]
            marks = [mark for mark in ".," if all(quantity(text, mark) for text in texts)]
            if len(marks) == 1:
                self.decimals.add(marks[0])
                self.groups_with_points |= marks == [","] and any("." in text for text in texts)

    def decimal(self, texts: list[str]) -> str | None:
        """The decimal mark in cells that can be read with either, or None if it is unclear."""
        if self.chosen or self.decimals == {"."}:
            return self.chosen or "."
        if any("," in text for text in texts):
            if self.decimals:
                return "," if self.decimals == {","} else None
            return "." if self.separator == "," or texts[0].startswith(("$", "£")) else None
        if self.groups_with_points and self.decimals == {","}:
            return ","
        # Money seldom has three decimals, and 980 seldom stands beside 1.200 in such a column.
        hints_at_thousands = any(re.search(rf"{CURRENCY}|^\d{{3}}$", text) for text in texts)
        is_continental = self.separator == ";" or ("," in self.decimals and self.separator != ",")
        return None if hints_at_thousands or is_continental else "."


class Labels(NamedTuple):
    #: Each row's label, or None where it is missing.
    values: list[str | None]
    #: In order, with a label that means "no" first.
    distinct: list[str]


@dataclass
class Column:
    name: str
    cells: list[Cell]
    row_numbers: list[int]
    habits: Habits
    #: Sentences on how the cells were read.
    notes: list[str] = field(default_factory=list)

    def numbers(self) -> list[float | None] | None:
        """Each row's number, None where it is missing. None altogether for a column of words."""
        cells = [cell for cell in dict.fromkeys(self.cells) if not is_missing(cell)]
        readings = {".": [quantity(cell, ".") for cell in cells]}
        has_marks = any(isinstance(cell, str) and ("," in cell or "." in cell) for cell in cells)
        if has_marks and all(quantity(cell, ",") for cell in cells):
            readings[","] = [quantity(cell, ",") for cell in cells]
        complete = {mark: list(filter(None, read)) for mark, read in readings.items() if all(read)}
        if not complete:
            self._refuse_stray_cells(cells)
            return None
        decimal = self._settle_decimal(cells, complete) if len(complete) > 1 else min(complete)
        scale = self._scale(dict(zip(cells, complete[decimal], strict=True)))
        values = (found.value / scale for found in complete[decimal])
        return list(map(dict(zip(cells, values, strict=True)).get, self.cells))

    def labels(self, as_written: bool = False) -> Labels:
        """The cells as classes. Unless `as_written`, "Math" and "math" are one."""
        with suppress(DataError):
            if (numbers := self.numbers()) and not any(map(_has_unit, set(self.cells))):
                values = [None if number is None else shown(number) for number in numbers]
                return Labels(values, sorted(filter(None, set(values)), key=float))
        counts = Counter(self.cells)
        missing = MISSING if "+" in counts else MISSING | {"-", "–"}
        cells = [cell for cell, _ in counts.most_common() if not is_missing(cell, missing)]
        is_yes_no = all(folded(cell) in YES | NO for cell in cells) and not as_written
        is_yes_no &= {folded(cell) in YES for cell in cells} == {True, False}
        spellings: dict[object, str] = {}
        labels: dict[Cell, str] = {}
        for cell in cells:
            key = folded(cell) in YES if is_yes_no else shown(cell) if as_written else folded(cell)
            labels[cell] = label = spellings.setdefault(key, shown(cell))
            if label != shown(cell):
                self._merge(shown(cell), label, is_safe=is_yes_no or len(label) > 2)
        return Labels(list(map(labels.get, self.cells)), sorted(spellings.values(), key=_order))

    def _merge(self, spelling: str, label: str, is_safe: bool) -> None:
        # Case can be all that tells short codes apart, as in the genotypes Aa and aa.
        if not is_safe:
            raise DataError(
                f'`{self.name}` has both "{label}" and "{spelling}". Spell them alike, or '
                f"{self._as_categories} to keep them apart."
            )
        self.notes.append(f'In `{self.name}`, "{spelling}" was read as "{label}".')

    def _refuse_stray_cells(self, cells: list[Cell]) -> None:
        """Numbers with a few other cells among them must not pass for categories."""
        if not any(is_number(cell) and not _has_unit(cell) for cell in cells):
            return
        if strays := {cell for cell in cells if not is_number(cell)}:
            count = sum(cell in strays for cell in self.cells)
            what = f"{count:,} cells that are not numbers, first"
            raise DataError(
                f"`{self.name}` has {what if count > 1 else 'a cell that is not a number,'} "
                f"{self._locate(next(cell for cell in cells if cell in strays))}. Fix or empty "
                f"such cells, or pick another column. If it holds labels, {self._as_categories}."
            )
        point, comma = (next(c for c in cells if not quantity(c, mark)) for mark in ",.")
        raise DataError(
            f"`{self.name}` mixes decimal points, as in {self._locate(point)}, with decimal "
            f"commas, as in {self._locate(comma)}. Write all its numbers one way."
        )

    def _settle_decimal(self, cells: list[Cell], readings: dict[str, list[Quantity]]) -> str:
        pairs = zip(cells, readings["."], readings[","], strict=True)
        cell, by_point, by_comma = next(pair for pair in pairs if pair[1] != pair[2])
        value = {".": shown(by_point.value), ",": shown(by_comma.value)}
        decimal = self.habits.decimal([text for text in cells if isinstance(text, str)])
        if decimal is None:
            raise DataError(
                f"In `{self.name}`, {self._locate(cell)} could be {value['.']} or {value[',']}. "
                'Pass decimal="." for the first or decimal="," for the second, or save the file '
                "as .xlsx."
            )
        other = "," if decimal == "." else "."
        self.notes.append(
            f'In `{self.name}`, "{cell}" was read as {value[decimal]}. '
            f'If it means {value[other]}, pass decimal="{other}".'
        )
        return decimal

    def _scale(self, quantities: dict[Cell, Quantity]) -> float:
        """What to divide by, once it is certain that the column has a single unit."""
        examples = {found.unit: cell for cell, found in quantities.items()}
        units = sorted(filter(None, examples))
        # A forgotten $ changes nothing, but 12 beside 12% or 12k might.
        if len(examples) > 1 and not (len(units) == 1 and re.fullmatch(CURRENCY, units[0])):
            first, second, *_ = map(self._locate, examples.values())
            raise DataError(
                f"`{self.name}` mixes units: {first}, but {second}. Write all its numbers in "
                f"one unit. If it holds labels, {self._as_categories}."
            )
        if units == ["%"]:
            self.notes.append(f"In `{self.name}`, 100% was read as 1, as a spreadsheet stores it.")
            return 100
        self.notes += [f"`{self.name}` is in {unit}." for unit in units]
        return 1

    def _locate(self, cell: Cell) -> str:
        return f'"{shown(cell)[:60]}" in row {self.row_numbers[self.cells.index(cell)]}'

    @property
    def _as_categories(self) -> str:
        return f'pass categories=["{self.name}"]'


def _has_unit(cell: Cell) -> bool:
    """Whether letters follow a number, as they also do in labels such as "4 doors" or "3B"."""
    found = quantity(cell, ".") or quantity(cell, ",")
    return bool(found and found.unit and not re.fullmatch(f"%|{CURRENCY}", found.unit))


def _order(label: str) -> tuple[bool, str, str]:
    key = folded(label)
    is_negative = key in NO | {"-", "none"} or key.startswith(("no ", "not ", "non-"))
    return not is_negative, key, label
