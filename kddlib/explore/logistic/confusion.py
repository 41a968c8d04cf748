"""The confusion matrix, and the measures that come from its four counts."""

from typing import NamedTuple, Self

import numpy as np

from kddlib.author import (
    BEST,
    CHANGE,
    NEGATIVE,
    POSITIVE,
    Array,
    Box,
    Label,
    Layer,
    Mark,
    Scene,
    num,
)
from kddlib.explore.kit.panels import rectangles
from kddlib.live.marks import Shape

#: In pixels: the heading of the columns, each of the two rows, and the widest that the matrix gets.
HEADING, ROW, WIDEST = 24, 44, 520
#: A column's share of the width. The rest holds the names of the rows.
COLUMN = 0.37
#: Each count's name, colour, column and row. Mistakes have the colour of their rings.
CELLS = [
    ("true positives", BEST, 0, 0),
    ("false negatives", CHANGE, 1, 0),
    ("false positives", CHANGE, 0, 1),
    ("true negatives", BEST, 1, 1),
]


class Counts(NamedTuple):
    TP: int
    FN: int
    FP: int
    TN: int

    @classmethod
    def of(cls, y: Array, y_hat: Array) -> Self:
        return cls(*np.bincount((2 * y + y_hat).astype(int), minlength=4)[::-1].tolist())

    def __str__(self) -> str:
        return ", ".join(f"{name} = {count:,}" for name, count in self._asdict().items())


def boxes_above(scene: Scene, *shares: float) -> tuple[list[Box], Box]:
    """Room for panels in these shares, and for the matrix under them."""
    height, width, room = HEADING + 2 * ROW, min(scene.width - 8, WIDEST), scene.room
    scene.room = room and max(room - height, 2 * height)
    boxes = scene.boxes(*shares, height=300)
    below = Box((scene.width - width) / 2, scene.height, width, height)
    scene.room, scene.height = room, scene.height + height
    return boxes, below


def draw_matrix(scene: Scene, box: Box, counts: Counts, title: str) -> None:
    """The actual classes are the rows, and the predicted classes are the columns."""
    size = 13 if scene.narrow else 15
    scene.layers[Layer.STILL] += scene.cached(_empty_matrix, box, title, size)
    for count, (_, colour, column, row) in zip(counts, CELLS, strict=True):
        x, y = _middle(box, column, row)
        scene.layers[Layer.MOVING].append(Label(x, y - 2, f"{count:,}", colour, size + 4))


def _middle(box: Box, column: int, row: int) -> tuple[float, float]:
    return box.left + box.width * (1 - COLUMN * (1.5 - column)), box.top + HEADING + ROW * (
        row + 0.5
    )


def _empty_matrix(box: Box, title: str, size: int) -> list[Mark]:
    beside, above = box.left + box.width * (0.5 - COLUMN), box.top + HEADING - 6
    marks: list[Mark] = [Label(beside, above, title, size=size)]
    for k, (sign, colour) in enumerate([("+", POSITIVE), ("−", NEGATIVE)]):
        x, y = _middle(box, k, k)
        marks.append(Label(x, above, f"predicted {sign}", colour, size))
        marks.append(Label(beside, y + 4, f"actual {sign}", colour, size))
    half_width, half_height = COLUMN * box.width / 2 - 1, ROW / 2 - 1
    for name, colour, column, row in CELLS:
        x, y = _middle(box, column, row)
        cell = rectangles([x - half_width], x + half_width, y - half_height, y + half_height)
        marks.append(Shape(cell.tobytes(), colour, 0, fill=f"{colour}20"))
        marks.append(Label(x, y + 15, name, colour, size))
    return marks


def show_measures(scene: Scene, counts: Counts) -> None:
    TP, FN, FP, TN = counts
    for name, working, part, whole in [
        ("accuracy", f"({TP:,} + {TN:,}) / {sum(counts):,}", TP + TN, sum(counts)),
        ("precision", f"{TP:,} / ({TP:,} + {FP:,})", TP, TP + FP),
        ("recall", f"{TP:,} / ({TP:,} + {FN:,})", TP, TP + FN),
    ]:
        # By hand, 33 / 40 rounds up to 0.83, but its float lies just below 0.825.
        result = f" = {num(part / whole * (1 + 1e-12))}" if whole else ", which has no value"
        scene.formula(f"{name} = {working}{result}")
