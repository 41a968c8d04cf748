"""A line to turn and move between two classes, for a reader who has not met weights yet."""

import numpy as np

from kddlib.author import (
    Scene,
    Slider,
    datasets,
    explorer,
    perceptron_report,
    plural,
    two_classes,
)
from kddlib.explore.kit import mistakes
from kddlib.explore.kit.boundaries import Boundaries, class_names
from kddlib.models.perceptron import scores


@explorer(
    points=two_classes({"customers": datasets.computers}, report=perceptron_report),
    turn=Slider(-90, 180, -20, 1, label="turn the line"),
    move=Slider(-40, 40, -12, 0.5, label="move the line"),
)
def dividing_line(scene: Scene, turn: float, move: float) -> None:
    """A line between two classes, with a count of the points on its wrong side.

    `turn` is in degrees from upright. `move` is the line's distance from the middle, as a
    percentage of the picture, so the line never leaves the picture.
    """
    plot = Boundaries(panel := scene.plane(scene.boxes(1, height=360)[0]))
    angle = np.radians(turn)
    normal = np.array([np.cos(angle), np.sin(angle)]) / (panel.x.span, panel.y.span)
    w = np.append(normal, -normal @ panel.centre - move / 100)
    plot.name_sides(w, scene.data)
    plot.boundary(w)
    scene.need_points()
    wrong = (scores(scene.all_rows.X, w) > 0) != scene.all_rows.y
    mistakes.ring(panel, scene.data.X, wrong)

    noun = "customer" if scene.data.name == "Customers" else "point"
    everyone, count = plural(len(wrong), noun), int(wrong.sum())
    if count:
        circled = "It is circled." if count == 1 else "They are circled."
        scene.note(f"The line puts {count:,} of the {everyone} on the wrong side. {circled}")
    else:
        scene.solved_by = ("turn", "move")
        scene.note(f"The line puts all {everyone} on the correct side.")
    negative, positive = class_names(scene.data)
    scene.description = f"A line divides {everyone} into “{positive}” and “{negative}”."
