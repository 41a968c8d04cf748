"""Numbers as they are written under a plot."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def num(value: float) -> str:
    """Two decimals, or about three significant digits where that would say too little."""
    size = abs(value)
    if size == 0 or 0.09995 <= size < 1000:
        text = f"{value + 0.0:.2f}"
    elif 1000 <= size < 1e7:
        text = f"{value:,.0f}"
    elif 1e-4 <= size < 0.1:
        text = f"{value:.3g}"
    else:
        text = f"{value:.2e}"
    return _typeset(text)


def _typeset(number: str) -> str:
    digits, _, exponent = number.partition("e")
    return digits.replace("-", "−") + (f"×{power_of_ten(int(exponent))}" if exponent else "")


def equals(result: Any, by_hand: Callable[..., Any], *parts: Any) -> str:
    """The sign "=" if `by_hand` gives `result` from the parts as `num` writes them, or else "≈"."""
    written = ([_as_written(each) for each in np.ravel(part).tolist()] for part in parts)
    checked = np.ravel(by_hand(*map(np.array, written)))
    scale = max(np.abs(part).max() for part in parts)
    pairs = zip(*tidy(np.array([checked, np.ravel(result)]), scale).tolist(), strict=True)
    return "=" if all(num(a) == num(b) for a, b in pairs) else "≈"


def _as_written(value: float) -> float:
    size = abs(value)
    return round(value, 2 if size < 1000 else 0) if 0.09995 <= size < 1e7 else float(f"{value:.3g}")


def tidy(value: Any, scale: Any) -> Any:
    """A number or an array, with 0 for what is only rounding error beside numbers of this size."""
    return np.where(np.abs(value) > 1e-13 * np.abs(scale), value, 0.0)[()]


def plus(value: float) -> str:
    """A term of a sum, with its sign: "+ 3.00" or "− 3.00"."""
    return f"{'−' if value < 0 else '+'} {num(abs(value))}"


def factor(value: float) -> str:
    return f"({num(value)})" if value < 0 else num(value)


def vector(values: Iterable[float]) -> str:
    return f"({', '.join(num(part).replace(',', '') for part in values)})"


def exact(value: float, digits: int = 6) -> str:
    """Enough digits to compute with."""
    # A number such as 1,000,002.4 must keep its units.
    rounded = float(f"{value:.{digits}g}") if abs(value) < 1e6 else round(value, 2)
    return _typeset(f"{rounded + 0.0:.12g}")


def in_full(weights: Iterable[float]) -> str:
    """w and b, given with the bias last."""
    *w, b = (exact(each, 4) for each in weights)
    return f"w = {w[0] if len(w) == 1 else '(' + ', '.join(w) + ')'}, b = {b}"


def power_of_ten(exponent: int) -> str:
    return "10" + str(exponent).translate(_RAISED)


def tuple_name(row: int) -> str:
    """Row 0 is x₁."""
    return "x" + str(row + 1).translate(_LOWERED)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def probability(p: float) -> str:
    """Enough digits to tell `p` from 1."""
    if 0.99 < p < 1:
        return f"{p:.4f}" if p < 0.9999 else f"1 − {num(1 - p)}"
    return num(p)
