"""The function that each lesson asks a student to write."""

from typing import Any

import numpy as np

from kddlib.homework import linear
from kddlib.homework.feedback import self_check
from kddlib.homework.perceptron import WRONG_RULES, ask_for_rule, rule, update_inputs
from kddlib.homework.question import Ask, Solver
from kddlib.homework.slips import Slip
from kddlib.homework.verdicts import NotAttempted


def unit_rule(length: Solver, rule: Solver = rule) -> Solver:
    return lambda w, x, y, eta: rule(w, x, y, eta / length(x))


FUNCTIONS = {
    "absolute_error": Ask(
        "Write absolute_error(y, y_hat).",
        lambda y, y_hat: np.sum(abs(y - y_hat)),
        {
            Slip.MEAN_FOR_SUM: lambda y, y_hat: np.mean(abs(y - y_hat)),
            "Positive and negative residuals cancel each other. Take the absolute value of each "
            "residual first, and then add.": [
                lambda y, y_hat: np.sum(y - y_hat),
                lambda y, y_hat: abs(np.sum(y - y_hat)),
            ],
        },
        [
            "np.abs(y - y_hat) gives the absolute value of each residual. Nothing is squared here.",
            "np.sum adds up the entries of an array.",
        ],
        labels=["the sum, one number"],
        inputs=linear.outputs_and_predictions,
    ),
    "unit_update": ask_for_rule(
        "Write unit_update(w, x, y, eta).",
        unit_rule(np.linalg.norm),
        {
            **{slip: unit_rule(np.linalg.norm, wrong) for slip, wrong in WRONG_RULES.items()},
            "This is the lesson's rule. Divide the step by the length of x.": rule,
            "x @ x is the square of the length, so take its root.": unit_rule(lambda x: x @ x),
        },
        [
            "np.linalg.norm(x) gives the length of x.",
            "Divide only the step by the length. Do not divide w itself.",
        ],
        inputs=update_inputs,
    ),
    "decide": Ask(
        "Write decide(p, threshold).",
        lambda p, threshold: p > threshold,
        {
            "A probability exactly at the threshold gives class 0.": lambda p, at: p >= at,
            "You seem to compare with 0.5. Use the argument `threshold`.": lambda p, at: p > 0.5,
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
