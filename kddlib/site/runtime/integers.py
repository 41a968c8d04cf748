"""NumPy's default integer has 32 bits in a browser, where a price squared would overflow."""

import inspect
import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

# Labels and counts stay as they are, because `bincount` and `repeat` refuse 64 bits here.
SMALL = 100


def widen_by_default() -> None:
    """Give an array of larger numbers, written in a cell, the 64 bits that it has in Jupyter."""
    for name in ("array", "asarray", "arange"):
        setattr(np, name, _widening(inspect.unwrap(getattr(np, name))))


def _widening(make: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(make)
    def widened(*given: Any, **options: Any) -> Any:
        made = make(*given, **options)
        if made.dtype != np.int32 or sys._getframe(1).f_globals.get("__name__") != "__main__":
            return made
        is_default = not options.get("dtype") and all(
            isinstance(each, int | list | tuple | range) for each in given
        )
        return made.astype(np.int64) if is_default and (abs(made) > SMALL).any() else made

    return widened
