"""Numbers as questions and students give them: alone, in lists or in arrays."""

from typing import Any

import numpy as np

from kddlib.models.inputs import Array

#: Text that is pasted from a page or a slide has these in place of the keyboard's minus sign.
DASHES = str.maketrans("−–—", "---")


def entries(answer: Any) -> list[Any]:
    """Every entry of `answer`, in order, however it is nested."""
    if isinstance(answer, list | tuple):
        return [entry for part in answer for entry in entries(part)]
    return list(np.ravel(answer).tolist())


def flat(answer: Any) -> Array:
    return np.array(entries(answer), dtype=float)


def is_blank(entry: Any) -> bool:
    return entry is None or entry is ...


def number_in(entry: Any) -> float:
    """The number that an entry stands for. As text, it may be a fraction such as 3/2."""
    if not isinstance(entry, str):
        return float(entry)
    text = entry.translate(DASHES)
    if "/" not in text:
        return float(text)
    above, below = text.split("/")
    return float(above) / float(below)


def plain(value: Any) -> Any:
    """`value` in the same shape, with Python's own numbers, rounded for reading."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return (list if isinstance(value, list) else tuple)(map(plain, value))
    if isinstance(value, float):
        # Three decimals would leave too little of a small number.
        is_small = abs(value) < 0.1 and not is_rounding_error(value)
        value = float(f"{value:.3g}") if is_small else round(value, 3)
        return int(value) if value.is_integer() and abs(value) < 1e15 else value
    return value


def is_rounding_error(value: float) -> bool:
    """Whether a tiny number is what a subtraction left in place of 0, as 0.1 * 3 - 0.3 does.

    Such a number has only a few binary digits. A likelihood of the same size has all 53.
    """
    return abs(value) < 1e-13 and float(value * 2.0**64).is_integer()


def listed(words: list[str]) -> str:
    """For example, "a, b and c"."""
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last
