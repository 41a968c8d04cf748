"""The linear regression homework: its numbers, its questions and their known mistakes."""

from collections.abc import Callable
from functools import partial

import numpy as np

from kddlib.data.dataset import Dataset
from kddlib.homework.problem import Draws, Problem
from kddlib.homework.question import Inputs, Question
from kddlib.homework.slips import Slip
from kddlib.models.descent import largest_stable_eta
from kddlib.models.inputs import Array, with_dummy
from kddlib.models.linear import gradient, least_squares


def draw_table(draws: Draws) -> Dataset:
    """Five tuples whose least-squares line has whole numbers."""
    while True:
        x, tries = np.sort(draws.integers(1, 15, 5)), draws.integers(-3, 3, 500, 5)
        # Residuals at a right angle to both columns leave the drawn line as the best one.
        residuals = tries[~(tries @ with_dummy(x)).any(axis=1) & (abs(tries).max(axis=1) > 1)]
        if len(set(x)) == 5 and x.sum() % 5 == 0 and len(residuals):
            break
    w = draws.choice(-4, -3, -2, 2, 3, 4, 5)
    b = draws.integers(4, 30) + max(0, -w * x[-1])
    return Dataset(x, w * x + b + residuals[0])


def draw(draws: Draws) -> Problem:
    table = draw_table(draws)
    spread = draws.integers(0, 40, 20) * draws.integers(10, 60) / 100
    outputs = draws.integers(2, 4) * spread + draws.integers(0, 8, 20)
    return Problem(table, Dataset(spread, outputs, name="Your data", invented=True))


def bias_first(w: Array) -> Array:
    return np.roll(w, 1)


def terms(problem: Problem) -> list[float]:
    x, y = problem.table.X[:, 0], problem.table.y
    return [y.mean(), float(x @ (y - y.mean())), float(x @ x) - x.sum() ** 2 / len(x)]


def terms_uncentred(problem: Problem) -> list[float]:
    return [*terms(problem)[:2], float(np.sum(problem.table.X**2))]


def line(problem: Problem) -> Array:
    return least_squares(problem.table.X, problem.table.y).weights


def line_through_origin(problem: Problem) -> Array:
    return least_squares(problem.table.X, problem.table.y, intercept=False).weights


def residuals(problem: Problem) -> Array:
    return np.asarray(problem.table.y - with_dummy(problem.table.X) @ line(problem))


TERMS = Question(terms, "ȳ, the numerator and the denominator", [(Slip.UNCENTRED, terms_uncentred)])
LINE = Question(
    line,
    "w, then the bias b",
    [
        (Slip.NO_BIAS, line_through_origin),
        (Slip.BIAS_FIRST, lambda problem: bias_first(line(problem))),
        (Slip.SUM_FOR_MEAN, lambda problem: line(problem) * [1, len(problem.table)]),
    ],
)
LOSS = Question(
    lambda problem: np.sum(residuals(problem) ** 2),
    "one number",
    [
        (Slip.MEAN_FOR_SUM, lambda problem: np.mean(residuals(problem) ** 2)),
        (Slip.NO_BIAS, lambda problem: np.sum((residuals(problem) + line(problem)[1]) ** 2)),
        (Slip.NOT_SQUARED, lambda problem: np.sum(abs(residuals(problem)))),
        (Slip.NOT_SQUARED, lambda problem: np.sum(residuals(problem))),
    ],
)


def pull(w: Array, penalty: float) -> Array:
    """The gradient of the penalty."""
    return np.append(2 * penalty * w[:-1], 0)


def ridge_gradient(w: Array, X: Array, y: Array, penalty: float) -> Array:
    return gradient(w, X, y) + pull(w, penalty)


def ridge_without_penalty(w: Array, X: Array, y: Array, penalty: float) -> Array:
    return gradient(w, X, y)


def ridge_penalising_the_bias(w: Array, X: Array, y: Array, penalty: float) -> Array:
    return gradient(w, X, y) + 2 * penalty * w


def ridge_sparing_the_first(w: Array, X: Array, y: Array, penalty: float) -> Array:
    return gradient(w, X, y) + pull(w[::-1], penalty)[::-1]


def ridge_with_flipped_residual(w: Array, X: Array, y: Array, penalty: float) -> Array:
    return -gradient(w, X, y) + pull(w, penalty)


def ridge_with_half_the_pull(w: Array, X: Array, y: Array, penalty: float) -> Array:
    return gradient(w, X, y) + pull(w, penalty) / 2


def ridge_with_half_the_error(w: Array, X: Array, y: Array, penalty: float) -> Array:
    return gradient(w, X, y) / 2 + pull(w, penalty)


def ridge_summing(w: Array, X: Array, y: Array, penalty: float) -> Array:
    return len(y) * gradient(w, X, y) + pull(w, penalty)


def ridge_inputs(draws: Draws) -> Inputs:
    return [
        (
            draws.integers(1, 6, p + 1) / 2 * np.resize(signs, p + 1),
            with_dummy(draws.quarters(-4, 4, n, p)),
            draws.quarters(-9, 9, n),
            penalty,
        )
        for n, p, penalty in [(3, 1, 0.5), (4, 1, 0.0), (5, 2, 2.0), (7, 3, 0.25)]
        for signs in ([1, 1], [-1, 1])
    ]


