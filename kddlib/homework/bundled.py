"""The drills that come with kddlib, by name, and the versions of any question."""

from collections.abc import Callable
from functools import partial
from typing import Any

from kddlib.homework import linear, logistic, perceptron
from kddlib.homework.drills import linear as linear_drills
from kddlib.homework.drills import logistic as logistic_drills
from kddlib.homework.drills import perceptron as perceptron_drills
from kddlib.homework.problem import Draws
from kddlib.homework.question import Ask, Question

#: Draws what several questions share, such as a table. It is shown above each of them.
Numbers = Callable[[Draws], Any]
#: A version is the best of this many draws.
TRIES = 8


def with_numbers(question: Question, numbers: Numbers) -> Question:
    """`question`, made to draw its own numbers and to show them above its text."""

    def whole(draws: Draws) -> Ask:
        drawn = numbers(draws)
        ask = question(drawn)
        ask.text = f"{drawn}\n{ask.text}"
        return ask

    whole.__name__ = question.__name__
    return whole


def _visiting(question: Question, n: int) -> Question:
    visible = perceptron_drills.with_visible_mistakes(question)
    return with_numbers(visible, partial(perceptron_drills.draw_visits, n=n))


#: The part of a name before its dot is the lesson. No table here has the size of a homework's
#: table for the same model, so a drill is never a problem that is graded.
DRILLS: dict[str, Question] = {
    "linear.predictions": with_numbers(linear.predictions, partial(linear.draw_guess, n=3)),
    "linear.loss": with_numbers(linear.loss, partial(linear.draw_guess, n=3)),
    "linear.line": with_numbers(linear.line, partial(linear.draw, n=3)),
    "linear.step": with_numbers(linear_drills.step, linear_drills.draw_step),
    "linear.r_squared": with_numbers(linear_drills.r_squared, linear_drills.draw_fitted),
    "linear.weight": linear_drills.weight,
    "linear.learning_rate": linear_drills.learning_rate,
    "linear.units": linear_drills.units,
    "linear.one_hot": linear_drills.one_hot,
    "linear.overfitting": linear_drills.overfitting,
    "perceptron.update": _visiting(perceptron.first_epoch, n=1),
    "perceptron.scores": _visiting(perceptron.scores, n=3),
    "perceptron.epoch": _visiting(perceptron.first_epoch, n=3),
    "perceptron.accuracy": with_numbers(
        perceptron_drills.accuracy, perceptron_drills.draw_classified
    ),
    "perceptron.direction": perceptron_drills.direction,
    "perceptron.separable": perceptron_drills.separable,
    "logistic.probabilities": with_numbers(
        logistic.probabilities, partial(logistic.draw_by_hand, n=2)
    ),
    "logistic.log_likelihood": with_numbers(
        logistic.log_likelihood, partial(logistic.draw_by_hand, n=2)
    ),
    "logistic.step": with_numbers(logistic.step, partial(logistic.draw, n=2)),
    "logistic.odds_ratio": logistic_drills.odds_ratio,
    "logistic.confusion": logistic_drills.confusion,
    "logistic.logs": logistic_drills.logs,
    "logistic.separated": logistic_drills.separated,
    "logistic.threshold": logistic_drills.threshold,
    "logistic.which_model": logistic_drills.which_model,
}


def drill_named(name: str) -> Question:
    if name not in DRILLS:
        raise ValueError(f"There is no drill {name!r}. Choose from {', '.join(DRILLS)}.")
    return DRILLS[name]


def version(question: Question, word: str) -> Ask:
    """The version of `question` that `word` gives: of a few draws, the one with clear mistakes."""
    # A sheet draws from three words or four, so no ID and term give this stream.
    draws = Draws(question.__name__, word)
    asks = []
    for _ in range(TRIES):
        asks.append(ask := question(draws))
        if not ask.hidden_mistakes():
            return ask
    return min(asks, key=lambda ask: len(ask.hidden_mistakes()))
