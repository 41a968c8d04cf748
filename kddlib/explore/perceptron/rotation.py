"""The weight-vector rotation figure: w before and after one update, with no bias."""

import numpy as np

from kddlib.author import (
    BEST,
    CHANGE,
    DASHED,
    DOTTED,
    GHOST,
    GUIDE,
    MODEL,
    NEGATIVE,
    Axis,
    Box,
    Function,
    Labeller,
    Layer,
    Mark,
    Panel,
    Scene,
    Slider,
    Steps,
    StudentFunction,
    explorer,
    two_classes,
    view_axes,
)
from kddlib.author.sets import in_one_unit, perceptron_report
from kddlib.author.words import plural, tuple_name, unused_eta, vector
from kddlib.data import datasets
from kddlib.data.dataset import Dataset
from kddlib.explore.kit import plane, runs
from kddlib.models.inputs import Array, Mask

ORIGIN = np.zeros(2)
MOST_LABELS = 20
W1, W2 = Slider(-4, 4, 2.2, 0.05, label="start w₁"), Slider(-3, 4, 0.9, 0.05, label="start w₂")


@explorer(
    points=two_classes({"ten points": datasets.ten_points}, in_one_unit, perceptron_report),
    rule=Function(),
    eta=Slider(0.02, 2, 0.4, log=True, label="η"),
    step=Steps(1, label="update", per_second=0.8, swing_seconds=0.6),
    w1=W1,
    w2=W2,
    first=lambda data, _given: Slider(1, max(2, len(data)), 1, label="visit first", optional=True),
)
def rotation(
    scene: Scene,
    rule: StudentFunction | None,
    eta: float,
    step: int,
    w1: float,
    w2: float,
    first: int = 1,
    spoilers: bool = True,
) -> None:
    """Each update that `rule(w, x, y, eta)` makes, from a starting w whose tip can be dragged."""
    data, rows, start = scene.data, scene.all_rows, np.array([w1, w2])
    left, right = scene.boxes(1, 1, height=390)
    current = _panel(scene, left, "(a) current weight vector")
    updated = _panel(scene, right, "(b) updated weight vector")
    plan = runs.Plan(eta, runs.affordable_epochs(data), (w1, w2), first_row=first - 1)
    run = runs.train(scene, rule, data, plan)
    scene.last_step = len(run)
    step = min(step, len(run))
    before, after = run.history[max(0, step - 1), :2], run.history[step, :2]

    size = plane.arrow_scale(current, ORIGIN, before)
    was_wrong = _draw_weights(scene, current, size * before)
    _offer_grip(scene, current, size * start, start, size, step)
    current.markers(size * start, "ring", GHOST, 7, 2)
    labels = Labeller(current, data.X).avoid_line(ORIGIN, size * before)
    labels.put(size * before, "w", size=17, toward=before)
    if step > 1:
        _offer_grip(scene, current, size * before, before, size, step)
        labels.put(size * start, "start", GHOST, 14, toward=start)
    if not (before.any() and after.any()):
        scene.note(plane.NO_BOUNDARY)
    scene.description = f"w = {vector(before)} gets {_names(was_wrong)} wrong."
    if not step:
        corner = updated.x.high, updated.y.low
        Labeller(updated, data.X).put(corner, "no update yet", size=14, toward=(1, -1))
        scene.formula(f"start:  w = {vector(before)}")
        scene.note(f"Wrong: {_names(was_wrong)}.", runs.verdict(run, rows, step, spoilers))
        scene.note(unused_eta(eta) * bool(len(run)))
        return

    row, wrong = run.rows[step - 1], run.wrong(rows, step)
    fixed, broken = was_wrong & ~wrong, wrong & ~was_wrong
    size = plane.arrow_scale(updated, ORIGIN, before, after)
    old, new = size * before, size * (before + scene.progress * (after - before))
    updated.arrow(ORIGIN, old, GHOST, 2)
    plane.Plane(updated).boundary(np.append(old, 0), GUIDE, DASHED)
    _draw_weights(scene, updated, new if scene.progress < 1 else size * after)
    updated.arrow(old, new, CHANGE)
    if scene.progress == 1:
        for tip in (old, new):
            _offer_grip(scene, updated, tip, before, size, step)
        labels = Labeller(updated, data.X)
        labels.avoid_line(ORIGIN, old).avoid_line(ORIGIN, new).avoid_line(old, new)
        labels.put(new, "w", size=17, toward=new)
        change = _name_change(after - before, eta, data.X[row], row)
        labels.put((old + new) / 2, change, CHANGE, 16, toward=old + new)
        _draw_turn(updated, labels, before, after)
        for chosen, word, colour in [(fixed, "fixed", BEST), (broken, "broke", NEGATIVE)]:
            for at in data.X[chosen[: len(data)]] if len(data) <= MOST_LABELS else ():
                labels.put(at, word, colour, 14)

    formula = runs.update_formula(before, after, data.X[row], eta)
    scene.formula(f"update {step}, on {tuple_name(row)}:  {formula}")
    if before.any() and after.any():
        old_angle, new_angle, turn = (round(np.degrees(each)) for each in _turn(before, after))
        scene.note(f"w turned {abs(turn)}°, from {old_angle}° to {new_angle}°.".replace("-", "−"))
    scene.note(
        f"Fixed: {_names(fixed)}. Broke: {_names(broken)}. Wrong now: {_names(wrong)}.",
        runs.verdict(run, rows, step, spoilers),
    )
    scene.description += f" Update {step}, on {tuple_name(row)}, gives w = {vector(after)}."


