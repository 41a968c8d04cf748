"""Set w and b by hand."""

from contextlib import suppress

import numpy as np

from kddlib.author import (
    CHANGE,
    Function,
    Scene,
    Slider,
    StudentFunction,
    explorer,
    lines,
    tint,
    view_axes,
)
from kddlib.author.sets import near_zero
from kddlib.author.words import exact, num, plus, tidy
from kddlib.data import datasets
from kddlib.data.dataset import Dataset
from kddlib.explore.kit import losses, panels
from kddlib.explore.kit.plane import draw_line
from kddlib.models.inputs import DataError, with_dummy
from kddlib.models.linear import least_squares

MOST_SQUARES = 50


def _w_slider(data: Dataset, _given: bool) -> Slider:
    x, y = view_axes(data)
    steepest = 2 * y.span / x.span
    with suppress(DataError):
        steepest = max(steepest, 1.2 * abs(least_squares(data.X, data.y).w[0]))
    return Slider.around(0, steepest, 0.0)


def _b_slider(data: Dataset, given: bool) -> Slider:
    x, y = view_axes(data)
    middle, swing = y.low + y.span / 2, 2 * y.span / x.span * abs(x.low)
    if abs(middle) < 3 * y.span:
        return Slider.around(0, max(abs(y.low), abs(y.high)) + swing, float(f"{middle:.3g}"))
    # Around 0, one notch of the slider would be taller than the picture.
    slider = Slider.around(middle, y.span + swing, middle)
    return Slider.around(middle, y.span + swing, slider.nearest(middle))


def _least_loss(data: Dataset, loss: StudentFunction | None, squared: bool) -> float:
    X, w = with_dummy(data.X), least_squares(data.X, data.y).weights
    if loss and not squared:
        w = losses.best_weights(loss, X, data.y, w)
    exact_fit = not losses.beyond_rounding(losses.measure(None, data.y, X @ w, w), data.y)
    return losses.measure(loss, data.y, data.y if exact_fit else X @ w, w)


@explorer(
    points=lines({"worked example": datasets.worked_example}, near_zero),
    loss=Function(shape=()),
    w=_w_slider,
    b=_b_slider,
)
def line(scene: Scene, loss: StudentFunction | None, w: float, b: float) -> None:
    """A line with its residuals, and `loss(y, y_hat)` beside the best possible."""
    left, right = scene.boxes(3, 1)
    x, y, weights = scene.data.X[:, 0], scene.data.y, np.array([w, b])
    plot = scene.plane(left)
    draw_line(plot, weights)
    residuals = np.array([tidy(each - (w * at + b), each) for at, each in zip(x, y, strict=True)])
    y_hat, squared = y - residuals, scene.cached(losses.is_squared_error, loss)
    if squared and len(y) <= MOST_SQUARES:
        side = np.abs(residuals) * plot.scale[1] / plot.scale[0]
        plot.line(panels.rectangles(x, x + side, y_hat, y), CHANGE, 1, fill=f"{CHANGE}22")
    elif len(y) <= MOST_SQUARES:
        plot.line(panels.uprights(x, y_hat, y), CHANGE)
    else:
        plot.line(panels.uprights(x, y_hat, y), tint(CHANGE, 0.6), 1)
        scene.note("With this many points, residuals are drawn as lines, not squares." * squared)
    misses = np.full(max(1, len(scene.anchor)), plot.y.span)
    most = abs(losses.measure(loss, misses, 0 * misses, 0 * weights)) or 1
    axis = panels.log_axis(most / 1000, most, "loss L (log scale)")
    bars = panels.bar_panel(scene, right, axis, "Loss", ["yours", "best"])

    scene.need_points()
    yours = losses.measure(loss, y, y_hat, weights)
    panels.draw_bar(bars, 0, float(panels.log10(yours)), num(yours))
    bias = plus(b) if abs(b) < 1000 else f"{'−' if b < 0 else '+'} {exact(abs(b))}"
    listed = ", ".join(map(num, residuals[:4])) + ", …" * (len(y) > 4)
    scene.formula(f"ŷ = {num(w)} · x {bias}     residuals y − ŷ: {listed}     L = {num(yours)}")
    scene.description = f"A line with w = {num(w)}, b = {num(b)} has loss {num(yours)}."
    best = scene.cached(_least_loss, scene.data, loss, squared)
    panels.draw_bar(bars, 1, float(panels.log10(best)), num(best))
    scene.description += f" The {'least-squares' if squared else 'best'} line has loss {num(best)}."
