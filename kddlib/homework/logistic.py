"""Logistic regression: the numbers, and each question with its mistakes, hints and working."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from kddlib.data.dataset import Dataset
from kddlib.homework.linear import bias_first, gradient_inputs
from kddlib.homework.perceptron import WEIGHTS
from kddlib.homework.problem import Draws, Problem
from kddlib.homework.question import Ask, Inputs, Solver, each, question
from kddlib.homework.slips import Slip
from kddlib.homework.working import added, lines, per_tuple, products_added, shown
from kddlib.models.inputs import Array, with_dummy
from kddlib.models.logistic import gradient, logistic_regression
from kddlib.models.logistic import log_likelihood as height
from kddlib.models.logistic import sigmoid as sigma

WRONG_HEIGHTS: dict[Slip, Solver] = {
    Slip.MEAN_FOR_SUM: lambda z, y: height(z, y) / len(y),
    Slip.LOG_TEN: lambda z, y: height(z, y) / np.log(10),
    Slip.NEGATED: lambda z, y: -height(z, y),
    Slip.NO_LOG: lambda z, y: np.exp(height(z, y)),
    Slip.ONLY_P: lambda z, y: height(z, np.ones(len(y))),
}
WRONG_GRADIENTS: dict[Slip, Solver] = {
    Slip.FLIPPED: lambda w, X, y: -gradient(w, X, y),
    Slip.FLIPPED_RESIDUAL: lambda w, X, y: (sigma(X @ w) - y) @ X / len(y),
    Slip.SUM_FOR_MEAN: lambda w, X, y: len(y) * gradient(w, X, y),
    Slip.FIXED_BIAS: lambda w, X, y: np.append(gradient(w, X, y)[:-1], 0),
}


def draw_by_hand(draws: Draws, n: int = 4) -> Problem:
    while True:
        X, y, w = draws.integers(-3, 3, n, 2), draws.integers(0, 1, n), draws.integers(-2, 2, 3) / 2
        z = with_dummy(X) @ w
        # Some tuple is on the wrong side, and no probability is so small that rounding spoils it.
        instructive = ((2 * y - 1) * z < 0).any() and abs(z).max() <= 2
        if instructive and w.all() and y.sum() == n / 2 and len(set(z)) == n:
            return Problem(Dataset(X, y), Dataset(X, y), tuple(w.tolist()))


def draw(draws: Draws, n: int = 4) -> Problem:
    points = draws.integers(-4, 4, 34, 2)
    labels = points @ draws.integers(1, 3, 2) + draws.integers(-1, 7, 34) > 0
    # Six points come in both classes, so no line separates them and ℓ has a maximum.
    points, labels = np.vstack([points, points[:6]]), np.append(labels, ~labels[:6])
    data = Dataset(points, labels.astype(float), name="Your data", invented=True)
    return replace(draw_by_hand(draws, n), data=data, eta=draws.choice(0.5, 1))


@question
def probabilities(problem: Problem) -> Ask:
    z = problem.X @ problem.w
    return Ask(
        "A logistic regression has these weights. For each tuple, find the probability p that "
        "its class is 1. Give three decimals.",
        sigma(z),
        {
            Slip.MIRRORED: sigma(-z),
            Slip.NO_BRACKETS: 1 / 1 + np.exp(-z),
            Slip.NO_BIAS: sigma(z - problem.w[-1]),
            Slip.CHANCES: sigma((2 * problem.y - 1) * z),
            Slip.SCORES: z,
        },
        [
            "Write each tuple as x = (A, B, 1), where 1 multiplies the bias. Its score z is "
            "the dot product wᵀx.",
            "The sigmoid turns the score into the probability p = 1 / (1 + e⁻ᶻ). For example, "
            "z = 1 gives 0.731, and z = −1 gives 0.269.",
        ],
        per_tuple(
            f"z = wᵀx = {products_added(problem.w, x)} = {shown(score)}, "
            f"so p = 1 / (1 + e⁻ᶻ) = {shown(sigma(score))}"
            for x, score in zip(problem.X, z, strict=True)
        ),
        [f"p of tuple {i + 1}" for i in range(len(z))],
        within=0.006,
    )


@question
def log_likelihood(problem: Problem) -> Ask:
    z, y, first = problem.X @ problem.w, problem.y, probabilities(problem)
    logs = np.log(sigma((2 * y - 1) * z))
    return Ask(
        "A logistic regression has these weights. Find their log-likelihood ℓ on these tuples. "
        "Give two decimals.",
        height(z, y),
        {slip: wrong(z, y) for slip, wrong in WRONG_HEIGHTS.items()}
        | {Slip.NO_BIAS: height(z - problem.w[-1], y)},
        [
            "ℓ is a sum with one term for each tuple. The term is ln p if y = 1, and ln(1 − p) if "
            "y = 0. Here p is the probability of class 1.",
            *first.hints,
        ],
        lines(
            first.working,
            "Each tuple adds the logarithm of the probability of its true class.",
            per_tuple(
                f"y = {label:g}, so {'ln p' if label else 'ln(1 − p)'} = {shown(log)}"
                for label, log in zip(y, logs, strict=True)
            ),
            f"ℓ = {added(logs)} = {shown(height(z, y))}",
        ),
        ["ℓ"],
        within=0.03,
    )


@question
def step(problem: Problem) -> Ask:
    w, X, y, eta = np.array(problem.w), problem.X, problem.y, problem.eta
    slope, first = gradient(w, X, y), probabilities(problem)
    return Ask(
        "Train a logistic regression by one step of gradient ascent on the mean log-likelihood. "
        "What is w after the step? Give three decimals.",
        w + eta * slope,
        {slip: w + eta * wrong(w, X, y) for slip, wrong in WRONG_GRADIENTS.items()}
        | {
            Slip.NO_BIAS: w + eta * gradient(w, X * [1, 1, 0], y),
            Slip.NO_ETA: w + slope,
            Slip.BIAS_FIRST: bias_first(w + eta * slope),
        },
        [
            "The gradient of the mean log-likelihood is the mean of (y − p)x over the tuples. "
            "Ascent goes uphill, so add η times the gradient to w.",
            *first.hints,
        ],
        lines(
            first.working,
            per_tuple(
                f"(y − p)x = ({label:g} − {shown(p)}) · {shown(x)} = {shown((label - p) * x)}"
                for x, label, p in zip(X, y, first.answer, strict=True)
            ),
            f"gradient = Σ(y − p)x / n = {shown(len(y) * slope)} / {len(y)} = {shown(slope)}",
            f"new w = w + η · gradient = {shown(w)} + {eta:g} · {shown(slope)} = "
            f"{shown(w + eta * slope)}",
        ),
        WEIGHTS,
        within=0.012,
        # For some IDs the bias moves by less than the rounding that is allowed.
        strict=True,
    )


def moderate_scores(draws: Draws) -> Inputs:
    z = np.append(draws.integers(-60, 60, 6) / 10, [-0.5, 0.5])
    return [(0.0,), (z[0],), (z,), (np.array([-19.0, 19.0]),)]


def any_scores(draws: Draws) -> Inputs:
    huge, whole = draws.integers(800, 5000, 2) * [1, -1], draws.integers(-5, 5, 4).astype(int)
    return [*moderate_scores(draws), (huge,), (whole,)]


def safe_without_brackets(z: Array) -> Any:
    small = np.exp(-np.abs(z))
    return np.where(z > 0, 1, small) / 1 + small


@question
def sigmoid(_: Problem) -> Ask:
    return Ask(
        "Write sigmoid(z), with no overflow for any z.",
        sigma,
        {
            Slip.MIRRORED: lambda z: sigma(-z),
            Slip.NO_BRACKETS: [
                lambda z: 1 / 1 + np.exp(-z),
                lambda z: np.exp(z) / 1 + np.exp(z),
                safe_without_brackets,
            ],
            Slip.SCORES: lambda z: z,
            Slip.INTEGERS: lambda z: sigma(z).astype(np.asarray(z).dtype),
        },
        [
            "np.exp(-np.abs(z)) never overflows. It equals e⁻ᶻ when z > 0, and eᶻ otherwise. Which "
            "form of the sigmoid can use it in each case?",
            "Written with that value, both forms have the same denominator. Use np.where to choose "
            "only the numerator.",
        ],
        labels=["one probability for each score"],
        inputs=any_scores,
        may_overflow=False,
    )


def weighted(w: Array, X: Array, y: Array, weight: float) -> Any:
    return (np.where(y == 1, weight, 1) * (y - sigma(X @ w))) @ X / len(y)


def mixed_labels(n: int) -> Array:
    return np.resize([1.0, 0.0, 1.0], n)


@question
def weighted_gradient(_: Problem) -> Ask:
    return Ask(
        "Write weighted_gradient(w, X, y, weight).",
        weighted,
        {
            Slip.FLIPPED_RESIDUAL: lambda *case: -weighted(*case),
            Slip.BIAS_FIRST: lambda *case: bias_first(weighted(*case)),
            Slip.SUM_FOR_MEAN: lambda w, X, y, weight: len(y) * weighted(w, X, y, weight),
            Slip.NO_WEIGHT: lambda w, X, y, weight: gradient(w, X, y),
        },
        [
            "Start from the gradient in the lesson. Multiply each tuple's y − p by that tuple's c.",
            "The array np.where(y == 1, weight, 1) holds the c of every tuple. At the end, divide "
            "by the number of tuples n, and not by the sum of this array.",
        ],
        labels=["one number for each weight, the bias included"],
        inputs=partial(gradient_inputs, lambda _, n: mixed_labels(n)),
    )


def ascent(X: Array, y: Array, eta: float, gradient: Solver = gradient) -> Iterator[Array]:
    """The scores at w = 0, then after each step."""
    X = with_dummy(X)
    w = np.zeros(X.shape[1])
    while True:
        yield X @ w
        w = w + eta * gradient(w, X, y)


def heights(
    X: Array, y: Array, eta: float, steps: int, gradient: Solver = gradient, height: Solver = height
) -> list[float]:
    return [height(z, y) for z in islice(ascent(X, y, eta, gradient), steps + 1)]


def with_epsilon(epsilon: float, z: Array, y: Array) -> Any:
    return np.log(sigma((2 * y - 1) * z) + epsilon).sum()


def climb_inputs(draws: Draws) -> Inputs:
    settings = [(4, 1, 0.5, 3), (6, 2, 0.1, 6), (9, 3, 0.25, 4)]
    cases = [(draws.quarters(-3, 3, n, p), mixed_labels(n), *rest) for n, p, *rest in settings]
    # Raw units: one step takes the scores into the thousands.
    return [*cases, (draws.integers(200, 400, 6, 1), mixed_labels(6), 1.0, 2)]


@question
def climb(_: Problem) -> Ask:
    epsilons = [np.finfo(float).eps, *0.1 ** np.r_[4:21, 30, 50, 100, 300]]
    return Ask(
        "Write climb(X, y, eta, steps).",
        heights,
        {
            **each(WRONG_HEIGHTS, heights, "height"),
            **each(WRONG_GRADIENTS, heights, "gradient"),
            # A bias that stays at 0 gives the same scores as none.
            Slip.NO_BIAS: partial(heights, gradient=WRONG_GRADIENTS[Slip.FIXED_BIAS]),
            Slip.NO_ETA: lambda X, y, eta, steps: heights(X, y, 1, steps),
            Slip.EPSILON: [partial(heights, height=partial(with_epsilon, e)) for e in epsilons],
        },
        [
            "In each round, record ℓ before you take the step. As a check, the first value must be "
            "n · ln 0.5, because every p is 0.5 at w = 0.",
            "Use the form ℓ = Σ [yz − ln(1 + eᶻ)]. The call np.logaddexp(0, z) computes "
            "ln(1 + eᶻ) without an overflow.",
        ],
        labels=["the log-likelihood at the start and after each step"],
        inputs=climb_inputs,
        idle=[(np.array([[1.0], [2.0]]), mixed_labels(2), 0.5, 0)],
    )


def best_scores(data: Dataset, intercept: bool = True) -> Array:
    return logistic_regression(data.X, data.y, intercept=intercept).score(data.X)


@question
def maximum(problem: Problem) -> Ask:
    z, y = best_scores(problem.data), problem.data.y
    return Ask(
        "Find the maximum of ℓ.",
        height(z, y),
        {slip: wrong(z, y) for slip, wrong in WRONG_HEIGHTS.items()}
        | {Slip.NO_BIAS: height(best_scores(problem.data, intercept=False), y)},
        [
            "If ℓ is still rising at the end of your list, take more steps.",
            "If ℓ goes up and down, the steps are too large. Use a smaller η.",
        ],
        "With a small η and enough steps, the values from climb stop changing at this maximum.",
        within=0.01,
    )


@question
def steps_needed(problem: Problem) -> Ask:
    goal, y = maximum(problem).answer - 0.1, problem.data.y
    path = enumerate(ascent(problem.data.X, y, 0.05))
    return Ask(
        "Count the steps to within 0.1 of the maximum.",
        next(steps for steps, z in path if height(z, y) >= goal),
        hints=[
            "Find the first step at η = 0.05 where ℓ is within 0.1 of the unrounded maximum.",
            "In the list from climb, the position of a value is the number of its step. "
            "np.flatnonzero gives the positions at which a comparison is true.",
        ],
        working=f"This is the first step at which ℓ is {goal:.3f} or more.",
        within=1,
        fraction=0.03,
    )


PARTS = {
    draw: [
        probabilities,
        log_likelihood,
        step,
        sigmoid,
        weighted_gradient,
        climb,
        maximum,
        steps_needed,
    ]
}
