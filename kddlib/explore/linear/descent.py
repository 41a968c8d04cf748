"""Gradient descent on a line: the fit, the path over the loss contours, and the loss curve."""

import numpy as np

from kddlib.author import (
    BEST,
    DASHED,
    GUIDE,
    MODEL,
    NEGATIVE,
    Axis,
    Box,
    Function,
    Label,
    Layer,
    Scene,
    Slider,
    StudentFunction,
    explorer,
    lines,
    tint,
)
from kddlib.author.words import num
from kddlib.explore.kit import gradients, panels
from kddlib.explore.kit.plane import draw_line
from kddlib.explore.kit.units import standardise_switch, units_note
from kddlib.explore.linear.valley import OwnValley, Valley, survey
from kddlib.models.inputs import Array, DataError

SLOWEST, FASTEST = 1e-4, 2.0


@explorer(
    points=lines(),
    gradient=Function(),
    loss=Function(shape=()),
    eta=Slider(SLOWEST, FASTEST, 0.04, log=True, label="η"),
    step=gradients.STEPS,
    standardise=standardise_switch,
)
def descent(
    scene: Scene,
    gradient: StudentFunction | None,
    loss: StudentFunction | None,
    eta: float,
    step: int,
    standardise: bool,
    spoilers: bool = True,
) -> None:
    """Steps from w = b = 0 against `gradient(w, X, y)`, the gradient of the mean loss."""
    left, middle, right = scene.boxes(1, 1, 1, height=340, top=42)
    plot = scene.plane(left)
    try:
        steady = scene.cached(survey, scene.anchor, standardise, gradient, loss)
        target, highest = steady.best, steady.loss(np.zeros((1, 2)))[0] or 1
    except DataError:
        steady, target, highest = None, np.ones(2), 1
    bowl = scene.panel(middle, *gradients.weight_axes(target, standardise), "Loss contours", True)
    heights = plot.y.span**2 / 1000, max(abs(plot.y.low), abs(plot.y.high)) ** 2
    if isinstance(steady, OwnValley):
        heights = max(abs(steady.floor) / 2, abs(highest) / 1e6), 2 * abs(highest)
    curve = panels.step_panel(
        scene, right, panels.log_axis(*heights, "L / n (log scale)"), "Mean loss"
    )

    valley = scene.cached(survey, scene.data, standardise, gradient, loss)
    bowl.line(scene.cached(type(valley).contours, valley), GUIDE, 1.5, layer=Layer.STILL)
    bowl.markers(valley.best, "ring", BEST, 8, 2.5, Layer.STILL)
    panels.draw_level(curve, float(panels.log10(valley.floor)), "best")
    draw_line(plot, valley.scaling.to_data_units(valley.best), BEST, DASHED)

    run = scene.cached(Valley.run, valley, eta)
    path = run.up_to(step)
    w, steps = valley.scaling.to_data_units(path[-1]), gradients.plotted_steps(len(path) - 1)
    losses = valley.loss(path[steps])
    draw_line(plot, w)
    gradients.draw_path(bowl, path)
    panels.draw_progress(curve, steps, panels.log10(losses))

    verdict = _verdict(valley, path, step, eta)
    limit = valley.limit if spoilers or verdict.startswith("Diverg") else None
    _draw_gauge(scene, eta, limit)
    scene.formula(gradients.step_formula("(w, b)", run, path, eta))
    rows = " on the drawn rows" if len(scene.all_rows) > len(scene.data) else ""
    now = f"Mean loss{rows} {num(losses[-1])}; the best possible is {num(valley.floor)}."
    scene.note(verdict, now * (len(path) > step), valley.comparison.sentence)
    if limit and limit < SLOWEST and not standardise:
        scene.note("In these units every η on the slider is too large. Standardise.")
    if standardise:
        scene.note(units_note(w))
    scene.description = (
        f"{scene.data.name}. After step {len(path) - 1} with η = {eta:g}, the line has "
        f"w = {num(w[0])}, b = {num(w[1])}."
    ) + (f" Descent is stable below η = {num(limit)}." if limit else "")


def _verdict(valley: Valley, path: Array, step: int, eta: float) -> str:
    """What the path so far shows."""
    if len(path) <= step:
        return "Diverged: the weights grew too large to follow, so the run stops here."
    if valley.has_converged(path[-1]):
        near = (np.abs(path[-1] - valley.best) <= valley.tolerance).all()
        return (
            gradients.converged_words(valley.tolerance) if near else "Converged: no line is better."
        )
    if not step:
        return "No step yet."
    first, before, now = valley.loss(path[[0, -2, -1]])
    stride, pair = (np.abs(path[-1] - path[max(0, step - back)]) for back in (1, 2))
    if valley.limit is None:
        if now > first * (1 + 1e-9):
            rising = now > valley.loss(path[: step // 2 + 2][-2:]).max() or step == 1
            return (
                f"{'Diverging' if rising else 'Not converged'}: the loss is above where it began."
            )
        if (stride <= 1e-4 * valley.tolerance).all():
            return "Not converged: the steps have all but stopped, short of the best line."
        return "Not converged: w and b are not yet at the best."
    if abs(eta / valley.limit - 1) < 1e-9:
        return "Bouncing: at exactly this η the steps go to and fro for ever."
    if eta > valley.limit and now > before:
        how = "is above where it began" if now > first else "has begun to rise"
        return f"Diverging: the loss {how}."
    left = np.abs(path[-1] - valley.best) / valley.tolerance
    # Near the end, each pair of steps closes the same share of what is left.
    shrink = np.linalg.norm(pair / valley.tolerance) / np.linalg.norm(left) / min(step, 2)
    if step > 1 and np.log(max(left.max(), 1)) > shrink * panels.MAX_STEPS:
        return "Crawling: the loss falls, but w and b are only creeping toward the best."
    return "Not converged yet: the loss is still falling."


def _draw_gauge(scene: Scene, eta: float, limit: float | None) -> None:
    """η on a log scale, with the range that diverges."""
    narrow = scene.width < scene.stacks_below
    marked = range(-4, 1, 2 if narrow else 1)
    ticks = tuple((k, f"{10.0**k:g}") for k in marked)
    scale = Axis(np.log10(SLOWEST) - 0.05, np.log10(FASTEST) + 0.05, "", ticks)
    box = Box(40, 17, scene.width - 54, 10) if narrow else Box(68, 8, scene.width - 310, 14)
    gauge = scene.panel(box, scale, Axis(0, 1, "", ()))
    labels = [Label(box.left - 14, box.top + 11, "η", align="right")]
    if limit:
        edge = np.clip([np.log10(limit)], scale.low, scale.high)
        zone = panels.rectangles(edge, np.array([scale.high]), 0, 1)
        gauge.line(zone, NEGATIVE, 2, fill=tint(NEGATIVE, 0.3), layer=Layer.STILL)
        text = f"diverges above {num(limit)}"
        labels.append(Label(scene.width - 14, 12 if narrow else 20, text, NEGATIVE, 14, "right"))
    gauge.markers((np.log10(eta), 0.5), "dot", MODEL, 5 if narrow else 6)
    scene.layers[Layer.STILL] += labels
