"""Set w and b by hand."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from kddlib.author import (
    BEST,
    CHANGE,
    Array,
    DataError,
    Dataset,
    Function,
    Panel,
    Scene,
    Slider,
    StudentFunction,
    datasets,
    exact,
    explorer,
    lines,
    near_zero,
    num,
    plus,
    tidy,
    tint,
    view_axes,
)
from kddlib.explore.kit import losses, panels
from kddlib.explore.kit.boundaries import draw_line

MOST_SQUARES = 50


def _some_houses() -> Dataset:
    """Few enough to tell apart from the back of a room."""
    sales = datasets.houses()
    view = (0, 3000), (0, 5e5)
    return replace(sales, X=sales.X[::30], y=sales.y[::30], name="98 houses in Ames", view=view)


WORKED = {"worked example": datasets.worked_example}


def rough_fit(data: Dataset) -> Array:
    """The least-squares w and b, or else those of a flat line."""
    with suppress(DataError):
        return losses.best_weights(None, data)
    return np.array([0, view_axes(data)[1].low])


def _w_slider(data: Dataset, _given: bool) -> Slider:
    x, y = view_axes(data)
    reach = max(2 * y.span / x.span, 1.2 * abs(rough_fit(data)[0]))
    slider = Slider.around(0, reach, 0.0)
    # In a view that starts at the origin, as the houses' does, a falling line is out of sight.
    return replace(slider, low=0.0) if x.low == y.low == 0 else slider


def _b_slider(data: Dataset, _given: bool) -> Slider:
    x, y = view_axes(data)
    middle, swing = y.low + y.span / 2, 2 * y.span / x.span * abs(x.low)
    if abs(middle) < 3 * y.span:
        return Slider.around(0, max(abs(y.low), abs(y.high)) + swing, float(f"{middle:.3g}"))
    # Around 0, one notch of the slider would be taller than the picture.
    slider = Slider.around(middle, y.span + swing, middle)
    return replace(slider, value=slider.nearest(middle))


def draw_fit(plot: Panel, data: Dataset, weights: Array) -> None:
    """A line and its residuals."""
    x = data.X[:, 0]
    plot.line(panels.uprights(x, weights[0] * x + weights[1], data.y), CHANGE, 1.5)
    draw_line(plot, weights)


@explorer(
    points=lines(WORKED | {"houses": _some_houses}, near_zero),
    loss=Function(shape=()),
    w=_w_slider,
    b=_b_slider,
)
def line(
    scene: Scene, loss: StudentFunction | None, w: float, b: float, residuals: bool = True
) -> None:
    """A line with its residuals, and `loss(y, y_hat)` beside the best possible."""
    plot, weights = scene.plane(), np.array([w, b])
    x, y = scene.data.X[:, 0], scene.data.y
    draw_line(plot, weights)
    bias = plus(b) if abs(b) < 1000 else f"{'−' if b < 0 else '+'} {exact(abs(b))}"
    model = f"ŷ = {num(w)} · x {bias}"
    scene.need_points()
    y_hat = w * x + b
    misses = tidy(y - y_hat, np.abs(y).max())
    if not residuals:
        scene.formula(model)
        scene.note(f"{(misses > 0).sum()} of the {len(y)} points lie above the line.")
        return

    losses.note_rows(scene, loss)
    yours, squares = losses.measure(loss, y, y_hat, weights), misses @ misses
    # Squares are drawn whenever the loss is their total or their mean area.
    if len(y) <= MOST_SQUARES and np.isclose(yours, [squares, squares / len(y)], atol=0).any():
        side = np.abs(misses) * plot.scale[1] / plot.scale[0]
        plot.line(panels.rectangles(x, x + side, y_hat, y), CHANGE, 1, fill=f"{CHANGE}22")
    else:
        plot.line(panels.uprights(x, y_hat, y), tint(CHANGE, 0.7), 1.5)
    corner = plot.x.low, plot.y.high
    plot.text(corner, f"L = {num(yours)}", CHANGE, (6, -12), "left", 20)
    listed = ", ".join(map(num, misses[:4]))
    scene.formula(f"{model}     L = {num(yours)}")
    scene.note(f"The residuals y − ŷ {'begin' if len(y) > 4 else 'are'} {listed}.")
    best = scene.cached(losses.best_weights, loss, scene.data)
    least = num(losses.measure(loss, y, best[0] * x + best[1], best))
    plot.text(corner, f"best: {least}", BEST, (6, -36), "left")
    scene.description = f"{model} has loss {num(yours)}. The best line has loss {least}."
