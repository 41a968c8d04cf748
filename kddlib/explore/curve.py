"""A sigmoid over one attribute, set by hand. Two explorers share it."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from kddlib.data import datasets
from kddlib.explore import panels
from kddlib.explore.explorer import Scene
from kddlib.explore.sources import Data, Source
from kddlib.explore.student import Function
from kddlib.explore.tasks import CURVE
from kddlib.live.axes import Axis
from kddlib.live.controls import Control
from kddlib.live.frame import Layer, Panel
from kddlib.live.marks import Box
from kddlib.live.palette import GUIDE
from kddlib.models.inputs import DataError
from kddlib.models.logistic import logistic_regression

PROBABILITY = Axis(-0.08, 1.08, "probability p", ((0, "0"), (0.5, "0.5"), (1, "1")))


def curve_source(data: Data) -> Source:
    return Source(CURVE, data, {"exam results": datasets.study_hours}, units=panels.near_zero)


def curve_sliders(source: Source, state: Mapping[str, Any]) -> dict[str, Control]:
    """w and b, over ranges that suit the data. On given data they start at its fit."""
    data = source.first
    x = panels.view_axes(data)[0]
    span, middle = x.high - x.low, (x.low + x.high) / 2
    start = {"w": 5.5 / span, "b": -5.5 / span * middle}
    if source.given:
        with suppress(DataError):
            if (fit := logistic_regression(data.X, data.y)).status == "converged":
                start = {"w": fit.w[0], "b": fit.b}
    reach = {"w": 30 / span, "b": 30 / span * abs(middle) + 2}
    return {
        name: panels.centred_slider(name, reach[name], float(f"{start[name]:.4g}"), state.get(name))
        for name in "wb"
    }


def curve_panel(scene: Scene, box: Box) -> Panel:
    """The draggable tuples, at height 1 or 0."""
    data = scene.data
    panel = Panel(scene, box, panels.view_axes(data)[0], PROBABILITY, panels.class_key(data))
    levels = [[(panel.x.low, level), (panel.x.high, level)] for level in (0, 0.5, 1)]
    panel.line(levels, GUIDE, 0.7, layer=Layer.STILL)
    panels.signs(panel, np.column_stack([data.X, data.y]), data.y)
    scene.editable.append(panel)
    return panel


def draw_curve(panel: Panel, sigmoid: Function, w: float, b: float) -> None:
    x = np.linspace(panel.x.low, panel.x.high, 160)
    panel.line(np.column_stack([x, sigmoid(w * x + b)]))
