"""The formulas that the perceptron's explorers share."""

import numpy as np

from kddlib.author import (
    CHANGE,
    GHOST,
    MODEL,
    NEGATIVE,
    POSITIVE,
    Array,
    Scene,
    equals,
    factor,
    num,
    plus,
    vector,
)


def write_score(scene: Scene, w: Array, x: Array, z: float, y_hat: float) -> None:
    """A tuple's score in numbers, and its class `y_hat`, which a student's function may give."""
    terms = f"{num(w[0])} · {factor(x[0])} {plus(w[1])} · {factor(x[1])} {plus(w[2])}"
    relation = equals(z, np.dot, w, np.append(x, 1))
    because, prediction = "so" if y_hat == (z > 0) else "but your function gives", f"ŷ = {y_hat:g}"
    scene.formula(
        f"z = {terms} {relation} {num(z)},  {because} {prediction}",
        {prediction: POSITIVE if y_hat > 0 else NEGATIVE},
    )


def update_sign(before: Array, after: Array, x: Array, eta: float) -> int:
    """1 if ηx was added, −1 if it was subtracted, and 0 if the rule did something else."""
    sign = 1 if (after - before) @ x > 0 else -1
    return sign if np.abs(before + sign * eta * x - after).max() <= 1e-5 * eta * abs(x).max() else 0


def write_update(
    scene: Scene, name: str, before: Array, after: Array, x: Array, eta: float
) -> None:
    """The lecture's update in numbers, or just the change if the rule did something else."""
    if sign := update_sign(before, after, x, eta):
        rate = num(eta) if eta == round(eta, 2) else f"{eta:.12g}"
        change = f"{'+' if sign > 0 else '−'} {rate} · {vector(x)}"
        relation = equals(after, lambda w, x: w + sign * eta * x, before, x)
    else:
        change = f"+ {vector(after - before)}"
        relation = equals(after, np.add, before, after - before)
    old, new = vector(before), vector(after)
    colours = {old: GHOST, change: CHANGE, new: MODEL}
    scene.formula(f"{name}:  w ← {old} {change} {relation} {new}", colours)
