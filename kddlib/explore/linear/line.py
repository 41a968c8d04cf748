"""Set w and b by hand."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from kddlib.author import (
    BEST,
    CHANGE,
    DASHED,
    POINT,
    Array,
    DataError,
    Dataset,
    Function,
    Layer,
    Panel,
    Scene,
    Slider,
    StudentFunction,
    datasets,
    equals,
    exact,
    explorer,
    lines,
    near_zero,
    num,
    plus,
    round_step,
    tidy,
    tint,
    view_axes,
)
from kddlib.explore.kit import losses, panels
from kddlib.explore.kit.boundaries import draw_line

MOST_SQUARES = 50
#: A line is about right if its distance from the best is at most this share of the best's RMSE.
ABOUT_RIGHT = 0.3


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


def _draw_residuals(plot: Panel, data: Dataset, w: float, b: float, as_squares: bool) -> None:
    x, y = data.X[:, 0], data.y
    y_hat = w * x + b
    if as_squares:
        side = np.abs(y - y_hat) * plot.scale[1] / plot.scale[0]
        plot.line(panels.rectangles(x, x + side, y_hat, y), CHANGE, 1, fill=f"{CHANGE}22")
    else:
        plot.line(panels.uprights(x, y_hat, y), tint(CHANGE, 0.7), 1.5)


def _prediction(data: Dataset, w: float, b: float) -> str:
    """What the line predicts at a round x in the middle of the data."""
    x = data.X[:, 0]
    step = round_step((np.ptp(x) or 1) / 8)
    at = step * round(np.median(x) / step)
    return f"For x = {exact(at)}, this line predicts ŷ = {num(tidy(w * at + b, b))}."


def _judgement(scene: Scene, data: Dataset, w: float, b: float) -> str:
    x, best = data.X[:, 0], scene.cached(rough_fit, data)
    ideal = best[0] * x + best[1]
    too_low = tidy(ideal - (w * x + b), np.abs(data.y).max())
    if np.linalg.norm(too_low) <= ABOUT_RIGHT * np.linalg.norm(data.y - ideal):
        scene.solved_by = ("w", "b")
        return "Its predictions are about right."
    share = np.mean(too_low > 0)
    if not 0.25 < share < 0.75:
        return f"Its predictions are mostly too {'low' if share > 0.5 else 'high'}."
    small, large = ("high", "low") if w < best[0] else ("low", "high")
    return f"Its predictions are too {small} for small x, and too {large} for large x."


def _show_measures(scene: Scene, plot: Panel, y: Array, squares: float) -> None:
    """The MSE, the RMSE and R², with the flat line that R² compares against."""
    n, mse, flat = len(y), squares / len(y), (tidy(y - y.mean(), np.abs(y).max()) ** 2).sum()
    level = [(plot.x.low, y.mean()), (plot.x.high, y.mean())]
    plot.line(level, POINT, 2, DASHED, layer=Layer.STILL)
    plot.label_line(level, "mean of y", POINT)
    scene.formula(
        f"MSE = {num(squares)} / {n} {equals(mse, lambda total: total / n, squares)} {num(mse)}"
    )
    scene.formula(f"RMSE = √{num(mse)} {equals(mse**0.5, np.sqrt, mse)} {num(mse**0.5)}")
    if not flat:
        scene.note("All the points have the same y, so R² has no value.")
        return
    r_squared = tidy(1 - squares / flat, 1)
    relation = equals(r_squared, lambda line, flat: 1 - line / flat, squares, flat)
    scene.formula(
        f"R² = 1 − {num(squares)} / {num(flat)} {relation} {num(r_squared)}",
        {f"/ {num(flat)}": POINT},
    )
    scene.note(
        f"R² compares this line with the flat line at the mean of y, whose loss is {num(flat)}."
    )


@explorer(
    points=lines(WORKED | {"houses": _some_houses}, near_zero),
    loss=Function(shape=()),
    w=_w_slider,
    b=_b_slider,
)
def line(
    scene: Scene,
    loss: StudentFunction | None,
    w: float,
    b: float,
    residuals: bool = True,
    measures: bool = False,
) -> None:
    """A line with its residuals, and `loss(y, y_hat)` beside the best possible.

    `measures=True` adds the MSE, the RMSE and R².
    """
    plot, weights = scene.plane(), np.array([w, b])
    draw_line(plot, weights)
    bias = plus(b) if abs(b) < 1000 else f"{'−' if b < 0 else '+'} {exact(abs(b))}"
    model = f"ŷ = {num(w)} · x {bias}"
    scene.need_points()
    rows = losses.rows_to_fit(scene, scene.data)
    x, y = rows.X[:, 0], rows.y
    misses = tidy(y - (w * x + b), np.abs(y).max())
    if not residuals:
        scene.formula(model)
        scene.note(_prediction(rows, w, b), _judgement(scene, rows, w, b))
        if measures:
            _show_measures(scene, plot, y, misses @ misses)
        return

    yours, squares = losses.measure(loss, y, w * x + b, weights), misses @ misses
    # Squares are drawn whenever the loss is their total or their mean area.
    squared = any(np.isclose(yours, [squares, squares / len(y)], atol=0))
    _draw_residuals(plot, scene.data, w, b, as_squares=squared and len(y) <= MOST_SQUARES)
    total = f"L = {num(yours)}"
    plot.label_corner("top left", total, CHANGE, 20)
    scene.formula(f"{model}     {total}", {total: CHANGE})
    if measures:
        _show_measures(scene, plot, y, squares)
    else:
        listed = ", ".join(map(num, misses[:4]))
        scene.note(f"The {'first four ' if len(y) > 4 else ''}residuals y − ŷ are {listed}.")
    best = scene.cached(losses.best_weights, loss, rows)
    least = num(losses.measure(loss, y, best[0] * x + best[1], best))
    plot.label_corner("top left", f"best: {least}", BEST)
    scene.description = f"{model} has loss {num(yours)}. The best line has loss {least}."
