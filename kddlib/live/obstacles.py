"""A panel's marks as short straight pieces, to measure how far a label is from each of them."""

from collections.abc import Sequence

import numpy as np

from kddlib.live.marks import Shape
from kddlib.live.owners import Line, Owner, Point
from kddlib.live.palette import GUIDE, PAPER
from kddlib.models.inputs import Array

#: How much a guide line counts, beside other marks. A label's halo keeps it readable over one.
FAINT = 0.08
_VERTEX_BYTES = np.zeros(2).nbytes


class Obstacles:
    """The owners of labels come first, and then the shapes. A marker is a piece of no length."""

    def __init__(self, shapes: Sequence[Shape], owners: Sequence[Owner]) -> None:
        # Each part is the starts and the ends of some pieces, their half width and their weight.
        parts = [(*_ends_of_owner(owner), 0.0, 1.0) for owner in owners]
        #: How many pieces each owner has.
        self.owned = tuple(len(starts) // _VERTEX_BYTES for starts, *_ in parts)
        parts += [_part(shape) for shape in shapes if shape.width]
        starts, ends, pads, weights = zip(*parts, strict=True)
        counts = [len(each) // _VERTEX_BYTES for each in starts]
        first, last = np.frombuffer(b"".join(starts + ends)).reshape(2, -1, 2)
        reach = (last - first) / 2
        length = np.hypot(*reach.T) + 1e-9
        styles = np.array([pads, weights]).repeat(counts, axis=1)
        table = np.concatenate([(first + reach).T, np.abs(reach.T), reach.T / length, styles])
        # A piece that ends at NaN is a lift of the pen.
        self._table = table.compress(length < np.inf, axis=1)
        self.weights = self._table[-1]

    def gaps(self, centres: Array, halves: Array) -> Array:
        """From each label, a row, to each piece, a column. A gap below 0 is an overlap."""
        x, y, reach_x, reach_y, ahead_x, ahead_y, pad, _ = self._table
        dx, dy, half_x, half_y = (
            centres[:, :1] - x,
            centres[:, 1:] - y,
            halves[:, :1],
            halves[:, 1:],
        )
        beside = np.maximum(np.abs(dx) - (reach_x + half_x), 0)
        above = np.maximum(np.abs(dy) - (reach_y + half_y), 0)
        thickness = np.abs(ahead_y) * half_x + np.abs(ahead_x) * half_y
        across = np.abs(dx * ahead_y - dy * ahead_x) - thickness
        return np.asarray(np.maximum(np.sqrt(beside**2 + above**2), across) - pad)


def is_faint(shape: Shape) -> bool:
    return shape.width < 1 or shape.colour in (GUIDE, PAPER)


def _ends_of_owner(owner: Owner) -> tuple[bytes, bytes]:
    if isinstance(owner, Point):
        at = np.array(owner.at).tobytes()
        return at, at
    if isinstance(owner, Line):
        middle = len(owner.pieces) // 2
        return owner.pieces[:middle], owner.pieces[middle:]
    return b"", b""


def _part(shape: Shape) -> tuple[bytes, bytes, float, float]:
    vertices, weight = shape.vertices, FAINT if is_faint(shape) else 1.0
    if shape.marker:
        name, radius = shape.marker
        reach = 1.4 * radius if name == "square" else radius
        return vertices, vertices, reach + shape.width / 2, weight
    return vertices[:-_VERTEX_BYTES], vertices[_VERTEX_BYTES:], shape.width / 2, weight
