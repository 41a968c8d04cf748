"""Gradient ascent on the log-likelihood, and what may be said about it."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from kddlib.author import (
    AnyFunction,
    Array,
    Dataset,
    Scene,
    Slider,
    StudentFunction,
    Unusable,
    exact,
    in_full,
    num,
)
from kddlib.explore.kit import gradients, mistakes
from kddlib.explore.kit.losses import MOST_ROWS
from kddlib.explore.kit.units import prepared
from kddlib.models import logistic
from kddlib.models.descent import Descent

#: How many of the latest steps a verdict looks at.
RECENT = 30
NO_TOP = {
    "separated": "The classes are separated, so ℓ has no maximum.",
    "stopped": "The search for the maximum of ℓ ended without an answer.",
}


def eta_slider(value: float) -> Slider:
    return Slider(0.01, 20, value, log=True, label="η")


def best_fit(data: Dataset) -> logistic.LogisticFit:
    return logistic.logistic_regression(data.X, data.y)


class Hill:
    """The mean log-likelihood of `data`, or a student's `own`, over the trained weights."""

    def __init__(
        self, data: Dataset, standardise: bool, gradient: AnyFunction, own: StudentFunction | None
    ) -> None:
        fit, used = best_fit(data), replace(data, X=data.X[:MOST_ROWS], y=data.y[:MOST_ROWS])
        #: Why the library's ℓ has no top, if it has none.
        self.no_top = NO_TOP.get(fit.status, "")
        (X, self.scaling), y = prepared(used, standardise), used.y
        self.data, self.X, self.y, self.own, self.standardise = data, X, y, own, standardise
        self.gradient = lambda w: gradient(w, X, y)
        # A change in each weight that moves the scores by about 1.
        sizes = 1 / np.maximum(np.abs(X).max(axis=0), 1e-100)
        self._nudges = sizes / 1000
        #: The height at w = 0. This call lets out the error of a function that fails everywhere.
        self.foot = own(0 * sizes, X, y) if own else -np.log(2)
        #: The weights at the top, if there is one.
        self.best = None if self.no_top else self.scaling.from_data_units(fit.weights)
        if own or len(data) > MOST_ROWS:
            self.best = self.summit(0, self.best)
        self.top = None if self.best is None else self.heights(self.best[None])[0]
        # A student's function may be a sum or a mean, so it is right to divide its slope or not.
        count = len(y) if own else 1
        ratio, self.fault = gradients.compare(
            self.gradient,
            lambda w: self.slope(w) / count,
            sizes,
            len(y),
            f"{own.name} / n" if own else "the mean log-likelihood",
        )
        self.fault = "" if ratio == count else self.fault
        self.uphill = (ratio or 0) > 0

    def heights(self, weights: Array) -> Array:
        if not self.own:
            return np.asarray(logistic.log_likelihood(weights @ self.X.T, self.y) / len(self.y))
        # Far from the top, a student's function may take the log of a p that has rounded to 0.
        heights = np.full(len(weights), -np.inf)
        for k, w in enumerate(weights):
            with suppress(Unusable):
                heights[k] = self.own(w, self.X, self.y)
        return heights

    def slope(self, w: Array) -> Array:
        if own := self.own:
            return gradients.derivative(lambda w: own(w, self.X, self.y), w, self._nudges)
        return logistic.gradient(w, self.X, self.y)

    def summit(self, pull: Array | float, start: Array | None = None) -> Array | None:
        """The maximum under a penalty's `pull`, if a few Newton steps reach one."""
        w = 0 * self._nudges if start is None else start
        with suppress(Unusable):
            for _ in range(12):
                bend = gradients.derivative(lambda w: self.slope(w) - pull * w, w, self._nudges)
                step = np.linalg.lstsq(bend, self.slope(w) - pull * w)[0]
                w = w - step
                if np.abs(self.X @ step).max() < 1e-3 and np.linalg.eigvalsh(bend).max() < 0:
                    return w
        return None


