"""A perceptron's run as the explorers need it, and the words for it."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple
from weakref import WeakSet

import numpy as np
from numpy.typing import NDArray

from kddlib.author import END, Menu, Scene, Slider, StudentFunction
from kddlib.author.words import equals, num, plural, tuple_name, vector
from kddlib.data.dataset import Dataset
from kddlib.explore.kit import plane
from kddlib.explore.kit.units import prepared
from kddlib.models.columns import Scaling
from kddlib.models.inputs import Array, Mask
from kddlib.models.perceptron import MEANING, PerceptronFit, as_by_hand, perceptron

# From this guess, no η on the slider gives a score of exactly 0 on AND or XOR.
STARTS = {"a guess": (-33 / 32, 25 / 32, 33 / 64), "w = 0": (0.0, 0.0, 0.0)}
ONE_CLASS = "All points are in one class, so there is nothing to separate."
# A student's rule needs longer than a frame for more visits than this.
QUICK_VISITS = 2500
#: The rules whose last full run changed w on mistakes alone.
_moves_only_on_mistakes: WeakSet[StudentFunction] = WeakSet()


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
    scaling: Scaling
    #: The start, then the weights after each update, always with a bias.
    history: Array
    #: The row behind each update.
    rows: NDArray[np.intp]
    #: A sentence, if rounding in the student's function decided a tie.
    tie: str = ""
    on_mistakes_alone: bool = True

    def __len__(self) -> int:
        return len(self.rows)

    def weights(self, step: int) -> Array:
        """In the data's units."""
        return self.scaling.to_data_units(self.history[step])

    def wrong(self, data: Dataset, step: int) -> Mask:
        """Which rows are wrong. `data` starts with those that were trained on."""
        n = len(self.X)
        trained = plane.wrong(self.X[:, :-1], data.y[:n], self.history[step])
        return np.append(trained, plane.wrong(data.X[n:], data.y[n:], self.weights(step)))


def eta_slider(value: float, label: str = "η") -> Slider:
    return Slider(0.01, 10, value, log=True, label=label)


def start_menu(first: str) -> Menu:
    return Menu(sorted(STARTS, key=lambda name: name != first))


