"""The loss over (w, b) as a surface, which becomes a map when it is seen from above."""

from functools import partial

import numpy as np

from kddlib.author import (
    BEST,
    CHANGE,
    DOTTED,
    GUIDE,
    MODEL,
    Array,
    Axis,
    Box,
    Layer,
    Panel,
    Scene,
    Slider,
    explorer,
    lines,
    near_zero,
    num,
    plus,
)
from kddlib.explore.kit import shading, space
from kddlib.explore.linear.line import WORKED
from kddlib.explore.linear.loss_map import RINGS, LossMap, weight_slider
from kddlib.explore.linear.valley import CIRCLE
from kddlib.live.palette import CONTOUR

#: From this tilt on, the view also turns and zooms, until at 90° it is that of the map.
FLATTENS_FROM = 50
#: How tall the box around the bowl is, as a share of its width.
TALL = 0.9
#: The pixels above and below the bowl.
MARGIN = 24
#: The lines that run up the wall from the bottom, in the bowl's own round coordinates.
RIBS = CIRCLE[:-1:4, None] * np.linspace(0, 1, 9)[:, None]


class View:
    """Where the bowl is seen, in pixels from the middle of the box around it."""

    def __init__(self, ground: LossMap, box: Box, whole: Box, turn: float, tilt: float) -> None:
        flat = max(0, (tilt - FLATTENS_FROM) / (90 - FLATTENS_FROM)) ** 2
        self.ground, self.turn = ground, turn * (1 - flat)
        self.box = Box(*(np.multiply(whole, 1 - flat) + np.multiply(box, flat)).round().tolist())
        #: The rim touches the sides of a cube, which reaches this far along w and b.
        self.reach = np.hypot(*ground.to_rim)
        across, up = ground.axes
        on_map = self.reach * min(box.width / across.span, box.height / up.span)
        # The floor and the rim together fill the picture, apart from some room for labels.
        rim = np.column_stack([CIRCLE @ ground.to_rim / self.reach, np.full(len(CIRCLE), TALL)])
        heights = np.vstack([space.FLOOR * (1, 1, TALL), rim]) @ space.camera(turn, tilt)[:, 1]
        size = min(whole.width / 3.5, (whole.height - 2 * MARGIN) / np.ptp(heights))
        self.middle = (1 - flat) * size * (heights.min() + heights.max()) / 2
        sizes = np.append(size ** (1 - flat) * on_map**flat, TALL * size)
        self.camera = sizes[:, None] * space.camera(self.turn, tilt)

    def __call__(self, round_place: Array, lifted: bool = True) -> Array:
        """The point of the surface, or of the floor, at places where the rim is the unit circle."""
        floor = round_place @ self.ground.to_rim / self.reach @ self.camera[:2]
        height = 2 * lifted * (round_place**2).sum(axis=-1, keepdims=True) - 1
        return np.asarray(floor + height * self.camera[2])

    def silhouette(self, radius: float) -> Array:
        """The outline of the bowl, if its wall ended at this share of the way to the rim."""
        sideways, upward = (self.ground.to_rim / self.reach @ self.camera[:2]).T
        away = sideways[::-1] * (1, -1) / np.hypot(*sideways)
        # Along `away`, the height in the picture is a parabola. Its lowest point is the edge.
        slope = away @ upward
        away, edge = away * np.copysign(1, slope), -abs(slope) / (4 * self.camera[2, 1])
        ring = radius * CIRCLE
        return self(ring + np.outer(np.maximum(edge - ring @ away, 0), away))

    def panel(self, scene: Scene) -> Panel:
        half_width, half_height = self.box.width / 2, self.box.height / 2
        up = Axis(self.middle - half_height, self.middle + half_height, "", ())
        return scene.panel(self.box, Axis(-half_width, half_width, "", ()), up)


def _draw_surface(panel: Panel, view: View) -> None:
    panel.line(space.FLOOR @ view.camera, GUIDE, 1, layer=Layer.SHADE)
    rings = RINGS[:, None, None] * CIRCLE
    panel.line(view(rings[::2], lifted=False), GUIDE, 1, layer=Layer.SHADE)
    shading.fill_levels(panel, [view.silhouette(radius) for radius in RINGS], edge=0)
    panel.line(view(RIBS), CONTOUR, 0.6, layer=Layer.SHADE)
    panel.line(view(rings[1:]), CONTOUR, 1, layer=Layer.SHADE)
    panel.line(view(rings[0]), BEST, 1.5, layer=Layer.SHADE)


@explorer(
    points=lines(WORKED, near_zero),
    w=partial(weight_slider, 0),
    b=partial(weight_slider, 1),
    tilt=Slider(0, 90, 35),
    turn=Slider(-180, 180, 45, by_drag=True),
)
def bowl(scene: Scene, w: float, b: float, tilt: float, turn: float) -> None:
    """The summed squared error over every (w, b), in three dimensions. A tilt of 90 is its map."""
    (box,) = scene.boxes(1, height=400)
    ground, at = LossMap.of(scene), np.array([w, b])
    height, lowest = f"L = {num(ground.total(at))}", num(ground.total(ground.best))
    if tilt == 90:
        panel, dot, bottom = ground.draw(scene, box, *ground.axes), at, ground.best
        idea = "From above, the bowl is a map. All the points on one contour line have the same L."
    else:
        view = scene.cached(View, ground, box, Box(0, 0, scene.width, scene.height), turn, tilt)
        panel, place = view.panel(scene), (at - ground.best) @ np.linalg.inv(ground.to_rim)
        dot, bottom = view(place), view(np.zeros(2))
        shading.backdrop(scene, panel, _draw_surface, view)
        if tilt <= FLATTENS_FROM:
            space.draw_axes(panel, space.edges(turn) @ view.camera, bottom, ["w", "b", "loss L"])
        panel.line([view(place, lifted=False), dot], CHANGE, 2, DOTTED)
        panel.markers(bottom, "ring", BEST, 8, 2.5, Layer.STILL)
        idea = "Each point of the bowl stands for one line, and its height is that line's loss."
    panel.markers(dot, "dot", MODEL, 6)
    panel.label(dot, height, CHANGE, toward=(-1, 1))
    panel.label(bottom, f"bottom: L = {lowest}", BEST, toward=(1, -1))
    scene.formula(f"ŷ = {num(w)} · x {plus(b)}     {height}", {height: CHANGE})
    scene.note(idea)
    scene.description = (
        f"A bowl over w and b. At w = {num(w)} and b = {num(b)}, its height is {height}. "
        f"At its bottom, the loss is {lowest}."
    )
