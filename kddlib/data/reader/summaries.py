"""Rows that sum up the others, and so are not data.

A label proves little, since Total is also a company and Max a name. Nor do numbers, since
1, 2, 3, 6 can be data. A row is a summary only if it has both.
"""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from kddlib.data.reader.cells import Row, is_number, is_word, quantity, shown
from kddlib.models.inputs import Array

Positions = NDArray[np.intp]

TOTAL = r"(sub-?)?tota(l|ls|le|al)|sum|summe|gesamt|suma|somme|all|overall"
#: What the numbers may be in a row whose label starts or ends with such a word.
STATISTICS: dict[str, Callable[[Array], list[float]]] = {
    TOTAL: lambda v: [v.sum()],
    r"mean|average|avg|mittelwert|moyenne|promedio|all|overall": lambda v: [v.mean()],
    r"median|^(25|50|75)%$": lambda v: list(np.percentile(v, [25, 50, 75])),
    r"min|minimum": lambda v: [v.min()],
    r"max|maximum": lambda v: [v.max()],
    r"count": lambda v: [len(v)],
    r"sd|std|st(d|andard)?[. ]*dev(iation|\.?[sp])?": lambda v: [v.std(), v.std(ddof=len(v) > 1)],
    r"var|variance": lambda v: [v.var(), v.var(ddof=len(v) > 1)],
}


def find_summaries(table: list[Row], numeric: set[int]) -> tuple[set[int], set[int]]:
    """The positions of the rows that are summaries, and of those that only look like one."""

    @cache
    def column(j: int, decimal: str) -> Array:
        return np.array([it.value if (it := quantity(r[j], decimal)) else np.nan for r in table])

    def agrees(row: Row, j: int, decimal: str, label: str, others: Positions) -> bool:
        values = column(j, decimal)[others]
        if not (given := quantity(row[j], decimal)) or not len(values := values[~np.isnan(values)]):
            return False
        rounding = 0.5 * 0.1**given.decimals + 1e-9 * abs(given.value)
        # A sum may have been taken before its terms were rounded.
        terms = len(values) if given.decimals and _names(TOTAL, label) else 0
        if terms and abs(values.sum() - given.value) <= rounding * (1 + terms**0.5):
            return True
        named = [find(values) for word, find in STATISTICS.items() if _names(word, label)]
        return any(abs(value - given.value) <= rounding for value in chain(*named))

    def bears_out(row: Row, label: str, others: Positions) -> bool:
        places = [j for j in numeric if has_index <= j < len(row) and is_number(row[j])]
        verdicts = (any(agrees(row, j, mark, label, others) for mark in ".,") for j in places)
        return bool(places) and all(verdicts)

    # A first column that numbers the rows goes on counting in a summary.
    starts = "".join(shown(row[0]) for row in table[:3])
    has_index = starts in ("012", "123") and is_number(table[-1][0]) and 1 not in numeric
    labels = _labels(table, numeric)
    count = Counter(labels.values())
    is_data = np.ones(len(table), dtype=bool)
    plain = np.delete(np.arange(len(table)), list(labels))
    section, previous, same_label = plain[:0], -1, dict.fromkeys(count, 0)
    for i, label in labels.items():
        section, previous = np.arange(previous + 1, i) if i > previous + 1 else section, i
        start, same_label[label] = same_label[label], i + 1
        is_at_an_end = len(plain) and 0 < max(plain[0] - i, i - plain[-1]) < 20
        if not is_at_an_end and _names("min|max", label) and not {i - 1, i + 1} & labels.keys():
            continue
        # It may sum up the rows since the last label, since this same label, or all of them.
        scopes = [section, plain] if is_at_an_end else [section]
        if is_at_an_end or count[label] > 1:
            scopes.append(start + np.flatnonzero(is_data[start:i]))
        is_data[i] = not any(bears_out(table[i], label, scope) for scope in scopes)
    # A label whose rows mostly have other numbers is a category, as Average is among ratings.
    agree = Counter(labels[i] for i in labels if not is_data[i])
    summaries = {i for i, it in labels.items() if not is_data[i] and 2 * agree[it] > count[it]}
    doubtful = {i for i, it in labels.items() if count[it] < 3 or _names("sub-?total", it)}
    if "" in table[-1] and bears_out(table[-1], "all", np.arange(len(table) - 1)):
        doubtful.add(len(table) - 1)
    return summaries, doubtful - summaries


@lru_cache
def _names(word: str, label: str) -> bool:
    return bool(re.search(rf"(?i)^(?:{word})(?!\w)|(?<!\w)(?:{word})\W*$", label))


def _labels(table: list[Row], numeric: set[int]) -> dict[int, str]:
    """The rows in which a cell names a statistic, each with that cell."""
    places = [j for j in range(len(table[0])) if j == 0 or j not in numeric]
    texts = {row[j] for j in places for row in table if j not in numeric or is_word(row[j])}
    any_word = "|".join(STATISTICS)
    names = {text for text in texts if _names(any_word, str(text))}
    return {i: str(row[j]) for i, row in enumerate(table) for j in places if row[j] in names}