def affordable_epochs(data: Dataset) -> int:
    """As many epochs as a student's rule can run between two frames."""
    return min(100, max(5, 1500 // max(1, len(data))))


def train(scene: Scene, rule: StudentFunction | None, data: Dataset, plan: Plan) -> Run:
    """The run of `rule`, or of the lecture's.

    During a drag, a long run calls the rule only on mistakes if its last full run acted on
    nothing else. The full run follows as soon as the control rests.
    """
    scene.need_points()
    long = len(data) * plan.epochs > QUICK_VISITS
    draft = scene.hurried and long and rule in _moves_only_on_mistakes
    scene.draft |= draft
    return scene.cached(_train, rule, data, plan, draft)


def _train(rule: StudentFunction | None, data: Dataset, plan: Plan, draft: bool) -> Run:
    X, scaling = prepared(data, plan.standardise)
    n, p, has_bias = *data.X.shape, len(plan.start) == 3
    rows = np.random.RandomState(plan.order).permutation(n) if plan.order else np.arange(n)
    rows = np.roll(rows, -(plan.first_row % n))
    start = [*[*plan.start[:2], *[0] * p][:p], *plan.start[2:]]
    run = partial(perceptron, X[rows, :-1], data.y[rows], epochs=plan.epochs, w0=start)
    run = partial(run, intercept=has_bias, only_mistakes=draft)
    fit = _with_rule(run, rule, plan.eta) if rule else run(eta=plan.eta)
    history = fit.history if has_bias else np.pad(fit.history, ((0, 0), (0, 1)))
    history = as_by_hand(history, np.maximum.accumulate(np.abs(history)), plane.TIE)
    result = Run(fit, X, scaling, history, rows[fit.updates])
    if not rule or draft:
        return result
    missed = ((history[:-1] * X[result.rows]).sum(axis=1) * (2 * data.y[result.rows] - 1)) <= 1e-9
    (_moves_only_on_mistakes.add if missed.all() else _moves_only_on_mistakes.discard)(rule)
    tie = _tie_note(rule, fit, X[rows, : len(start)], data.y[rows], rows)
    return replace(result, tie=tie, on_mistakes_alone=bool(missed.all()))


def _with_rule(run: partial[PerceptronFit], rule: StudentFunction, eta: float) -> PerceptronFit:
    # A shorter binary fraction keeps sums exact on whole-number data, so that ties stay ties.
    mantissa, exponent = math.frexp(eta)
    eta = math.ldexp(round(mantissa * 2**43), exponent - 43)
    # Checking every call would double the cost, so only a run that fails is repeated that way.
    with suppress(Exception):
        fit = run(eta=eta, rule=rule.unchecked)
        if np.isfinite(fit.history).all() and fit.history.ndim == 2:
            return fit
    return run(eta=eta, rule=rule)


def _tie_note(
    rule: StudentFunction, fit: PerceptronFit, X: Array, y: Array, rows: NDArray[np.intp]
) -> str:
    """Find the first visit at which a score of 0 came out above 0, and was taken as positive."""
    updated = np.zeros((len(fit.mistakes), len(X)), bool)
    updated[np.repeat(np.arange(len(fit.mistakes)), fit.mistakes), fit.updates] = True
    before = updated.cumsum().reshape(updated.shape) - updated
    z = np.einsum("evj,vj->ev", fit.history[before], X)
    tied = (z != 0) & (np.abs(z) <= plane.TIE * (np.abs(X) @ np.abs(fit.history).max(axis=0)))
    if not (decided := np.argwhere(tied & (updated != (y == 1)))).size:
        return ""
    epoch, visit = decided[0]
    return (
        f"After {plural(before[epoch, visit], 'update')}, {tuple_name(rows[visit])} scores 0 by "
        f"hand, which is negative. Rounding in {rule.name} decided this tie the other way."
    )


def count_wrong(wrong: Mask, drawn: int) -> str:
    """How many are wrong, as in "3 of 30"."""
    rest = f" rows ({wrong[:drawn].sum()} of the {drawn} drawn)" if len(wrong) > drawn else ""
    return f"{wrong.sum():,} of {len(wrong):,}{rest}"


def ending(run: Run, all_rows: Dataset) -> str:
    """How a run ended, in a word or two."""
    if run.fit.mistakes[-1]:
        return "out of epochs" if run.fit.status == "stopped" else "cycling"
    wrong = run.wrong(all_rows, -1)
    return "stuck" if wrong[: len(run.X)].any() else "sample only" if wrong.any() else "converged"


def verdict(run: Run, all_rows: Dataset, step: int = END, spoilers: bool = True) -> str:
    effort = f"{plural(len(run), 'update')} in {plural(len(run.fit.mistakes), 'epoch')}"
    if step < len(run):
        return f"The run goes on, and ends after {effort}. {run.tie}".strip() if spoilers else ""
    sentence = {
        "converged": f"The run converged after {effort}: {MEANING['converged']}",
        "cycling": f"The run is cycling after {effort}: {MEANING['cycling']}",
        "out of epochs": f"The run stopped after {effort}: {MEANING['stopped']}",
        "stuck": f"Stuck after {effort}: the rule leaves w alone although some tuples are wrong.",
        "sample only": f"The run ended after {effort}: the drawn rows are right, but not all rows.",
    }[ending(run, all_rows)]
    return " ".join(filter(None, [sentence, run.tie, "" if np.ptp(all_rows.y) else ONE_CLASS]))


def update_formula(before: Array, after: Array, x: Array, eta: float) -> str:
    """The lecture's update in numbers, or just the change if the rule did something else."""
    rate = num(eta) if eta == round(eta, 2) else f"{eta:.12g}"
    sign = 1 if (after - before) @ x > 0 else -1
    if np.abs(before + sign * eta * x - after).max() <= 1e-5 * eta * np.abs(x).max():
        change = f"{'+' if sign > 0 else '−'} {rate} · {vector(x)}"
        relation = equals(after, lambda w, x: w + sign * eta * x, before, x)
    else:
        change = f"+ {vector(after - before)}"
        relation = equals(after, np.add, before, after - before)
    return f"w ← {vector(before)} {change} {relation} {vector(after)}"
