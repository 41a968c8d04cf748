"""The perceptron homework: its numbers and its questions.

Whole numbers, and powers of two for η, keep every score exact, so a tie is a tie on any machine.
"""

from functools import partial

import numpy as np

from kddlib.data.dataset import Dataset
from kddlib.homework.problem import Draws, Problem
from kddlib.homework.question import Inputs, Question, Slip
from kddlib.models.inputs import Array, with_dummy
from kddlib.models.perceptron import perceptron

SHIFT = 5
RULE_SLIPS = (Slip.FLIPPED, Slip.ZERO_POSITIVE, Slip.ZERO_ONE_LABELS)


def _draw_data(draws: Draws) -> Dataset:
    """Separable tuples that take at least three times the updates once they are shifted."""
    while True:
        points = draws.integers(-6, 6, 200, 2)
        side = with_dummy(points) @ [draws.choice(-3, -2, 2, 3), draws.choice(1, 2, 3), 4]
        clear = np.flatnonzero(side)[:30]
        X, y = points[clear], (side[clear] > 0).astype(float)
        near, far = (len(perceptron(X + by, y, epochs=100_000).updates) for by in (0, SHIFT))
        if far >= 3 * near:
            return Dataset(X, y, name="Your data", invented=True)


def draw(draws: Draws) -> Problem:
    data = _draw_data(draws)
    while True:
        X, y, w = draws.integers(-3, 3, 4, 2), draws.integers(0, 1, 4), draws.integers(-2, 2, 3)
        problem = Problem(Dataset(X, y), data, tuple(w.tolist()), draws.choice(0.5, 2))
        scores, path = _trace(with_dummy(X), y, w, problem.eta, 2, None)
        missed = (scores > 0) != np.tile(y, 2)
        # The first epoch has a tie, a missed tuple of each class and a bias that moves.
        instructive = 0 in scores[:3] and len(set(y[missed[:4]])) == 2 and path[4, -1] != w[-1]
        if instructive and w[-1] and missed[4:].any() and len(set(map(tuple, X))) == 4:
            return problem


def _update(w: Array, x: Array, y: int, eta: float, margin: float, slip: Slip | None) -> Array:
    side = 2 * y - 1
    z = w @ x - (0 if slip is Slip.NO_MARGIN else side * margin)
    at_margin = Slip.POSITIVE_AT_MARGIN if y else Slip.NEGATIVE_AT_MARGIN
    if (z >= 0 if slip in (Slip.ZERO_POSITIVE, at_margin) else z > 0) == y:
        return w
    direction = {None: side, Slip.FLIPPED: -side, Slip.ZERO_ONE_LABELS: y}.get(slip, side)
    x = np.append(x[:-1], 0) if slip is Slip.FIXED_BIAS else x
    return w + (1 if slip is Slip.NO_ETA else eta) * direction * x


def _trace(
    X: Array, y: Array, w: Array, eta: float, epochs: int, slip: Slip | None
) -> tuple[Array, Array]:
    """The score of each tuple as it is visited, and w at the start and after each visit."""
    scores, path = [], [w]
    for x, label in list(zip(X, y, strict=True)) * epochs:
        scores.append((w if slip is Slip.STALE_W else path[-1]) @ x)
        path.append(_update(path[-1], x, label, eta, 0, slip))
    return np.array(scores), np.array(path)


def _by_hand(epochs: int, problem: Problem, slip: Slip | None) -> tuple[Array, Array]:
    X = with_dummy(problem.table.X) * [1, 1, slip is not Slip.NO_BIAS]
    return _trace(X, problem.table.y, np.array(problem.w), problem.eta, epochs, slip)


def _scores(problem: Problem, slip: Slip | None) -> Array:
    return _by_hand(1, problem, slip)[0]


def _weights(epochs: int, problem: Problem, slip: Slip | None) -> Array:
    return np.array(_by_hand(epochs, problem, slip)[1][-1])


