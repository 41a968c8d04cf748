"""The score, its sign, and the boundary at a right angle to w."""

import numpy as np

from kddlib.author import (
    MODEL,
    Array,
    Function,
    Scene,
    Slider,
    StudentFunction,
    datasets,
    explorer,
    in_one_unit,
    num,
    perceptron_report,
    plural,
    two_classes,
    with_dummy,
)
from kddlib.explore.kit import mistakes
from kddlib.explore.kit.boundaries import NO_BOUNDARY, Boundaries
from kddlib.explore.perceptron.arrows import arrow_scale, draw_normal
from kddlib.explore.perceptron.words import write_score
from kddlib.models.perceptron import scores


@explorer(
    points=two_classes({"customers": datasets.computers}, in_one_unit, perceptron_report),
    predict=Function(shape=()),
    w1=Slider(-3, 3, 1.0, 0.05, label="w₁"),
    w2=Slider(-3, 3, -0.5, 0.05, label="w₂"),
    b=lambda _data, given: Slider(-12, 12, 0.0 if given else -1.7, 0.1),
)
def score(scene: Scene, predict: StudentFunction | None, w1: float, w2: float, b: float) -> None:
    """Weights set by hand, and the class that `predict(w, x)` gives each tuple."""
    rows, w = scene.all_rows, np.array([w1, w2, b])
    # The right angle between w and the boundary needs one scale on both axes.
    plot = Boundaries(scene.plane(scene.boxes(1, height=360)[0], equal=True))
    plot.name_sides(w, scene.data)
    plot.boundary(w, label="" if scene.narrow else "decision boundary")
    X, z = with_dummy(rows.X), scores(rows.X, w)
    y_hat = np.array([float(predict(w, x)) for x in X]) if predict else 1.0 * (z > 0)
    wrong = y_hat != rows.y
    mistakes.ring(plot.panel, scene.data.X, wrong)

    no_arrow = _draw_w(scene, plot, w)
    row = scene.box_a_point()
    write_score(scene, w, rows.X[row], z[row], y_hat[row])
    scene.note(
        "The formula gives the score z of the tuple in the small box.",
        mistakes.accuracy_sentence(wrong),
        no_arrow,
    )
    scene.detail("Select another tuple to see its score. You can also drag the tip of w.")
    if ties := sum(w @ x > 0 for x in X[(z == 0) & (y_hat == 1)]):
        scene.note(
            f"By hand, {plural(ties, 'tuple')} would score 0, which counts as negative. "
            "Rounding in your function decided the tie the other way."
        )
    scene.description = f"The decision boundary for w = ({num(w1)}, {num(w2)}) and b = {num(b)}."


def _draw_w(scene: Scene, plot: Boundaries, w: Array) -> str:
    """The arrow w on its boundary, or a sentence on why there is none."""
    panel = plot.panel
    if not w[:2].any():
        return NO_BOUNDARY
    if not (ends := plot.cut(w)[1]):
        return "The decision boundary lies outside the picture."
    # The points are thickest in the middle, so the arrow stands a little to one side.
    foot = np.mean(ends, axis=0) + plot.uphill(w)[::-1] * (0.08, -0.08) * panel.y.span
    if (panel.inside(foot, inset=6) != foot).any():
        return ""
    size = arrow_scale(panel, foot, w[:2])
    tip = foot + size * w[:2]
    draw_normal(panel, foot, tip - foot)
    panel.label(tip, "w", MODEL, 18, toward=w[:2])

    def turned_about_foot(position: Array) -> dict[str, float]:
        w1, w2 = np.clip((position - foot) / size, -3, 3)
        return {"w1": w1, "w2": w2, "b": -(w1 * foot[0] + w2 * foot[1])}

    scene.grip(panel, tip, "the tip of w", turned_about_foot)
    return ""
