"""A sigmoid over one attribute."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from kddlib.author import (
    GUIDE,
    MODEL,
    AnyFunction,
    Axis,
    Box,
    DataError,
    Dataset,
    Layer,
    Panel,
    Scene,
    Slider,
    view_axes,
)
from kddlib.models.logistic import logistic_regression, sigmoid

PROBABILITY = Axis(-0.08, 1.08, "probability p", ((0, "0"), (0.5, "0.5"), (1, "1")))


def w_slider(data: Dataset, given: bool) -> Slider:
    return Slider.around(0, 30 / view_axes(data)[0].span, _start(data, given)[0])


def b_slider(data: Dataset, given: bool) -> Slider:
    x = view_axes(data)[0]
    slider = Slider.around(0, 15 * abs(x.low + x.high) / x.span + 2, _start(data, given)[1])
    # With notches of 0.2, a hand could not set a value such as −2.5.
    return replace(slider, step=slider.stride / 2)


def _start(data: Dataset, given: bool) -> list[float]:
    """w and b: the fit to data that the user gave, or else a gentle curve through the middle."""
    x = view_axes(data)[0]
    start = [5.5 / x.span, -2.75 * (x.low + x.high) / x.span]
    with suppress(DataError):
        if given and (fit := logistic_regression(data.X, data.y)).status == "converged":
            start = fit.weights.tolist()
    return [float(f"{each:.4g}") for each in start]


def curve_panel(scene: Scene, box: Box | None = None, height: Axis = PROBABILITY) -> Panel:
    """The draggable tuples, at height 1 or 0."""
    panel = scene.plane(box, axes=(view_axes(scene.data)[0], height))
    levels = [[(panel.x.low, level), (panel.x.high, level)] for level in (0, 0.5, 1)]
    panel.line(levels, GUIDE, 0.7, layer=Layer.SHADE)
    return panel


def draw_curve(
    panel: Panel, w: float, b: float, sigmoid: AnyFunction = sigmoid, colour: str = MODEL
) -> None:
    x = np.linspace(panel.x.low, panel.x.high, 160)
    panel.line(np.column_stack([x, sigmoid(w * x + b)]), colour, 3)
