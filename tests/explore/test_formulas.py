"""Each line of working under a linear or logistic picture is true when it is worked out."""

import re

import numpy as np
import pytest
from scipy.special import expit

import kddlib as kdd
from tests.explore.hands import STRICT

pytestmark = STRICT
THREE = kdd.Dataset([2, 5, 8], [0, 1, 1])
AS_PYTHON = str.maketrans({"−": "-", "·": "*", "×": "*"})


def value(working, **names):
    working = re.sub(r"(?<=\d),(?=\d)", "", working).translate(AS_PYTHON)
    working = re.sub(r"\(([^()]*,[^()]*)\)", r"array([\1])", working)
    working = re.sub(r"√([\d.]+)", r"\1**0.5", working)
    return eval(working, {"array": np.array, "σ": expit, **names})


@pytest.mark.parametrize(
    ("name", "values", "count"),
    [
        ("line", {"w": 1.5, "b": -2, "measures": True}, 3),
        ("parabola", {"start": 1, "eta": 0.002, "step": 1}, 1),
        ("parabola", {"start": 3, "eta": 0.01}, 1),
        ("descent", {"eta": 0.02, "step": 2}, 1),
        ("descent", {"eta": 0.02, "step": 2, "batch": 2}, 1),
        ("hill", {"eta": 2, "step": 2}, 1),
        ("ascent", {"eta": 2, "step": 2, "penalty": 0.05}, 1),
        ("sigmoid_curve", {"w": -0.5, "b": 2, "x": 7}, 2),
        ("sigmoid_curve", {"w": 0.5, "b": -2, "x": 7}, 2),
        ("likelihood", {"data": THREE, "w": 0.5, "b": -2}, 1),
        ("threshold", {"threshold": 0.3, "measures": True}, 3),
    ],
)
def test_the_working_gives_its_result(name, values, count):
    formulas, known, checked = getattr(kdd.explore, name)(**values).frame().formulas, {}, 0
    for statement in "     ".join(formulas).split("     "):
        subject, *sides = re.split(" [=≈←] ", statement)
        if len(sides) == 2:
            known[subject] = value(sides[1])
            assert value(sides[0], **known) == pytest.approx(known[subject], abs=0.021), statement
            checked += 1
    assert checked == count


@pytest.mark.parametrize(
    ("name", "values"),
    [("line", {"w": 1.5, "b": -2}), ("best_line", {}), ("bowl", {"w": 2.5, "b": 1})],
)
def test_the_printed_line_has_the_printed_loss(name, values):
    explorer = getattr(kdd.explore, name)(**values)
    model, loss = re.fullmatch("ŷ = (.*)     L = (.*)", explorer.frame().formulas[0]).groups()
    misses = explorer.data.y - value(model, x=explorer.data.X[:, 0])
    assert misses @ misses == pytest.approx(value(loss), abs=0.03)
