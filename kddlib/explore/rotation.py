"""The weight-vector rotation figure: w before and after one update, with no bias."""

from typing import Any

import numpy as np

from kddlib.data import datasets
from kddlib.data.dataset import Dataset
from kddlib.explore import panels, plane, runs
from kddlib.explore.explorer import Explorer, Scene
from kddlib.explore.sources import Data, Source
from kddlib.explore.student import Function
from kddlib.explore.tasks import PERCEPTRON
from kddlib.explore.words import plural, tuple_name, vector
from kddlib.live.controls import even, slider
from kddlib.live.frame import DASHED, DOTTED, Layer, Panel
from kddlib.live.labeller import Labeller
from kddlib.live.marks import Box
from kddlib.live.palette import BEST, CHANGE, GHOST, GUIDE, MODEL, NEGATIVE
from kddlib.models.inputs import Array, Mask

ORIGIN = np.zeros(2)
MOST_LABELS = 20


def rotation(rule: Function | None = None, *, data: Data = None, **state: Any) -> Explorer:
    """Each update that `rule(w, x, y, eta)` makes, from a starting w whose tip can be dragged."""
    train = runs.trainer(rule)

    def draw(scene: Scene, eta: float, step: int, w1: float, w2: float) -> None:
        data = scene.data
        titles = ["(a) current weight vector", "(b) updated weight vector"]
        current, updated = (
            _panel(scene, box, title) for box, title in zip(scene.cells(1, 1), titles, strict=True)
        )
        current.markers((w1, w2), "ring", GHOST, 7, 2)
        fit = train(data, eta, runs.affordable_epochs(data), (w1, w2))
        scene.last_step = len(fit.updates)
        step = min(step, scene.last_step)
        before, after = fit.history[max(0, step - 1)], fit.history[step]
        was_wrong = _draw_weights(current, data, before)
        labels = _labeller(current, data).avoid_line(ORIGIN, before)
        labels.put(before, "w", size=17)
        if step > 1:
            labels.put((w1, w2), "start", GHOST, 14)
        if not (before.any() and after.any()):
            scene.notes.append(plane.NO_BOUNDARY)
        scene.description = f"w = {vector(before)} gets {_names(was_wrong)} wrong."
        if not step:
            updated.text((updated.x.low, updated.y.high), "no update yet", align="left", size=17)
            scene.formulas = [f"start:  w = {vector(before)}"]
            scene.notes += [f"Wrong: {_names(was_wrong)}.", runs.verdict(fit, data, step)]
            return

        row = fit.updates[step - 1]
        updated.arrow(ORIGIN, before, GHOST, 2)
        plane.draw_boundary(updated, np.append(before, 0), GUIDE, DASHED)
        wrong = _draw_weights(updated, data, after)
        updated.arrow(before, after, CHANGE)
        labels = _labeller(updated, data)
        labels.avoid_line(ORIGIN, before).avoid_line(ORIGIN, after).avoid_line(before, after)
        labels.put(after, "w", size=17)
        sign = "−" if (after - before) @ data.X[row] < 0 else ""
        labels.put((before + after) / 2, f"{sign}η{tuple_name(row)}", CHANGE, 16)
        if before.any() and after.any():
            scene.notes.append(_draw_turn(updated, labels, before, after))
        fixed, broken = was_wrong & ~wrong, wrong & ~was_wrong
        for rows, word, colour in [(fixed, "fixed", BEST), (broken, "broke", NEGATIVE)]:
            for at in data.X[rows] if len(data) <= MOST_LABELS else ():
                labels.put(at, word, colour, 14)

        formula = runs.update_formula(before, after, data.X[row], eta)
        scene.formulas = [f"update {step}, on {tuple_name(row)}:  {formula}"]
        scene.notes += [
            f"Fixed: {_names(fixed)}. Broke: {_names(broken)}. Wrong now: {_names(wrong)}.",
            runs.verdict(fit, data, step),
        ]
        scene.description += f" Update {step}, on {tuple_name(row)}, gives w = {vector(after)}."

    source = Source(PERCEPTRON, data, {"ten points": datasets.ten_points}, units=plane.in_one_unit)
    controls = {
        "eta": panels.eta_slider(0.02, 2, 0.4),
        "step": panels.step_slider(1, "update"),
        "w1": slider("start w₁", even(-4, 4, 0.05), 2.2),
        "w2": slider("start w₂", even(-3, 4, 0.05), 0.9),
    }
    return Explorer("rotation", draw, source, controls, state, 390, 1, handle=("w1", "w2"))


def _panel(scene: Scene, box: Box, title: str) -> Panel:
    panel = plane.plane_panel(scene, box, title)
    panel.line([(panel.x.low, 0), (panel.x.high, 0)], GUIDE, 0.7, layer=Layer.STILL)
    panel.line([(0, panel.y.low), (0, panel.y.high)], GUIDE, 0.7, layer=Layer.STILL)
    if len(scene.data) <= MOST_LABELS:
        for row, at in enumerate(_name_places(panel, scene.data)):
            panel.text(at, tuple_name(row), layer=Layer.STILL)
    return panel


def _name_places(panel: Panel, data: Dataset) -> Array:
    """Beside each point, away from the origin, where no ray runs through it."""
    outward = np.arctan2(data.X[:, 1], data.X[:, 0])
    places: Array = data.X + np.column_stack([np.cos(outward), np.sin(outward)]) * 23 / panel.scale
    return places


def _labeller(panel: Panel, data: Dataset) -> Labeller:
    return Labeller(panel, np.vstack([data.X, _name_places(panel, data)[:MOST_LABELS]]))


def _draw_weights(panel: Panel, data: Dataset, w: Array) -> Mask:
    """w, its boundary, and dotted rays to the tuples that it gets wrong."""
    weights = np.append(w, 0)
    plane.shade(panel, weights)
    plane.draw_boundary(panel, weights)
    wrong = plane.ring_wrong(panel, data, weights)
    panel.line(np.stack([0 * data.X, data.X], axis=1)[wrong][:MOST_LABELS], CHANGE, 2, DOTTED)
    if w.any():
        plane.draw_normal(panel, ORIGIN, w)
    return wrong


def _draw_turn(panel: Panel, labels: Labeller, before: Array, after: Array) -> str:
    first, last = (np.arctan2(w[1], w[0]) for w in (before, after))
    turn = (last - first + np.pi) % (2 * np.pi) - np.pi
    angles = first + turn * np.linspace(0, 1, 17)
    arc = np.column_stack([np.cos(angles), np.sin(angles)]) * 30 / panel.scale
    panel.line(arc, MODEL, 1.2)
    labels.put(arc[8], f"{abs(np.degrees(turn)):.0f}°")
    return (
        f"w turned {abs(np.degrees(turn)):.0f}°, "
        f"from {np.degrees(first):.0f}° to {np.degrees(last):.0f}°.".replace("-", "−")
    )


def _names(chosen: Mask) -> str:
    rows = np.flatnonzero(chosen).tolist()
    return (
        plural(len(rows), "tuple") if len(rows) > 5 else ", ".join(map(tuple_name, rows)) or "none"
    )
