"""What a label can belong to, and the places that each kind of owner offers to its label.

Everything here is in pixels, with y downward. An owner offers the same number of places, in the
same order, wherever it is. So a label can keep its place while its owner moves.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from kddlib.live.marks import Box
from kddlib.models.inputs import Array

Pair = tuple[float, float]
#: The centres that a label may have, and the cost of each. The best place costs about 0.
Places = tuple[Array, Array]

#: A label keeps this far from the edges of its panel.
INSET = 4
#: What it costs to stand one pixel further from the owner, and to stand on its other side.
PER_PIXEL, OTHER_SIDE = 0.12, 1.6
#: What it costs to stand at the far end of a line, or in the opposite corner.
FAR_END = 4

_ANGLES = np.linspace(0, 2 * np.pi, 16, endpoint=False)
_AROUND = np.tile(np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]), (7, 1))
_AROUND_GAPS = np.repeat([7.0, 12, 17, 23, 31, 43, 60], 16)
#: The point on the outline of a square that goes with each direction.
_AROUND_SQUARE = np.clip(2 * _AROUND, -1, 1)
_SHARES = np.linspace(0, 1, 25)
_BESIDE_GAPS = np.array([5.0, -5, 12, -12, 24, -24])[:, None]
_GRID = np.stack(np.meshgrid(*[np.linspace(0, 1, 11)] * 2), axis=-1).reshape(-1, 2)


@dataclass(frozen=True)
class Point:
    at: Pair
    #: The direction in which the label would rather stand.
    toward: Pair

    def places(self, half: Array, box: Box) -> Places:
        centres = self.at + _AROUND * _AROUND_GAPS[:, None] + _AROUND_SQUARE * half
        aside = (1 - _AROUND @ _unit(self.toward)) / 2
        return _kept_inside(centres, half, box), PER_PIXEL * _AROUND_GAPS + OTHER_SIDE * aside


@dataclass(frozen=True)
class Line:
    #: The start and the end of each piece of the line that is inside the panel.
    pieces: bytes
    #: Where the label would rather stand: a share of the line's length, and a side.
    along: float
    toward: Pair

    def places(self, half: Array, box: Box) -> Places:
        starts, ends = np.frombuffer(self.pieces).reshape(2, -1, 2)
        lengths = np.hypot(*(ends - starts).T)
        reached = lengths.cumsum()
        wanted = _SHARES * reached[-1]
        piece = reached.searchsorted(wanted)
        ahead = ((ends - starts) / lengths[:, None])[piece]
        on_line = ends[piece] - ahead * (reached[piece] - wanted)[:, None]
        across = ahead[:, ::-1] * (1, -1)
        out = np.sign(_BESIDE_GAPS) * (np.abs(across) @ half) + _BESIDE_GAPS
        centres = on_line + out[..., None] * across
        costs = FAR_END * np.abs(_SHARES - self.along) + PER_PIXEL * np.abs(_BESIDE_GAPS)
        costs += OTHER_SIDE * (out * (across @ self.toward) < 0)
        return _kept_inside(centres.reshape(-1, 2), half, box), costs.ravel()


@dataclass(frozen=True)
class Corner:
    #: (0, 0) is the top left corner, and (1, 1) the bottom right.
    at: Pair

    @property
    def side(self) -> int:
        return round(1 - 2 * self.at[0])

    def places(self, half: Array, box: Box) -> Places:
        # Away from the edges, a reading would look like the name of the mark beside it.
        inland = np.minimum(_GRID, 1 - _GRID).min(axis=1)
        return _grid(box, *half), FAR_END * (np.abs(_GRID - self.at).mean(axis=1) + 3 * inland)


@dataclass(frozen=True)
class Area:
    #: The corners of a convex shape, in order.
    corners: bytes
    toward: Pair

    def places(self, half: Array, box: Box) -> Places:
        corners, centres = np.frombuffer(self.corners).reshape(-1, 2), _grid(box, *half)
        inward = (corners[np.arange(-1, len(corners) - 1)] - corners)[:, ::-1] * (1, -1)
        edges = (inward * corners).sum(axis=1)
        # The sum is twice the area, and its sign tells which way round the corners go.
        depths = (centres @ inward.T - edges) * -np.sign(edges.sum())
        fits = (depths > np.abs(inward) @ half).all(axis=1)
        behind = (1 - (2 * _GRID - 1) @ _unit(self.toward) / np.sqrt(2)) / 2
        return centres, np.where(fits, FAR_END * behind, np.inf)


@dataclass(frozen=True)
class Spot:
    """A position that the drawing chose. Unless it is `fixed`, the label may give way."""

    at: Pair
    #: -1 if the text ends at the position, 0 if it is centred there, and 1 if it starts there.
    side: int
    fixed: bool

    def places(self, half: Array, box: Box) -> Places:
        moves = np.zeros((1, 2))
        if not self.fixed:
            moves = np.vstack([moves, _AROUND * _AROUND_GAPS[:, None]])
        centres = np.add(self.at, (self.side * half[0], 0)) + moves
        return _kept_inside(centres, half, box), 2 * PER_PIXEL * np.hypot(*moves.T)


Owner = Point | Line | Corner | Area | Spot


@lru_cache(maxsize=32)
def pieces_inside(line: bytes, box: Box) -> bytes:
    """The parts of a line that are inside `box`, as `Line` keeps them. NaN lifts the pen."""
    vertices = np.frombuffer(line).reshape(-1, 2)
    low = np.array(box[:2]) - 0.01
    starts, steps = vertices[:-1], vertices[1:] - vertices[:-1]
    with np.errstate(all="ignore"):
        # The shares of each step at which it crosses the four edges.
        crossings = (np.array([low, low + box[2:] + 0.02])[:, None] - starts) / steps
        enters = crossings.min(axis=0).max(axis=1, initial=0)
        leaves = crossings.max(axis=0).min(axis=1, initial=1)
        seen = (leaves - enters) * np.hypot(*steps.T) > 0.01
    return bytes((starts[seen] + np.array([enters, leaves])[:, seen, None] * steps[seen]).tobytes())


def _limits(half: Array, box: Box) -> tuple[Array, Array]:
    """The lowest and the highest centre at which a label is inside the box."""
    return half + (box.left + INSET, box.top), (box.left + box.width, box.top + box.height) - half


def _kept_inside(centres: Array, half: Array, box: Box) -> Array:
    low, high = _limits(half, box)
    return np.asarray(np.minimum(np.maximum(centres, low), high))


@lru_cache(maxsize=16)
def _grid(box: Box, *half: float) -> Array:
    low, high = _limits(np.add(half, INSET), box)
    return np.asarray(np.minimum(low + _GRID * (high - low), high))


def _unit(direction: Pair) -> Array:
    return np.asarray(np.divide(direction, math.hypot(*direction) or 1))
