"""The perceptron homework: its numbers, its questions and their known mistakes.

Whole numbers, and powers of two for η, keep every score exact, so a tie is a tie on any machine.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from kddlib.data.dataset import Dataset
from kddlib.homework.linear import bias_first, ones_first
from kddlib.homework.problem import Draws, Problem
from kddlib.homework.question import Inputs, Mistakes, Question, Solver
from kddlib.homework.rules import MARGIN_UPDATE, WRONG_RULES, Rule, update, zero_positive
from kddlib.homework.slips import Slip
from kddlib.models.inputs import Array, with_dummy
from kddlib.models.perceptron import PerceptronFit, perceptron

SHIFT = 5


def draw_data(draws: Draws) -> Dataset:
    """Separable tuples that take at least three times the updates once they are shifted."""
    while True:
        points = draws.integers(-6, 6, 200, 2)
        side = with_dummy(points) @ [draws.choice(-3, -2, 2, 3), draws.choice(1, 2, 3), 4]
        clear = np.flatnonzero(side)[:30]
        X, y = points[clear], (side[clear] > 0).astype(float)
        data = Dataset(X, y, name="Your data", invented=True)
        if len(train(data, SHIFT).updates) >= 3 * len(train(data).updates):
            return data


def draw_by_hand(draws: Draws) -> Problem:
    while True:
        X, y, w = draws.integers(-3, 3, 4, 2), draws.integers(0, 1, 4), draws.integers(-2, 2, 3)
        problem = Problem(Dataset(X, y), Dataset(X, y), tuple(w.tolist()), draws.choice(0.5, 2))
        z, path = scores(problem, epochs=2), by_hand(problem, epochs=2)
        missed = (z > 0) != np.tile(y, 2)
        # The first epoch has a tie, a missed tuple of each class and a bias that moves.
        instructive = 0 in z[:3] and len(set(y[missed[:4]])) == 2 and path[4, -1] != w[-1]
        if instructive and w[-1] and missed[4:].any() and len(set(map(tuple, X))) == 4:
            return problem


def draw(draws: Draws) -> Problem:
    data = draw_data(draws)
    return replace(draw_by_hand(draws), data=data)


def train(data: Dataset, shift: float = 0) -> PerceptronFit:
    return perceptron(data.X + shift, data.y, epochs=100_000)


def trace(X: Array, y: Array, w: Array, eta: float, epochs: int, rule: Rule = update) -> Array:
    """w at the start and after each visit to a tuple."""
    path = [w]
    for x, label in list(zip(X, y, strict=True)) * epochs:
        path.append(rule(path[-1], x, label, eta))
    return np.array(path)


def by_hand(problem: Problem, rule: Rule = update, epochs: int = 1) -> Array:
    X, y = with_dummy(problem.table.X), problem.table.y
    return trace(X, y, np.array(problem.w), problem.eta, epochs, rule)


def scores(problem: Problem, rule: Rule = update, epochs: int = 1) -> Array:
    """The score of each tuple at the moment that it is visited."""
    visited = np.tile(with_dummy(problem.table.X), (epochs, 1))
    return np.asarray(np.sum(by_hand(problem, rule, epochs)[:-1] * visited, axis=1))


def weights(problem: Problem, rule: Rule = update, epochs: int = 1) -> Array:
    return np.asarray(by_hand(problem, rule, epochs)[-1])


def ignoring_the_bias(w: Array, x: Array, y: int, eta: float) -> Array:
    return update(w, x * [1, 1, 0], y, eta)


def scores_without_bias(problem: Problem) -> Array:
    return scores(problem, ignoring_the_bias) - problem.w[-1]


def with_wrong_rules(solve: Solver) -> Mistakes:
    return [(slip, partial(solve, rule=rule)) for slip, rule in WRONG_RULES]


def weights_after(epochs: int) -> Question:
    solve = partial(weights, epochs=epochs)
    return Question(
        solve,
        "two weights, then the bias",
        [
            *with_wrong_rules(solve),
            (Slip.NO_BIAS, partial(solve, rule=ignoring_the_bias)),
            (Slip.BIAS_FIRST, lambda problem: bias_first(solve(problem))),
        ],
    )


SCORES = Question(
    scores,
    "one score for each tuple",
    [
        *with_wrong_rules(scores),
        (Slip.NO_BIAS, scores_without_bias),
        (Slip.STALE_W, lambda problem: with_dummy(problem.table.X) @ problem.w),
    ],
)

Keeper = Callable[[Array, Array, Array], tuple[Array, int]]


def errors(path: Array, X: Array, y: Array) -> Array:
    return np.asarray(np.sum((path @ X.T > 0) != y, axis=-1))


def first_best(path: Array, X: Array, y: Array) -> tuple[Array, int]:
    counts = errors(path, X, y)
    return path[counts.argmin()], counts.min()


def best_with_zero_positive(path: Array, X: Array, y: Array) -> tuple[Array, int]:
    w, count = first_best(-path, X, 1 - y)
    return -w, count


def best_after_an_update(path: Array, X: Array, y: Array) -> tuple[Array, int]:
    return first_best(path[path.any(axis=1).argmax() :], X, y)


def last_with_best_count(path: Array, X: Array, y: Array) -> tuple[Array, int]:
    return path[-1], errors(path, X, y).min()


def pocket(
    X: Array,
    y: Array,
    eta: float,
    epochs: int,
    columns: Callable[[Array], Array] = with_dummy,
    rule: Rule = update,
    keep: Keeper = first_best,
) -> tuple[Array, int]:
    X = columns(X)
    return keep(trace(X, y, np.zeros(X.shape[1]), eta, epochs, rule), X, y)


def pocket_inputs(draws: Draws) -> Inputs:
    cases: Inputs = []
    for n, p, eta, epochs in [(6, 2, 1.0, 1), (8, 2, 0.5, 2), (10, 3, 2.0, 2), (12, 3, 0.25, 3)]:
        # The pocket must change in the last epoch and in the next, or their count would not show.
        while True:
            X = draws.integers(-4, 4, n, p) / 2
            y = (X.sum(axis=1) + draws.integers(-2, 2, n) > 0).astype(int)
            path = trace(with_dummy(X), y, np.zeros(p + 1), eta, epochs + 1)
            fewest = np.minimum.accumulate(errors(path, with_dummy(X), y))[::n]
            if len(set(fewest[-3:])) == 3:
                break
        cases += [(X, y, eta, epochs), (X, draws.integers(0, 1, n).astype(int), eta, epochs + 2)]
    # One positive tuple between two negative ones: nothing beats w = 0.
    return [(np.array([[2.0], [1.0], [3.0]]), np.array([1, 0, 0]), 1.0, 2), *cases]


POCKET = Question(
    pocket,
    "the weights with the bias last, then their number of errors",
    [
        *with_wrong_rules(pocket),
        (Slip.ZERO_POSITIVE, partial(pocket, rule=zero_positive, keep=best_with_zero_positive)),
        (Slip.NO_BIAS, partial(pocket, columns=lambda X: X)),
        (Slip.BIAS_FIRST, partial(pocket, columns=ones_first)),
        (Slip.EMPTY_POCKET, partial(pocket, keep=best_after_an_update)),
        (Slip.LAST_NOT_BEST, partial(pocket, keep=last_with_best_count)),
        (Slip.LAST_NOT_BEST, partial(pocket, keep=lambda w, X, y: first_best(w[-1:], X, y))),
        (Slip.LATEST_TIE, partial(pocket, keep=lambda w, X, y: first_best(w[::-1], X, y))),
        (Slip.ONCE_PER_EPOCH, partial(pocket, keep=lambda w, X, y: first_best(w[:: len(y)], X, y))),
        (Slip.EXTRA_EPOCH, lambda X, y, eta, epochs: pocket(X, y, eta, epochs + 1)),
        (Slip.MISSING_EPOCH, lambda X, y, eta, epochs: pocket(X, y, eta, epochs - 1)),
    ],
    pocket_inputs,
    counts=True,
)

QUESTIONS = {
    "scores": SCORES,
    "first_epoch": weights_after(1),
    "second_epoch": weights_after(2),
    "margin_update": MARGIN_UPDATE,
    "pocket": POCKET,
    "updates": Question(
        # From w = 0, η changes no decision.
        lambda problem: [len(train(problem.data).updates)] * 3,
        "one count for each η",
        [(Slip.EPOCHS_FOR_UPDATES, lambda problem: [len(train(problem.data).mistakes)] * 3)],
    ),
    "shifted_updates": Question(
        lambda problem: len(train(problem.data, SHIFT).updates),
        "one count",
        [(Slip.EPOCHS_FOR_UPDATES, lambda problem: len(train(problem.data, SHIFT).mistakes))],
    ),
}
