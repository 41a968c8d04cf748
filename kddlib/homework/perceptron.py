"""The perceptron: the numbers, and each question with its mistakes, hints and working.

Whole numbers, and powers of two for η, keep every score exact, so a tie is a tie on any machine.
"""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from kddlib.data.dataset import Dataset
from kddlib.homework.linear import bias_first, ones_first
from kddlib.homework.problem import Draws, Problem
from kddlib.homework.question import Ask, Inputs, Solver, each, question
from kddlib.homework.slips import Slip
from kddlib.homework.working import lines, products_added, shown
from kddlib.models.inputs import Array, with_dummy
from kddlib.models.perceptron import PerceptronFit, perceptron

SHIFT = 5
HINTS = [
    "Write each tuple as x = (A, B, 1), where 1 multiplies the bias. Its score z is the dot "
    "product wᵀx. The prediction ŷ is 1 if z > 0, and 0 otherwise.",
    "If the prediction is right, w stays as it is. If it is wrong, add ηx to w when y = 1, and "
    "subtract ηx when y = 0. The bias changes together with the other weights.",
]
WEIGHTS = ["the weight of A", "the weight of B", "the bias"]


def missed(z: Any, y: Any) -> Any:
    """Whether a tuple of class y is missed at the score z."""
    return (z > 0) != y


WRONG_TESTS: dict[Slip, Solver] = {
    Slip.ZERO_POSITIVE: lambda z, y: (z >= 0) != y,
    Slip.ZERO_RESTS: lambda z, y: (2 * y - 1) * z < 0,
    Slip.ZERO_MOVES: lambda z, y: np.sign(z) != 2 * y - 1,
}


def rule(
    w: Array, x: Array, y: int, eta: float, margin: float = 0, missed: Solver = missed
) -> Array:
    side = 2 * y - 1
    return w + eta * side * x if missed(w @ x - side * margin, y) else w


WRONG_RULES: dict[Slip, Solver] = {
    Slip.FLIPPED: lambda w, x, y, eta, *margin: rule(w, x, y, -eta, *margin),
    Slip.ZERO_POSITIVE: partial(rule, missed=WRONG_TESTS[Slip.ZERO_POSITIVE]),
    Slip.ZERO_ONE_LABELS: lambda w, x, y, eta, *margin: rule(w, x, y, eta * y, *margin),
    Slip.NO_ETA: lambda w, x, y, eta, *margin: rule(w, x, y, 1, *margin),
    Slip.FIXED_BIAS: lambda w, *rest: np.append(rule(w, *rest)[:-1], w[-1]),
    Slip.ALWAYS_MOVES: partial(rule, missed=lambda z, y: True),
}
WRONG_TIES = each(WRONG_TESTS, rule, "missed")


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


def draw_tuples(draws: Draws, n: int) -> Problem:
    X, y, w = draws.integers(-3, 3, n, 2), draws.integers(0, 1, n), draws.integers(-2, 2, 3)
    return Problem(Dataset(X, y), Dataset(X, y), tuple(w.tolist()), draws.choice(0.5, 2))


def draw_by_hand(draws: Draws) -> Problem:
    while True:
        problem = draw_tuples(draws, 4)
        (z, path), y = by_hand(problem, epochs=2), problem.y
        wrong = missed(z, np.tile(y, 2))
        # The first epoch has a tie, a missed tuple of each class and a bias that moves.
        instructive = 0 in z[:3] and len(set(y[wrong[:4]])) == 2 and path[4, -1] != path[0, -1]
        if instructive and path[0, -1] and wrong[4:].any() and len({*map(tuple, problem.X)}) == 4:
            return problem


def draw(draws: Draws) -> Problem:
    data = draw_data(draws)
    return replace(draw_by_hand(draws), data=data)


def train(data: Dataset, shift: float = 0) -> PerceptronFit:
    return perceptron(data.X + shift, data.y, epochs=100_000)


def trace(X: Array, y: Array, w: Array, eta: float, epochs: int, rule: Solver) -> Array:
    """w at the start and after each visit to a tuple."""
    path = [w]
    for x, label in list(zip(X, y, strict=True)) * epochs:
        path.append(rule(path[-1], x, label, eta))
    return np.array(path)


def by_hand(problem: Problem, rule: Solver = rule, epochs: int = 1) -> tuple[Array, Array]:
    """The score of each tuple at the moment that it is visited, and the trace."""
    path = trace(problem.X, problem.y, np.array(problem.w), problem.eta, epochs, rule)
    return np.sum(path[:-1] * np.tile(problem.X, (epochs, 1)), axis=1), path


def ignoring_the_bias(w: Array, x: Array, y: int, eta: float) -> Array:
    return rule(w, x * [1, 1, 0], y, eta)


