"""Gradient ascent on the log-likelihood, and what may be said about it."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from kddlib.author import AnyFunction, Scene, Slider
from kddlib.author.words import num, unused_eta
from kddlib.data.dataset import Dataset
from kddlib.explore.kit import gradients, plane
from kddlib.explore.kit.panels import MAX_STEPS
from kddlib.explore.kit.units import prepared, units_note
from kddlib.models import logistic
from kddlib.models.descent import Descent
from kddlib.models.inputs import Array

# The steps use at most this many rows, so that a slider stays live on any data.
MOST_ROWS = 5000
UNDECIDED = "The search for the maximum of ℓ ended without an answer."


def eta_slider(value: float) -> Slider:
    return Slider(0.01, 20, value, log=True, label="η")


def maximum(data: Dataset) -> tuple[logistic.LogisticFit, float | None]:
    """The library's fit, and the maximum of ℓ if it found one."""
    fit = logistic.logistic_regression(data.X, data.y)
    top = float(logistic.log_likelihood(fit.score(data.X), data.y))
    return fit, top if fit.status == "converged" else None


class Hill:
    """The mean log-likelihood of `data`, over the weights that `gradient` will change."""

    def __init__(self, data: Dataset, standardise: bool, gradient: AnyFunction) -> None:
        self.data, self.standardise, self._gradient = data, standardise, gradient
        self.fit, top = maximum(data)
        self.top = top and top / len(data)
        used = replace(data, X=data.X[:MOST_ROWS], y=data.y[:MOST_ROWS])
        (self.X, self.scaling), self.y = prepared(used, standardise), used.y
        self.best = self.scaling.from_data_units(self.fit.weights)

    def heights(self, weights: Array) -> Array:
        return np.asarray(logistic.log_likelihood(weights @ self.X.T, self.y) / len(self.y))

    def run(self, eta: float, penalty: float) -> Descent:
        pull = np.append(np.full(len(self.best) - 1, penalty), 0)

        def uphill(w: Array) -> Array:
            slope: Array = self._gradient(w, self.X, self.y)
            return slope - pull * w if penalty else slope

        return Descent(uphill, np.zeros(len(pull)), -eta)

    @cached_property
    def comparison(self) -> gradients.Comparison:
        return gradients.compare(
            lambda w: self._gradient(w, self.X, self.y),
            lambda w: logistic.gradient(w, self.X, self.y),
            1 / np.maximum(np.abs(self.X).max(axis=0), 1e-100),
            len(self.y),
            "the mean log-likelihood",
        )


def _known_heights(_run: Descent) -> dict[int, float]:
    """A place to keep the height at each step of a run, so that moving along it is quick."""
    return {}


class Climb:
    """A run up to `step`. Making one writes its formula and its sentences into the scene."""

    def __init__(
        self, scene: Scene, hill: Hill, eta: float, step: int, penalty: float, spoilers: bool
    ) -> None:
        run = scene.cached(Hill.run, hill, eta, penalty)
        self.path = run.up_to(step)
        self.w = hill.scaling.to_data_units(self.path[-1])
        self.steps = gradients.plotted_steps(len(self.path) - 1)
        known = scene.cached(_known_heights, run)
        new = [step for step in self.steps.tolist() if step not in known]
        known.update(zip(new, hill.heights(self.path[new]), strict=True))
        self.heights = np.array([known[step] for step in self.steps.tolist()])
        self.sizes = np.linalg.norm(self.path[self.steps, :-1], axis=1)
        data, height = hill.data, self.heights[-1]
        if len(data) > MOST_ROWS:
            z = plane.scores(data.X, self.w)
            height = logistic.log_likelihood(z, data.y) / len(data)
        #: Whether to say yet that the classes are separated.
        self.separated = hill.fit.status == "separated" and (
            spoilers or step == MAX_STEPS or not plane.wrong(data.X, data.y, self.w).any()
        )
        scene.formula(gradients.step_formula("w", run, self.path, -eta))
        scene.note(f"ℓ / n = {num(height)} and ‖w‖ = {num(self.sizes[-1])}.")
        scene.note(*self._verdicts(hill, penalty), hill.comparison.sentence)
        scene.note(unused_eta(eta) * (not step))
        if len(self.path) <= step:
            scene.note("The weights grew too large to follow, so the run stops here.")
        if len(data) > MOST_ROWS:
            scene.note(f"The steps and their curve use {MOST_ROWS:,} of the rows.")
        if hill.standardise:
            scene.note(units_note(self.w))

    def _verdicts(self, hill: Hill, penalty: float) -> list[str]:
        uphill, sentences = (hill.comparison.ratio or 0) > 0, []
        if self.separated:
            ending = ", and only the penalty holds w back" if penalty else ", and w grows for ever"
            sentences.append(f"The classes are separated: ℓ has no maximum{ending * uphill}.")
        elif hill.top:
            sentences.append(f"The maximum of ℓ / n is {num(hill.top)}.")
            limits = gradients.tolerance(hill.X, 4)
            if (np.abs(self.path[-1] - hill.best) <= limits).all():
                sentences.append(gradients.converged_words(limits))
        elif hill.fit.status == "stopped":
            sentences.append(UNDECIDED)
        if (np.diff(self.heights - penalty / 2 * self.sizes**2) < -1e-9).any():
            sentences.append(f"Some steps went downhill{': η is too large' * uphill}.")
        return sentences
