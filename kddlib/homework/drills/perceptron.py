"""Drills on the perceptron."""

from functools import wraps

import numpy as np

from kddlib.homework import perceptron
from kddlib.homework.perceptron import by_hand, missed
from kddlib.homework.problem import Draws, Problem
from kddlib.homework.question import Ask, Question, question
from kddlib.homework.slips import Slip
from kddlib.homework.working import lines, per_tuple, products_added, shown


def draw_visits(draws: Draws, n: int) -> Problem:
    """Tuples on which w sometimes changes and sometimes stays, so that neither can be assumed."""
    first_is_missed = draws.choice(False, True, True)
    while True:
        problem = perceptron.draw_tuples(draws, n)
        X, y = problem.X, problem.y
        wrong = missed(by_hand(problem)[0], y)
        varied = X.all() and len({*X[:, 0]}) == n and len({*y}) == min(n, 2)
        # An update along one tuple does not change the score of a tuple at a right angle to it.
        varied = varied and (X @ X.T).all()
        if varied and wrong[0] == first_is_missed and wrong[0] not in wrong[1:2]:
            return problem


def with_visible_mistakes(asked: Question) -> Question:
    """`asked`, without the mistakes that make no difference on its tuples.

    Few mistakes show where w stays. Such a version would otherwise never be chosen as the best.
    """

    @wraps(asked)
    def visible(problem: Problem) -> Ask:
        ask = asked(problem)
        hidden = ask.hidden_mistakes()
        mistakes = {slip: wrong for slip, wrong in ask.mistakes.items() if slip not in hidden}
        return Ask(ask.text, ask.answer, mistakes, ask.hints, ask.working, ask.labels)

    return visible


def draw_classified(draws: Draws) -> Problem:
    """Five tuples, of which one or two are missed."""
    while True:
        drawn = perceptron.draw_tuples(draws, 5)
        z, y = drawn.X @ drawn.w, drawn.y
        varied = all(drawn.w) and len({*y}) == 2 and len({*map(tuple, drawn.X)}) == 5
        if varied and 1 <= missed(z, y).sum() <= 2:
            return Problem(drawn.table, drawn.table, drawn.w)


@question
def accuracy(problem: Problem) -> Ask:
    z, y, n = problem.X @ problem.w, problem.y, len(problem.y)
    right = np.sum(~missed(z, y))
    return Ask(
        "A trained perceptron has these weights, and these tuples are its test set. What is its "
        "accuracy on the test set? Give a number from 0 to 1.",
        right / n,
        {
            "This is the fraction of wrong predictions. Accuracy counts the right ones.": (
                1 - right / n
            ),
            "This is the count of right predictions. Divide it by the number of tuples.": right,
            "This is a percentage. Give the accuracy as a number from 0 to 1.": 100 * right / n,
            Slip.ZERO_POSITIVE: np.mean((z >= 0) == y),
            Slip.NO_BIAS: np.mean(~missed(z - problem.w[-1], y)),
        },
        [
            perceptron.HINTS[0],
            "The weights do not change here. Count the tuples whose prediction ŷ equals y.",
            "The accuracy is that count, divided by the number of tuples.",
        ],
        lines(
            per_tuple(
                f"z = wᵀx = {products_added(problem.w, x)} = {shown(score)}, so ŷ = {score > 0:d}, "
                f"and y = {label:g}. The prediction is "
                f"{'wrong' if missed(score, label) else 'right'}."
                for x, score, label in zip(problem.X, z, y, strict=True)
            ),
            f"accuracy = right predictions / n = {right} / {n} = {shown(right / n)}",
        ),
        ["the accuracy"],
    )


@question
def direction(draws: Draws) -> Ask:
    y, z = draws.integers(0, 1), draws.choice(-1, 0, 1) * draws.integers(1, 5)
    adds = "It adds ηx to w, which raises the score of this tuple."
    subtracts = "It subtracts ηx from w, which lowers the score of this tuple."
    stays = "It leaves w as it is, so the score of this tuple stays."
    is_missed = missed(z, y)
    seen = (
        f"The score is {'above' if z > 0 else 'not above'} 0, so the prediction is ŷ = {z > 0:d}, "
        f"which is {'wrong' if is_missed else 'right'}."
    )
    return Ask(
        f"During training, a perceptron visits a tuple x of the class y = {y}. The tuple's score "
        f"is z = {z}. What does the perceptron do?",
        (adds if y else subtracts) if is_missed else stays,
        hints=["First find the prediction ŷ. It is 1 only if z > 0. Then compare ŷ with y."],
        choices={
            adds: f"{seen} The perceptron adds ηx only when it misses a tuple of class 1.",
            subtracts: f"{seen} The perceptron subtracts ηx only when it misses a tuple of "
            "class 0.",
            stays: f"{seen} The perceptron leaves w alone only when its prediction is right.",
        },
    )


@question
def separable(draws: Draws) -> Ask:
    yes, no = "The classes are linearly separable.", "The classes are not linearly separable."
    unknown = "We cannot tell yet whether the classes are linearly separable."
    epochs = 10 * draws.integers(2, 20)
    event, answer, why = draws.choice(
        (
            f"In epoch {epochs} it makes no mistake.",
            yes,
            "An epoch without a mistake means that the decision boundary has every tuple on its "
            "correct side. So a line that separates the classes exists.",
        ),
        (
            f"After {epochs} epochs it still makes mistakes, and we stop it.",
            unknown,
            "If the gap between the classes is narrow, the perceptron may need many more epochs. "
            "If the classes overlap, it never finishes. So far, both cases look the same.",
        ),
        (
            f"It makes mistakes in epoch {epochs}, and ends that epoch with exactly the weights "
            "that it had at the start of the epoch.",
            no,
            "The same weights lead to the same mistakes, so this epoch will repeat for ever. On "
            "linearly separable classes the perceptron always finishes, so these classes are not.",
        ),
    )
    return Ask(
        f"We train a perceptron, and visit the tuples in the same order in every epoch. {event} "
        "What can we conclude about the training set?",
        answer,
        hints=["If a line separates the classes, the perceptron finds one, but it may take long."],
        working=why,
        choices={
            yes: "We know this only when some weights classify every tuple correctly.",
            no: "We know this only when the perceptron repeats itself and so can never finish.",
            unknown: "This run does settle the question. Think about what the next epoch will do.",
        }
        | {answer: why},
    )
