"""Rows that sum up the others, and so are not data.

A label alone proves little: "Total" is also a kind of eclipse, "Average" a rating, "Max" a name.
"""

import math
import re
from collections import defaultdict

from kddlib.data.cells import is_number, quantity, shown
from kddlib.data.layout import Layout, Row, filled

TOTAL = re.compile(r"(?i)(.+ |sub-?)?totals?:?|(sum|summe|gesamt|suma|somme|totaal|totale):?")
STATISTIC = re.compile(r"(?i)(total|sum|all|mean|average|avg|median|min|max|sd|std|count)\b.*")
FOOT_ROWS = 6
#: In fewer rows, the last can equal the sum of the others by chance: 1, 2, 3, 6.
ROWS_TO_TRUST_A_SUM = 5


def find_totals(rows: dict[int, Row], layout: Layout) -> set[int]:
    """The numbers of the rows that hold totals, subtotals or averages."""
    first_text = next((j for j in range(layout.width) if j not in layout.numeric), 0)
    labels = {number: _label(row[: first_text + 1]) for number, row in rows.items()}
    totals = _labelled_totals(rows, labels, layout)
    numbers = list(rows)
    for number in numbers[1:][-FOOT_ROWS:]:
        row, label = rows[number], labels[number]
        above = [rows[n] for n in numbers if n < number and n not in totals]
        columns = [j for j in layout.numeric if j < len(row) and is_number(row[j])]
        if STATISTIC.fullmatch(label) and list(labels.values()).count(label) == 1:
            is_mean = label.lower().startswith(("mean", "av"))
            is_summary = number - 1 in totals or label in layout.misplaced_words(row)
            is_summary |= bool(columns) and all(_sums_up(row, above, j, is_mean) for j in columns)
        else:
            has_gaps = filled(row) < layout.usually_filled
            is_telling = len(above) >= ROWS_TO_TRUST_A_SUM and len(columns) > 1
            is_summary = number == numbers[-1] and bool(columns) and (has_gaps or is_telling)
            is_summary = is_summary and all(_sums_up(row, above, j) for j in columns)
        if is_summary:
            totals.add(number)
    return totals


def _label(cells: Row) -> str:
    texts = (cell for cell in cells if isinstance(cell, str) and cell[:1].isalpha())
    return next(texts, "")


def _labelled_totals(rows: dict[int, Row], labels: dict[int, str], layout: Layout) -> set[int]:
    adds_up: dict[str, dict[int, bool]] = defaultdict(dict)
    block: list[Row] = []
    for number, row in rows.items():
        if TOTAL.fullmatch(labels[number]):
            sums = (_sums_up(row, block, j) for j in layout.numeric if j < len(row))
            adds_up[labels[number]][number] = any(sums) or bool(layout.misplaced_words(row))
            block = []
        else:
            block.append(row)
    edges = {*list(rows)[:1], *list(rows)[-1:]}
    totals: set[int] = set()
    for label, verdicts in adds_up.items():
        first, *repeats = verdicts
        stands_out = not repeats and (first in edges or not layout.is_record(rows[first]))
        mostly_adds_up = 2 * sum(verdicts.values()) >= len(verdicts)
        if stands_out or mostly_adds_up or label.lower().startswith(("sub", "grand ")):
            totals.update(verdicts)
    return totals


def _sums_up(row: Row, above: list[Row], j: int, as_mean: bool = False) -> bool:
    """Whether cell j is the sum, or the mean, of the cells above it."""
    for decimal in ".,":
        if (given := quantity(row[j], decimal)) and given.value:
            values = [found.value for other in above if (found := quantity(other[j], decimal))]
            expected = sum(values) / (len(values) if as_mean and values else 1)
            digits = len(shown(given.value).partition(".")[2])
            if len(values) > 1 and math.isclose(given.value, round(expected, digits), rel_tol=1e-6):
                return True
    return False
