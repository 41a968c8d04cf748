"""The confusion matrix, and the measures that come from its four counts."""

from functools import partial
from typing import NamedTuple, Self

import numpy as np

from kddlib.author import (
    BEST,
    CHANGE,
    NEGATIVE,
    POSITIVE,
    Array,
    Axis,
    Box,
    Layer,
    Scene,
    num,
)
from kddlib.explore.kit.panels import rectangles

#: In pixels: the heading of the columns, each of the two rows, and the widest that the matrix gets.
HEADING, ROW, WIDEST = 22, 42, 520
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
    # Across, one unit is a column, and the rows' names stand left of 0. Upward, it is a pixel.
    table = scene.panel(box, Axis(-0.7, 2, "", ()), Axis(-2 * ROW, HEADING, "", ()))
    write = partial(table.text, size=size, layer=Layer.STILL, fixed=True)
    write((-0.35, HEADING / 2), title)
    for k, (sign, colour) in enumerate([("+", POSITIVE), ("−", NEGATIVE)]):
        write((k + 0.5, HEADING / 2), f"predicted {sign}", colour)
        write((-0.35, -(k + 0.5) * ROW), f"actual {sign}", colour)
    for count, (name, colour, column, row) in zip(counts, CELLS, strict=True):
        top = -row * ROW
        cell = rectangles([column + 0.01], column + 0.99, top - ROW + 2, top)
        table.area(cell, f"{colour}20", Layer.STILL)
        write((column + 0.5, top - 12), f"{count:,}", colour, size=size + 4, layer=Layer.MOVING)
        write((column + 0.5, top - 30), name, colour)


def show_measures(scene: Scene, counts: Counts) -> None:
    TP, FN, FP, TN = counts
    for name, working, part, whole in [
        ("accuracy", f"({TP:,} + {TN:,}) / {sum(counts):,}", TP + TN, sum(counts)),
        ("precision", f"{TP:,} / ({TP:,} + {FP:,})", TP, TP + FP),
        ("recall", f"{TP:,} / ({TP:,} + {FN:,})", TP, TP + FN),
    ]:
        result = f" = {num(part / whole)}" if whole else ", which has no value"
        scene.formula(f"{name} = {working}{result}")
