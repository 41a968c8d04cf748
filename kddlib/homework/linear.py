"""The linear regression homework: its numbers and its questions."""

import numpy as np

from kddlib.data.dataset import Dataset
from kddlib.homework.problem import Draws, Problem
from kddlib.homework.question import Inputs, Question, Slip
from kddlib.models.descent import largest_stable_eta
from kddlib.models.inputs import Array, with_dummy
from kddlib.models.linear import gradient, least_squares


def draw(draws: Draws) -> Problem:
    while True:
        x, tries = np.sort(draws.integers(1, 15, 5)), draws.integers(-3, 3, 500, 5)
        # Residuals at a right angle to both columns leave the drawn line as the best one.
        residuals = tries[~(tries @ with_dummy(x)).any(axis=1) & (abs(tries).max(axis=1) > 1)]
        if len(set(x)) == 5 and x.sum() % 5 == 0 and len(residuals):
            break
    w = draws.choice(-4, -3, -2, 2, 3, 4, 5)
    b = draws.integers(4, 30) + max(0, -w * x[-1])
    y = w * x + b + residuals[0]
    spread = draws.integers(0, 40, 20) * draws.integers(10, 60) / 100
    outputs = draws.integers(2, 4) * spread + draws.integers(0, 8, 20)
    return Problem(Dataset(x, y), Dataset(spread, outputs, name="Your data", invented=True))


def _terms(problem: Problem, slip: Slip | None) -> list[float]:
    x, y = problem.table.X[:, 0], problem.table.y
    centring = 0 if slip is Slip.UNCENTRED else x.sum() ** 2 / len(x)
    return [y.mean(), float(x @ (y - y.mean())), float(x @ x) - centring]


def _line(problem: Problem, slip: Slip | None) -> list[float]:
    fit = least_squares(problem.table.X, problem.table.y, intercept=slip is not Slip.NO_BIAS)
    line = [fit.w[0], fit.b * (len(problem.table) if slip is Slip.SUM_FOR_MEAN else 1)]
    return line[::-1] if slip is Slip.BIAS_FIRST else line


def _loss(problem: Problem, slip: Slip | None) -> float:
    w, b = _line(problem, None)
    residuals = problem.table.y - w * problem.table.X[:, 0] - (0 if slip is Slip.NO_BIAS else b)
    losses = abs(residuals) if slip is Slip.NOT_SQUARED else residuals**2
    return float(losses.mean() if slip is Slip.MEAN_FOR_SUM else losses.sum())


def _factor(slip: Slip | None, n: int) -> float:
    """What a slip multiplies the gradient by."""
    return {None: 1, Slip.FLIPPED: -1, Slip.NO_TWO: 0.5, Slip.SUM_FOR_MEAN: n}.get(slip, 1)


def _ridge_gradient(w: Array, X: Array, y: Array, penalty: float, slip: Slip | None) -> Array:
    shrunk = w if slip is Slip.BIAS_PENALISED else np.append(w[:-1], 0)
    pull = {None: 2, Slip.NO_PENALTY: 0, Slip.NO_TWO: 1}.get(slip, 2) * penalty * shrunk
    return gradient(w, X, y) * (len(y) if slip is Slip.SUM_FOR_MEAN else 1) + pull


def _ridge_inputs(draws: Draws) -> Inputs:
    return [
        (
            draws.integers(1, 6, p + 1) / 2,
            with_dummy(draws.integers(-4, 4, n, p)),
            draws.integers(-9, 9, n),
            penalty,
        )
        for n, p, penalty in [(3, 1, 0.5), (4, 1, 0.0), (5, 2, 2.0), (7, 3, 0.25)]
    ]


def _descend(
    X: Array, y: Array, eta: float, tolerance: float, max_steps: int, slip: Slip | None
) -> tuple[Array, int]:
    X = X if slip is Slip.NO_BIAS else np.roll(with_dummy(X), slip is Slip.BIAS_FIRST, axis=1)
    w = np.zeros(X.shape[1])
    for steps in range(max_steps):
        slope = _factor(slip, len(y)) * gradient(w, X, y)
        if np.linalg.norm(slope) < tolerance and slip is not Slip.NEVER_STOPS:
            return w, steps
        w = w - eta * slope
    return w, max_steps


def _descend_inputs(draws: Draws) -> Inputs:
    settings = [(4, 1, 0.05, 1e-2, 150), (6, 2, 0.04, 1e-3, 5), (8, 3, 0.06, 1e-1, 150)]
    return [
        (draws.integers(-3, 3, n, p), draws.integers(1, 9, n), *rest) for n, p, *rest in settings
    ]


def _largest_eta(problem: Problem, slip: Slip | None) -> float:
    return largest_stable_eta(with_dummy(problem.data.X))


def _halving_penalty(problem: Problem, slip: Slip | None) -> float:
    return float(problem.data.X.var())


BIAS_SLIPS = (Slip.NO_BIAS, Slip.BIAS_FIRST)
STEP_SLIPS = (Slip.FLIPPED, Slip.NO_TWO, Slip.SUM_FOR_MEAN)
QUESTIONS = {
    "terms": Question(_terms, "ȳ, the numerator and the denominator", [Slip.UNCENTRED]),
    "line": Question(_line, "w, then the bias b", [*BIAS_SLIPS, Slip.SUM_FOR_MEAN]),
    "loss": Question(_loss, "one number", [Slip.MEAN_FOR_SUM, Slip.NO_BIAS, Slip.NOT_SQUARED]),
    "ridge_gradient": Question(
        _ridge_gradient,
        "one number for each weight, the bias included",
        [Slip.NO_PENALTY, Slip.BIAS_PENALISED, Slip.NO_TWO, Slip.SUM_FOR_MEAN],
        _ridge_inputs,
    ),
    "descend": Question(
        _descend,
        "the weights with the bias last, then the number of steps",
        [*BIAS_SLIPS, *STEP_SLIPS, Slip.NEVER_STOPS, Slip.OFF_BY_ONE],
        _descend_inputs,
    ),
    # A search can end on any number, so one that happens to fit a slip is no sign of that slip.
    "largest_eta": Question(
        _largest_eta,
        "one number",
        within=0,
        fraction=0.05,
        advice="Narrow the range between an η that works and one that does not. "
        "Near the limit, it takes many steps to tell which. Keep the data in its own units.",
    ),
    "halving_penalty": Question(
        _halving_penalty,
        "one number",
        fraction=0.05,
        advice="Compare the slope at this λ with the slope at λ = 0, once w has stopped moving. "
        "If w blows up, use a tenth of your η from 3a. Keep the data in its own units.",
    ),
}
