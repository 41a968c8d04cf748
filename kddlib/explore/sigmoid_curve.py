"""The sigmoid curve, with one point's score, odds and probability on linked scales."""

from typing import Any

import numpy as np

from kddlib.explore import curve, panels
from kddlib.explore.explorer import Explorer, Scene
from kddlib.explore.sources import Data
from kddlib.explore.student import Function, checked
from kddlib.explore.words import exact, factor, num, probability, tidy
from kddlib.live.axes import Axis
from kddlib.live.controls import even, slider
from kddlib.live.frame import DOTTED, Layer, Panel
from kddlib.live.marks import Label
from kddlib.live.palette import CHANGE
from kddlib.models import logistic

REACH = 6.0
_CHANCES = np.array([0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99])
_ODDS = {0.01: "0.01", 0.1: "0.1", 1: "1", 10: "10", 100: "100"}
#: Three sets of marks for one axis, the score.
SCALES = {
    "score": tuple((z, f"{z}".replace("-", "−")) for z in range(-6, 7, 2)),
    "odds": tuple((np.log(odds), text) for odds, text in _ODDS.items()),
    "probability": tuple((np.log(p / (1 - p)), f"{p:g}") for p in _CHANCES),
}


def sigmoid_curve(sigmoid: Function | None = None, *, data: Data = None, **state: Any) -> Explorer:
    """p = `sigmoid(wx + b)` over one attribute, read off at the slider x."""
    squash = checked(sigmoid) if sigmoid is not None else logistic.sigmoid

    def draw(scene: Scene, w: float, b: float, x: float) -> None:
        left, *boxes = scene.cells(5.5, 1, 1, 1)
        plot = curve.curve_panel(scene, left)
        z = tidy(w * x + b, b)
        for box, (name, ticks) in zip(boxes, SCALES.items(), strict=True):
            axis = Axis(-REACH, REACH, "", ticks)
            scale = Panel(scene, box._replace(left=box.left - 16), Axis(0, 1, "", ()), axis)
            scene.layers[Layer.STILL].append(Label(box.left - 22, scene.height - 18, name))
            if abs(z) < REACH - 0.3:
                scale.arrow((1, z), (0.1, z), CHANGE, 4)
            else:
                end = np.sign(z) * REACH
                scale.arrow((0.5, 0.75 * end), (0.5, 0.98 * end), CHANGE, 4)

        curve.draw_curve(plot, squash, w, b)
        p = squash(np.array([z]))[0]
        plot.line([(x, plot.y.low), (x, p), (plot.x.low, p)], CHANGE, 2.5, DOTTED)
        plot.markers((x, p), "dot", CHANGE, 7)
        odds = num(np.exp(z)) if abs(z) < 700 else f"e^{factor(z)}"
        scene.formulas = [
            f"z = {exact(w)} · {factor(x)} {'−' if b < 0 else '+'} {exact(abs(b))} = {num(z)}     "
            f"odds = eᶻ = {odds}     p = σ(z) = {probability(p)}"
        ]
        flat = "With w = 0 the curve is flat: x makes no difference."
        scene.notes.append(f"The score is 0 at x = {num(-b / w)}." if w else flat)
        if not len(scene.data):
            scene.notes.append("There are no points; the curve needs none.")
        scene.description = (
            f"A sigmoid with w = {num(w)}, b = {num(b)}. At x = {num(x)} the score is {num(z)}, "
            f"the odds are {odds} and the probability is {probability(p)}."
        )

    source = curve.curve_source(data)
    across = panels.view_axes(source.first)[0]
    places = even(across.low, across.high, panels.round_step((across.high - across.low) / 240))
    probe = slider("x", places, places[2 * len(places) // 3])
    controls = {**curve.curve_sliders(source, state), "x": probe}
    return Explorer("sigmoid", draw, source, controls, state)
