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
    marker_radius,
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
from kddlib.explore.perceptron.words import update_sign, write_update

ORIGIN = np.zeros(2)
MOST_LABELS = 20
#: A student meets this figure before the words "epoch" and "converged".
VERDICTS = runs.VERDICTS | {"converged": "No mistake is left after {updates}."}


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
    if scene.narrow and not scene.room:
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
        # The share of the tuple alone, which does not tell where it will take w.
        share = eta * x if len(run) else ORIGIN
        size = arrow_scale(current, ORIGIN, before, share)
        _draw_w(scene, current, before, size, before, step)
        if len(run):
            current.arrow(ORIGIN, size * share, tint(CHANGE, 0.55), 5)
            # A long arrow runs over its own tuple, which must stay in view.
            current.signs(x[None], data.y[[row]], Layer.MOVING, marker_radius(len(data)))
            current.label_line([ORIGIN, size * share], f"η{name}", CHANGE, 18, toward=before)
    if step:
        sign = update_sign(before, after, x, eta)
        change = f"{'+' if sign > 0 else '−'}η{name}" if sign else "change"
        _draw_update(scene, updated, before, after, change, step)
        updated.markers(x, "ring", MODEL, 12.5, 2)
        write_update(scene, f"update {step}, on {name}", before, after, x, eta)
        scene.note(_turn(before, after), _effect(was_wrong, wrong))
        if data is rows and was_wrong[row] and wrong[row]:
            scene.note(f"The prediction for {name} itself is still wrong.")
        scene.description += f" After update {step}, {vector(after)} gets {_names(wrong)} wrong."
    else:
        if right:
            updated.label_corner("bottom right", "no update yet")
        scene.formula(f"start:  w = {vector(before)}", {vector(before): MODEL})
        verdict = f"{_names(wrong)} wrong (circled)" if wrong.any() else "every tuple right"
        scene.note(f"The starting w gets {verdict}.")
    scene.note(runs.verdict(run, rows, step, spoilers, VERDICTS))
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


def _draw_w(scene: Scene, panel: Panel, w: Array, size: float, start: Array, step: int) -> None:
    """w, its boundary, and dotted rays to its mistakes. Dragging its tip moves `start` along."""
    plot, weights, X, tip = Boundaries(panel), np.append(w, 0), scene.data.X, size * w
    plot.shade_sides(weights)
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
    panel.label_line([ORIGIN, tip], "w", MODEL, 20, along=0.9, toward=w - start)


def _draw_update(
    scene: Scene, panel: Panel, before: Array, after: Array, name: str, step: int
) -> None:
    """The old w in grey, the change laid on its tip, and the new w as far as it has swung."""
    size = arrow_scale(panel, ORIGIN, before, after)
    swung = after + (1 - scene.progress) * (before - after)
    old, new = size * before, size * swung
    panel.arrow(ORIGIN, old, GHOST)
    Boundaries(panel).boundary(np.append(before, 0), GUIDE, DASHED)
    panel.label_line([old, new], name, CHANGE, 18, along=0.5, toward=old + new)
    _draw_w(scene, panel, swung, size, before, step)
    panel.arrow(old, new, CHANGE, 5)


def _turn(before: Array, after: Array) -> str:
    if not (before.any() and after.any()):
        return "The update changed w."
    first, last = (round(np.degrees(np.arctan2(w[1], w[0]))) for w in (before, after))
    # The shorter way round, between the angles as they are written.
    turn = (last - first + 180) % 360 - 180
    return f"The update turned w by {abs(turn)}°, from {exact(first)}° to {exact(first + turn)}°."


def _effect(was_wrong: Mask, wrong: Mask) -> str:
    fixed, broken = was_wrong & ~wrong, wrong & ~was_wrong
    gain = f"It corrected {_names(fixed)}" if fixed.any() else "It corrected no mistake"
    if broken.any():
        return f"{gain}, and now {_names(broken)} {'is' if broken.sum() == 1 else 'are'} wrong."
    return f"{gain}, and made no new mistake."


def _names(chosen: Mask) -> str:
    rows = np.flatnonzero(chosen).tolist()
    if len(rows) > 5:
        return plural(len(rows), "tuple")
    *others, last = [*map(tuple_name, rows)] or ["none"]
    return f"{', '.join(others)} and {last}" if others else last
