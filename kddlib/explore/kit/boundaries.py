"""Decision boundaries, and the sides that they make. Weights have the bias last."""

import numpy as np

from kddlib.author import (
    MODEL,
    POSITIVE,
    Array,
    Axis,
    Box,
    Panel,
    Scene,
    StudentFunction,
    tint,
)
from kddlib.explore.kit.contours import grid_over, level_lines, region_above
from kddlib.explore.kit.features import columns
from kddlib.models.perceptron import scores

POSITIVE_SIDE = tint(POSITIVE, 0.1)
NO_POINTS = np.empty((0, 2))
NO_BOUNDARY = "With w = 0 every tuple has the same score, so there is no boundary."


class Boundaries:
    """Draws boundaries into a panel: straight ones, or curves if the weights are for features."""

    def __init__(
        self, panel: Panel, curved: tuple[Array, Array] | None = None, points: Array = NO_POINTS
    ) -> None:
        """Labels keep clear of `points`."""
        self.panel, self.curved, self.points = panel, curved, points

    @classmethod
    def of_points(
        cls, scene: Scene, box: Box | None = None, features: StudentFunction | None = None
    ) -> "Boundaries":
        """Invented data has one unit, so it gets one scale on both axes."""
        panel = scene.plane(box or scene.boxes(1, height=360)[0], equal=scene.data.invented)
        curved = scene.cached(_feature_grid, features, panel.x, panel.y) if features else None
        return cls(panel, curved, scene.data.X)

    def shade(self, w: Array, fill: str = POSITIVE_SIDE, level: float = 0) -> None:
        """Fill the side where the score is above `level`."""
        if self.curved:
            self.panel.area(region_above(*self._heights(w), level), fill)
        else:
            self.panel.area(self.cut(w, level)[0], fill)

    def boundary(
        self,
        w: Array,
        colour: str = MODEL,
        dashes: tuple[float, ...] = (),
        label: str = "",
        level: float = 0,
        end: int = 1,
        other: Array | None = None,
    ) -> None:
        """Where the score equals `level`, labelled near its upper (1) or lower (−1) end.

        The label is on the positive side. Given `other` weights, it takes either side, and keeps
        off their boundary.
        """
        panel = self.panel
        if self.curved:
            # Each short line would start its own dash, so a curve is made thin instead.
            panel.line(level_lines(*self._heights(w), level), colour, 1 if dashes else 2.5)
        elif ends := self.cut(w, level)[1]:
            panel.line(ends, colour, 2 if dashes else 2.5, dashes)
            if label:
                near, far = sorted(ends, key=lambda at: -end * at[1])
                along = np.linspace(near, far, 40)
                panel.text(self._place(label, along, self.uphill(w), other), label, colour)

    def _place(self, label: str, along: Array, side: Array, other: Array | None) -> Array:
        """The first free position. A label that was pushed into the panel would cover its line."""
        panel, half = self.panel, np.array([4.7 * len(label) + 4, 11])
        offset = side * (np.abs(side) @ half) / panel.scale
        places, misleads = along + offset, np.zeros(1)
        if other is not None:
            places = np.hstack([places, along - offset]).reshape(-1, 2)
            misleads = np.abs(scores(places, other)) < np.abs(other[:2]) @ (half / panel.scale)
        fits = (panel.inside(places, inset=half) == places).all(axis=1)
        covers = (np.abs(places[:, None] - self.points) < (half + 4) / panel.scale).all(axis=2)
        return np.asarray(places[(4 * fits - 2 * misleads - covers.any(axis=1)).argmax()])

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


def _feature_grid(features: StudentFunction, x: Axis, y: Axis) -> tuple[Array, Array]:
    grid = grid_over(x, y, 90)
    return grid, columns(features, grid.reshape(-1, 2))


def draw_line(
    panel: Panel, weights: Array, colour: str = MODEL, dashes: tuple[float, ...] = ()
) -> None:
    """The line ŷ = wx + b, or an arrow toward it if it misses the panel."""
    w, b = weights
    if ends := Boundaries(panel).cut(np.array([w, -1, b]))[1]:
        panel.line(ends, colour, 2 if dashes else 3, dashes)
    else:
        panel.markers((panel.centre[0], w * panel.centre[0] + b), colour=colour)
