"""Two classes over two attributes, and the boundaries between them. Weights have the bias last."""

from dataclasses import replace

import numpy as np

from kddlib.data.dataset import Dataset
from kddlib.explore.explorer import Scene
from kddlib.explore.panels import class_key, marker_radius, signs, view_axes
from kddlib.explore.words import in_full
from kddlib.live.frame import Panel
from kddlib.live.marks import Box
from kddlib.live.palette import CHANGE, MODEL, POSITIVE, tint
from kddlib.models.columns import Scaling
from kddlib.models.inputs import Array, Mask, with_dummy

# In points: further than any panel reaches.
FAR = 1000.0
POSITIVE_SIDE = tint(POSITIVE, 0.1)
NO_BOUNDARY = "With w = 0 every tuple has the same score, so there is no boundary."


def plane_panel(scene: Scene, box: Box, title: str = "") -> Panel:
    """The draggable points. Invented data gets one scale on both axes, so angles are true."""
    data = scene.data
    panel = Panel(scene, box, *view_axes(data), title or class_key(data), equal=data.invented)
    signs(panel, data.X, data.y)
    scene.editable.append(panel)
    return panel


def in_one_unit(data: Dataset) -> Dataset:
    """`data` for a picture of angles and distances: real attributes are standardised."""
    return data if data.invented else replace(data.standardised(), invented=True)


def prepared(data: Dataset, standardise: bool) -> tuple[Array, Scaling]:
    """The attributes to train on, with the dummy column, and the way back to the data's units."""
    scaling = (Scaling.standard if standardise else Scaling.none)(data.X)
    X = with_dummy(scaling.apply(data.X))
    X.flags.writeable = False
    return X, scaling


def units_note(w: Array) -> str:
    return f"Trained on standardised attributes; in the data's units {in_full(w)}."


def edge(panel: Panel, w: Array, level: float = 0) -> tuple[Array, Array, Array]:
    """Where the score equals `level`: a position, one point's step along, and one uphill.

    With w = 0 the edge is put outside the panel, on the side that the bias decides.
    """
    slope = w[:2] / panel.scale
    steepness, above = np.hypot(*slope), w[:2] @ panel.centre + w[2] - level
    uphill = slope / steepness if steepness else np.array([1.0, 0.0])
    near = abs(above) < steepness * FAR / 2
    distance = above / steepness if near else FAR / 2 if above > 0 else -FAR / 2
    along = uphill[::-1] * (-1, 1)
    return panel.centre - distance * uphill / panel.scale, along / panel.scale, uphill / panel.scale


def shade(panel: Panel, w: Array, fill: str = POSITIVE_SIDE, level: float = 0) -> None:
    """Fill the side where the score is above `level`."""
    at, along, uphill = edge(panel, w, level)
    panel.area(at + FAR * np.array([along, along + uphill, uphill - along, -along]), fill)


def draw_boundary(
    panel: Panel,
    w: Array,
    colour: str = MODEL,
    dashes: tuple[float, ...] = (),
    label: str = "",
    level: float = 0,
    end: int = 1,
) -> None:
    """The line where the score equals `level`, labelled near its upper (1) or lower (−1) end."""
    at, along, uphill = edge(panel, w, level)
    panel.line([at - FAR * along, at + FAR * along], colour, 2 if dashes else 2.5, dashes)
    if label:
        stops = at + np.outer(np.arange(-300, 300, 6), along * end * (1 if along[1] > 0 else -1))
        visible = stops[(panel.inside(stops, inset=14) == stops).all(axis=1)]
        if len(visible):
            side = uphill * panel.scale
            panel.text(visible[-1], label, colour, side * (4.5 * len(label) + 8, 14))


def ring_wrong(panel: Panel, data: Dataset, w: Array) -> Mask:
    """Circle the tuples that `w` gets wrong, and return which they are."""
    wrong: Mask = (data.X @ w[:2] + w[2] > 0) != data.y
    panel.markers(data.X[wrong], "ring", CHANGE, 1.7 * marker_radius(len(data)), 1.5)
    return wrong


def draw_normal(panel: Panel, foot: Array, w: Array) -> None:
    """The arrow w, standing on its boundary at `foot`, with the right angle marked."""
    unit = w / np.hypot(*w)
    out, along = 10 * unit / panel.scale, 10 * unit[::-1] * (1, -1) / panel.scale
    panel.line([foot + out, foot + out + along, foot + along], MODEL, 1)
    panel.arrow(foot, foot + w)
