"""A perceptron's run as the explorers need it, and the words for it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kddlib.author import (
    Array,
    Dataset,
    Mask,
    Scaling,
    Scene,
    Slider,
    StudentFunction,
    plural,
    tuple_name,
)
from kddlib.explore.kit import mistakes
from kddlib.explore.kit.units import prepared
from kddlib.models.perceptron import PerceptronFit, as_by_hand, perceptron

# From this guess, no η on the slider gives a score of exactly 0 on AND or XOR.
STARTS = {"a guess": (-33 / 32, 25 / 32, 33 / 64), "w = 0": (0.0, 0.0, 0.0)}
#: The sentence under a figure, for each way in which a run can end.
VERDICTS = {
    "converged": "The run converged after {}.",
    "cycling": "The run is cycling after {}: the same weights keep coming back, so it never ends.",
    "out of epochs": "The run stopped after {}, because it was out of epochs. "
    "The run alone cannot tell us whether the classes are linearly separable.",
    "sample only": "The run ended after {}. It got the drawn rows right, but not all rows.",
    "stuck": "The run is stuck after {}: the rule leaves w alone although some tuples are wrong.",
}


class Plan(NamedTuple):
    eta: float
    epochs: int
    #: Two weights and the bias. With two numbers alone there is no bias.
    start: tuple[float, ...]
    standardise: bool = False
    #: 0 is the rows as listed; any other number is one shuffle, kept for every epoch.
    order: int = 0
    first_row: int = 0


@dataclass(frozen=True, eq=False)
class Run:
    fit: PerceptronFit
    #: The tuples as they were trained on, with the dummy, and the way back to the data's units.
    X: Array
    y: Array
    scaling: Scaling
    #: The start, then the weights after each update, always with a bias.
    history: Array
    #: The rows in the order of their visits, and the row behind each update.
    visits: NDArray[np.intp]
    rows: NDArray[np.intp]
    rule: StudentFunction | None

    def __len__(self) -> int:
        return len(self.rows)

    def weights(self, step: int) -> Array:
        """In the data's units."""
        return self.scaling.to_data_units(self.history[step])

    def wrong(self, data: Dataset, step: int) -> Mask:
        """Which rows are wrong. `data` starts with those that were trained on."""
        n = len(self.X)
        trained = mistakes.wrong(self.X[:, :-1], self.y, self.history[step])
        return np.append(trained, mistakes.wrong(data.X[n:], data.y[n:], self.weights(step)))

    @cached_property
    def tie(self) -> str:
        """Words to add, if rounding made the student's rule take a score of 0 for positive."""
        if not self.rule:
            return ""
        fit = self.fit
        X = self.X[self.visits, : fit.history.shape[1]]
        updated = np.zeros((len(fit.mistakes), len(X)), bool)
        updated[np.repeat(np.arange(len(updated)), fit.mistakes), fit.updates] = True
        before = updated.cumsum().reshape(updated.shape) - updated
        z = (fit.history[before] * X).sum(axis=2)
        tied = (z != 0) & (as_by_hand(z, np.abs(X) @ np.abs(fit.history).max(axis=0)) == 0)
        for epoch, visit in np.argwhere(tied & (updated != self.y[self.visits])):
            return (
                f" After {plural(before[epoch, visit], 'update')}, {tuple_name(self.visits[visit])}"
                f" scores 0 by hand, which is negative. Rounding in {self.rule.name} decided this"
                " tie the other way."
            )
        return ""


def eta_slider(value: float, label: str = "η") -> Slider:
    return Slider(0.01, 10, value, log=True, label=label)


def affordable_epochs(data: Dataset) -> int:
    """As many epochs as a student's rule can run between two frames."""
    return min(100, max(5, 1500 // max(1, len(data))))


def train(scene: Scene, rule: StudentFunction | None, data: Dataset, plan: Plan) -> Run:
    """The run of `rule`, or of the lecture's."""
    scene.need_points()
    return scene.cached(_train, rule, data, plan)


def up_to(
    scene: Scene, rule: StudentFunction | None, data: Dataset, plan: Plan, step: int, spoilers: bool
) -> tuple[Run, int]:
    """The run for a `Steps` control, and the step in it that is to be shown."""
    if scene.hurried and not step and not spoilers:
        # Only the first update shows, so where the run ends can wait until the control rests.
        scene.draft = True
        return train(scene, rule, data, plan._replace(epochs=1)), 0
    run = train(scene, rule, data, plan)
    scene.last_step = len(run)
    return run, min(step, len(run))


def _train(rule: StudentFunction | None, data: Dataset, plan: Plan) -> Run:
    X, scaling = prepared(data, plan.standardise)
    n, p, has_bias = *data.X.shape, len(plan.start) == 3
    visits = np.random.RandomState(plan.order).permutation(n) if plan.order else np.arange(n)
    visits = np.roll(visits, -plan.first_row)
    start = [*[*plan.start[:2], *[0] * p][:p], *plan.start[2:]]
    fit = perceptron(
        X[visits, :-1], data.y[visits], plan.eta, plan.epochs, start, has_bias, rule=rule
    )
    history = fit.history if has_bias else np.insert(fit.history, 2, 0, axis=1)
    if rule:
        # In floating point, weights that cancel leave a trace such as 10⁻¹⁷.
        history = as_by_hand(history, np.maximum.accumulate(np.abs(history)))
    return Run(fit, X, data.y, scaling, history, visits, visits[fit.updates], rule)


def ending(run: Run, all_rows: Dataset) -> str:
    """How a run ended, in a word or two."""
    if run.fit.mistakes[-1]:
        return "out of epochs" if run.fit.status == "stopped" else "cycling"
    wrong = run.wrong(all_rows, -1)
    return "stuck" if wrong[: len(run.X)].any() else "sample only" if wrong.any() else "converged"


def verdict(
    run: Run, all_rows: Dataset, step: int, spoilers: bool, wording: dict[str, str] = VERDICTS
) -> str:
    """How the run ended, or with `spoilers` how it is going to."""
    updates = plural(len(run), "update")
    effort = f"{updates} in {plural(len(run.fit.mistakes), 'epoch')}"
    if step < len(run):
        return f"The run ends after {effort}.{run.tie}" if spoilers else ""
    ended = ending(run, all_rows)
    words = wording[ended].format(effort, updates=updates) + run.tie
    if not np.ptp(all_rows.y):
        words += " All points are in one class, so there is nothing to separate."
    if run.rule and ended != "converged" and _mistreats_negatives(run):
        words += " If your rule expects y = ±1, note that y is 0 or 1 here."
    return words


def _mistreats_negatives(run: Run) -> bool:
    """What a rule for y = ±1 does with y = 0: it ignores a wrong tuple, or adds a right one."""
    negative = run.y[run.rows] == 0
    if not negative.any():
        return bool((run.X[run.y == 0] @ run.history[-1] > 0).any())
    before, after = (run.X[run.rows] * [run.history[:-1], run.history[1:]]).sum(axis=2)
    return bool((negative & (before < 0) & (after > before)).any())
