"""A panel's box, ticks and titles."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib.ticker import MaxNLocator

from kddlib.live.marks import Box, Label, Mark, Shape
from kddlib.live.palette import GHOST

Ticks = tuple[tuple[float, str], ...]
TICK_SIZE, LABEL_SIZE, TITLE_SIZE = 14, 15, 16
# The average width of a character, as a share of the font size.
CHARACTER = 0.56


class Axis(NamedTuple):
    low: float
    high: float
    label: str = ""
    #: (position, text) pairs. None picks round numbers.
    ticks: Ticks | None = None


@lru_cache(maxsize=32)
def furniture(box: Box, x: Axis, y: Axis, title: str) -> list[Mark]:
    """Everything around a panel that does not depend on what is drawn in it."""
    left, bottom, width, height = box
    gap = (np.nan, np.nan)
    strokes = [(left, bottom + height), (left, bottom), (left + width, bottom), gap]
    labels = []
    x_ticks, x_label = _ticks(x, int(width / 52))
    for position, text in x_ticks:
        at = left + width * (position - x.low) / (x.high - x.low)
        strokes += [(at, bottom), (at, bottom - 4), gap]
        labels.append(Label(at, bottom - 18, text, size=TICK_SIZE))
    y_ticks, y_label = _ticks(y, int(height / 38))
    for position, text in y_ticks:
        at = bottom + height * (position - y.low) / (y.high - y.low)
        strokes += [(left, at), (left - 4, at), gap]
        labels.append(Label(left - 6, at - 5, text, size=TICK_SIZE, align="right"))
    indent = min(57, 16 + 9 * max((len(text) for _, text in y_ticks), default=0))
    middle = left + width / 2
    return [
        Shape(np.array(strokes).tobytes(), GHOST, 1),
        *labels,
        _fitted(Label(middle, bottom - 38, x_label, size=LABEL_SIZE), width + 30),
        _fitted(
            Label(left - indent, bottom + height / 2, y_label, size=LABEL_SIZE, upright=True),
            height + 50,
        ),
        _fitted(Label(middle, bottom + height + 10, title, size=TITLE_SIZE), width + 30),
    ]


def _fitted(label: Label, room: float) -> Label:
    """`label`, a little smaller and then cut short if it is longer than `room`."""
    size = max(12, min(label.size, int(room / CHARACTER / max(1, len(label.text)))))
    most = int(room / CHARACTER / size)
    text = label.text if len(label.text) <= most else label.text[: most - 1] + "…"
    return label._replace(text=text, size=size)


def _ticks(axis: Axis, most: int) -> tuple[Ticks, str]:
    """The ticks, and the axis label, which names an offset if the ticks needed one."""
    if axis.ticks is not None:
        return axis.ticks, axis.label
    span, label = axis.high - axis.low, axis.label
    locator = MaxNLocator(max(most, 2), steps=[1, 2, 5, 10])
    positions = np.asarray(locator.tick_values(axis.low, axis.high))
    positions = positions[np.abs(positions - axis.low - span / 2) <= span * 0.5001]
    texts = _short(positions)
    if max(map(len, texts), default=0) > 6 and abs(positions[0]) > span:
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
