"""The score, its sign, and the boundary at a right angle to w."""

import numpy as np

from kddlib.author import (
    MODEL,
    Axis,
    Function,
    Labeller,
    Layer,
    Scene,
    Slider,
    StudentFunction,
    explorer,
    two_classes,
)
from kddlib.author.sets import in_one_unit, perceptron_report
from kddlib.author.words import equals, factor, num, plural
from kddlib.data import datasets
from kddlib.explore.kit import plane, runs
from kddlib.models.inputs import Array, with_dummy

SIGN = np.array([1.0, 0, 0])


@explorer(
    points=two_classes({"customers": datasets.computers}, in_one_unit, perceptron_report),
    predict=Function(shape=()),
    w1=Slider(-3, 3, 1.0, 0.05, label="w₁"),
    w2=Slider(-3, 3, -0.5, 0.05, label="w₂"),
    b=lambda _data, given: Slider(-12, 12, 0.0 if given else -1.7, 0.1),
)
def score(scene: Scene, predict: StudentFunction | None, w1: float, w2: float, b: float) -> None:
    """Weights set by hand, and the class that `predict(w, x)` gives each tuple."""
    left, right = scene.boxes(1.2, 1, height=350)
    data, rows, w = scene.data, scene.all_rows, np.array([w1, w2, b])
    plot = plane.Plane(scene.plane(left, equal=True))
    classes = Axis(-0.5, 1.75, "true class, spread out", ((0, "0"), (1, "1")))
    strip = scene.panel(right, Axis(-12, 12, "score z"), classes, "Each tuple's score")
    for panel, weights in [(plot, w), (plane.Plane(strip), SIGN)]:
        panel.shade(weights)
        panel.boundary(weights)
    strip.text((-6, 1.62), "ŷ = 0", layer=Layer.STILL)
    strip.text((6, 1.62), "ŷ = 1", layer=Layer.STILL)
    scene.note(_draw_w(scene, plot, w))

    row, X, z = scene.box_a_point(), with_dummy(rows.X), plane.scores(rows.X, w)
    y_hat = np.array([float(predict(w, x)) for x in X]) if predict else 1.0 * (z > 0)
    wrong, n = y_hat != rows.y, len(data)
    # Each tuple keeps its own height, so that equal scores do not hide one another.
    spots = np.column_stack([z[:n], data.y + (np.arange(n) % 6 - 2.5) / 9])
    strip.signs(spots, data.y, Layer.MOVING)
    plane.ring(plot.panel, data.X, wrong)
    plane.ring(strip, strip.inside(spots, inset=8), wrong)
    strip.markers(strip.inside(spots[row], inset=8), "square", MODEL, 11, 1.5)

    because = "so" if y_hat[row] == (z[row] > 0) else "but your function gives"
    scene.formula(
        f"z = {num(w1)} · {factor(X[row, 0])} + {factor(w2)} · {factor(X[row, 1])} "
        f"+ {factor(b)} · 1 {equals(z[row], np.dot, w, X[row])} {num(z[row])},  "
        f"{because} ŷ = {y_hat[row]:g}"
    )
    scene.note(
        "That is the boxed tuple; click another to see its score.",
        f"Circled: {runs.count_wrong(wrong, n)} wrong.",
    )
    if ties := sum(w @ x > 0 for x in X[(z == 0) & (y_hat == 1)]):
        scene.note(
            f"By hand {plural(ties, 'tuple')} would score 0, which is negative. "
            "Rounding in your function decided the tie the other way."
        )
    scene.description = f"The boundary for w = ({num(w1)}, {num(w2)}) and b = {num(b)}."


def _draw_w(scene: Scene, plot: plane.Plane, w: Array) -> str:
    """The arrow w on its boundary, or a sentence on why there is none."""
    panel = plot.panel
    if not w[:2].any():
        return plane.NO_BOUNDARY
    if not (ends := plot.cut(w)[1]):
        return "The boundary lies outside the picture."
    foot = np.mean(ends, axis=0)
    if (panel.inside(foot, inset=6) != foot).any():
        return ""
    size = plane.arrow_scale(panel, foot, w[:2])
    tip = foot + size * w[:2]
    plot.normal(foot, tip - foot)
    Labeller(panel, scene.data.X).avoid_line(foot, tip).put(tip, "w", size=17)

    def turned_about_foot(position: Array) -> dict[str, float]:
        w1, w2 = np.clip((position - foot) / size, -3, 3)
        return {"w1": w1, "w2": w2, "b": -(w1 * foot[0] + w2 * foot[1])}

    scene.grip(panel, tip, "the tip of w", turned_about_foot)
    return ""
