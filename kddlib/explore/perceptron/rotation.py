"""The weight-vector rotation figure: w before and after one update, with no bias."""

import numpy as np

from kddlib.author import (
    CHANGE,
    DASHED,
    DOTTED,
    GHOST,
    GUIDE,
    MODEL,
    Array,
    Axis,
    Box,
    Function,
    Labeller,
    Layer,
    Mask,
    Panel,
    Scene,
    Slider,
    Steps,
    StudentFunction,
    datasets,
    exact,
    explorer,
    in_one_unit,
    perceptron_report,
    plural,
    tint,
    tuple_name,
    two_classes,
    vector,
    view_axes,
)
from kddlib.explore.kit import mistakes, panels, runs
from kddlib.explore.kit.boundaries import NO_BOUNDARY, Boundaries
from kddlib.explore.perceptron.arrows import arrow_scale, draw_normal

ORIGIN = np.zeros(2)
MOST_LABELS = 20


@explorer(
    points=two_classes({"ten points": datasets.ten_points}, in_one_unit, perceptron_report),
    rule=Function(),
    eta=Slider(0.02, 2, 0.4, log=True, label="η"),
    step=Steps(1, label="update", per_second=0.8, swing_seconds=0.6),
    w1=Slider(-4, 4, 2.2, 0.05, label="start w₁"),
    w2=Slider(-3, 4, 0.9, 0.05, label="start w₂"),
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
    two_panels: bool = False,
) -> None:
    """Each update that `rule(w, x, y, eta)` makes, from a starting w whose tip can be dragged.

    A wide picture has a panel before and after. With `two_panels`, so has one beside a page's text.
    """
    data, rows = scene.data, scene.all_rows
    height, needs = (300, 520) if two_panels else (410, 720)
    left, right = panels.main_and_side(scene, 1, height, needs)
    if scene.narrow:
        # The arrows need more height than a phone's usual picture has.
        left = left._replace(height=left.height + 80)
        scene.height += 80
    current = updated = _panel(scene, left, "(a) current weight vector" if right else "")
    if right:
        updated = _panel(scene, right, "(b) updated weight vector")
    plan = runs.Plan(eta, runs.affordable_epochs(data), (w1, w2), first_row=first - 1)
    run, step = runs.up_to(scene, rule, data, plan, step, spoilers)
    done = max(0, step - 1)
    before, after = run.history[done, :2], run.history[step, :2]
    # A run with no update has no tuple of its own to show.
    row = run.rows[done] if len(run) else 0
    x, name = data.X[row], tuple_name(row)
    was_wrong, wrong = run.wrong(rows, done), run.wrong(rows, step)
    scene.description = f"w = {vector(before)} gets {_names(was_wrong)} wrong."

    if right or not step:
        size = arrow_scale(current, ORIGIN, before)
        labels = _draw_w(scene, current, before, size, before, step)
        if len(run):
            # The share of the tuple alone, which does not tell where it will take w.
            share = size * eta * x
            current.arrow(ORIGIN, share, tint(CHANGE, 0.55), 5)
            labels.avoid_line(ORIGIN, share).put(share, f"η{name}", CHANGE, 18, toward=-before)
    if step:
        sign = runs.update_sign(before, after, x, eta)
        change = f"{'+' if sign > 0 else '−'}η{name}" if sign else "change"
        _draw_update(scene, updated, before, after, change, step)
        updated.markers(x, "ring", MODEL, 12.5, 2)
        scene.formula(f"update {step}, on {name}:  {runs.update_formula(before, after, x, eta)}")
        fixed, broken = _names(was_wrong & ~wrong), _names(wrong & ~was_wrong)
        state = f"{_turn(before, after)}, which fixes {fixed} and breaks {broken}"
        scene.description += f" After update {step}, {vector(after)} gets {_names(wrong)} wrong."
    else:
        if right:
            updated.text((updated.x.high, updated.y.low), "no update yet")
        scene.formula(f"start:  w = {vector(before)}")
        state = f"Wrong: {_names(wrong)}"
    scene.note(state + runs.verdict(run, rows, step, spoilers))
    if not (before.any() and after.any()):
        scene.note(NO_BOUNDARY)


def _panel(scene: Scene, box: Box, title: str) -> Panel:
    """The points with their names, in a view that holds the origin."""
    x, y = (Axis(min(a.low, -1), max(a.high, 1), a.label) for a in view_axes(scene.data))
    panel = scene.plane(box, title, equal=True, axes=(x, y))
    # From edge to edge, along each axis.
    cross = np.eye(2)[:, None] * np.array([panel.low, panel.high])
    panel.line(cross, GUIDE, 0.7, layer=Layer.STILL)
    for row, at in enumerate(scene.data.X if len(scene.data) <= MOST_LABELS else ()):
        # Away from the origin, no ray runs through the name.
        panel.label(at, tuple_name(row), toward=at, layer=Layer.STILL)
    return panel


def _draw_w(scene: Scene, panel: Panel, w: Array, size: float, start: Array, step: int) -> Labeller:
    """w, its boundary, and dotted rays to its mistakes. Dragging its tip moves `start` along."""
    plot, weights, X, tip = Boundaries(panel), np.append(w, 0), scene.data.X, size * w
    plot.shade(weights)
    plot.boundary(weights)
    wrong = mistakes.wrong(X, scene.data.y, weights)
    mistakes.ring(panel, X, wrong)
    panel.line(np.stack([0 * X, X], axis=1)[wrong][:MOST_LABELS], CHANGE, 2, DOTTED)
    if w.any():
        draw_normal(panel, ORIGIN, tip)

    def values_at(position: Array) -> dict[str, float]:
        w1, w2 = start + (position - tip) / size
        return {"w1": w1, "w2": w2, "step": min(step, 1)}

    scene.grip(panel, tip, "the tip of w", values_at)
    labels = Labeller(panel, X).avoid_line(ORIGIN, tip).avoid_line(size * start, tip)
    if ends := plot.cut(weights)[1]:
        labels.avoid_line(ends[0], ends[-1])
    labels.put(tip, "w", size=20, toward=w)
    return labels


def _draw_update(
    scene: Scene, panel: Panel, before: Array, after: Array, name: str, step: int
) -> None:
    """The old w in grey, the change laid on its tip, and the new w as far as it has swung."""
    size = arrow_scale(panel, ORIGIN, before, after)
    swung = after + (1 - scene.progress) * (before - after)
    old, new = size * before, size * swung
    panel.arrow(ORIGIN, old, GHOST)
    Boundaries(panel).boundary(np.append(before, 0), GUIDE, DASHED)
    # The name comes before other labels, so that it gets the place right beside its arrow.
    labels = Labeller(panel, scene.data.X).avoid_line(ORIGIN, old).avoid_line(ORIGIN, new)
    labels.put((old + new) / 2, name, CHANGE, 18, toward=old + new)
    _draw_w(scene, panel, swung, size, before, step)
    panel.arrow(old, new, CHANGE, 5)


def _turn(before: Array, after: Array) -> str:
    if not (before.any() and after.any()):
        return "w changed"
    first, last = (round(np.degrees(np.arctan2(w[1], w[0]))) for w in (before, after))
    # The shorter way round, between the angles as they are written.
    turn = (last - first + 180) % 360 - 180
    return f"w turned {abs(turn)}°, from {exact(first)}° to {exact(first + turn)}°"


def _names(chosen: Mask) -> str:
    rows = np.flatnonzero(chosen).tolist()
    if len(rows) > 5:
        return plural(len(rows), "tuple")
    return ", ".join(map(tuple_name, rows)) or "none"
