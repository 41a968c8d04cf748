"""The perceptron's update rule, with or without a margin, and the ways to get it wrong."""

from collections.abc import Callable

import numpy as np

from kddlib.homework.problem import Draws
from kddlib.homework.question import Inputs, Question
from kddlib.homework.slips import Slip
from kddlib.models.inputs import Array

Rule = Callable[..., Array]


def update(w: Array, x: Array, y: int, eta: float, margin: float = 0) -> Array:
    clear = w @ x > margin if y else w @ x <= -margin
    return w if clear else w + eta * (2 * y - 1) * x


def flipped(w: Array, x: Array, y: int, eta: float, margin: float = 0) -> Array:
    return update(w, x, y, -eta, margin)


def zero_positive(w: Array, x: Array, y: int, eta: float, margin: float = 0) -> Array:
    clear = w @ x >= margin if y else w @ x < -margin
    return w if clear else w + eta * (2 * y - 1) * x


def positives_only(w: Array, x: Array, y: int, eta: float, margin: float = 0) -> Array:
    return update(w, x, y, eta * y, margin)


def without_eta(w: Array, x: Array, y: int, eta: float, margin: float = 0) -> Array:
    return update(w, x, y, 1, margin)


def fixed_bias(w: Array, x: Array, y: int, eta: float, margin: float = 0) -> Array:
    return np.append(update(w, x, y, eta, margin)[:-1], w[-1])


def always_moving(w: Array, x: Array, y: int, eta: float, margin: float = 0) -> Array:
    return w + eta * (2 * y - 1) * x


def with_numpy_sign(w: Array, x: Array, y: int, eta: float) -> Array:
    return np.asarray(w + eta * (y - np.sign(w @ x)) * x)


def positive_rests_at_margin(w: Array, x: Array, y: int, eta: float, margin: float) -> Array:
    return (zero_positive if y else update)(w, x, y, eta, margin)


def negative_moves_at_margin(w: Array, x: Array, y: int, eta: float, margin: float) -> Array:
    return (update if y else zero_positive)(w, x, y, eta, margin)


WRONG_RULES: list[tuple[Slip, Rule]] = [
    (Slip.FLIPPED, flipped),
    (Slip.ZERO_POSITIVE, zero_positive),
    (Slip.ZERO_ONE_LABELS, positives_only),
    (Slip.NO_ETA, without_eta),
    (Slip.FIXED_BIAS, fixed_bias),
    (Slip.ALWAYS_MOVES, always_moving),
]


def margin_inputs(draws: Draws) -> Inputs:
    """Tuples of both classes, with scores on both sides of each margin and exactly at it."""
    cases: Inputs = []
    for size, margin, eta in [(3, 1.0, 0.5), (2, 0.0, 2.0), (4, 2.0, 0.25)]:
        for z in (-3, -2, -1, -0.5, 0, 0.5, 1, 1.5, 2, 3):
            x = np.append(draws.quarters(-4, 4, size - 1), 1)
            w = draws.integers(-3, 3, size)
            w[-1] += z - w @ x
            cases += [(w, x, y, eta, margin) for y in (0, 1)]
    return cases


NEW_W = "the new w, even if it has not changed"
UPDATE = Question(
    update,
    NEW_W,
    [*WRONG_RULES, (Slip.SIGN, with_numpy_sign)],
    lambda draws: [case[:-1] for case in margin_inputs(draws)],
    may_change=["w"],
)
MARGIN_UPDATE = Question(
    update,
    NEW_W,
    [
        *WRONG_RULES,
        (Slip.NO_MARGIN, lambda w, x, y, eta, margin: update(w, x, y, eta)),
        (Slip.POSITIVE_AT_MARGIN, positive_rests_at_margin),
        (Slip.NEGATIVE_AT_MARGIN, negative_moves_at_margin),
    ],
    margin_inputs,
    may_change=["w"],
)
