"""What the lessons ask: drills, and in each a function to write."""

from functools import partial
from typing import Any

import numpy as np

from kddlib.homework import linear, logistic, perceptron
from kddlib.homework.feedback import self_check
from kddlib.homework.perceptron import WRONG_RULES, ask_for_rule, rule, update_inputs
from kddlib.homework.question import Ask, Solver
from kddlib.homework.slips import Slip
from kddlib.homework.verdicts import NotAttempted

#: Each has fewer tuples than any homework's table, so it is never a problem that is graded.
DRILLS = {
    "linear.predictions": (linear.predictions, partial(linear.draw_guess, n=3)),
    "linear.loss": (linear.loss, partial(linear.draw_guess, n=3)),
    "linear.line": (linear.line, partial(linear.draw, n=3)),
    "perceptron.update": (perceptron.first_epoch, partial(perceptron.draw_drill, n=1)),
    "perceptron.scores": (perceptron.scores, partial(perceptron.draw_drill, n=2)),
    "perceptron.epoch": (perceptron.first_epoch, partial(perceptron.draw_drill, n=3)),
    "logistic.probabilities": (logistic.probabilities, partial(logistic.draw_by_hand, n=2)),
    "logistic.log_likelihood": (logistic.log_likelihood, partial(logistic.draw_by_hand, n=2)),
    "logistic.step": (logistic.step, partial(logistic.draw, n=2)),
}


def unit_rule(length: Solver, rule: Solver = rule) -> Solver:
    return lambda w, x, y, eta: rule(w, x, y, eta / length(x))


FUNCTIONS = {
    "absolute_error": Ask(
        "Write absolute_error(y, y_hat).",
        lambda y, y_hat: np.sum(abs(y - y_hat)),
        {
            Slip.MEAN_FOR_SUM: lambda y, y_hat: np.mean(abs(y - y_hat)),
            "The residuals cancel each other. Take the size of each one, and then add.": [
                lambda y, y_hat: np.sum(y - y_hat),
                lambda y, y_hat: abs(np.sum(y - y_hat)),
            ],
        },
        ["np.abs gives the size of each residual, with no square.", "np.sum adds them up."],
        labels=["the sum, one number"],
        inputs=linear.outputs_and_predictions,
    ),
    "unit_update": ask_for_rule(
        "Write unit_update(w, x, y, eta).",
        unit_rule(np.linalg.norm),
        {
            **{slip: unit_rule(np.linalg.norm, wrong) for slip, wrong in WRONG_RULES.items()},
            "This is the lesson's rule. Divide the step by the length of x.": rule,
            "x @ x is the square of the length. Take its root.": unit_rule(lambda x: x @ x),
        },
        ["np.linalg.norm(x) is the length of x.", "Divide only the step by it, and not w."],
        inputs=update_inputs,
    ),
    "decide": Ask(
        "Write decide(p, threshold).",
        lambda p, threshold: p > threshold,
        {
            "A probability exactly at the threshold gives class 0.": lambda p, at: p >= at,
            "The threshold seems to stay at 0.5.": lambda p, at: p > 0.5,
            "The classes seem to be swapped.": [lambda p, at: p < at, lambda p, at: p <= at],
        },
        ["A comparison works on a whole array at once. True counts as 1, and False as 0."],
        labels=["one class for each probability"],
        inputs=lambda _: [(np.arange(9) / 8, threshold) for threshold in (0.5, 0.25, 0.8)],
    ),
}


def check(name: str, function: Any) -> bool:
    """Print whether a lesson's function is right. True once it is attempted, right or wrong."""
    if name not in FUNCTIONS:
        raise ValueError(f"There is no exercise {name!r}. Choose from {', '.join(FUNCTIONS)}.")
    return self_check(FUNCTIONS[name], name, function) != NotAttempted.label
