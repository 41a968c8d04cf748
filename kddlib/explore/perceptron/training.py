"""Training a perceptron with a bias, update by update."""

import numpy as np

from kddlib.author import (
    BEST,
    CHANGE,
    DASHED,
    END,
    GHOST,
    MODEL,
    Axis,
    Function,
    Panel,
    Scene,
    Slider,
    Steps,
    StudentFunction,
    Switch,
    explorer,
    tint,
    two_classes,
)
from kddlib.author.sets import perceptron_report
from kddlib.author.words import unused_eta, vector
from kddlib.data.dataset import Dataset
from kddlib.explore.kit import panels, plane, runs
from kddlib.explore.kit.features import expanded
from kddlib.explore.kit.units import standardise_switch, units_note
from kddlib.models.inputs import Array
from kddlib.models.perceptron import as_by_hand

MISTAKES = panels.count_axis(400, "mistakes (log scale)", 0, 1, 3, 10, 30, 100)


@explorer(
    points=two_classes(report=perceptron_report),
    rule=Function(),
    features=Function(),
    eta=runs.eta_slider(0.1),
    step=Steps(END, label="update", per_second=4),
    epochs=Slider(1, 100, 20),
    start=runs.start_menu("a guess"),
    order=Slider(0, 99, 0),
    standardise=standardise_switch,
    keep_best=Switch(label="keep the best weights", optional=True),
)
def training(
    scene: Scene,
    rule: StudentFunction | None,
    features: StudentFunction | None,
    eta: float,
    step: int,
    epochs: int,
    start: str,
    order: int,
    standardise: bool,
    keep_best: bool = False,
    spoilers: bool = True,
) -> None:
    """The run of `rule(w, x, y, eta)`, on the attributes or on `features(x1, x2)`."""
    left, right = scene.boxes(1.1, 1, height=310)
    plot = plane.Plane.of_points(scene, left, features=features)
    ticks = tuple((k, str(k)) for k in sorted({1, (epochs + 1) // 2, epochs}))
    bars = scene.panel(
        right, Axis(0.3, epochs + 0.7, "epoch", ticks), MISTAKES, "Mistakes per epoch"
    )

    data, rows = (scene.cached(expanded, each, features) for each in (scene.data, scene.all_rows))
    run = runs.train(
        scene, rule, data, runs.Plan(eta, epochs, runs.STARTS[start], standardise, order)
    )
    scene.last_step = len(run)
    step = min(step, len(run))
    w, wrong = run.weights(step), run.wrong(rows, step)
    _draw_mistakes(bars, run, step, runs.ending(run, rows) if spoilers or step == len(run) else "")
    plot.shade(w)
    if step:
        row, (before, after) = run.rows[step - 1], run.history[step - 1 : step + 1]
        plot.boundary(run.weights(step - 1), GHOST, DASHED)
        plot.panel.markers(scene.data.X[row], "ring", MODEL, 14, 2.5)
        scene.formula(f"update {step}:  {runs.update_formula(before, after, run.X[row], eta)}")
    else:
        scene.formula(f"start:  w = {vector(run.history[0])}")
    plot.boundary(w)
    plane.ring(plot.panel, scene.data.X, wrong)
    scene.note(f"Wrong now: {runs.count_wrong(wrong, len(data))}.")
    scene.note(unused_eta(eta) * (step == 0 < len(run)))
    if keep_best:
        best = int(scene.cached(_wrong_counts, run, data)[: step + 1].argmin())
        plot.boundary(run.weights(best), BEST, label="best so far")
        scene.note(f"Best so far: {run.wrong(rows, best).sum():,} wrong, at update {best}.")
    scene.note(runs.verdict(run, rows, step, spoilers))
    if not w[:-1].any():
        scene.note(plane.NO_BOUNDARY)
    if start == "w = 0" and spoilers and run.on_mistakes_alone:
        scene.note("From w = 0, η rescales w and leaves the boundary where it is.")
    if standardise:
        scene.note(units_note(w))
    scene.description = f"{data.name}. After update {step}, w = {vector(w)}, bias last."


def _wrong_counts(run: runs.Run, data: Dataset) -> Array:
    z = as_by_hand(run.history @ run.X.T, np.abs(run.history) @ np.abs(run.X.T), plane.TIE)
    return np.asarray(((z > 0) != (data.y == 1)).sum(axis=1))


def _draw_mistakes(panel: Panel, run: runs.Run, step: int, ending: str) -> None:
    """A bar for each epoch as far as `step`. With an `ending`, also the outline of what is left."""
    whole = np.array(run.fit.mistakes)
    so_far = np.clip(step - (whole.cumsum() - whole), 0, whole)
    epoch = np.arange(1.0, len(whole) + 1)
    bars = [(whole * bool(ending), GHOST, None), (so_far, CHANGE, tint(CHANGE, 0.6))]
    for mistakes, colour, fill in bars:
        outlines = panels.rectangles(epoch - 0.4, epoch + 0.4, 0, np.log1p(mistakes))
        panel.line(outlines[mistakes > 0], colour, 1, fill=fill)
    if ending == "converged":
        panel.text((epoch[-1], 0), "0", BEST, (0, 10))
    if ending:
        panel.text((panel.x.high, panel.y.high), f"verdict: {ending}", align="right", size=16)
