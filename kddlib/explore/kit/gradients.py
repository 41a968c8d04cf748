"""What descent and ascent share: the step in numbers, convergence, and a gradient's faults."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from kddlib.author import (
    CHANGE,
    MODEL,
    Array,
    Axis,
    Panel,
    Scaling,
    Scene,
    Steps,
    Unusable,
    equals,
    exact,
    num,
    tidy,
    tint,
    vector,
)
from kddlib.explore.kit.panels import MAX_STEPS
from kddlib.models.descent import Descent

Gradient = Callable[[Array], Array]
STEPS = Steps(60, MAX_STEPS)
RANDOM = "Your gradient changes from call to call, as a stochastic one does, so the path wanders."
#: The colour of a step that is yet to be taken.
NEXT = tint(CHANGE, 0.55)


class Comparison(NamedTuple):
    #: How many times the true gradient a student's is. None if it is no multiple of it.
    ratio: float | None
    sentence: str = ""


def compare(
    yours: Gradient, true: Gradient, around: Array, n: int, of: str, may_be_sum: bool = False
) -> Comparison:
    """Hold a student's gradient against the true one, at a few weights of the size of `around`.

    If `true` is the slope of a student's own function, which `may_be_sum`, its mean is right too.
    """
    probes = around * np.random.RandomState(0).uniform(0.3, 1.7, (6, len(around)))
    try:
        given, again, right = (np.array([*map(slope, probes)]) for slope in (yours, yours, true))
    except Unusable:
        # A loss with logs has no gradient at some weights, which the run may never visit.
        return Comparison(None)
    if not np.allclose(given, again, atol=0):
        return Comparison(None, RANDOM)
    ratio = float((given * right).sum() / (right**2).sum()) if right.any() else 1.0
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
        1 / n: "" if may_be_sum else f"it is that divided by {n}, a mean in place of a sum",
        0: "it is always 0",
        2: "it is twice as large",
        0.5: "it is half as large",
        -1: "its sign is flipped",
        1: "",
    }
    for multiple, cause in known.items():
        if abs(ratio - multiple) <= 1e-4 * abs(multiple):
            return Comparison(multiple, f"{fault}: {cause}." if cause else "")
    return Comparison(ratio, f"{fault}: it is {num(ratio)} times that.")


def derivative(of: Callable[[Array], Any], w: Array, nudges: Array) -> Array:
    """The slope of a function along each weight, from a nudge to either side."""
    return np.array([(of(w + each) - of(w - each)) / (2 * each.sum()) for each in np.diag(nudges)])


def tolerance(X: Array, y_spread: float) -> Array:
    """How near the best each weight must be for a run to count as converged.

    It is 0.005 where y and the attributes vary by a few units, and follows their powers of ten.
    """
    sizes = y_spread / Scaling.standard(X).spread
    return np.asarray(0.005 * 10 ** np.floor(np.log10(np.maximum(sizes, 1e-300))))


def converged_words(limits: Array) -> str:
    within = " and ".join(dict.fromkeys(exact(each) for each in limits))
    return f"Converged: w and b are within {within} of their best values."


def show_step(scene: Scene, name: str, run: Descent, path: Array, eta: float) -> None:
    """The last step of `path` in numbers. A negative η stands for ascent."""
    if not (last := len(path) - 1):
        scene.formula(f"step 0:  {name} = {vector(path[0])}")
        return
    slope = tidy(run.gradients[last - 1], 100 * np.abs(run.gradients[0]).max())
    before, after = (tidy(w, np.abs(w).max()) for w in path[-2:])
    relation = equals(after, lambda w, slope: w - eta * slope, before, slope)
    move = f"{'−' if eta > 0 else '+'} {abs(eta):.12g} · {vector(slope)}"
    scene.formula(
        f"step {last}:  {name} ← {vector(before)} {move} {relation} {vector(after)}", {move: CHANGE}
    )


def path_to(scene: Scene, run: Descent, step: int) -> Array:
    """The weights up to `step`. The step control learns where the run ends, once drags rest."""
    path = run.up_to(step if scene.hurried else MAX_STEPS)[: step + 1]
    scene.last_step = min(len(run.gradients), MAX_STEPS) if run.ended else MAX_STEPS
    scene.draft |= len(run.gradients) < scene.last_step
    return path


def weight_axes(target: Array, standardise: bool) -> tuple[Axis, Axis]:
    """Axes for w and b that hold the start, at 0, `target`, and a step that overshoots its w."""
    reach = np.abs(target) * (1.1, 0.55) + 0.1 * (np.abs(target).max() or 10)
    w, b = (
        Axis(middle - half, middle + half, f"{name} (for standardised x)" if standardise else name)
        for middle, half, name in zip(target * (1, 0.5), reach, "wb", strict=True)
    )
    return w, b


def draw_path(panel: Panel, path: Array) -> None:
    # Once the path is far outside, more of it would only repaint the same strokes.
    trail = path[: np.append(np.abs(path).max(axis=1) > 10 * panel.x.span, True).argmax() + 1]
    panel.line(trail, CHANGE, 1.5)
    first = trail[:30]
    panel.markers(first[(panel.inside(first) == first).all(axis=1)], "dot", CHANGE, 2.5)
    panel.markers(path[-1], "dot", MODEL, 5)


def draw_next(panel: Panel, run: Descent, step: int) -> None:
    """A faint arrow for the step after `step`, if the run has one."""
    if len(ends := run.up_to(step + 1)[step:]) == 2:
        panel.arrow(ends[0], ends[1], NEXT, 2.5)
