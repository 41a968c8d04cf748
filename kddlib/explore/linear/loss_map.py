"""The summed squared error over (w, b), around the best line."""

import numpy as np

from kddlib.author import Array, Axis, Dataset, Scene, Slider
from kddlib.explore.kit.losses import rows_to_fit
from kddlib.explore.linear.line import rough_fit
from kddlib.explore.linear.valley import CIRCLE, Valley

#: Contours lie at these shares of the way from the bottom to the rim.
RINGS = np.linspace(1, 0.1, 10)
#: The rim is as high as the line whose w and b are too large by these shares of the map.
RIM = (0.33, 0.5)


def weight_slider(weight: int, data: Dataset, _given: bool = False) -> Slider:
    """From one side of the map to the other, with the best line in the middle."""
    best = rough_fit(data)
    reach = 0.7 * abs(best).max() or 1
    return Slider.around(best[weight], reach, round(best[weight] - reach / 2))


class LossMap(Valley):
    def __init__(self, data: Dataset, anchor: Dataset) -> None:
        super().__init__(data, False, None, None)
        w, b = (weight_slider(k, anchor) for k in (0, 1))
        self.axes = Axis(w.low, w.high, "w"), Axis(b.low, b.high, "b")
        to_corner = np.multiply(RIM, [axis.span for axis in self.axes])
        radius = np.linalg.norm(np.copysign(to_corner, (self.shape[0, 1], 1)) @ self.shape)
        #: Takes the unit circle to the rim, around the best weights.
        self.to_rim: Array = radius * np.linalg.inv(self.shape)

    @classmethod
    def of(cls, scene: Scene) -> "LossMap":
        return scene.cached(cls, rows_to_fit(scene, scene.data), scene.anchor)

    def total(self, at: Array) -> float:
        return len(self.y) * self.loss(at)

    def contours(self) -> list[Array]:
        return [self.best + ring * CIRCLE @ self.to_rim for ring in RINGS]
