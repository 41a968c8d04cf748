"""A panel's box, ticks and titles."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from kddlib.live.controls import round_step
from kddlib.live.glyphs import text_width
from kddlib.live.marks import GAP, Box, Label, Mark, Shape
from kddlib.live.palette import GHOST

Ticks = tuple[tuple[float, str], ...]
#: No text shrinks below this size. A title that is still too long is cut short.
SMALLEST = 12


class Axis(NamedTuple):
    low: float
    high: float
    label: str = ""
    #: (position, text) pairs. None picks round numbers.
    ticks: Ticks | None = None

    @property
    def span(self) -> float:
        return self.high - self.low


@lru_cache(maxsize=32)
def draw_axes(box: Box, x: Axis, y: Axis, title: str, size: int) -> list[Mark]:
    """Everything around a panel that does not depend on what is drawn in it.

    `size` is that of the ticks' text. The axes' labels and the title are one larger.
    """
    left, top, width, height = box
    bottom, right = top + height, left + width
    strokes = [(left, top), (left, bottom), (right, bottom), GAP]
    labels = []

    def across(at: float, baseline: float, text: str, size: int) -> Label:
        """A long label may reach into the room for the ticks on the left, but not further right."""
        label = _fitted(Label(at, baseline, text, size=size), width + 5.3 * size)
        return label._replace(x=min(at, right + 8 - text_width(label.text, label.size) / 2))

    x_ticks, x_label = _ticks(x, int(width / 3.7 / size))
    for position, text in x_ticks:
        at = left + width * (position - x.low) / x.span
        strokes += [(at, bottom), (at, bottom + 4), GAP]
        labels.append(across(at, bottom + size + 4, text, size))
    y_ticks, y_label = _ticks(y, int(height / 2.7 / size))
    for position, text in y_ticks:
        at = bottom - height * (position - y.low) / y.span
        strokes += [(left, at), (left - 4, at), GAP]
        labels.append(Label(left - 5, at + 5, text, size=size, align="right"))
    longest = max((text_width(text, size) for _, text in y_ticks), default=0)
    indent = min(left - size + 1, 56, 15 + longest)
    upright = Label(left - indent, top + height / 2, y_label, size=size + 1, upright=True)
    return [
        Shape(np.array(strokes).tobytes(), GHOST, 1),
        *labels,
        _fitted(upright, height + 4 * size - 4),
        across(left + width / 2, bottom + 2.7 * size, x_label, size + 1),
        across(left + width / 2, top - size + 4, title, size + 1),
    ]


def _fitted(label: Label, room: float) -> Label:
    """`label`, a little smaller and then cut short if it is longer than `room`."""
    text, size = label.text, label.size
    while size > SMALLEST and text_width(text, size) > room:
        size -= 1
    while len(text) > 1 and text_width(text, size) > room:
        text = text[:-2] + "…"
    return label._replace(text=text, size=size)


def _ticks(axis: Axis, most: int) -> tuple[Ticks, str]:
    """The ticks, and the axis label, which names an offset if the ticks needed one."""
    if axis.ticks is not None:
        return axis.ticks, axis.label
    step, label = round_step(axis.span / (most + 1)), axis.label
    if step > axis.span / 2:
        # A single tick would give no scale.
        step = round_step(step / 2.5)
    counts = range(math.ceil(axis.low / step - 1e-9), math.floor(axis.high / step + 1e-9) + 1)
    positions = step * np.array(counts, dtype=float)
    texts = _short(positions)
    if max(map(len, texts), default=0) > 6 and abs(positions[0]) > axis.span:
        label = f"{label} {'−' if positions[0] > 0 else '+'} {abs(positions[0]):,.15g}"
        texts = _short(positions - positions[0], digits=3)
    return tuple(zip(positions.tolist(), texts, strict=True)), label


def _short(values: np.ndarray, digits: int = 12) -> list[str]:
    top = np.abs(values).max(initial=0)
    unit, suffix = (1e6, "M") if 1e6 <= top < 1e10 else (1e3, "k") if 1e4 <= top < 1e6 else (1, "")
    digits = 3 if top >= 1e10 and np.ptp(values) > top / 10 else digits
    return [
        f"{value / unit:.{digits}g}{suffix}".replace("-", "−") if abs(value) > 1e-9 * top else "0"
        for value in values
    ]
