"""The logistic regression homework: its numbers and its questions."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from kddlib.data.dataset import Dataset
from kddlib.homework.problem import Draws, Problem
from kddlib.homework.question import Inputs, Question, Slip
from kddlib.models.inputs import Array, with_dummy
from kddlib.models.logistic import gradient, log_likelihood, logistic_regression, sigmoid


def draw(draws: Draws) -> Problem:
    points = draws.integers(-4, 4, 34, 2)
    labels = points @ draws.integers(1, 3, 2) + draws.integers(-1, 7, 34) > 0
    # Six points come in both classes, so no line separates them and l has a maximum.
    points, labels = np.vstack([points, points[:6]]), np.append(labels, ~labels[:6])
    data = Dataset(points, labels.astype(float), name="Your data", invented=True)
    while True:
        X, y, w = draws.integers(-3, 3, 4, 2), draws.integers(0, 1, 4), draws.integers(-2, 2, 3) / 2
        z = with_dummy(X) @ w
        # Some tuple is on the wrong side, and no probability is so small that rounding spoils it.
        instructive = ((2 * y - 1) * z < 0).any() and abs(z).max() <= 2
        if instructive and w.all() and y.sum() == 2 and len(set(z)) == 4:
            return Problem(Dataset(X, y), data, tuple(w.tolist()), draws.choice(0.5, 1))


def _sigmoid(z: Array, slip: Slip | None) -> Array:
    p = np.asarray(sigmoid(-z if slip is Slip.MIRRORED else z))
    return p.astype(np.asarray(z).dtype) if slip is Slip.INTEGERS else p


def _sigmoid_inputs(draws: Draws) -> Inputs:
    moderate, huge = draws.integers(-60, 60, 6) / 10, draws.integers(800, 5000, 2) * [1, -1]
    return [(0.0,), (moderate[0],), (moderate,), (huge,), (draws.integers(-5, 5, 4).astype(int),)]


def _likelihood(z: Array, y: Array, slip: Slip | None) -> float:
    total = log_likelihood(z, y) * (-1 if slip is Slip.NEGATED else 1)
    divisor = {None: 1, Slip.MEAN_FOR_SUM: len(y), Slip.LOG_TEN: np.log(10)}.get(slip, 1)
    return float(np.exp(total) if slip is Slip.NO_LOG else total / divisor)


def _gradient(w: Array, X: Array, y: Array, slip: Slip | None) -> Array:
    return {None: 1, Slip.FLIPPED: -1, Slip.SUM_FOR_MEAN: len(y)}.get(slip, 1) * gradient(w, X, y)


def _rows(problem: Problem, slip: Slip | None) -> Array:
    return with_dummy(problem.table.X) * [1, 1, slip is not Slip.NO_BIAS]


def _probabilities(problem: Problem, slip: Slip | None) -> Array:
    p = _sigmoid(_rows(problem, slip) @ problem.w, slip)
    return np.where(problem.table.y == 1, p, 1 - p) if slip is Slip.CHANCES else p


def _table_likelihood(problem: Problem, slip: Slip | None) -> float:
    return _likelihood(_rows(problem, slip) @ problem.w, problem.table.y, slip)


def _step(problem: Problem, slip: Slip | None) -> Array:
    w = np.array(problem.w)
    slope = _gradient(w, _rows(problem, slip), problem.table.y, slip)
    return np.asarray(w + problem.eta * slope)


def _weighted_gradient(w: Array, X: Array, y: Array, weight: float, slip: Slip | None) -> Array:
    counts = np.where(y == 1, 1 if slip is Slip.NO_WEIGHT else weight, 1)
    slope = (counts * (y - sigmoid(X @ w))) @ X
    divisor = {None: len(y), Slip.FLIPPED: -len(y), Slip.SUM_FOR_MEAN: 1}.get(slip, len(y))
    return np.asarray(slope / divisor)


def _weighted_inputs(draws: Draws) -> Inputs:
    return [
        (draws.integers(-3, 3, p + 1) / 4, with_dummy(draws.integers(-4, 4, n, p)), _mixed(n), c)
        for n, p, c in [(3, 1, 2.0), (5, 2, 1.0), (6, 2, 0.5), (8, 3, 4.0)]
    ]


def _mixed(n: int) -> Array:
    return np.resize([1.0, 0.0, 1.0], n)


def _ascent(X: Array, y: Array, eta: float, slip: Slip | None) -> Iterator[float]:
    """The log-likelihood at w = 0, then after each step."""
    X = X if slip is Slip.NO_BIAS else with_dummy(X)
    w = np.zeros(X.shape[1])
    while True:
        yield _likelihood(X @ w, y, slip)
        w = w + eta * _gradient(w, X, y, slip)


def _climb(X: Array, y: Array, eta: float, steps: int, slip: Slip | None) -> list[float]:
    return list(islice(_ascent(X, y, eta, slip), steps + 1))


def _climb_inputs(draws: Draws) -> Inputs:
    settings = [(4, 1, 0.5, 3), (6, 2, 0.1, 6), (9, 3, 0.25, 4)]
    cases = [(draws.integers(-3, 3, n, p), _mixed(n), eta, steps) for n, p, eta, steps in settings]
    # Raw units: one step takes the scores into the thousands.
    return [*cases, (draws.integers(200, 400, 6, 1), _mixed(6), 1.0, 2)]


def _maximum(problem: Problem, slip: Slip | None) -> float:
    X, y = problem.data.X, problem.data.y
    fit = logistic_regression(X, y, intercept=slip is not Slip.NO_BIAS)
    return _likelihood(fit.score(X), y, slip)


def _steps_needed(problem: Problem, slip: Slip | None) -> int:
    goal = _maximum(problem, None) - 0.1
    heights = _ascent(problem.data.X, problem.data.y, 0.05, None)
    return next(step for step, height in enumerate(heights) if height >= goal)


SUM_SLIPS = (Slip.MEAN_FOR_SUM, Slip.LOG_TEN, Slip.NO_BIAS, Slip.NEGATED)
STEP_SLIPS = (Slip.FLIPPED, Slip.SUM_FOR_MEAN)
QUESTIONS = {
    "probabilities": Question(
        _probabilities,
        "one probability for each tuple",
        [Slip.MIRRORED, Slip.NO_BIAS, Slip.CHANCES],
        within=0.006,
    ),
    "log_likelihood": Question(
        _table_likelihood, "one number", [*SUM_SLIPS, Slip.NO_LOG], within=0.03
    ),
    "step": Question(
        _step, "two weights, then the bias", [*STEP_SLIPS, Slip.NO_BIAS], within=0.012
    ),
    "sigmoid": Question(
        _sigmoid,
        "one probability for each score",
        [Slip.MIRRORED, Slip.OVERFLOW, Slip.INTEGERS],
        _sigmoid_inputs,
        may_overflow=False,
    ),
    "weighted_gradient": Question(
        _weighted_gradient,
        "one number for each weight, the bias included",
        [*STEP_SLIPS, Slip.NO_WEIGHT],
        _weighted_inputs,
    ),
    "climb": Question(
        _climb,
        "the log-likelihood at the start and after each step",
        [*SUM_SLIPS, *STEP_SLIPS, Slip.OVERFLOW],
        _climb_inputs,
    ),
    "maximum": Question(
        _maximum,
        "one number",
        SUM_SLIPS,
        within=0.01,
        advice="Is l still rising? Take more steps. Does it jump about? Lower η. Keep 2 decimals.",
    ),
    "steps_needed": Question(
        _steps_needed,
        "one count",
        within=1,
        fraction=0.03,
        advice="Find the first step at η = 0.05 where l is within 0.1 of the unrounded maximum.",
    ),
}
