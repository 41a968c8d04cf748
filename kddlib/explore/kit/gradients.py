"""What descent and ascent share: the step in numbers, convergence, and a gradient's faults."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kddlib.author import CHANGE, MODEL, Axis, Panel, Steps
from kddlib.author.words import equals, exact, num, tidy, vector
from kddlib.explore.kit.panels import MAX_STEPS
from kddlib.models.descent import Descent
from kddlib.models.inputs import Array

Gradient = Callable[[Array], Array]
STEPS = Steps(60, MAX_STEPS)
# Curves pass through these steps: every early one, and late ones in odd and even pairs.
_PLOTTED = np.unique(np.geomspace(1, MAX_STEPS, 40).astype(int)[:, None] - [0, 1])


class Comparison(NamedTuple):
    #: How many times the true gradient a student's is. None if it is no multiple of it.
    ratio: float | None
    sentence: str = ""


def compare(yours: Gradient, true: Gradient, around: Array, n: int, of: str) -> Comparison:
    """Hold a student's gradient against the true one, at a few weights of the size of `around`."""
    probes = around * np.random.RandomState(0).uniform(0.3, 1.7, (3, len(around)))
    probes[1] *= -1
    given, right = (np.array([slope(w) for w in probes]) for slope in (yours, true))
    ratio = float((given * right).sum() / max((right**2).sum(), 1e-300)) if right.any() else 1.0
    misses = np.abs(given - ratio * right) - 1e-4 * np.abs(ratio * right).max(axis=0)
    fault = f"This is not the gradient of {of}"
    if misses.max() > 0:
        k = misses.max(axis=1).argmax()
        values = f"it gives {vector(given[k])} in place of {vector(right[k])}"
        return Comparison(
            None, f"{fault}: at {vector(probes[k])} {values}. Check all that it calls too."
        )
    known = {
        n: f"it is {n} times as large, a sum in place of a mean",
        0: "it is always 0",
        2: "it is twice as large",
        0.5: "it is half as large",
        -1: "its sign is flipped",
    }
    if math.isclose(ratio, 1, rel_tol=1e-4):
        return Comparison(1)
    for multiple, cause in known.items():
        if math.isclose(ratio, multiple, rel_tol=1e-4):
            return Comparison(multiple, f"{fault}: {cause}.")
    return Comparison(ratio, f"{fault}: it is {num(ratio)} times that.")


def tolerance(X: Array, y_spread: float) -> Array:
    """How near the best each weight must be for a run to count as converged.

    It is 0.005 where y and the attributes vary by a few units, and follows their powers of ten.
    """
    spreads = np.append(X[:, :-1].std(axis=0), 1)
    sizes = y_spread / np.where(spreads > 0, spreads, 1)
    return np.asarray(0.005 * 10 ** np.floor(np.log10(np.maximum(sizes, 1e-300))))


def converged_words(limits: Array) -> str:
    within = " and ".join(dict.fromkeys(exact(each) for each in limits))
    return f"Converged: w and b are within {within} of the best."


def plotted_steps(last: int) -> NDArray[np.intp]:
    return np.append(_PLOTTED[last > _PLOTTED], last)


def step_formula(name: str, run: Descent, path: Array, eta: float) -> str:
    """The last step of `path` in numbers. A negative η stands for ascent."""
    if not (last := len(path) - 1):
        return f"step 0:  {name} = {vector(path[0])}"
    scale = 100 * np.abs(run.gradients[0]).max()
    slope = np.array([tidy(each, scale) for each in run.gradients[last - 1]])
    before, after = ([tidy(each, np.abs(w).max()) for each in w] for w in path[-2:])
    relation = equals(after, lambda w, slope: w - eta * slope, before, slope)
    return (
        f"step {last}:  {name} ← {vector(before)} {'−' if eta > 0 else '+'} {abs(eta):.12g} · "
        f"{vector(slope)} {relation} {vector(after)}"
    )


def weight_axes(target: Array, standardise: bool) -> tuple[Axis, Axis]:
    """Axes for w and b that hold both the start, at 0, and `target`."""
    reach = 1.1 * (np.abs(target).max() or 1)
    w, b = (
        Axis(0.75 * at - reach, 0.75 * at + reach, name + ", standardised x" * standardise)
        for at, name in zip(target, "wb", strict=True)
    )
    return w, b


def draw_path(panel: Panel, path: Array) -> None:
    # Once the path is far outside, more of it would only repaint the same strokes.
    outside = np.flatnonzero(np.abs(path).max(axis=1) > 10 * panel.x.span)
    trail = path[: outside[0] + 1] if len(outside) else path
    panel.line(trail, CHANGE, 1.5)
    first = trail[:30]
    panel.markers(first[(panel.inside(first) == first).all(axis=1)], "dot", CHANGE, 2.5)
    panel.markers(path[-1], "dot", MODEL, 5)
