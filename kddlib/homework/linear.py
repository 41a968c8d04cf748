"""Linear regression: the numbers, and each question with its mistakes, hints and working."""

from functools import partial
from typing import Any

import numpy as np

from kddlib.data.dataset import Dataset
from kddlib.homework.problem import Draws, Problem
from kddlib.homework.question import Ask, Inputs, Solver, each, question
from kddlib.homework.slips import Slip
from kddlib.homework.working import (
    added,
    lines,
    per_tuple,
    products_added,
    shown,
    squares_added,
    term,
)
from kddlib.models.descent import largest_stable_eta
from kddlib.models.inputs import Array, with_dummy
from kddlib.models.linear import gradient, least_squares


def draw_table(draws: Draws, n: int = 5) -> Dataset:
    """Tuples whose least-squares line has whole numbers."""
    while True:
        x, tries = np.sort(draws.integers(1, 3 * n, n)), draws.integers(-3, 3, 500, n)
        # Residuals at a right angle to both columns leave the drawn line as the best one.
        residuals = tries[~(tries @ with_dummy(x)).any(axis=1) & (abs(tries).max(axis=1) > 1)]
        if len(set(x)) == n and x.sum() % n == 0 and len(residuals):
            break
    w = draws.choice(-4, -3, -2, 2, 3, 4, 5)
    b = draws.integers(4, 30) + max(0, -w * x[-1])
    return Dataset(x, w * x + b + residuals[0])


def draw_guess(draws: Draws, n: int = 5) -> Problem:
    """A table, and a first guess at its line."""
    table = draw_table(draws, n)
    w, b = best(table).round().tolist()
    return Problem(table, table, (w + draws.choice(-1, 1), b + draws.choice(-4, -3, 3, 4)))


def draw(draws: Draws, n: int = 5) -> Problem:
    table = draw_table(draws, n)
    spread = draws.integers(0, 40, 20) * draws.integers(10, 60) / 100
    outputs = draws.integers(2, 4) * spread + draws.integers(0, 8, 20)
    return Problem(table, Dataset(spread, outputs, name="Your data", invented=True))


def best(table: Dataset, intercept: bool = True) -> Array:
    return least_squares(table.X, table.y, intercept=intercept).weights


def bias_first(w: Array) -> Array:
    return np.roll(w, 1)


def prediction_working(x: float, w: float, b: float) -> str:
    return f"ŷ = wx + b = {term(w)} · {term(x)} + {term(b)} = {shown(w * x + b)}"


def residuals_working(problem: Problem, w: float, b: float) -> str:
    return per_tuple(
        f"{prediction_working(x, w, b)}, so y − ŷ = {shown(y)} − {term(w * x + b)} = "
        f"{shown(y - w * x - b)}"
        for x, y in zip(problem.X[:, 0], problem.y, strict=True)
    )


def mean_working(y: Array) -> str:
    return f"ȳ = Σy / n = ({added(y)}) / {len(y)} = {shown(y.mean())}"


@question
def predictions(problem: Problem) -> Ask:
    x, (w, b) = problem.X[:, 0], problem.w
    return Ask(
        "What does this line predict for each tuple?",
        w * x + b,
        {Slip.NO_BIAS: w * x, Slip.BIAS_FIRST: b * x + w},
        [
            "A line with the slope w and the bias b predicts ŷ = wx + b.",
            "Multiply x by w, and then add b. You do not need the column y for a prediction.",
        ],
        per_tuple(prediction_working(one, w, b) for one in x),
        [f"ŷ at x = {one:g}" for one in x],
    )


@question
def terms(problem: Problem) -> Ask:
    x, y, n = problem.X[:, 0], problem.y, len(problem.y)
    numerator, denominator = x @ (y - y.mean()), x @ x - x.sum() ** 2 / n
    return Ask(
        "Find ȳ, and the numerator and the denominator of the least-squares slope.",
        [y.mean(), numerator, denominator],
        {Slip.UNCENTRED: [y.mean(), numerator, x @ x]},
        [
            "Make a table with the columns x, y − ȳ, x(y − ȳ) and x², and add up each column. As "
            "a check, the column y − ȳ must add up to 0.",
            "For Σx², square each x and then add. For (Σx)², add first and then square the sum. "
            "Only (Σx)² is divided by n.",
        ],
        lines(
            mean_working(y),
            f"numerator = Σx(y − ȳ) = {products_added(x, y - y.mean())} = {shown(numerator)}",
            f"Σx² = {squares_added(x)} = {x @ x:g}, and Σx = {added(x)} = {x.sum():g}",
            f"denominator = Σx² − (Σx)² / n = {x @ x:g} − {x.sum():g}² / {n} = {denominator:g}",
        ),
        ["ȳ", "the numerator", "the denominator"],
    )


