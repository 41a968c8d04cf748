"""Calling a student's function, and checking what comes back."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from kddlib.live.errors import Unusable

Function = Callable[..., Any]


def checked(function: Function, shape: tuple[int, ...] | None = None) -> Function:
    """`function`, made to return finite floats of `shape`, or else of its first argument's."""
    if not callable(function):
        raise ValueError(
            f"Expected a function but got {type(function).__name__}. "
            "Pass its name alone, with no brackets after it."
        )
    name = getattr(function, "__name__", "Your function")
    # An overflow on the way to a right answer is harmless, and a wrong one is reported below.
    quiet = np.errstate(all="ignore")(function)

    def call(first: Any, *rest: Any) -> Any:
        # The copies keep `w += ...` from rewriting the run's history.
        returned = quiet(first.copy(), *rest)
        if returned is None:
            raise Unusable(f"{name} returned nothing. Does every path through it end in `return`?")
        try:
            result = np.array(returned, dtype=float)
        except (TypeError, ValueError):
            raise Unusable(f"{name} must return numbers, not {returned!r:.80}.") from None
        if result.shape != (wanted := first.shape if shape is None else shape):
            raise Unusable(f"{name} returned {_count(result.shape)}, not {_count(wanted)}.")
        if not math.isfinite(sum(result.ravel().tolist())):
            raise Unusable(f"{name} returned NaN or infinity. Look for an overflow or a 0/0.")
        return result

    return call


def _count(shape: tuple[int, ...]) -> str:
    if len(shape) > 1:
        return f"an array of shape {shape}"
    return f"an array of length {shape[0]}" if shape else "a single number"
