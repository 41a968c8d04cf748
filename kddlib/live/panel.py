"""A pair of axes, drawn into in the data's own units."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike

from kddlib.live import placer
from kddlib.live.axes import SMALLEST, Axis, draw_axes
from kddlib.live.marks import GAP, Align, Box, Mark, Shape
from kddlib.live.owners import Area, Corner, Line, Owner, Pair, Point, Spot, pieces_inside
from kddlib.live.palette import INK, MODEL, NEGATIVE, POINT, POSITIVE
from kddlib.live.placer import Placer, Row, Tag, Taken
from kddlib.models.inputs import Array

DASHED, DOTTED = (7.0, 6.0), (0.5, 5.0)
# Renderers overflow on huge coordinates.
FURTHEST = 3e4
CORNERS = {
    f"{edge} {end}".strip(): (x, y)
    for y, edge in enumerate(["top", "bottom"])
    for x, end in [(0, "left"), (0.5, ""), (1, "right")]
}


class Layer(IntEnum):
    """Back to front. The view is sent only the layers that changed."""

    SHADE = 0
    STILL = 1
    MOVING = 2


class Panel:
    """Positions are (x, y) pairs, or arrays of them. Offsets are in pixels, with y upward."""

    def __init__(
        self,
        layers: list[list[Mark]],
        box: Box,
        x: Axis,
        y: Axis,
        title: str,
        equal: bool,
        narrow: bool = False,
    ) -> None:
        if equal:
            unit = max(x.span / box.width, y.span / box.height)
            x, y = _widened(x, unit * box.width), _widened(y, unit * box.height)
        self.layers, self.box, self.x, self.y = layers, box, x, y
        self.low, self.high = np.array([x.low, y.low], float), np.array([x.high, y.high], float)
        self.centre = (self.low + self.high) / 2
        #: Pixels per data unit.
        self.scale = np.array([box.width / x.span, box.height / y.span])
        #: Markers grow in a large panel, and labels shrink on a phone.
        self.marker_zoom = 1.25 if min(box.width, box.height) >= 380 else 1
        self._text_zoom = 0.85 if narrow else 1
        self._stretch, self._corner = self.scale * (1, -1), (box.left, box.top + box.height)
        #: The labels that wait for a place, and undrawn shapes that they must not cover.
        self.tags: list[Tag] = []
        self.kept_clear: list[Shape] = []
        if x.ticks != () or y.ticks != ():
            layers[Layer.STILL] += draw_axes(box, x, y, title, 12 if narrow else 14)

    def to_page(self, at: ArrayLike) -> Array:
        page: Array = (np.asarray(at) - self.low) * self._stretch + self._corner
        return page

    def from_page(self, at: ArrayLike) -> Array:
        position: Array = (np.asarray(at) - self._corner) / self._stretch + self.low
        return position

    def inside(self, at: ArrayLike, inset: float | Array = 0) -> Array:
        """The nearest position that is at least `inset` pixels inside the panel."""
        margin = inset / self.scale
        nearest: Array = np.minimum(np.maximum(at, self.low + margin), self.high - margin)
        return nearest

    def line(
        self,
        through: ArrayLike,
        colour: str = MODEL,
        width: float = 2.5,
        dashes: tuple[float, ...] = (),
        fill: str | None = None,
        layer: Layer = Layer.MOVING,
    ) -> None:
        """One line from a list of positions, or several from a list of such lists."""
        if not np.size(through):
            return
        page = self._path(through)
        self.layers[layer].append(Shape(_packed(page), colour, width, dashes, fill, self.box))

    def area(self, corners: ArrayLike, fill: str, layer: Layer = Layer.SHADE) -> None:
        self.line(corners, width=0, fill=fill, layer=layer)

    def markers(
        self,
        at: ArrayLike,
        marker: str = "dot",
        colour: str = MODEL,
        radius: float = 5,
        width: float = 2,
        layer: Layer = Layer.MOVING,
    ) -> None:
        """Markers. One that is off the scale becomes an arrow at the edge, pointing to it."""
        at = np.asarray(at, dtype=float).reshape(-1, 2)
        within = (at >= self.low) & (at <= self.high)
        if not within.all():
            off = ~within.all(axis=1)
            self._point_toward(at[off & ~np.isnan(at).any(axis=1)], colour, layer)
            at = at[~off]
        radius, width = self.marker_zoom * radius, self.marker_zoom * width
        if marker == "dot":
            radius, width = 1, 2 * radius
        if len(at):
            page = _packed(self.to_page(at))
            self.layers[layer].append(Shape(page, colour, width, marker=(marker, radius)))

    def dots(self, at: Array, layer: Layer = Layer.STILL) -> None:
        self.markers(at, "dot", POINT, 5.5 if len(at) <= 50 else 2.5, layer=layer)

    def signs(self, at: Array, y: Array, layer: Layer = Layer.STILL, radius: float = 0) -> None:
        """Tuples as + and −."""
        radius = radius or marker_radius(len(y))
        self.markers(at[y == 1], "plus", POSITIVE, radius, radius / 2, layer)
        self.markers(at[y != 1], "minus", NEGATIVE, radius, radius / 2, layer)

    def arrow(self, tail: ArrayLike, tip: ArrayLike, colour: str = MODEL, width: float = 3) -> None:
        strokes = _arrows(self.to_page(tail)[None], self.to_page(tip)[None], head=11)
        self.layers[Layer.MOVING].append(Shape(_packed(strokes), colour, width, clip=self.box))

    def text(
        self,
        at: ArrayLike,
        text: str,
        colour: str = INK,
        offset: Sequence[float] | Array = (0, 0),
        align: Align = "center",
        size: float = 15,
        layer: Layer = Layer.MOVING,
        fixed: bool = False,
    ) -> None:
        """`text` at `offset` from a position. Unless it is `fixed`, it gives way to marks."""
        x, y = self._pixel(at)
        side = {"left": 1, "center": 0, "right": -1}[align]
        self._ask(Spot((x + offset[0], y - offset[1]), side, fixed), text, colour, size, layer)

    def label(
        self,
        at: ArrayLike,
        text: str,
        colour: str = INK,
        size: float = 15,
        toward: ArrayLike = (1, 0),
        layer: Layer = Layer.MOVING,
    ) -> None:
        """Name a point, on the side `toward` if there is room."""
        (x, y), (left, top, width, height) = self._pixel(at), self.box
        # A marker that is off the scale is drawn at the edge, so its name goes there too.
        shown = min(max(x, left), left + width), min(max(y, top), top + height)
        self._ask(Point(shown, _down(toward)), text, colour, size, layer)

    def label_line(
        self,
        through: ArrayLike,
        text: str,
        colour: str = INK,
        size: float = 15,
        along: float = 1,
        toward: ArrayLike | None = None,
        layer: Layer = Layer.MOVING,
    ) -> None:
        """Name a line that shows in the panel, near the share `along` of the part that shows."""
        if np.size(through) and (pieces := pieces_inside(self._path(through).tobytes(), self.box)):
            side = _down((0, 1) if toward is None else toward)
            self._ask(Line(pieces, along, side), text, colour, size, layer)

    def label_area(
        self,
        corners: ArrayLike,
        text: str,
        colour: str = INK,
        size: float = 15,
        toward: ArrayLike = (0, 1),
        layer: Layer = Layer.MOVING,
    ) -> None:
        """Name a convex area from inside, unless it is too small to hold the text."""
        if np.size(corners):
            area = Area(self.to_page(corners).tobytes(), _down(toward))
            self._ask(area, text, colour, size, layer)

    def label_corner(
        self,
        corner: str,
        text: str,
        colour: str = INK,
        size: float = 15,
        layer: Layer = Layer.MOVING,
    ) -> None:
        """A reading that belongs to no mark. Those in one corner stand under one another."""
        if corner not in CORNERS:
            raise ValueError(f"A corner is one of {', '.join(map(repr, CORNERS))}, not {corner!r}.")
        owner = Corner(CORNERS[corner])
        above = [row for tag in self.tags if tag.owner == owner for row in tag.rows]
        self.tags = [tag for tag in self.tags if tag.owner != owner]
        self.tags.append(Tag((*above, *self._rows(text, colour, size)), owner, layer))

    def place_labels(self, layers: list[list[Mark]], taken: Taken, moving: bool) -> None:
        """Write the labels, clear of `layers`. If `moving`, they keep the places last `taken`."""
        if not self.tags:
            return
        still, shapes = self._own_shapes(layers[Layer.STILL]), self._own_shapes(layers[-1])
        of_still_marks = tuple(tag for tag in self.tags if tag.layer != Layer.MOVING)
        usual = placer.still_places(of_still_marks, still, self.box) if of_still_marks else {}
        names = placer.names(self.tags)
        earlier = [
            taken[name] if moving and name in taken else usual.get(tag)
            for name, tag in zip(names, self.tags, strict=True)
        ]
        chosen = Placer(self.tags, [*still, *shapes, *self.kept_clear], self.box).arrange(earlier)
        taken.clear()
        for name, tag, index in zip(names, self.tags, chosen, strict=True):
            taken[name] = index
            self.layers[tag.layer] += placer.written(tag, self.box, index)

    def _own_shapes(self, marks: list[Mark]) -> tuple[Shape, ...]:
        shapes = [mark for mark in marks if isinstance(mark, Shape)]
        return tuple(shape for shape in shapes if shape.marker or shape.clip == self.box)

    def _ask(self, owner: Owner, text: str, colour: str, size: float, layer: Layer) -> None:
        tag = Tag(self._rows(text, colour, size), owner, layer)
        if text and len(placer.offer(tag, self.box).order):
            self.tags.append(tag)

    def _rows(self, text: str, colour: str, size: float) -> tuple[Row, ...]:
        size = max(round(self._text_zoom * size), min(size, SMALLEST))
        return tuple(Row(line, colour, size) for line in text.split("\n"))

    def _pixel(self, at: ArrayLike) -> Pair:
        x, y = self.to_page(at).tolist()
        return x, y

    def _path(self, through: ArrayLike) -> Array:
        """One line or several, as pixels, with NaN between the lines."""
        page = self.to_page(through)
        if page.ndim == 3:
            page = np.concatenate([page, np.full((len(page), 1, 2), np.nan)], axis=1)
        return page.reshape(-1, 2)

    def _point_toward(self, far: Array, colour: str, layer: Layer) -> None:
        edge = self.inside(far, inset=2)
        outward = np.sign(far - self.inside(far)) / self.scale
        strokes = _arrows(self.to_page(edge - 12 * outward), self.to_page(edge), head=7)
        self.layers[layer].append(Shape(_packed(strokes), colour, 2, clip=self.box))


def marker_radius(n: int) -> float:
    return 6 if n <= 20 else 5 if n <= 40 else 4 if n <= 100 else 3.2


def _down(direction: ArrayLike) -> Pair:
    """A direction with y upward, as one with y downward."""
    x, y = np.asarray(direction, dtype=float).tolist()
    return x, -y


def _arrows(tails: Array, tips: Array, head: float) -> Array:
    length = np.hypot(*(tips - tails).T)[:, None]
    back = (tails - tips) * np.minimum(head / np.maximum(length, 1e-9), 0.6)
    side, gap = 0.45 * back[:, ::-1] * (1, -1), np.full_like(tips, GAP)
    return np.stack([tails, tips, gap, tips + back + side, tips, tips + back - side, gap], axis=1)


def _packed(page: Array) -> bytes:
    return np.minimum(np.maximum(page, -FURTHEST), FURTHEST).round(1).tobytes()


def _widened(axis: Axis, span: float) -> Axis:
    middle = (axis.low + axis.high) / 2
    return axis._replace(low=middle - span / 2, high=middle + span / 2)
