"""The formulas and sentences that the perceptron's explorers share."""

import numpy as np

from kddlib.author import (
    Array,
    equals,
    factor,
    num,
    plus,
)


def score_formula(w: Array, x: Array, z: float) -> str:
    terms = f"{num(w[0])} · {factor(x[0])} {plus(w[1])} · {factor(x[1])} {plus(w[2])}"
    return f"z = {terms} {equals(z, np.dot, w, np.append(x, 1))} {num(z)}"
