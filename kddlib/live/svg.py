"""Marks as the SVG of a live picture."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from html import escape

import numpy as np

from kddlib.live.marks import MARKERS, Box, Label, Mark, Shape
from kddlib.live.palette import PAPER

_PEN_UP = re.compile(r"(?:nan nan )+")


def svg(marks: Sequence[Mark], width: float, height: float) -> str:
    """The marks on a transparent sheet, with the labels on top."""
    by_clip: dict[Box | None, list[str]] = defaultdict(list)
    labels = []
    for mark in marks:
        if isinstance(mark, Shape):
            by_clip[mark.clip].append(_path(mark))
        elif mark.text:
            labels.append(_text(mark))
    shapes = [_clipped("".join(paths), clip) for clip, paths in by_clip.items()]
    return f'<svg viewBox="0 0 {width} {height}">{"".join(shapes + labels)}</svg>'


def _clipped(paths: str, box: Box | None) -> str:
    """One nested <svg> clips a whole panel. A clip path per shape costs the browser far more."""
    if box is None:
        return paths
    left, top, width, height = (f"{side:.1f}" for side in box)
    return (
        f'<svg x="{left}" y="{top}" width="{width}" height="{height}" '
        f'viewBox="{left} {top} {width} {height}">{paths}</svg>'
    )


@lru_cache(maxsize=32)
def _path(shape: Shape) -> str:
    numbers = tuple(np.frombuffer(shape.vertices).tolist())
    if shape.marker:
        outline = f"M%.1f %.1f{_stamp(*shape.marker)}" * (len(numbers) // 2) % numbers
    else:
        strokes = filter(None, _PEN_UP.split("%.1f " * len(numbers) % numbers))
        outline = "".join(f"M{stroke}{'Z' if shape.fill else ''}" for stroke in strokes)
    dashes = " ".join(map(str, shape.dashes)) or "none"
    return (
        f'<path d="{outline}" fill="{shape.fill or "none"}" stroke="{shape.colour}" '
        f'stroke-width="{shape.width:g}" stroke-dasharray="{dashes}"/>'
    )


@lru_cache
def _stamp(marker: str, radius: float) -> str:
    """A marker as moves from its centre."""
    if marker == "ring":
        half = f"a{radius:g} {radius:g} 0 1 0 "
        return f"m{radius:g} 0{half}{-2 * radius:g} 0{half}{2 * radius:g} 0"
    moves, pen, command = [], np.zeros(2), "m"
    for vertex in radius * MARKERS[marker]:
        if np.isnan(vertex[0]):
            command = "m"
        else:
            moves.append("{}{:g} {:g}".format(command, *(vertex - pen)))
            pen, command = vertex, "l"
    return "".join(moves)


@lru_cache(maxsize=256)
def _text(label: Label) -> str:
    anchor = {"left": "start", "center": "middle", "right": "end"}[label.align]
    x, y = f"{label.x:.1f}", f"{label.y:.1f}"
    turn = f' transform="rotate(-90 {x} {y})"' if label.upright else ""
    halo = f' stroke="{PAPER}" stroke-width="3.5" paint-order="stroke"' if label.halo else ""
    return (
        f'<text x="{x}" y="{y}"{turn} font-size="{label.size}" text-anchor="{anchor}" '
        f'fill="{label.colour}"{halo}>{escape(label.text)}</text>'
    )