RIDGE_GRADIENT = Question(
    ridge_gradient,
    "one number for each weight, the bias included",
    [
        (Slip.NO_PENALTY, ridge_without_penalty),
        (Slip.BIAS_PENALISED, ridge_penalising_the_bias),
        (Slip.BIAS_FIRST, ridge_sparing_the_first),
        (Slip.FLIPPED_RESIDUAL, ridge_with_flipped_residual),
        (Slip.NO_TWO, ridge_with_half_the_pull),
        (Slip.NO_TWO, ridge_with_half_the_error),
        (Slip.SUM_FOR_MEAN, ridge_summing),
        (Slip.NO_TWO, lambda *case: ridge_gradient(*case) / 2),
        (Slip.BIAS_FIRST, lambda *case: bias_first(ridge_gradient(*case))),
    ],
    ridge_inputs,
)


def descend(
    X: Array,
    y: Array,
    eta: float,
    tolerance: float,
    max_steps: int,
    columns: Callable[[Array], Array] = with_dummy,
    gradient: Callable[[Array, Array, Array], Array] = gradient,
) -> tuple[Array, int]:
    X = columns(X)
    w = np.zeros(X.shape[1])
    for steps in range(max_steps):
        slope = gradient(w, X, y)
        if np.linalg.norm(slope) < tolerance:
            return w, steps
        w = w - eta * slope
    return w, max_steps


def ones_first(X: Array) -> Array:
    return np.roll(with_dummy(X), 1, axis=1)


def descend_testing_late(
    X: Array, y: Array, eta: float, tolerance: float, max_steps: int
) -> tuple[Array, int]:
    steps = descend(X, y, eta, tolerance, max_steps)[1]
    return descend(X, y, eta, 0, min(steps + 1, max_steps))


def descend_counting_from_one(
    X: Array, y: Array, eta: float, tolerance: float, max_steps: int
) -> tuple[Array, int]:
    w, steps = descend(X, y, eta, tolerance, max_steps)
    return w, min(steps + 1, max_steps)


def descend_returning_the_index(
    X: Array, y: Array, eta: float, tolerance: float, max_steps: int
) -> tuple[Array, int]:
    w, steps = descend(X, y, eta, tolerance, max_steps)
    return w, min(steps, max_steps - 1)


def descend_inputs(draws: Draws) -> Inputs:
    settings = [(4, 1, 0.05, 1e-2, 150), (6, 2, 0.04, 1e-3, 5), (8, 3, 0.06, 1e-1, 150)]
    return [
        (draws.quarters(-3, 3, n, p), draws.quarters(-4, 9, n), *rest) for n, p, *rest in settings
    ]


DESCEND = Question(
    descend,
    "the weights with the bias last, then the number of steps",
    [
        (Slip.NO_BIAS, partial(descend, columns=lambda X: X)),
        (Slip.BIAS_FIRST, partial(descend, columns=ones_first)),
        (Slip.FLIPPED, partial(descend, gradient=lambda w, X, y: -gradient(w, X, y))),
        (Slip.FLIPPED_RESIDUAL, partial(descend, gradient=lambda w, X, y: -gradient(w, X, y))),
        (Slip.NO_TWO, partial(descend, gradient=lambda w, X, y: gradient(w, X, y) / 2)),
        (Slip.SUM_FOR_MEAN, partial(descend, gradient=lambda w, X, y: len(y) * gradient(w, X, y))),
        (Slip.NO_ETA, lambda X, y, eta, tolerance, steps: descend(X, y, 1, tolerance, steps)),
        (Slip.NEVER_STOPS, lambda X, y, eta, tolerance, steps: descend(X, y, eta, 0, steps)),
        (Slip.OFF_BY_ONE, lambda *case: (descend(*case)[0], descend(*case)[1] + 1)),
        (Slip.OFF_BY_ONE, lambda *case: (descend(*case)[0], descend(*case)[1] - 1)),
        (Slip.OFF_BY_ONE, descend_testing_late),
        (Slip.OFF_BY_ONE, descend_counting_from_one),
        (Slip.OFF_BY_ONE, descend_returning_the_index),
    ],
    descend_inputs,
    counts=True,
)

QUESTIONS = {
    "terms": TERMS,
    "line": LINE,
    "loss": LOSS,
    "ridge_gradient": RIDGE_GRADIENT,
    "descend": DESCEND,
    # A search can end on any number, so one that happens to fit a slip is no sign of that slip.
    "largest_eta": Question(
        lambda problem: largest_stable_eta(with_dummy(problem.data.X)),
        "one number",
        within=0,
        fraction=0.05,
        advice="Narrow the range between an η that works and one that does not. "
        "Near the limit, it takes many steps to tell which. Keep the data in its own units.",
    ),
    "halving_penalty": Question(
        lambda problem: problem.data.X.var(),
        "one number",
        fraction=0.05,
        advice="Compare the slope at this λ with the slope at λ = 0, once w has stopped moving. "
        "If w blows up, use a tenth of your η from 3a. Keep the data in its own units.",
    ),
}
