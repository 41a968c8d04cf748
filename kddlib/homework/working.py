"""Numbers as they are written in a line of working."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from kddlib.homework.values import plain


def shown(value: Any) -> str:
    """A number, or a vector in round brackets."""
    if np.ndim(value):
        return f"({', '.join(map(shown, value))})"
    return str(plain(value))


def term(value: float) -> str:
    """A number that stands beside an operator. A negative one needs brackets there."""
    return f"({shown(value)})" if plain(value) < 0 else shown(value)


def added(values: Iterable[float]) -> str:
    return " + ".join(map(term, values))


def squares_added(values: Iterable[float]) -> str:
    return " + ".join(f"{term(value)}²" for value in values)


def products_added(left: Iterable[float], right: Iterable[float]) -> str:
    return " + ".join(f"{term(a)} · {term(b)}" for a, b in zip(left, right, strict=True))


def per_tuple(lines: Iterable[str]) -> str:
    return "\n".join(f"Tuple {i}: {line}" for i, line in enumerate(lines, 1))


def lines(*parts: str) -> str:
    return "\n".join(parts)
