"""Training a perceptron with a bias, update by update."""

from functools import lru_cache
from typing import Any

import numpy as np

from kddlib.data.dataset import Dataset
from kddlib.explore import panels, plane, runs
from kddlib.explore.explorer import Explorer, Scene
from kddlib.explore.sources import GROUPS, MOST_POINTS, Data, Source, group_knobs
from kddlib.explore.student import Function
from kddlib.explore.tasks import PERCEPTRON
from kddlib.explore.words import vector
from kddlib.live.axes import Axis
from kddlib.live.controls import END, count, switch
from kddlib.live.frame import DASHED, Panel
from kddlib.live.palette import BEST, CHANGE, GHOST, MODEL, tint
from kddlib.models.inputs import Array
from kddlib.models.perceptron import PerceptronFit


def training(rule: Function | None = None, *, data: Data = None, **state: Any) -> Explorer:
    """The run of `rule(w, x, y, eta)`. Passing `keep_best` adds a switch for the best weights."""
    train = runs.trainer(rule)

    @lru_cache(maxsize=1)
    def wrong_counts(fit: PerceptronFit, data: Dataset, standardise: bool) -> Array:
        X = plane.prepared(data, standardise)[0]
        return np.asarray(((fit.history @ X.T > 0) != (data.y == 1)).sum(axis=1))

    def draw(
        scene: Scene,
        eta: float,
        step: int,
        epochs: int,
        start: str,
        order: int,
        standardise: bool,
        keep_best: bool = False,
    ) -> None:
        left, right = scene.cells(1.1, 1)
        data = scene.data
        plot = plane.plane_panel(scene, left)
        ticks = tuple((k, str(k)) for k in sorted({1, (epochs + 1) // 2, epochs}))
        counts = panels.count_axis(MOST_POINTS / 2, "mistakes (log scale)", 0, 1, 3, 10, 30, 100)
        bars = Panel(
            scene, right, Axis(0.3, epochs + 0.7, "epoch", ticks), counts, "Mistakes per epoch"
        )

        fit = train(data, eta, epochs, runs.STARTS[start], standardise, order)
        X, scaling = plane.prepared(data, standardise)
        scene.last_step = len(fit.updates)
        step = min(step, scene.last_step)
        w = scaling.to_data_units(fit.history[step])
        _draw_mistakes(bars, fit, step)
        plane.shade(plot, w)
        scene.formulas = [f"start:  w = {vector(fit.history[0])}"]
        if step:
            row = runs.visiting_order(len(data), order)[fit.updates[step - 1]]
            plane.draw_boundary(plot, scaling.to_data_units(fit.history[step - 1]), GHOST, DASHED)
            plot.markers(data.X[row], "ring", MODEL, 14, 2.5)
            formula = runs.update_formula(fit.history[step - 1], fit.history[step], X[row], eta)
            scene.formulas = [f"update {step}:  {formula}"]
        plane.draw_boundary(plot, w)
        scene.notes.append(f"Wrong now: {plane.ring_wrong(plot, data, w).sum()} of {len(data)}.")
        if keep_best:
            wrong = wrong_counts(fit, data, standardise)[: step + 1]
            best = scaling.to_data_units(fit.history[wrong.argmin()])
            plane.draw_boundary(plot, best, BEST, label="best so far")
            scene.notes.append(f"Best so far: {wrong.min()} wrong, at update {wrong.argmin()}.")
        scene.notes.append(runs.verdict(fit, data, step))
        if not w[:2].any():
            scene.notes.append(plane.NO_BOUNDARY)
        if start == "w = 0":
            scene.notes.append("From w = 0, η rescales w and leaves the boundary where it is.")
        if standardise:
            scene.notes.append(plane.units_note(w))
        scene.description = f"{data.name}. After update {step}, w = {vector(w)}, bias last."

    controls = {
        "eta": panels.eta_slider(0.01, 10, 0.1),
        "step": panels.step_slider(0, "update"),
        "epochs": count("epochs", 1, 100, 20),
        "start": runs.start_menu("a guess"),
        "order": count("order", 0, 99, 0),
        "standardise": switch("standardise"),
    }
    if "keep_best" in state:
        controls["keep_best"] = switch("keep the best weights")
    source = Source(PERCEPTRON, data, GROUPS, group_knobs)
    return Explorer("training", draw, source, controls, {"step": END, **state}, 310, 4)


def _draw_mistakes(panel: Panel, fit: PerceptronFit, step: int) -> None:
    """An outline for each epoch of the run, filled as far as `step`."""
    whole = np.array(fit.mistakes)
    so_far = np.clip(step - (whole.cumsum() - whole), 0, whole)
    epoch = np.arange(1.0, len(whole) + 1)
    for mistakes, colour, fill in [(whole, GHOST, None), (so_far, CHANGE, tint(CHANGE, 0.6))]:
        outlines = panels.rectangles(epoch - 0.4, epoch + 0.4, 0, np.log1p(mistakes))
        panel.line(outlines[mistakes > 0], colour, 1, fill=fill)
    if fit.status == "converged":
        panel.text((epoch[-1], 0), "0", BEST, (0, 10))
    ending = {"stopped": "out of epochs"}.get(fit.status, fit.status)
    panel.text((panel.x.high, panel.y.high), f"verdict: {ending}", align="right", size=16)
