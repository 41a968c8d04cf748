"""The gradient on a map of the loss: one derivative along w, and one along b."""

from functools import partial

import numpy as np

from kddlib.author import (
    CHANGE,
    DASHED,
    MODEL,
    Scene,
    explorer,
    lines,
    near_zero,
    num,
    tidy,
    vector,
)
from kddlib.explore.kit import gradients, panels
from kddlib.explore.linear.line import WORKED, draw_fit
from kddlib.explore.linear.loss_map import LossMap, weight_slider
from kddlib.models.descent import largest_stable_eta


@explorer(points=lines(WORKED, near_zero), w=partial(weight_slider, 0), b=partial(weight_slider, 1))
def two_slopes(scene: Scene, w: float, b: float) -> None:
    """The gradient of the summed squared error at one (w, b), and the way downhill from there."""
    main, side = panels.main_and_side(scene, 2.4)
    at = np.array([w, b])
    if side:
        draw_fit(scene.plane(side, "The line"), scene.data, at)
    valley = LossMap.of(scene)
    ground = valley.draw(scene, main, *valley.axes)
    X, y = valley.X, valley.y
    slopes = tidy(2 * (X @ at - y) @ X, y @ X)
    tip = at - 0.7 * largest_stable_eta(X) * slopes / len(y)
    ground.line([(w, b), (tip[0], b), tip], gradients.NEXT, 2, DASHED)
    ground.arrow(at, tip, CHANGE)
    ground.markers(at, "dot", MODEL, 6)
    scene.formula(f"gradient = {vector(slopes)}     L = {num(valley.total(at))}")
    downhill = f"downhill = {vector(-slopes)}"
    scene.formula(downhill, {downhill: CHANGE})
    scene.note(
        "The gradient holds the derivative along w and the derivative along b.",
        "The arrow points downhill, and the dashed lines are its parts along w and b."
        if slopes.any()
        else "Both are 0 here, at the bottom.",
    )
