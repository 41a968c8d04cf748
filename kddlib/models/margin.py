"""The widest margin between two classes, which bounds the perceptron's updates."""

import numpy as np

from kddlib.models.inputs import Array


def widest_margin(X: Array, y: Array) -> tuple[Array, float] | None:
    """The unit w with the largest γ = min (2y − 1) wᵀx, and that γ. None if no w has γ > 0.

    That w points at the nearest point to the origin in the hull of the signed tuples,
    which Wolfe's algorithm finds as a mix of a few corners.
    """
    signed = X * (2 * y - 1)[:, None]
    negligible = 1e-12 * (signed**2).sum(axis=1).max()
    corners, mix = signed[:1], np.ones(1)
    for _ in range(200):
        nearest = mix @ corners
        reach = signed @ nearest
        if nearest @ nearest - reach.min() <= negligible:
            break
        corners, mix = np.vstack([corners, signed[reach.argmin()]]), np.append(mix, 0.0)
        while (target := _nearest_mix(corners)).min() < 0:
            room = np.where(target < 0, mix / np.maximum(mix - target, 1e-300), np.inf)
            keep = np.arange(len(mix)) != room.argmin()
            corners, mix = corners[keep], (mix + room.min() * (target - mix))[keep]
        mix = target
    if reach.min() <= negligible:
        return None
    length = np.linalg.norm(nearest)
    return nearest / length, float(reach.min() / length)


def _nearest_mix(corners: Array) -> Array:
    """The weights, summing to 1, of the point nearest the origin in the corners' flat."""
    rest = np.linalg.lstsq((corners[1:] - corners[0]).T, -corners[0])[0]
    return np.append(1 - rest.sum(), rest)
