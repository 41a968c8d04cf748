"""A column of labels, and the 0/1 columns that stand for it."""

from collections import Counter
from contextlib import suppress

import numpy as np

from kddlib.data.reader.cells import MISSING, Cell, as_cell, folded, has_unit, is_missing, shown
from kddlib.data.reader.column import Column
from kddlib.data.reader.errors import ask, listed
from kddlib.models.inputs import Array, DataError

MAX_CATEGORIES, MAX_CHOICES = 60, 20
YES = {"yes", "y", "true", "t", "ja", "oui", "sí", "si", "sim", "wahr", "vrai"}
NO = {"no", "n", "false", "f", "nein", "non", "não", "falsch", "faux"}


def read_labels(column: Column, as_written: bool) -> dict[Cell, float]:
    """Find the column's labels, and give each cell the position of its own."""
    # As numbers, 4 and 4.0 are one label, and 10 comes after 9.
    if not any(map(has_unit, column.distinct)):
        with suppress(DataError):
            column.label_of = {cell: shown(number) for cell, number in column.numbers().items()}
    column.labels = sorted(set(column.label_of.values()), key=float)
    if not column.labels:
        _merge_spellings(column, as_written)
        column.labels = sorted(set(column.label_of.values()), key=_no_first)
    positions = {label: position for position, label in enumerate(column.labels)}
    return {cell: positions[label] for cell, label in column.label_of.items()}


def _merge_spellings(column: Column, as_written: bool) -> None:
    """Label each cell with its commonest spelling, so that "Math" and "math" are one."""
    counts = Counter(column.cells)
    missing = MISSING if "+" in counts else MISSING | {"-", "–"}
    cells = [cell for cell, _ in counts.most_common() if not is_missing(cell, missing)]
    words = set(map(folded, cells))
    is_yes_no = words <= YES | NO and bool(words & YES and words & NO)
    commonest: dict[object, str] = {}
    for cell in cells:
        meaning = folded(cell) in YES if is_yes_no else folded(cell)
        label = shown(cell) if as_written else commonest.setdefault(meaning, shown(cell))
        column.label_of[cell] = label
        if label != shown(cell):
            # Case can be all that tells short codes apart, as in the genotypes Aa and aa.
            if len(label) <= 2 and not is_yes_no:
                problem = f'`{column.name}` has both "{label}" and "{cell}". Spell them alike.'
                raise DataError(ask(problem, ("they differ", "categories", [column.name])))
            column.notes.append(f'In `{column.name}`, "{shown(cell)}" was read as "{label}".')


def _no_first(label: str) -> tuple[bool, str, str]:
    key = folded(label)
    means_no = key in NO | {"-", "none"} or key.startswith(("no ", "not ", "non-"))
    return not means_no, key, label


def as_dummies(column: Column) -> list[tuple[str, Array]]:
    """A named 0/1 column for each label but the first, whose column the intercept implies."""
    baseline, *others = labels = _in_use(column)
    if len(labels) > MAX_CATEGORIES or 2 < len(labels) == len(column.values):
        raise DataError(
            f"`{column.name}` holds {len(labels):,} different labels ({listed(labels, 3)}), too "
            "many for categories. Pick another column, or write this one as numbers."
        )
    which = f"each of {listed(others)}" if len(others) > 1 else listed(others)
    note = f'`{column.name}` became a 0/1 column for {which}. The baseline, "{baseline}", has none.'
    column.notes.append(note)
    return [(f"{column.name} = {label}", column.has(label)) for label in others]


def as_class(column: Column, positive: object) -> tuple[Array, tuple[str, str]]:
    """The column as 0/1, and what 0 and 1 stand for."""
    labels = _in_use(column)
    found, problem = labels[1:], f"`{column.name}` holds {len(labels):,} different labels."
    if positive is not None:
        wanted = shown(as_cell(positive))
        alike = {it for cell, it in column.label_of.items() if folded(cell) == folded(wanted)}
        found = [wanted] if wanted in labels else [it for it in labels if it in alike]
        problem = f'No row used has "{wanted}" for `{column.name}`.'
    if len(found) != 1:
        choices = [(label, "positive", label) for label in labels[:MAX_CHOICES]]
        raise DataError(ask(f"{problem} Which counts as 1?", *choices))
    one, rest = found[0], [label for label in labels if label not in found]
    column.notes.append(f'In `{column.name}`, "{one}" became 1 and {listed(rest)} became 0.')
    return column.has(one), (rest[0] if len(rest) == 1 else f"not {one}", one)


def _in_use(column: Column) -> list[str]:
    labels = [column.labels[int(position)] for position in np.unique(column.values)]
    if len(labels) == 1:
        raise DataError(f'`{column.name}` is "{labels[0]}" in every row used. Pick another column.')
    return labels