@question
def line(problem: Problem) -> Ask:
    (w, b), first, n = best(problem.table), terms(problem), len(problem.y)
    _, numerator, denominator = first.answer
    return Ask(
        "Find the least-squares line ŷ = wx + b for these tuples. Both w and b are whole numbers.",
        [w, b],
        {
            Slip.NO_BIAS: best(problem.table, intercept=False),
            Slip.BIAS_FIRST: [b, w],
            Slip.SUM_FOR_MEAN: [w, b * n],
        },
        [
            "The slope is w = Σx(y − ȳ) / (Σx² − (Σx)² / n), where ȳ is the mean of y.",
            *first.hints,
            "When you have w, find y − wx for each tuple. The bias b is the mean of these values.",
        ],
        lines(
            first.working,
            f"w = numerator / denominator = {term(numerator)} / {denominator:g} = {shown(w)}",
            f"b = Σ(y − wx) / n = ({added(problem.y - w * problem.X[:, 0])}) / {n} = {shown(b)}",
        ),
        ["the slope w", "the bias b"],
    )


@question
def loss(problem: Problem) -> Ask:
    """Of the guess, if the problem has one, and else of the best line."""
    w = problem.w or best(problem.table)
    residuals = problem.y - problem.X @ w
    return Ask(
        "Find the loss L = Σ(y − ŷ)² of this line.",
        residuals @ residuals,
        {
            Slip.MEAN_FOR_SUM: np.mean(residuals**2),
            Slip.NO_BIAS: np.sum((residuals + w[1]) ** 2),
            Slip.ABSOLUTE: abs(residuals).sum(),
            Slip.NOT_SQUARED: residuals.sum(),
        },
        [
            "For each tuple, first find the prediction ŷ = wx + b, and then the residual y − ŷ.",
            "Square each residual, and add the squares. A negative residual has a positive square.",
        ],
        lines(
            residuals_working(problem, *w),
            f"L = Σ(y − ŷ)² = {squares_added(residuals)} = {shown(residuals @ residuals)}",
        ),
        ["L"],
    )


def outputs_and_predictions(draws: Draws) -> Inputs:
    cases = [(draws.quarters(-9, 9, n), draws.quarters(-9, 9, n)) for n in (3, 4, 7)]
    return [*cases, (np.ones(3), np.ones(3))]


@question
def squared_error(_: Problem) -> Ask:
    return Ask(
        "Write squared_error(y, y_hat).",
        lambda y, y_hat: np.sum((y - y_hat) ** 2),
        {
            Slip.MEAN_FOR_SUM: lambda y, y_hat: np.mean((y - y_hat) ** 2),
            Slip.NOT_SQUARED: lambda y, y_hat: np.sum(y - y_hat),
            Slip.ABSOLUTE: lambda y, y_hat: np.sum(abs(y - y_hat)),
            Slip.SQUARED_SUM: lambda y, y_hat: np.sum(y - y_hat) ** 2,
        },
        [
            "The array y - y_hat holds the residual of every tuple.",
            "Put y - y_hat in brackets and square it with ** 2. Then add the squares with np.sum.",
        ],
        labels=["the sum, one number"],
        inputs=outputs_and_predictions,
    )


def gradient_inputs(outputs: Solver, draws: Draws) -> Inputs:
    """w, X with its ones, y, and a setting such as the penalty."""
    return [
        (
            draws.integers(1, 6, p + 1) / 4 * np.resize([sign, 1], p + 1),
            with_dummy(draws.quarters(-4, 4, n, p)),
            outputs(draws, n),
            setting,
        )
        for n, p, setting in [(3, 1, 0.5), (4, 1, 0.0), (5, 2, 2.0), (7, 3, 0.3)]
        for sign in (1, -1)
    ]


def pull(w: Array) -> Array:
    """The gradient of the penalty, for λ = 1."""
    return np.append(2 * w[:-1], 0)


def ridge(
    w: Array, X: Array, y: Array, penalty: float, gradient: Solver = gradient, pull: Solver = pull
) -> Any:
    return gradient(w, X, y) + penalty * pull(w)


WRONG_GRADIENTS: dict[Slip, Solver] = {
    Slip.FLIPPED_RESIDUAL: lambda w, X, y: -gradient(w, X, y),
    Slip.NO_TWO: lambda w, X, y: gradient(w, X, y) / 2,
    Slip.SUM_FOR_MEAN: lambda w, X, y: len(y) * gradient(w, X, y),
}