class Climb(Descent):
    """Steps from w = 0 along the hill's gradient, with the height that each reaches."""

    def __init__(self, hill: Hill, eta: float, penalty: float) -> None:
        self.hill, self.eta, self.penalty, self._heights = hill, eta, penalty, np.empty(0)
        self.limits = limits = gradients.tolerance(hill.X, 4)
        pull = np.append(np.full(len(limits) - 1, penalty), 0)
        goal = hill.summit(pull) if penalty else hill.best
        if hill.fault == gradients.RANDOM:
            # A path that wanders may come by the top, but does not rest there.
            goal = None

        def arrived(w: Array) -> bool:
            # Most steps are told by one weight, in a tenth of the time that an array takes.
            if goal is None or abs(w[0] - goal[0]) > limits[0]:
                return False
            return all(abs(w - goal) <= limits)

        slope = (lambda w: hill.gradient(w) - pull * w) if penalty else hill.gradient
        super().__init__(slope, 0 * pull, -eta, arrived)

    def size(self, step: int) -> float:
        """‖w‖ at a step, in the units that are trained on."""
        return float(np.linalg.norm(self.up_to(step)[-1, :-1]))

    def model(self, step: int) -> Array:
        """The weights at a step, or at the run's end, in the data's units."""
        return self.hill.scaling.to_data_units(self.up_to(step)[-1])

    def heights(self, path: Array) -> Array:
        """The height at each step of a path of this run, computed once."""
        self._heights = np.append(self._heights, self.hill.heights(path[len(self._heights) :]))
        return self._heights[: len(path)]


def describe(scene: Scene, run: Climb, path: Array, spoilers: bool) -> None:
    """Write the last step of `path` in numbers, and how the climb stands."""
    hill, data, step = run.hill, run.hill.data, len(path) - 1
    w, heights = run.model(step), run.heights(path)
    gradients.show_step(scene, "(w, b)" if len(w) == 2 else "w", run, path, -run.eta)
    at_end = step == scene.last_step
    unfinished = not (at_end and run.converged)
    # Near the top the hill is so flat that two decimals can hide a long way still to go.
    looks_level = hill.top is not None and num(hill.top) == num(heights[-1])
    written = partial(exact, digits=5) if looks_level and unfinished else num
    top = "" if hill.top is None else f", and its maximum is {written(hill.top)}"
    name = "Your ℓ" if hill.own else "The mean log-likelihood ℓ / n"
    scene.note(f"{name} is {written(heights[-1])}{top}.")
    if not (top or run.penalty) and (
        spoilers or at_end or not mistakes.wrong(data.X, data.y, w).any()
    ):
        scene.note(hill.no_top)
    # With a penalty, a right step may lower ℓ.
    falls = not run.penalty and (np.diff(heights[-RECENT:]) < -1e-9).any()
    turns = step > 1 and run.gradients[step - 1] @ run.gradients[step - 2] < -1e-16
    if at_end and run.converged:
        scene.note(
            "Converged: no other weights are better, once the penalty is counted."
            if run.penalty
            else gradients.converged_words(run.limits)
        )
    elif at_end and run.ended:
        scene.note("The weights grew too large to follow, so the run stops here.")
    elif hill.uphill and (falls or turns):
        scene.note("Bouncing: η is so large that the steps jump over the top.")
    elif falls:
        scene.note("Some steps go downhill.")
    elif step and (top or run.penalty):
        scene.note("Not converged yet: the weights are still changing.")
    scene.note(hill.fault)
    if len(data) > MOST_ROWS:
        scene.note(f"The steps use only {MOST_ROWS:,} of the rows.")
    if hill.standardise and step:
        scene.note(f"In the data's own units, {in_full(w)}.")
    wants_result = spoilers and not (run.penalty or data.invented)
    if step and unfinished and wants_result and hill.best is not None:
        scene.note(f"The finished fit has {in_full(hill.scaling.to_data_units(hill.best))}.")
    scene.description = (
        f"{data.name}. After step {step}, ‖w‖ = {num(run.size(step))}, "
        f"and the model has {in_full(w)}."
    )
