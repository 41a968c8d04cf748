"""A map that is shaded by height. The nearer to the best weights, the stronger the colour."""

from collections.abc import Callable, Hashable, Sequence

import numpy as np

from kddlib.author import Array, Axis, Box, Layer, Mark, Panel, Scene
from kddlib.live.palette import CONTOUR, FAR_FROM_BEST, NEAR_BEST

#: How opaque all the levels are together. They lie on one another, so the paper may be dark.
OPACITY = 0.8


def backdrop(scene: Scene, panel: Panel, draw: Callable[..., None], *arguments: Hashable) -> None:
    """The shading of `draw(panel, *arguments)`. It is kept, so that it costs a slider nothing."""
    marks = scene.cached(_shading, panel.box, panel.x, panel.y, draw, *arguments)
    scene.layers[Layer.SHADE] += marks


def _shading(
    box: Box, x: Axis, y: Axis, draw: Callable[..., None], *arguments: Hashable
) -> list[Mark]:
    sheet = Panel([[] for _ in Layer], box, x._replace(ticks=()), y._replace(ticks=()), "", False)
    draw(sheet, *arguments)
    return sheet.layers[Layer.SHADE]


def fill_levels(panel: Panel, outlines: Sequence[Array], edge: float = 1) -> None:
    """Fill each level's outline, starting with the one that is furthest from the best."""
    far, near = (list(bytes.fromhex(colour[1:])) for colour in (FAR_FROM_BEST, NEAR_BEST))
    alpha = round(255 * (1 - (1 - OPACITY) ** (1 / len(outlines))))
    colours = np.linspace(far, near, len(outlines), dtype=int).tolist()
    for outline, colour in zip(outlines, colours, strict=True):
        fill = f"#{bytes([*colour, alpha]).hex()}"
        panel.line(outline, CONTOUR, edge, fill=fill, layer=Layer.SHADE)
