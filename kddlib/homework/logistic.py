"""The logistic regression homework: its numbers, its questions and their known mistakes."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from kddlib.data.dataset import Dataset
from kddlib.homework.linear import bias_first
from kddlib.homework.problem import Draws, Problem
from kddlib.homework.question import Inputs, Mistakes, Question, Solver
from kddlib.homework.slips import Slip
from kddlib.models.inputs import Array, with_dummy
from kddlib.models.logistic import gradient, log_likelihood, logistic_regression, sigmoid

Gradient = Callable[[Array, Array, Array], Array]
Height = Callable[[Array, Array], float]


def draw_by_hand(draws: Draws) -> Problem:
    while True:
        X, y, w = draws.integers(-3, 3, 4, 2), draws.integers(0, 1, 4), draws.integers(-2, 2, 3) / 2
        z = with_dummy(X) @ w
        # Some tuple is on the wrong side, and no probability is so small that rounding spoils it.
        instructive = ((2 * y - 1) * z < 0).any() and abs(z).max() <= 2
        if instructive and w.all() and y.sum() == 2 and len(set(z)) == 4:
            return Problem(Dataset(X, y), Dataset(X, y), tuple(w.tolist()))


def draw(draws: Draws) -> Problem:
    points = draws.integers(-4, 4, 34, 2)
    labels = points @ draws.integers(1, 3, 2) + draws.integers(-1, 7, 34) > 0
    # Six points come in both classes, so no line separates them and l has a maximum.
    points, labels = np.vstack([points, points[:6]]), np.append(labels, ~labels[:6])
    data = Dataset(points, labels.astype(float), name="Your data", invented=True)
    return replace(draw_by_hand(draws), data=data, eta=draws.choice(0.5, 1))


def gradient_without_bias(w: Array, X: Array, y: Array) -> Array:
    return np.append(gradient(w, X, y)[:-1], 0)


WRONG_HEIGHTS: list[tuple[Slip, Height]] = [
    (Slip.MEAN_FOR_SUM, lambda z, y: log_likelihood(z, y) / len(y)),
    (Slip.LOG_TEN, lambda z, y: log_likelihood(z, y) / np.log(10)),
    (Slip.NEGATED, lambda z, y: -log_likelihood(z, y)),
    (Slip.NO_LOG, lambda z, y: np.exp(log_likelihood(z, y))),
    (Slip.ONLY_P, lambda z, y: log_likelihood(z, np.ones(len(y)))),
]
WRONG_GRADIENTS: list[tuple[Slip, Gradient]] = [
    (Slip.FLIPPED, lambda w, X, y: -gradient(w, X, y)),
    (Slip.FLIPPED_RESIDUAL, lambda w, X, y: (sigmoid(X @ w) - y) @ X / len(y)),
    (Slip.SUM_FOR_MEAN, lambda w, X, y: len(y) * gradient(w, X, y)),
    (Slip.FIXED_BIAS, gradient_without_bias),
]


def with_wrong_heights(solve: Solver) -> Mistakes:
    return [(slip, partial(solve, height=wrong)) for slip, wrong in WRONG_HEIGHTS]


def with_wrong_gradients(solve: Solver) -> Mistakes:
    return [(slip, partial(solve, gradient=wrong)) for slip, wrong in WRONG_GRADIENTS]


def scores(problem: Problem) -> Array:
    return np.asarray(with_dummy(problem.table.X) @ problem.w)


def own_chances(problem: Problem) -> Array:
    return np.asarray(sigmoid((2 * problem.table.y - 1) * scores(problem)))


def table_height(problem: Problem, height: Height = log_likelihood) -> float:
    return height(scores(problem), problem.table.y)


def without_bias(problem: Problem) -> Problem:
    return replace(problem, w=(*problem.w[:-1], 0))


def step(problem: Problem, gradient: Gradient = gradient) -> Array:
    w = np.array(problem.w)
    return np.asarray(w + problem.eta * gradient(w, with_dummy(problem.table.X), problem.table.y))


PROBABILITIES = Question(
    lambda problem: sigmoid(scores(problem)),
    "one probability for each tuple",
    [
        (Slip.MIRRORED, lambda problem: sigmoid(-scores(problem))),
        (Slip.NO_BRACKETS, lambda problem: 1 / 1 + np.exp(-scores(problem))),
        (Slip.NO_BIAS, lambda problem: sigmoid(scores(without_bias(problem)))),
        (Slip.CHANCES, own_chances),
    ],
    within=0.006,
)
LOG_LIKELIHOOD = Question(
    table_height,
    "one number",
    [
        *with_wrong_heights(table_height),
        (Slip.NO_BIAS, lambda problem: table_height(without_bias(problem))),
    ],
    within=0.03,
)
STEP = Question(
    step,
    "two weights, then the bias",
    [
        *with_wrong_gradients(step),
        (Slip.NO_BIAS, partial(step, gradient=lambda w, X, y: gradient(w, X * [1, 1, 0], y))),
        (Slip.NO_ETA, lambda problem: step(replace(problem, eta=1))),
        (Slip.BIAS_FIRST, lambda problem: bias_first(step(problem))),
    ],
    within=0.012,
    # For some IDs the bias moves by less than the rounding that is allowed.
    strict=True,
)


def moderate_scores(draws: Draws) -> Inputs:
    z = np.append(draws.integers(-60, 60, 6) / 10, [-0.5, 0.5])
    return [(0.0,), (z[0],), (z,)]


def any_scores(draws: Draws) -> Inputs:
    huge, whole = draws.integers(800, 5000, 2) * [1, -1], draws.integers(-5, 5, 4).astype(int)
    return [*moderate_scores(draws), (huge,), (whole,)]


def safe_without_brackets(z: Array) -> Array:
    small = np.exp(-np.abs(z))
    return np.asarray(np.where(z > 0, 1, small) / 1 + small)


SIGMOID = Question(
    sigmoid,
    "one probability for each score",
    [
        (Slip.MIRRORED, lambda z: sigmoid(-z)),
        (Slip.NO_BRACKETS, lambda z: 1 / 1 + np.exp(-z)),
        (Slip.NO_BRACKETS, lambda z: np.exp(z) / 1 + np.exp(z)),
    ],
    moderate_scores,
)
SAFE_SIGMOID = replace(
    SIGMOID,
    mistakes=[
        *SIGMOID.mistakes,
        (Slip.NO_BRACKETS, safe_without_brackets),
        (Slip.INTEGERS, lambda z: np.asarray(sigmoid(z)).astype(np.asarray(z).dtype)),
    ],
    inputs=any_scores,
    may_overflow=False,
)


def weighted_gradient(w: Array, X: Array, y: Array, weight: float) -> Array:
    return np.asarray((np.where(y == 1, weight, 1) * (y - sigmoid(X @ w))) @ X / len(y))


def weighted_sum(w: Array, X: Array, y: Array, weight: float) -> Array:
    return len(y) * weighted_gradient(w, X, y, weight)


def unweighted(w: Array, X: Array, y: Array, weight: float) -> Array:
    return gradient(w, X, y)


def mixed_labels(n: int) -> Array:
    return np.resize([1.0, 0.0, 1.0], n)


def weighted_inputs(draws: Draws) -> Inputs:
    cases: Inputs = []
    for n, p, weight in [(3, 1, 2.0), (5, 2, 1.0), (6, 2, 0.5), (8, 3, 4.0)]:
        w, X = draws.integers(-3, 3, p + 1) / 4, with_dummy(draws.quarters(-4, 4, n, p))
        cases.append((w, X, mixed_labels(n), weight))
    return cases


WEIGHTED_GRADIENT = Question(
    weighted_gradient,
    "one number for each weight, the bias included",
    [
        (Slip.FLIPPED_RESIDUAL, lambda *case: -weighted_gradient(*case)),
        (Slip.BIAS_FIRST, lambda *case: bias_first(weighted_gradient(*case))),
        (Slip.SUM_FOR_MEAN, weighted_sum),
        (Slip.NO_WEIGHT, unweighted),
    ],
    weighted_inputs,
)


def ascent(X: Array, y: Array, eta: float, gradient: Gradient = gradient) -> Iterator[Array]:
    """The scores at w = 0, then after each step."""
    X = with_dummy(X)
    w = np.zeros(X.shape[1])
    while True:
        yield X @ w
        w = w + eta * gradient(w, X, y)


def climb(
    X: Array,
    y: Array,
    eta: float,
    steps: int,
    gradient: Gradient = gradient,
    height: Height = log_likelihood,
) -> list[float]:
    return [height(z, y) for z in islice(ascent(X, y, eta, gradient), steps + 1)]


def climb_inputs(draws: Draws) -> Inputs:
    settings = [(4, 1, 0.5, 3), (6, 2, 0.1, 6), (9, 3, 0.25, 4)]
    cases = [(draws.quarters(-3, 3, n, p), mixed_labels(n), *rest) for n, p, *rest in settings]
    # Raw units: one step takes the scores into the thousands.
    return [*cases, (draws.integers(200, 400, 6, 1), mixed_labels(6), 1.0, 2)]


CLIMB = Question(
    climb,
    "the log-likelihood at the start and after each step",
    [
        *with_wrong_heights(climb),
        *with_wrong_gradients(climb),
        # A bias that stays at 0 gives the same scores as none.
        (Slip.NO_BIAS, partial(climb, gradient=gradient_without_bias)),
        (Slip.NO_ETA, lambda X, y, eta, steps: climb(X, y, 1, steps)),
    ],
    climb_inputs,
)


def maximum(problem: Problem, height: Height = log_likelihood, intercept: bool = True) -> float:
    X, y = problem.data.X, problem.data.y
    return height(logistic_regression(X, y, intercept=intercept).score(X), y)


def steps_needed(problem: Problem) -> int:
    goal, y = maximum(problem) - 0.1, problem.data.y
    path = enumerate(ascent(problem.data.X, y, 0.05))
    return next(steps for steps, z in path if log_likelihood(z, y) >= goal)


QUESTIONS = {
    "probabilities": PROBABILITIES,
    "log_likelihood": LOG_LIKELIHOOD,
    "step": STEP,
    "sigmoid": SAFE_SIGMOID,
    "weighted_gradient": WEIGHTED_GRADIENT,
    "climb": CLIMB,
    "maximum": Question(
        maximum,
        "one number",
        [*with_wrong_heights(maximum), (Slip.NO_BIAS, partial(maximum, intercept=False))],
        within=0.01,
        advice="Is l still rising? Take more steps. Does it jump about? Lower η. Keep 2 decimals.",
    ),
    "steps_needed": Question(
        steps_needed,
        "one count",
        within=1,
        fraction=0.03,
        advice="Find the first step at η = 0.05 where l is within 0.1 of the unrounded maximum.",
    ),
}
