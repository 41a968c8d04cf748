"""Panels that several explorers share: the points, a curve over steps, and bars."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from kddlib.data.dataset import Dataset
from kddlib.explore.explorer import Scene
from kddlib.explore.words import power_of_ten
from kddlib.live.axes import Axis
from kddlib.live.controls import Control, count, even, logarithmic, slider
from kddlib.live.frame import DASHED, Layer, Panel
from kddlib.live.marks import Box
from kddlib.live.palette import BEST, CHANGE, MODEL, NEGATIVE, POINT, POSITIVE, tint
from kddlib.models.inputs import Array, DataError

MAX_STEPS = 500


def eta_slider(low: float, high: float, value: float, label: str = "η") -> Control:
    return slider(label, logarithmic(low, high), value).add_class("kdd-wide")


def step_slider(value: int, label: str = "step") -> Control:
    return count(label, 0, MAX_STEPS, value)


def centred_slider(label: str, reach: float, value: float, given: object = None) -> Control:
    """About 200 round numbers around 0, out to `reach`, or past `value` and a `given` number."""
    wanted = [value, given] if isinstance(given, int | float) and math.isfinite(given) else [value]
    reach = max(reach, *(1.2 * abs(each) for each in wanted))
    return slider(label, even(-reach, reach, round_step(reach / 120)), value)


def near_zero(data: Dataset) -> Dataset:
    """One attribute, less a round number if it is far from 0, as years are.

    Otherwise the smallest move of a w slider would throw the model out of the picture.
    """
    if not len(data) or not 0 < 3 * np.ptp(data.X) < abs(data.X.mean()):
        return data
    step = round_step(np.ptp(data.X) / 2)
    offset = step * math.floor(data.X.min() / step)
    name = f"{data.x_names[0]} {'−' if offset > 0 else '+'} {abs(offset):.12g}"
    return replace(data, X=data.X - offset, x_names=[name], view=None)


def round_step(at_least: float) -> float:
    """The next number of the form 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(at_least))
    return next(digit * power for digit in (1, 2, 5, 10) if digit * power >= at_least)


def view_axes(data: Dataset) -> tuple[Axis, Axis]:
    """The first attribute across; the second, or else y, upward."""
    assert data.view, "a Source gives every set a view"
    x_name, y_name, *_ = *data.x_names, data.y_name
    return Axis(*data.view[0], x_name), Axis(*data.view[1], y_name)


def dots(panel: Panel, at: Array, layer: Layer = Layer.STILL) -> None:
    panel.markers(at, "dot", POINT, 5.5 if len(at) <= 50 else 2.5, layer=layer)


def marker_radius(n: int) -> float:
    return 6 if n <= 20 else 5 if n <= 40 else 4 if n <= 100 else 3.2


def signs(panel: Panel, at: Array, y: Array, layer: Layer = Layer.STILL, radius: float = 0) -> None:
    """Tuples as + and −."""
    radius = radius or marker_radius(len(y))
    panel.markers(at[y == 1], "plus", POSITIVE, radius, radius / 2, layer)
    panel.markers(at[y == 0], "minus", NEGATIVE, radius, radius / 2, layer)


def class_key(data: Dataset) -> str:
    negative, positive = data.classes or ("class 0", "class 1")
    return f"{positive} (+), {negative} (−)"


def scatter_panel(scene: Scene, box: Box, title: str = "") -> Panel:
    """y against one attribute, with draggable points."""
    panel = Panel(scene, box, *view_axes(scene.data), title or scene.unedited.name)
    dots(panel, np.column_stack([scene.data.X, scene.data.y]))
    scene.editable.append(panel)
    return panel


def draw_line(
    panel: Panel, weights: Iterable[float], colour: str = MODEL, dashes: tuple[float, ...] = ()
) -> None:
    """The line ŷ = wx + b."""
    w, b = weights
    x = np.array([panel.x.low, panel.x.high])
    panel.line(np.column_stack([x, w * x + b]), colour, 2 if dashes else 3, dashes)


def need_points(data: Dataset) -> None:
    if not len(data):
        raise DataError("There are no points. Add one, or press Undo or Reset.")


def log_axis(low: float, high: float, label: str) -> Axis:
    """An axis for log₁₀ of a quantity, over the whole decades around `low` and `high`."""
    first, last = math.floor(math.log10(low)), math.ceil(math.log10(high))
    decades = range(first, last + 1, math.ceil((last - first + 1) / 7))
    plain = first >= -2 and last <= 4
    ticks = tuple((k, f"{10.0**k:g}" if plain else power_of_ten(k)) for k in decades)
    return Axis(first, last, label, ticks)


def log10(values: Array | float) -> Array:
    return np.log10(np.maximum(values, 1e-300))


def count_axis(high: float, label: str, *marked: int) -> Axis:
    """An axis for log(1 + count), which gives the first few counts room."""
    return Axis(0, 1.04 * math.log1p(high), label, tuple((math.log1p(k), str(k)) for k in marked))


def step_panel(scene: Scene, box: Box, y: Axis, title: str) -> Panel:
    steps = count_axis(MAX_STEPS, "step (log scale)", 0, 1, 10, 100, MAX_STEPS)
    return Panel(scene, box, steps, y, title)


def draw_progress(panel: Panel, steps: Array, values: Array) -> None:
    """A curve over the steps so far. An arrow stands for its end where that is off the scale."""
    curve = np.column_stack([np.log1p(steps), values])
    panel.line(curve, CHANGE)
    if panel.y.low <= values[-1] <= panel.y.high:
        panel.markers(curve[-1], "dot", MODEL, 5)
    else:
        panel.arrow((curve[-1, 0], panel.inside(curve[-1], 28)[1]), panel.inside(curve[-1], 2))


def draw_level(panel: Panel, level: float, label: str) -> None:
    """A dashed line at the best value possible."""
    ends = panel.inside([(panel.x.low, level), (panel.x.high, level)], inset=2)
    panel.line(ends, BEST, 2, DASHED, layer=Layer.STILL)
    panel.text(ends[0], label, BEST, (4, 13), "left", layer=Layer.STILL)


def rectangles(left: Array, right: Array, low: Array | float, high: Array | float) -> Array:
    """The closed outline of each rectangle."""
    left, right, low, high = np.broadcast_arrays(left, right, low, high)
    return np.array(
        [(left, low), (right, low), (right, high), (left, high), (left, low)]
    ).transpose(2, 0, 1)


def bar_panel(scene: Scene, box: Box, y: Axis, title: str, names: Sequence[str]) -> Panel:
    """A panel for two bars: the current value, and the one to hold it against."""
    return Panel(scene, box, Axis(-0.6, 1.6, "", tuple(enumerate(names))), y, title)


def draw_bar(panel: Panel, index: int, value: float, text: str, base: float | None = None) -> None:
    """Bar 0 or 1, from `base` or the panel's floor, with `text` at its end."""
    colour = (CHANGE, BEST)[index]
    end = panel.inside((index, value), inset=1)
    base = panel.y.low if base is None else base
    outline = rectangles(np.array([index - 0.35]), np.array([index + 0.35]), base, end[1])
    panel.line(outline, colour, 1.5, fill=tint(colour, 0.35))
    panel.text(end, text, offset=(0, 12 if end[1] >= base else -12))
