"""Three dimensions on a flat picture: a cube from −1 to 1, seen from any side."""

import numpy as np

from kddlib.author import GHOST, Array, Panel

#: The outline of the cube's floor.
FLOOR = np.array([(-1, -1, -1), (1, -1, -1), (1, 1, -1), (-1, 1, -1), (-1, -1, -1)])
#: An axis that is seen nearly end on, and so has fewer pixels than this, is left out.
SHORTEST_AXIS = 30


def camera(turn: float, tilt: float) -> Array:
    """`place @ camera(turn, tilt)` is where a place is seen. At a tilt of 90° we look down."""
    angles = np.radians([turn, tilt])
    (cos, upright), (sin, depth) = np.cos(angles), np.sin(angles)
    return np.array([[cos, sin * depth], [-sin, cos * depth], [0, 0.85 * upright]])


def edges(turn: float) -> Array:
    """The cube's edges that serve as axes: the two nearer ones of the floor, and the leftmost."""
    sin, cos = np.copysign(1, [np.sin(np.radians(turn)), np.cos(np.radians(turn))])
    return np.array(
        [
            [(-1, -cos, -1), (1, -cos, -1)],
            [(-sin, -1, -1), (-sin, 1, -1)],
            [(-cos, sin, -1), (-cos, sin, 1)],
        ]
    )


def draw_axes(panel: Panel, seen: Array, middle: Array, names: list[str]) -> None:
    """An arrow along each edge as it is `seen`, with its name outside the floor, or on top."""
    for k, (edge, name) in enumerate(zip(seen, names, strict=True)):
        run = (edge[1] - edge[0]) * panel.scale
        if np.hypot(*run) < SHORTEST_AXIS:
            continue
        panel.arrow(edge[0], edge[1], GHOST, 2)
        if k == 2:
            panel.label(edge[1], name, size=14, toward=(0, 1))
        else:
            side = run[::-1] * (1, -1)
            outward = side if side @ ((edge.mean(axis=0) - middle) * panel.scale) > 0 else -side
            panel.label_line(edge, name, size=14, along=0.5, toward=outward)