def _update_inputs(draws: Draws) -> Inputs:
    cases: Inputs = []
    for size, margin, eta in [(3, 1.0, 0.5), (2, 0.0, 2.0), (4, 2.0, 0.25)]:
        for z in (-3, -2, -1, 0, 0.5, 1, 2, 3):
            x = np.append(draws.integers(1, 4, size - 1), 1)
            w = draws.integers(-3, 3, size)
            w[-1] += z - w @ x
            cases += [(w, x, y, eta, margin) for y in (0, 1)]
    return cases


def _pocket(X: Array, y: Array, eta: float, epochs: int, slip: Slip | None) -> tuple[Array, int]:
    X = X if slip is Slip.NO_BIAS else np.roll(with_dummy(X), slip is Slip.BIAS_FIRST, axis=1)
    path = _trace(X, y, np.zeros(X.shape[1]), eta, epochs, slip)[1]
    if slip is Slip.EMPTY_POCKET:
        path = path[path.any(axis=1).argmax() :]
    if slip is Slip.ONCE_PER_EPOCH:
        path = path[:: len(y)]
    scores = path @ X.T
    errors = ((scores >= 0 if slip is Slip.ZERO_POSITIVE else scores > 0) != y).sum(axis=1)
    best = np.flatnonzero(errors == errors.min())[-1 if slip is Slip.LATEST_TIE else 0]
    if slip is Slip.LAST_NOT_BEST:
        return path[-1], errors.min()
    return path[best], errors[best]


def _pocket_inputs(draws: Draws) -> Inputs:
    settings = [(6, 1, 1.0, 2), (8, 2, 0.5, 1), (10, 2, 2.0, 4), (12, 3, 0.25, 6), (9, 2, 1.0, 5)]
    cases = [
        (draws.integers(-3, 3, n, p), draws.integers(0, 1, n).astype(int), eta, epochs)
        for n, p, eta, epochs in settings
    ]
    # One positive tuple between two negative ones: nothing beats w = 0.
    return [*cases, (np.array([[2.0], [1.0], [3.0]]), np.array([1, 0, 0]), 1.0, 2)]


def _count(shift: float, problem: Problem, slip: Slip | None) -> int:
    fit = perceptron(problem.data.X + shift, problem.data.y, epochs=100_000)
    return len(fit.mistakes if slip is Slip.EPOCHS_FOR_UPDATES else fit.updates)


def _counts(problem: Problem, slip: Slip | None) -> list[int]:
    # From w = 0, η changes no decision.
    return [_count(0, problem, slip)] * 3


TRACE_SLIPS = (*RULE_SLIPS, Slip.NO_BIAS, Slip.FIXED_BIAS, Slip.NO_ETA)
POCKET_SLIPS = (Slip.LAST_NOT_BEST, Slip.LATEST_TIE, Slip.EMPTY_POCKET, Slip.ONCE_PER_EPOCH)
WEIGHTS = "two weights, then the bias"
QUESTIONS = {
    "scores": Question(_scores, "one score for each tuple", [*TRACE_SLIPS, Slip.STALE_W]),
    "first_epoch": Question(partial(_weights, 1), WEIGHTS, TRACE_SLIPS),
    "second_epoch": Question(partial(_weights, 2), WEIGHTS, TRACE_SLIPS),
    "margin_update": Question(
        _update,
        "the new w, even if it has not changed",
        [
            *RULE_SLIPS,
            Slip.NO_ETA,
            Slip.NO_MARGIN,
            Slip.POSITIVE_AT_MARGIN,
            Slip.NEGATIVE_AT_MARGIN,
        ],
        _update_inputs,
        may_change=["w"],
    ),
    "pocket": Question(
        _pocket,
        "the weights with the bias last, then their number of errors",
        [*TRACE_SLIPS, *POCKET_SLIPS, Slip.BIAS_FIRST],
        _pocket_inputs,
    ),
    "updates": Question(_counts, "one count for each η", [Slip.EPOCHS_FOR_UPDATES]),
    "shifted_updates": Question(partial(_count, SHIFT), "one count", [Slip.EPOCHS_FOR_UPDATES]),
}
