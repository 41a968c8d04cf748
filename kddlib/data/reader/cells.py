"""What one cell says: nothing, a number or a word."""

import math
import re
import unicodedata
from numbers import Real
from typing import NamedTuple

#: A float comes from a workbook or a DataFrame, so it has no decimal mark to doubt.
Cell = str | float
Row = list[Cell]

MISSING = {"", "?", "na", "n/a", "n.a.", "nan", "<na>", "nat", "null", "\\n", ".", "..", "--", "—"}
MISSING |= {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
#: Among words these can be real answers, as "none" is for a kind of garage.
MISSING_AMONG_NUMBERS = MISSING | {"-", "–", "none", "missing", "unknown"}

CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩]|USD|EUR|GBP|CHF)"
#: A sign or accountants' brackets, a currency, digits grouped as 1,234,567 or 12,34,567, a unit.
NOTATION = r"""(?x)
    (?P<bracket>\()? (?P<sign>[-+−–])? (?P<currency>{currency}\s*)?
    (?(sign)|(?(bracket)|(?:(?P<late_bracket>\()|(?P<late_sign>[-−]))?))
    (?=[{decimal}]?\d)
    (?P<whole>\d* | (?!0)\d{{1,3}}(?:[{group}\s'’]\d{{3}})+ | (?!0)\d\d?(?:,\d\d)+,\d{{3}})
    (?:[{decimal}](?<!,(?!\d))(?P<fraction>\d*))? (?P<exponent>[eE][-+]?\d+)?
    \s?(?P<unit>%|{currency}|(?!(?:st|nd|rd|th)$)°?[^\W\d_²³]{{1,7}}[23²³]?(?:/[^\W\d_]+)?|°)?
    (?(bracket)\)|(?(late_bracket)\)))
"""
PATTERNS = {
    decimal: re.compile(NOTATION.format(decimal=decimal, group=group, currency=CURRENCY))
    for decimal, group in (".,", ",.")
}


class Quantity(NamedTuple):
    value: float
    unit: str = ""
    #: How many digits follow the decimal mark.
    decimals: int = 0


def as_cell(value: object) -> Cell:
    """A value from a workbook or a DataFrame, as a finite number or as text."""
    if isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value):
        return float(value)
    return "" if value is None else str(value).strip()


def shown(cell: Cell) -> str:
    """A cell as a name or a label, on one line."""
    return " ".join(cell.split()) if isinstance(cell, str) else repr(cell + 0.0).removesuffix(".0")


def folded(cell: Cell) -> str:
    """What stays the same when someone types a name again: not case, padding or a full stop."""
    return unicodedata.normalize("NFKC", shown(cell)).casefold().removesuffix(".")


def is_missing(cell: Cell, markers: set[str] = MISSING_AMONG_NUMBERS) -> bool:
    return isinstance(cell, str) and cell.lower() in markers


def quantity(cell: Cell, decimal: str) -> Quantity | None:
    """The number in a cell such as `-$1,054.98` or `12 kg`, given the decimal mark."""
    if isinstance(cell, float):
        return Quantity(cell, "", len(shown(cell).partition(".")[2]))
    if not (parts := PATTERNS[decimal].fullmatch(cell.replace("．", "."))):
        return None
    whole = re.sub(r"\D", "", parts["whole"])
    value = float(f"{whole}.{parts['fraction'] or 0}{parts['exponent'] or ''}")
    if any(parts.group("bracket", "late_bracket", "late_sign")) or parts["sign"] not in (None, "+"):
        value = -value
    unit = (parts["currency"] or "").strip() + (parts["unit"] or "")
    return Quantity(value, unit, len(parts["fraction"] or "")) if math.isfinite(value) else None


def is_number(cell: Cell) -> bool:
    return bool(quantity(cell, ".") or quantity(cell, ","))


def is_word(cell: Cell) -> bool:
    return not is_missing(cell) and not is_number(cell)


def has_unit(cell: Cell) -> bool:
    """Whether letters follow a number, as they also do in labels such as "4 doors" or "3B"."""
    found = quantity(cell, ".") or quantity(cell, ",")
    return bool(found and found.unit and not re.fullmatch(f"%|{CURRENCY}", found.unit))


def filled(row: Row) -> int:
    return len(row) - row.count("")