def _panel(scene: Scene, box: Box, title: str) -> Panel:
    """The points with their names, in a view that holds every start."""
    x, y = (
        axis._replace(low=min(axis.low, slider.low - 0.2), high=max(axis.high, slider.high + 0.2))
        for axis, slider in zip(view_axes(scene.data), (W1, W2), strict=True)
    )
    panel = scene.plane(box, title, equal=True, axes=(x, y))
    cross = [[(panel.x.low, 0), (panel.x.high, 0)], [(0, panel.y.low), (0, panel.y.high)]]
    panel.line(np.array(cross), GUIDE, 0.7, layer=Layer.STILL)
    scene.layers[Layer.STILL] += scene.cached(_point_names, scene.data, box, panel.x, panel.y)
    return panel


def _point_names(data: Dataset, box: Box, x: Axis, y: Axis) -> list[Mark]:
    """Beside each point, away from the origin, where no ray runs through it."""
    sheet = Panel([[] for _ in Layer], box, x, y, "", equal=False)
    labels = Labeller(sheet, data.X)
    for row, at in enumerate(data.X if len(data) <= MOST_LABELS else ()):
        labels.put(at, tuple_name(row), toward=at)
    return sheet.layers[Layer.MOVING]


def _offer_grip(scene: Scene, panel: Panel, tip: Array, w: Array, size: float, step: int) -> None:
    """Dragging `tip` starts the run afresh from `w`, moved along with it."""

    def values_at(position: Array) -> dict[str, float]:
        w1, w2 = w + (position - tip) / size
        return {"w1": w1, "w2": w2, "step": min(step, 1)}

    scene.grip(panel, tip, "the tip of w", values_at)


def _draw_weights(scene: Scene, panel: Panel, w: Array) -> Mask:
    """w, its boundary, and dotted rays to the tuples that it gets wrong."""
    plot, weights, X = plane.Plane(panel), np.append(w, 0), scene.data.X
    plot.shade(weights)
    plot.boundary(weights)
    wrong = plane.wrong(scene.all_rows.X, scene.all_rows.y, weights)
    plane.ring(panel, X, wrong)
    panel.line(np.stack([0 * X, X], axis=1)[wrong[: len(X)]][:MOST_LABELS], CHANGE, 2, DOTTED)
    if w.any():
        plot.normal(ORIGIN, w)
    return wrong


def _name_change(change: Array, eta: float, x: Array, row: int) -> str:
    for sign, symbol in [(1, ""), (-1, "−")]:
        if np.abs(change - sign * eta * x).max() <= 1e-5 * eta * np.abs(x).max():
            return f"{symbol}η{tuple_name(row)}"
    return "change"


def _turn(before: Array, after: Array) -> tuple[float, float, float]:
    """The two angles, and the shorter way from one to the other."""
    first, last = (np.arctan2(w[1], w[0]) for w in (before, after))
    return first, last, (last - first + np.pi) % (2 * np.pi) - np.pi


def _draw_turn(panel: Panel, labels: Labeller, before: Array, after: Array) -> None:
    if before.any() and after.any():
        first, _, turn = _turn(before, after)
        angles = first + turn * np.linspace(0, 1, 17)
        arc = np.column_stack([np.cos(angles), np.sin(angles)]) * 30 / panel.scale
        panel.line(arc, MODEL, 1.2)
        labels.put(arc[8], f"{abs(np.degrees(turn)):.0f}°", toward=arc[8])


def _names(chosen: Mask) -> str:
    rows = np.flatnonzero(chosen).tolist()
    if len(rows) > 5:
        return plural(len(rows), "tuple")
    return ", ".join(map(tuple_name, rows)) or "none"