def visit_working(i: int, w: Array, x: Array, y: int, eta: float) -> str:
    z, sign = w @ x, "+" if y else "−"
    score = f"Tuple {i}: z = wᵀx = {products_added(w, x)} = {shown(z)}, so ŷ = {z > 0:d}"
    if not missed(z, y):
        return f"{score}, and y = {y:g}. The prediction is right, so w stays."
    return lines(
        f"{score}, and y = {y:g}. The prediction is wrong, so w changes.",
        f"new w = w {sign} ηx = {shown(w)} {sign} {eta:g} · {shown(x)} = "
        f"{shown(rule(w, x, y, eta))}",
    )


def last_epoch(problem: Problem, epochs: int = 1) -> str:
    """The working of each visit."""
    path, n = by_hand(problem, epochs=epochs)[1], len(problem.y)
    visits = enumerate(zip(path[-n - 1 :], problem.X, problem.y, strict=False), 1)
    return lines(
        *(visit_working(i, w, x, y, problem.eta) for i, (w, x, y) in visits),
        f"At the end: w = {shown(path[-1])}",
    )


@question
def scores(problem: Problem) -> Ask:
    return Ask(
        "Train a perceptron on these tuples, in order. What is the score z of each tuple at the "
        "moment when you visit it?",
        by_hand(problem)[0],
        {
            **{slip: by_hand(problem, wrong)[0] for slip, wrong in WRONG_RULES.items()},
            Slip.NO_BIAS: by_hand(problem, ignoring_the_bias)[0] - problem.w[-1],
            Slip.STALE_W: problem.X @ problem.w,
        },
        [*HINTS, "After w has changed, use the new w for the score of the next tuple."],
        last_epoch(problem),
        [f"z of tuple {i + 1}" for i in range(len(problem.y))],
    )


def weights_after(problem: Problem, epochs: int, text: str) -> Ask:
    def end(rule: Solver) -> Any:
        return by_hand(problem, rule, epochs)[1][-1]

    mistakes = {slip: end(wrong) for slip, wrong in WRONG_RULES.items()}
    mistakes |= {Slip.NO_BIAS: end(ignoring_the_bias), Slip.BIAS_FIRST: bias_first(end(rule))}
    return Ask(text, end(rule), mistakes, HINTS, last_epoch(problem, epochs), WEIGHTS)


@question
def first_epoch(problem: Problem) -> Ask:
    visits = "each tuple once, in order" if len(problem.y) > 1 else "this tuple"
    return weights_after(problem, 1, f"A perceptron trains on {visits}. What is w afterwards?")


@question
def second_epoch(problem: Problem) -> Ask:
    return weights_after(problem, 2, "What is w at the end of the second epoch?")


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


def update_inputs(draws: Draws) -> Inputs:
    return [case[:-1] for case in margin_inputs(draws)]


ask_for_rule = partial(Ask, labels=["the new w, even if it has not changed"], may_change=["w"])


@question
def update(_: Problem) -> Ask:
    with_sign: list[Solver] = [
        lambda w, x, y, eta: w + eta * (y - np.sign(w @ x)) * x,
        partial(rule, missed=lambda z, y: np.sign(z) != y),
    ]
    sign_at_zero: list[Solver] = [
        WRONG_TIES[Slip.ZERO_MOVES],
        lambda w, x, y, eta: w + eta * (y - (np.sign(w @ x) + 1) / 2) * x,
    ]
    return ask_for_rule(
        "Write update(w, x, y, eta).",
        rule,
        {**WRONG_RULES, **WRONG_TIES, Slip.SIGN: with_sign, Slip.ZERO_MOVES: sign_at_zero},
        [
            "First find the prediction. It is 1 if w @ x > 0, and 0 otherwise.",
            "There are three cases. The prediction is right, or it is wrong and y is 1, or it is "
            "wrong and y is 0. Return a w in each case.",
        ],
        inputs=update_inputs,
    )


@question
def margin_update(_: Problem) -> Ask:
    return ask_for_rule(
        "Write margin_update(w, x, y, eta, margin).",
        rule,
        {
            **WRONG_RULES,
            Slip.NO_MARGIN: lambda *case: rule(*case[:-1]),
            Slip.POSITIVE_AT_MARGIN: WRONG_TIES[Slip.ZERO_RESTS],
            Slip.NEGATIVE_AT_MARGIN: WRONG_TIES[Slip.ZERO_MOVES],
        },
        [
            "First decide whether the score is beyond the margin, on the tuple's own side.",
            "Inside the margin the prediction may be right, and then y − ŷ is 0. So let y alone "
            "decide whether you add ηx or subtract it.",
        ],
        inputs=margin_inputs,
    )


def first_best(path: Array, errors: Array) -> Any:
    return path[errors.argmin()], errors.min()


