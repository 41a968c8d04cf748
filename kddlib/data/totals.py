"""Rows that sum up the others, and so are not data."""

import math
import re

from kddlib.data.cells import Cell, folded, is_number, quantity
from kddlib.data.layout import Layout, Row, filled

TOTAL = re.compile(r"(?i)(.+ |sub-?)?totals?:?|(sum|summe|gesamt|suma|somme|totaal|totale):?")
STATISTIC = re.compile(r"(?i)(total|sum|all|mean|average|avg|median|min|max|sd|std|count)\b.*")
FOOT_ROWS = 6
#: In fewer rows, the last can equal the sum of the others by chance: 1, 2, 3, 6.
ROWS_TO_TRUST_A_SUM = 5


def find_totals(rows: dict[int, Row], layout: Layout) -> set[int]:
    """The numbers of the rows that hold totals, subtotals or averages."""
    numbers = list(rows)
    totals = {number for number, row in rows.items() if TOTAL.fullmatch(_label(row))}
    # One full row in mid-table is more likely to be about the company called Total.
    if len(totals) == 1 and totals <= set(numbers[1:-FOOT_ROWS]):
        totals = {number for number in totals if not layout.is_record(rows[number])}
    in_foot = False
    for number in numbers[1:][-FOOT_ROWS:]:
        is_statistic = bool(STATISTIC.fullmatch(_label(rows[number])))
        if number not in totals and (is_statistic or number == numbers[-1]):
            above = [rows[n] for n in numbers if n < number and n not in totals]
            if (is_statistic and in_foot) or _sums_up(rows[number], above, layout, is_statistic):
                totals.add(number)
        in_foot = number in totals
    return totals


def _label(row: Row) -> str:
    """The first cell that is filled, if it is text."""
    return next((cell if isinstance(cell, str) else "" for cell in row if cell != ""), "")


def _sums_up(row: Row, above: list[Row], layout: Layout, is_statistic: bool) -> bool:
    """Whether the numbers bear it out: "Average" can also be a rating, and "Max" a name."""
    if is_statistic and _label(row) in layout.misplaced_words(row):
        return True
    if is_statistic and any(folded(_label(other)) == folded(_label(row)) for other in above):
        return False
    columns = [j for j in layout.numeric if is_number(row[j])]
    has_gaps = filled(row) < layout.usually_filled
    if not is_statistic and len(above) < (2 if has_gaps else ROWS_TO_TRUST_A_SUM):
        return False
    matches = (_is_summary(row[j], [other[j] for other in above], is_statistic) for j in columns)
    return len(columns) > (not is_statistic and not has_gaps) and all(matches)


def _is_summary(cell: Cell, column: Row, may_be_mean: bool) -> bool:
    for decimal in ".,":
        if not (given := quantity(cell, decimal)):
            continue
        values = [found.value for other in column if (found := quantity(other, decimal))]
        if len(values) > 1 and given.value:
            if math.isclose(given.value, sum(values), rel_tol=1e-6):
                return True
            if may_be_mean and math.isclose(given.value, sum(values) / len(values), rel_tol=0.01):
                return True
    return False
