"""The sheet for the one lecture: a part for each model, mostly with the other sheets' questions.

An ID's numbers are the first that are drawn on which every mistake shows. So a change to the
mistakes of these questions can change the numbers, and the tests that pin them will say so.
"""

from collections.abc import Callable

import numpy as np

from kddlib.homework import linear, logistic, perceptron, rules
from kddlib.homework.problem import Draws, Problem
from kddlib.homework.question import Inputs, Part, Question, answer_of
from kddlib.homework.slips import Slip
from kddlib.models.inputs import with_dummy


def draw_guess(draws: Draws) -> Problem:
    """A table, and a first guess at its line."""
    table = linear.draw_table(draws)
    w, b = linear.line(Problem(table, table)).round().tolist()
    return Problem(table, table, (w + draws.choice(-1, 1), b + draws.choice(-4, -3, 3, 4)))


def outputs_and_predictions(draws: Draws) -> Inputs:
    return [(draws.quarters(-9, 9, n), draws.quarters(-9, 9, n)) for n in (3, 4, 7)]


PREDICTIONS = Question(
    lambda problem: with_dummy(problem.table.X) @ problem.w,
    "one prediction for each tuple",
    [
        (Slip.NO_BIAS, lambda problem: problem.table.X * problem.w[0]),
        (Slip.BIAS_FIRST, lambda problem: with_dummy(problem.table.X) @ problem.w[::-1]),
    ],
)
SQUARED_ERROR = Question(
    lambda y, y_hat: np.sum((y - y_hat) ** 2),
    "the sum, one number",
    [
        (Slip.MEAN_FOR_SUM, lambda y, y_hat: np.mean((y - y_hat) ** 2)),
        (Slip.NOT_SQUARED, lambda y, y_hat: np.sum(y - y_hat)),
        (Slip.NOT_SQUARED, lambda y, y_hat: np.sum(abs(y - y_hat))),
        (Slip.SQUARED_SUM, lambda y, y_hat: np.sum(y - y_hat) ** 2),
    ],
    outputs_and_predictions,
)


def shows_every_mistake(question: Question, problem: Problem) -> bool:
    """Whether each mistake lands so far from the right answer that rounding cannot join them."""
    right = answer_of(question.solve, (problem,))
    wrong = [answer_of(mistake, (problem,)) for _, mistake in question.mistakes]
    return all(question.misses(answer, right, slack=3) for answer in wrong)


def telling_part(draw: Callable[[Draws], Problem], **questions: Question) -> Part:
    by_hand = [question for question in questions.values() if question.inputs is None]

    def draw_until_telling(draws: Draws) -> Problem:
        while True:
            problem = draw(draws)
            if all(shows_every_mistake(question, problem) for question in by_hand):
                return problem

    return Part(draw_until_telling, questions)


PARTS = [
    telling_part(
        draw_guess,
        predictions=PREDICTIONS,
        squared_error=SQUARED_ERROR,
        terms=linear.TERMS,
        line=linear.LINE,
    ),
    telling_part(
        perceptron.draw_by_hand,
        scores=perceptron.SCORES,
        first_epoch=perceptron.weights_after(1),
        update=rules.UPDATE,
    ),
    telling_part(
        logistic.draw_by_hand,
        sigmoid=logistic.SIGMOID,
        probabilities=logistic.PROBABILITIES,
        log_likelihood=logistic.LOG_LIKELIHOOD,
    ),
]