def best_after_an_update(path: Array, errors: Array) -> Any:
    first = path.any(axis=1).argmax()
    return first_best(path[first:], errors[first:])


def pocketed(
    X: Array,
    y: Array,
    eta: float,
    epochs: int,
    columns: Solver = with_dummy,
    rule: Solver = rule,
    missed: Solver = missed,
    keep: Solver = first_best,
) -> Any:
    X = columns(X)
    path = trace(X, y, np.zeros(X.shape[1]), eta, epochs, rule)
    return keep(path, missed(path @ X.T, y).sum(axis=1))


def once_per_epoch(X: Array, y: Array, eta: float, epochs: int) -> Any:
    every = slice(None, None, len(y))
    return pocketed(X, y, eta, epochs, keep=lambda w, errors: first_best(w[every], errors[every]))


def pocket_inputs(draws: Draws) -> Inputs:
    cases: Inputs = []
    for n, p, eta, epochs in [(6, 2, 1.0, 1), (8, 2, 0.5, 2), (10, 3, 2.0, 2), (12, 3, 0.25, 3)]:
        # The pocket must change in the last epoch and in the next, or their count would not show.
        while True:
            X = draws.integers(-4, 4, n, p) / 2
            y = (X.sum(axis=1) + draws.integers(-2, 2, n) > 0).astype(int)
            errors = pocketed(X, y, eta, epochs + 1, keep=lambda path, errors: errors)
            if len(set(np.minimum.accumulate(errors)[::n][-3:])) == 3:
                break
        cases += [(X, y, eta, epochs), (X, draws.integers(0, 1, n).astype(int), eta, epochs + 2)]
    # One positive tuple between two negative ones: nothing beats w = 0.
    return [(np.array([[2.0], [1.0], [3.0]]), np.array([1, 0, 0]), 1.0, 2), *cases]


@question
def pocket(_: Problem) -> Ask:
    return Ask(
        "Write pocket(X, y, eta, epochs).",
        pocketed,
        {
            **each(WRONG_RULES, pocketed, "rule"),
            # A wrong test of a tie may be in the update alone, or in the count of errors too.
            **{
                slip: [
                    partial(pocketed, rule=WRONG_TIES[slip], missed=counting)
                    for counting in (missed, test)
                ]
                for slip, test in WRONG_TESTS.items()
            },
            Slip.NO_BIAS: partial(pocketed, columns=lambda X: X),
            Slip.BIAS_FIRST: partial(pocketed, columns=ones_first),
            Slip.EMPTY_POCKET: partial(pocketed, keep=best_after_an_update),
            Slip.LAST_NOT_BEST: [
                partial(pocketed, keep=lambda path, errors: (path[-1], errors.min())),
                partial(pocketed, keep=lambda path, errors: (path[-1], errors[-1])),
            ],
            Slip.LATEST_TIE: partial(
                pocketed, keep=lambda path, errors: first_best(path[::-1], errors[::-1])
            ),
            Slip.ONCE_PER_EPOCH: once_per_epoch,
            Slip.EXTRA_EPOCH: lambda X, y, eta, epochs: pocketed(X, y, eta, epochs + 1),
            Slip.MISSING_EPOCH: lambda X, y, eta, epochs: pocketed(X, y, eta, epochs - 1),
        },
        [
            "Keep two vectors. One is the w that you train, and the other is the best w so far. "
            "Training always goes on from the first one.",
            "np.sum((X @ w > 0) != y) counts the errors of w on all the tuples.",
        ],
        labels=["the weights with the bias last", "their number of errors"],
        inputs=pocket_inputs,
        idle=[(np.array([[1.0], [-1.0]]), np.array([1, 0]), 1.0, 0)],
    )


def counting_updates(fit: PerceptronFit, labels: list[str]) -> Ask:
    updates, epochs = len(fit.updates), len(fit.mistakes)
    return Ask(
        "Count the updates.",
        [updates] * len(labels),
        {Slip.EPOCHS_FOR_UPDATES: [epochs] * len(labels)},
        [
            "An update is a visit that changes w. Do not count the other visits.",
            "Keep training until a whole epoch has no mistake.",
        ],
        f"Training takes {updates} updates in {epochs} epochs. When w starts at zero, η changes "
        "only the length of w. The predictions are then the same for every η.",
        labels,
    )


@question
def updates(problem: Problem) -> Ask:
    return counting_updates(
        train(problem.data), ["the count at η = 0.25", "the count at η = 1", "the count at η = 4"]
    )


@question
def shifted_updates(problem: Problem) -> Ask:
    return counting_updates(train(problem.data, SHIFT), ["one count"])


PARTS = {draw: [scores, first_epoch, second_epoch, margin_update, pocket, updates, shifted_updates]}
