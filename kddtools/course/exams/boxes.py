"""The numbers that a question asks for, one by one."""

from typing import NamedTuple

import numpy as np

from kddlib.homework.kinds import NumberAnswer
from kddlib.homework.values import flat, is_rounding_error
from kddlib.models.inputs import Array

MOST_DECIMALS = 15


class Box(NamedTuple):
    label: str
    value: float
    tolerance: float
    #: Each wrong value that a named mistake puts into this box, and what to say about it.
    mistakes: dict[float, str]


def boxes_of(answer: NumberAnswer) -> list[Box]:
    size = answer.values.size
    wrongs = {str(slip): flat(wrong) for slip, wrong in answer.mistakes.items()}
    boxes = []
    for at, label in enumerate(labels_of(answer)):
        box = Box(label, _tidy(answer.values[at]), _tidy(answer.tolerances[at]), {})
        for slip, wrong in wrongs.items():
            if wrong.size != size or not np.isfinite(wrong[at]):
                continue
            if abs((value := _tidy(wrong[at])) - box.value) > box.tolerance:
                earlier = box.mistakes.get(value)
                box.mistakes[value] = f"{earlier} Or: {slip}" if earlier else slip
        boxes.append(box)
    return boxes


def labels_of(answer: NumberAnswer) -> list[str]:
    size = answer.values.size
    if len(answer.labels) == size:
        return list(answer.labels)
    if size == 1:
        return ["the answer"]
    whole = ", ".join(answer.labels) or "the answer"
    return [f"number {at} of {whole}" for at in range(1, size + 1)]


def _tidy(value: float) -> float:
    """2 in place of 1.9999999999999996, and 0 in place of −0 or 4e-16."""
    return 0.0 if is_rounding_error(value) else float(f"{value:.12g}")


def in_digits(value: float) -> str:
    """Without an exponent, which not every LMS reads."""
    return np.format_float_positional(_tidy(value), trim="-")


def for_reading(value: float, tolerance: float) -> str:
    """With three decimals, or as many more as it takes to be well within the tolerance."""
    decimals = 3
    while abs(round(value, decimals) - value) > tolerance / 4 and decimals < MOST_DECIMALS:
        decimals += 1
    return in_digits(round(value, decimals)).replace("-", "−")


def rounded_as_asked(answer: NumberAnswer, values: Array) -> Array:
    """`Ask(decimals=2)` allows half of the second decimal place, and asks for that rounding."""
    for decimals in range(MOST_DECIMALS):
        if answer.within == 10**-decimals / 2:
            return values.round(decimals)
    return values
