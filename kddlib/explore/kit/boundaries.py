"""Decision boundaries, and the sides that they make. Weights have the bias last."""

import textwrap

import numpy as np

from kddlib.author import (
    MODEL,
    NEGATIVE,
    POSITIVE,
    Array,
    Axis,
    Box,
    Dataset,
    Panel,
    Scene,
    StudentFunction,
    tint,
)
from kddlib.explore.kit.contours import grid_over, level_lines, region_above
from kddlib.explore.kit.features import columns

POSITIVE_SIDE, NEGATIVE_SIDE = tint(POSITIVE, 0.1), tint(NEGATIVE, 0.07)
#: Weights that give every tuple a positive score.
EVERYWHERE = np.array([0, 0, 1])
NO_BOUNDARY = "With w = 0 every tuple has the same score, so there is no boundary."


class Boundaries:
    """Draws boundaries into a panel: straight ones, or curves if the weights are for features."""

    def __init__(self, panel: Panel, curved: tuple[Array, Array] | None = None) -> None:
        self.panel, self.curved = panel, curved

    @classmethod
    def of_points(
        cls, scene: Scene, box: Box | None = None, features: StudentFunction | None = None
    ) -> "Boundaries":
        """Invented data has one unit, so it gets one scale on both axes."""
        panel = scene.plane(box or scene.boxes(1, height=360)[0], equal=scene.data.invented)
        curved = scene.cached(_feature_grid, features, panel.x, panel.y) if features else None
        return cls(panel, curved)

    def shade(self, w: Array, fill: str = POSITIVE_SIDE, level: float = 0) -> None:
        """Fill the side where the score is above `level`."""
        if self.curved:
            self.panel.area(region_above(*self._heights(w), level), fill)
        else:
            self.panel.area(self.cut(w, level)[0], fill)

    def shade_sides(self, w: Array) -> None:
        """Give each side a tint of its class's colour."""
        self.panel.area(self.cut(EVERYWHERE)[0], NEGATIVE_SIDE)
        self.shade(w)

    def name_sides(self, w: Array, data: Dataset) -> None:
        """Tint the two sides, and write on each what the model predicts there."""
        self.shade_sides(w)
        if self.curved:
            return
        # On the smallest phones, one more line of text would hide a tuple.
        verb = "predict " if self.panel.box.width > 270 else ""
        letters, size = (10, 15) if self.panel.box.width < 480 else (30, 17)
        for side, name, colour in zip(
            (-w, w), class_names(data), (NEGATIVE, POSITIVE), strict=True
        ):
            text = textwrap.fill(f"{verb}“{name}”", letters, break_long_words=False)
            toward = side[:2] / self.panel.scale
            self.panel.label_area(self.cut(side)[0], text, colour, size, toward)

    def boundary(
        self,
        w: Array,
        colour: str = MODEL,
        dashes: tuple[float, ...] = (),
        label: str = "",
        level: float = 0,
        end: int = 1,
    ) -> None:
        """Where the score equals `level`, labelled near its upper (1) or lower (−1) end."""
        panel = self.panel
        if self.curved:
            # Each short line would start its own dash, so a curve is made thin instead.
            panel.line(level_lines(*self._heights(w), level), colour, 1 if dashes else 2.5)
        elif ends := self.cut(w, level)[1]:
            panel.line(ends, colour, 2 if dashes else 2.5, dashes)
            if label:
                # With the positive side always on its right, the line's label keeps its place.
                if (ends[1] - ends[0]) @ (-w[1], w[0]) < 0:
                    ends.reverse()
                along = float(end * (ends[1][1] - ends[0][1]) > 0)
                panel.label_line(ends, label, colour, along=along, toward=self.uphill(w))

    def uphill(self, w: Array) -> Array:
        """One pixel's move at a right angle to the boundary, toward higher scores."""
        slope = w[:2] / self.panel.scale
        return np.asarray(slope / np.hypot(*slope))

    def cut(self, w: Array, level: float = 0) -> tuple[list[Array], list[Array]]:
        """The part of the panel where the score is above `level`, and the ends of its edge."""
        (left, bottom), (right, top) = self.panel.low, self.panel.high
        corners = np.array([(left, bottom), (right, bottom), (right, top), (left, top)])
        heights = (corners @ w[:2] + (w[2] - level)).tolist()
        outline, ends = [], []
        for k in range(4):
            here, there = heights[k - 1], heights[k]
            if (here > 0) != (there > 0):
                ends.append(corners[k - 1] + here / (here - there) * (corners[k] - corners[k - 1]))
                outline.append(ends[-1])
            if there > 0:
                outline.append(corners[k])
        return outline, ends

    def _heights(self, w: Array) -> tuple[Array, Array]:
        assert self.curved
        grid, features = self.curved
        return grid, (features @ w[:-1] + w[-1]).reshape(grid.shape[:2])


def class_names(data: Dataset) -> tuple[str, str]:
    """The negative class, then the positive one."""
    return data.classes or ("negative", "positive")


def _feature_grid(features: StudentFunction, x: Axis, y: Axis) -> tuple[Array, Array]:
    grid = grid_over(x, y, 90)
    return grid, columns(features, grid.reshape(-1, 2))


def draw_line(
    panel: Panel,
    weights: Array,
    colour: str = MODEL,
    dashes: tuple[float, ...] = (),
    label: str = "",
) -> None:
    """The line ŷ = wx + b, or an arrow toward it if it misses the panel."""
    w, b = weights
    if ends := Boundaries(panel).cut(np.array([w, -1, b]))[1]:
        panel.line(ends, colour, 2 if dashes else 3, dashes)
        if label:
            panel.label_line(sorted(ends, key=lambda end: end[0]), label, colour)
    else:
        panel.markers((panel.centre[0], w * panel.centre[0] + b), colour=colour)
