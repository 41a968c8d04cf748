"""Training a perceptron with a bias, update by update."""

import numpy as np

from kddlib.author import (
    BEST,
    CHANGE,
    DASHED,
    END,
    GHOST,
    MODEL,
    Array,
    Dataset,
    Function,
    Menu,
    Scene,
    Slider,
    Steps,
    StudentFunction,
    Switch,
    explorer,
    in_full,
    perceptron_report,
    tint,
    two_classes,
    vector,
)
from kddlib.explore.kit import mistakes, runs
from kddlib.explore.kit.boundaries import NO_BOUNDARY, Boundaries
from kddlib.explore.kit.features import expanded
from kddlib.explore.kit.units import standardise_switch
from kddlib.explore.perceptron.arrows import draw_length
from kddlib.explore.perceptron.words import write_update

FAINT = tint(CHANGE, 0.7)


@explorer(
    points=two_classes(report=perceptron_report),
    rule=Function(),
    features=Function(),
    eta=runs.eta_slider(0.1),
    step=Steps(END, label="update", per_second=4),
    epochs=Slider(1, 100, 20),
    start=Menu([*runs.STARTS]),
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
    held_out: Dataset | None = None,
) -> None:
    """The run of `rule(w, x, y, eta)`, on the attributes or on `features(x1, x2)`."""
    plot = Boundaries.of_points(scene, features=features)
    data, rows = (scene.cached(expanded, each, features) for each in (scene.data, scene.all_rows))
    plan = runs.Plan(eta, epochs, runs.STARTS[start], standardise, order)
    run, step = runs.up_to(scene, rule, data, plan, step, spoilers)
    panel, w, wrong = plot.panel, run.weights(step), run.wrong(rows, step)

    plot.shade_sides(w)
    if step:
        row, (before, after) = run.rows[step - 1], run.history[step - 1 : step + 1]
        plot.boundary(run.weights(step - 1), GHOST, DASHED)
        panel.markers(scene.data.X[row], "ring", MODEL, 14, 2.5)
        write_update(scene, f"update {step}", before, after, run.X[row], eta)
    else:
        if len(run):
            plot.boundary(run.weights(1), FAINT, DASHED, "next")
        scene.formula(f"start:  w = {vector(run.history[0])}")
    plot.boundary(w)
    if start == "w = 0" and len(run):
        draw_length(plot, run, step or 1, MODEL if step else FAINT, "w" if step else "next w")
    mistakes.ring(panel, scene.data.X, wrong)
    epoch = f"epoch {_epoch(run, step)}"
    panel.label_corner("bottom right", epoch if scene.narrow else f"{epoch} of {epochs}")
    scene.note(mistakes.accuracy_sentence(wrong, "training tuple"))
    if held_out is not None:
        scene.note(mistakes.show_test_set(scene, panel, held_out, w, features))
    scene.note(runs.verdict(run, rows, step, spoilers))
    if step:
        scene.detail(
            "The black ring marks the tuple that caused this update. "
            "The dashed line is the decision boundary before the update."
        )
    if standardise:
        scene.detail(f"The attributes were standardised. In the data's units, {in_full(w)}.")
    if keep_best:
        best = int(scene.cached(_wrong_counts, run)[: step + 1].argmin())
        fewest = run.wrong(rows, best).sum()
        plot.boundary(run.weights(best), BEST, label="best so far")
        scene.note(f"The best weights so far came at update {best}, and get {fewest:,} wrong.")
    if not w[:-1].any():
        scene.note(NO_BOUNDARY)
    # Of a student's rule, nothing is known but this one run.
    if start == "w = 0" and spoilers and not rule:
        scene.note("From w = 0, η changes the length of w and leaves the boundary where it is.")
    scene.description = f"{data.name}. After update {step}, w = {vector(w)}, bias last."


def _wrong_counts(run: runs.Run) -> Array:
    """At each step of the run."""
    return np.asarray(mistakes.wrong(run.X[:, :-1], run.y, run.history.T[..., None]).sum(axis=1))


def _epoch(run: runs.Run, step: int) -> int:
    """The epoch in which the run is after `step` updates."""
    # The end of a run takes in its last epoch, which may have no update.
    epoch = np.cumsum(run.fit.mistakes).searchsorted(step + (step == len(run)))
    return min(int(epoch) + 1, len(run.fit.mistakes))
