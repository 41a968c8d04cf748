"""A regression line through two classes, and the class that its sign gives."""

import numpy as np

from kddlib.author import (
    DOTTED,
    MODEL,
    Axis,
    Function,
    Scene,
    StudentFunction,
    datasets,
    explorer,
    first_attribute,
    num,
    one_attribute_classes,
    plus,
    tidy,
)
from kddlib.explore.kit import mistakes
from kddlib.explore.kit.boundaries import Boundaries, class_names, draw_line
from kddlib.explore.kit.curve import curve_panel
from kddlib.models.linear import least_squares

# The tuples stand at heights 0 and 1, which this axis calls −1 and +1.
SCORE = Axis(-0.3, 1.3, "score z", ((0, "−1"), (0.5, "0"), (1, "+1")))


@explorer(
    points=one_attribute_classes({"customers": lambda: first_attribute(datasets.computers())}),
    fit=Function(shape=(2,)),
)
def sign_of_line(scene: Scene, fit: StudentFunction | None) -> None:
    """The line that `fit(x, y)` returns for y = ±1. Where it is above 0, the class is 1."""
    plot = curve_panel(scene, scene.boxes(1)[0], SCORE)
    data = scene.all_rows
    # The library goes first, since it can say why no line exists.
    w, b = least_squares(data.X, 2 * data.y - 1).weights
    if fit:
        w, b = fit(data.X[:, 0], 2 * data.y - 1)
    w, b = tidy(w, 10 / plot.x.span), tidy(b, 10)
    sides, weights = Boundaries(plot), np.array([w, 0, b])
    sides.name_sides(weights, scene.data)
    sides.boundary(weights, MODEL, DOTTED, "" if scene.narrow else "decision boundary", end=-1)
    draw_line(plot, np.array([w / 2, (b + 1) / 2]))
    wrong = mistakes.wrong(data.X, data.y, weights[::2])
    mistakes.ring(plot, np.column_stack([scene.data.X, scene.data.y]), wrong)

    line = f"z = {num(w)} · x {plus(b)}"
    scene.formula(line, {line: MODEL})
    if w:
        side, positive = "right" if w > 0 else "left", class_names(scene.data)[1]
        scene.note(
            f"To the {side} of x = {num(-b / w)} the line is above 0, so we predict “{positive}”."
        )
    else:
        scene.note("The line is flat, so we predict the same class for every tuple.")
    scene.note(mistakes.accuracy_sentence(wrong))
    scene.description = f"A regression line through two classes, {scene.formulas[0]}."
