"""The widest margin between two classes, which bounds the perceptron's updates."""

from fractions import Fraction
from typing import Any

import numpy as np

from kddlib.models.inputs import Array, DataError

_exact: Any = np.frompyfunc(Fraction, 1, 1)


def widest_margin(X: Array, y: Array) -> tuple[Array, float] | None:
    """The unit w with the largest γ = min (2y − 1) wᵀx, and that γ. None if no w has γ > 0.

    That w points at the nearest point to the origin in the hull of the signed tuples, which
    Wolfe's algorithm finds as a mix of a few corners. The mix is kept in exact fractions, so
    None is a proof: the origin itself is such a mix.
    """
    signed = X * (2 * y - 1)[:, None]
    corners, mix = _exact(signed[:1]), _exact(np.ones(1))
    while (nearest := mix @ corners).any():
        direction = (nearest / np.abs(nearest).max()).astype(float)
        direction /= np.linalg.norm(direction)
        reach = signed @ direction
        corner = _exact(signed[reach.argmin()])
        if corner @ nearest >= nearest @ nearest:
            if reach.min() <= 1e-14 * np.abs(signed).max():
                raise DataError("The classes come so close that rounding hides any margin.")
            return direction, float(reach.min())
        corners, mix = np.vstack([corners, corner]), np.append(mix, _exact([0]))
        while (target := _nearest_mix(corners)).min() < 0:
            share = min(now / (now - to) for now, to in zip(mix, target, strict=True) if to < 0)
            mix = mix + share * (target - mix)
            corners, mix = corners[mix > 0], mix[mix > 0]
        corners, mix = corners[target > 0], target[target > 0]
    return None


def _nearest_mix(corners: Any) -> Any:
    """The weights, summing to 1, of the point nearest the origin in the corners' flat."""
    sides = corners[1:] - corners[0]
    equations = np.column_stack([sides @ sides.T, -sides @ corners[0]])
    # NumPy's solvers take no fractions, so this is Gauss–Jordan elimination.
    for k in range(len(sides)):
        pivot = equations[k] / equations[k, k]
        equations = equations - np.outer(equations[:, k], pivot)
        equations[k] = pivot
    return np.append(Fraction(1) - equations[:, -1].sum(), equations[:, -1])
