"""The sheet for the one lecture: a part for each model, with the other sheets' questions.

An ID's numbers are the first that are drawn on which every mistake shows. So a change to the
mistakes of these questions can change the numbers, and the tests that pin them will say so.
"""

from collections.abc import Callable
from functools import partial

from kddlib.homework import linear, logistic, perceptron
from kddlib.homework.problem import Draws, Problem
from kddlib.homework.question import Ask, Question, question


@question
def sigmoid(problem: Problem) -> Ask:
    """The plain formula will do here."""
    hints = ["In Python, e⁻ᶻ is written np.exp(-z).", "Put the whole denominator in brackets."]
    safe = logistic.sigmoid(problem)
    return Ask(
        "Write sigmoid(z).",
        safe.answer,
        safe.mistakes,
        hints,
        labels=safe.labels,
        inputs=logistic.moderate_scores,
    )


def draw_telling(draw: Callable[[Draws], Problem], asked: list[Question], draws: Draws) -> Problem:
    while True:
        problem = draw(draws)
        if not any(one(problem).hidden_mistakes() for one in asked):
            return problem


PARTS = {
    partial(draw_telling, draw, by_hand): [*by_hand, in_code]
    for draw, by_hand, in_code in [
        (linear.draw_guess, [linear.predictions, linear.terms, linear.line], linear.squared_error),
        (perceptron.draw_by_hand, [perceptron.scores, perceptron.first_epoch], perceptron.update),
        (logistic.draw_by_hand, [logistic.probabilities, logistic.log_likelihood], sigmoid),
    ]
}
