"""A perceptron's run as the explorers need it, and the words for it."""

from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kddlib.data.dataset import Dataset
from kddlib.explore.panels import need_points
from kddlib.explore.plane import prepared
from kddlib.explore.student import Function, checked
from kddlib.explore.words import num, plural, vector
from kddlib.live.controls import END, Control, menu
from kddlib.models.inputs import Array
from kddlib.models.perceptron import MEANING, PerceptronFit, perceptron

# From this guess, no η on the slider gives a score of exactly 0 on AND or XOR.
STARTS = {"a guess": (-33 / 32, 25 / 32, 33 / 64), "w = 0": (0.0, 0.0, 0.0)}
ONE_CLASS = "All points are in one class, so there is nothing to separate."


def start_menu(first: str) -> Control:
    return menu("start", sorted(STARTS, key=lambda name: name != first))


def visiting_order(n: int, order: int) -> NDArray[np.intp]:
    """Order 0 is the rows as listed; any other number is one shuffle, kept for every epoch."""
    return np.random.RandomState(order).permutation(n) if order else np.arange(n)


def trainer(rule: Function | None) -> Any:
    """A function that trains with `rule` and remembers its last runs."""
    update = checked(rule) if rule is not None else None

    @lru_cache(maxsize=2)
    def train(
        data: Dataset,
        eta: float,
        epochs: int,
        start: tuple[float, ...],
        standardise: bool = False,
        order: int = 0,
    ) -> PerceptronFit:
        """With two starting weights there is no bias."""
        need_points(data)
        rows = visiting_order(len(data), order)
        X = prepared(data, standardise)[0][rows, :2]
        # A binary fraction keeps sums exact on whole-number data, so that ties stay ties.
        eta = round(eta * 2**30) / 2**30
        run = partial(perceptron, X, data.y[rows], eta, epochs, start, len(start) == 3)
        # Checking every call would double the cost, so only a run that fails is repeated that way.
        with suppress(Exception), np.errstate(all="ignore"):
            fit = run(rule=rule)
            if np.isfinite(fit.history).all() and fit.history.shape[1:] == (len(start),):
                return fit
        return run(rule=update)

    return train


def affordable_epochs(data: Dataset) -> int:
    """As many epochs as a student's rule can run between two frames."""
    return min(100, max(5, 1500 // max(1, len(data))))


def verdict(fit: PerceptronFit, data: Dataset, step: int = END) -> str:
    effort = f"{plural(len(fit.updates), 'update')} in {plural(len(fit.mistakes), 'epoch')}"
    if step < len(fit.updates):
        return f"The run goes on, and ends after {effort}."
    if fit.status == "cycling" and not fit.mistakes[-1]:
        return f"Stuck after {effort}: the rule leaves w alone although some tuples are wrong."
    sentence = f"The run {fit.status.replace('cycling', 'is cycling')} after {effort}"
    return f"{sentence}: {MEANING[fit.status]}" + ("" if np.ptp(data.y) else f" {ONE_CLASS}")


def update_formula(before: Array, after: Array, x: Array, eta: float) -> str:
    """The lecture's update in numbers, or just the change if the rule did something else."""
    rate = num(eta) if eta == round(eta, 2) else f"{eta:g}"
    for sign, symbol in [(1, "+"), (-1, "−")]:
        if np.abs(before + sign * eta * x - after).max() <= 1e-5 * eta * np.abs(x).max():
            return f"w ← {vector(before)} {symbol} {rate} · {vector(x)} = {vector(after)}"
    return f"w ← {vector(before)} + {vector(after - before)} = {vector(after)}"