@question
def ridge_gradient(_: Problem) -> Ask:
    return Ask(
        "Write ridge_gradient(w, X, y, penalty).",
        ridge,
        {
            **each(WRONG_GRADIENTS, ridge, "gradient"),
            Slip.NO_PENALTY: partial(ridge, pull=np.zeros_like),
            Slip.BIAS_PENALISED: partial(ridge, pull=lambda w: 2 * w),
            Slip.BIAS_FIRST: [
                partial(ridge, pull=lambda w: pull(w[::-1])[::-1]),
                lambda *case: bias_first(ridge(*case)),
            ],
            Slip.NO_TWO: [
                partial(ridge, gradient=WRONG_GRADIENTS[Slip.NO_TWO]),
                partial(ridge, pull=lambda w: pull(w) / 2),
                lambda *case: ridge(*case) / 2,
            ],
        },
        [
            "The loss is a sum of two parts, so find the gradient of each part and add them. The "
            "first part is the mean squared error, whose gradient is in the lesson.",
            "For each weight w, the penalty λw² has the derivative 2λw. Do not divide it by n. The "
            "bias has no penalty, so add 0 for the bias.",
        ],
        labels=["one number for each weight, the bias included"],
        inputs=partial(gradient_inputs, lambda draws, n: draws.quarters(-9, 9, n)),
    )


def descent(
    X: Array,
    y: Array,
    eta: float,
    tolerance: float,
    max_steps: int,
    columns: Solver = with_dummy,
    gradient: Solver = gradient,
) -> Any:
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


def testing_late(X: Array, y: Array, eta: float, tolerance: float, max_steps: int) -> Any:
    steps = descent(X, y, eta, tolerance, max_steps)[1]
    return descent(X, y, eta, 0, min(steps + 1, max_steps))


def miscounting(count: Solver, *case: Any) -> Any:
    w, steps = descent(*case)
    return w, count(steps, case[-1])


def descend_inputs(draws: Draws) -> Inputs:
    settings = [(4, 1, 0.05, 1e-2, 150), (6, 2, 0.04, 1e-3, 5), (8, 3, 0.06, 1e-1, 150)]
    return [
        (draws.quarters(-3, 3, n, p), draws.quarters(-4, 9, n), *rest) for n, p, *rest in settings
    ]


@question
def descend(_: Problem) -> Ask:
    X, y = np.array([[1.0], [2.0]]), np.array([1.0, 3.0])
    return Ask(
        "Write descend(X, y, eta, tolerance, max_steps).",
        descent,
        {
            Slip.NO_BIAS: partial(descent, columns=lambda X: X),
            Slip.BIAS_FIRST: partial(descent, columns=ones_first),
            **each(WRONG_GRADIENTS, descent, "gradient"),
            Slip.FLIPPED: lambda X, y, eta, *rest: descent(X, y, -eta, *rest),
            Slip.NO_ETA: lambda X, y, eta, *rest: descent(X, y, 1, *rest),
            Slip.NEVER_STOPS: lambda X, y, eta, tolerance, steps: descent(X, y, eta, 0, steps),
            Slip.OFF_BY_ONE: [
                testing_late,
                partial(miscounting, lambda steps, most: steps + 1),
                partial(miscounting, lambda steps, most: steps - 1),
                partial(miscounting, lambda steps, most: min(steps + 1, most)),
                partial(miscounting, lambda steps, most: min(steps, most - 1)),
            ],
        },
        [
            "In each round of the loop, first find the gradient. If its length is below the "
            "tolerance, stop. Otherwise take a step, and count it.",
            "The gradient of the mean squared error is 2 Xᵀ(Xw − y) / n. Compare its length with "
            "the tolerance before you multiply it by η.",
        ],
        labels=["the weights with the bias last", "the number of steps"],
        inputs=descend_inputs,
        idle=[(X, y, 0.1, 100.0, 5), (X, y, 0.1, 0.01, 0)],
    )


# A search can end on any number, so one that happens to fit a slip is no sign of that slip.
@question
def largest_eta(problem: Problem) -> Ask:
    n, eta = len(problem.data), largest_stable_eta(with_dummy(problem.data.X))
    return Ask(
        "Find the largest η at which descent converges.",
        eta,
        hints=[
            "Start with a tiny η. Multiply η by 10 until the loss grows. Then try the value "
            "halfway between the last η that worked and the first η that failed, and repeat.",
            "Near the limit, the weights grow or settle very slowly, so take many steps. Do not "
            "standardise the data, because that changes the limit.",
        ],
        working=lines(
            "A search gets near to a limit that the largest eigenvalue of XᵀX decides.",
            f"η = n / largest eigenvalue = {n} / {n / eta:.1f} = {eta:.3g}",
        ),
        within=0,
        fraction=0.05,
    )


@question
def halving_penalty(problem: Problem) -> Ask:
    return Ask(
        "Find the λ that halves the slope.",
        problem.data.X.var(),
        hints=[
            "Descend until w stops changing. Compare the slope that you get with the slope at "
            "λ = 0. If it is still more than half as large, try a larger λ.",
            "If w grows without limit, use a tenth of your η from 3a. Do not standardise the data.",
        ],
        working=lines(
            "Where the gradient is zero, the slope is the covariance of x and y, divided by the "
            "sum of λ and the variance of x. So the slope is halved when λ equals that variance.",
            f"λ = Σx² / n − (Σx / n)² = {shown(problem.data.X.var())}",
        ),
        fraction=0.05,
    )


PARTS = {draw: [terms, line, loss, ridge_gradient, descend, largest_eta, halving_penalty]}
