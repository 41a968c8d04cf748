"""Each line of working under a perceptron's picture is true when it is read as arithmetic."""

import re

import numpy as np
import pytest
from pytest import approx

import kddlib as kdd
from kddlib.explore.kit.mistakes import accuracy_sentence
from tests.explore.test_labels import random_states

AS_PYTHON = str.maketrans("−·⁻⁰¹³⁴⁵⁶⁷⁸⁹", "-*-013456789")


def value(text):
    """The value of printed arithmetic, in which (a, b) is a vector."""
    text = re.sub(r"×10(\S+?)(?=[ ,)]|$)", lambda found: "e" + found[1].replace("²", "2"), text)
    text = re.sub(r"(?<=\d),(?=\d)", "", text).replace("²", "**2").translate(AS_PYTHON)
    return eval(re.sub(r"\(([^()]*,[^()]*)\)", r"array([\1])", text), {"array": np.array})


def assert_holds(left, relation, right):
    """The sign "=" promises the printed digits, and "≈" allows for rounded parts."""
    largest = max(abs(value(part)) for part in re.findall(r"\d+\.\d+", left))
    slack = 0.0051 if relation == "=" else 0.02 * (1 + largest)
    assert value(left) == approx(value(right), abs=slack), (left, relation, right)


def pictures(name, **keywords):
    for explorer in random_states(name, 15, **keywords):
        scene = explorer.frame()
        assert not scene.error
        assert all(term in " ".join(scene.formulas) for term in scene.term_colours)
        yield explorer, scene


@pytest.mark.parametrize("name", ["score", "neuron"])
def test_a_score(name):
    for explorer, scene in pictures(name):
        working = re.fullmatch(r"z = (.+) ([=≈]) (\S+),  so ŷ = (\d)", scene.formulas[0])
        assert_holds(*working.groups()[:3])
        assert int(working[4]) == (value(working[3]) > 0)
        values = explorer.values
        if values.get("layers", 1) == 1:
            x = explorer.data.X[values.get("row", 1) - 1]
            z = x @ (values["w1"], values["w2"]) + values["b"]
            assert value(working[3]) == approx(z, abs=0.0051)


@pytest.mark.parametrize(("name", "keywords"), [("rotation", {"first": 8}), ("training", {})])
def test_an_update(name, keywords):
    signs = set()
    for explorer, scene in pictures(name, **keywords):
        if explorer.values["step"]:
            working = re.fullmatch(r"update .+:  w ← (.+) ([=≈]) (.+)", scene.formulas[0])
            assert_holds(*working.groups())
            sign, eta = re.search(r"\) ([+−]) (\S+) ·", working[1]).groups()
            assert value(eta) == explorer.values["eta"]
            signs.add(sign)
    assert signs == {"+", "−"}


def test_the_bound():
    for _, scene in pictures("margin"):
        working = re.fullmatch(r"\(R / γ\)² = (.+) ≈ (\S+) ≥ (\S+)", scene.formulas[0])
        fraction, bound, updates = map(value, working.groups())
        assert fraction == approx(bound, rel=1e-3) and bound >= updates


def test_the_weights_of_two_rates_are_those_of_their_runs():
    explorer = kdd.explore.two_rates(eta=0.3, other_eta=2)
    for line, eta in zip(explorer.frame().formulas, (0.3, 2), strict=True):
        rate, w, b = map(value, re.fullmatch(r". η = (.+):  w = (.+), b = (.+)", line[1:]).groups())
        fit = kdd.perceptron(explorer.data.X, explorer.data.y, eta, 10, (0, 0, 0))
        assert rate == eta and [*w, b] == approx(fit.weights, rel=1e-3)


def test_the_line_through_two_classes_is_zero_where_its_sentence_says():
    scene = kdd.explore.sign_of_line().frame()
    x = re.search(r"of x = (\S+)", scene.notes[0])[1]
    assert value(scene.formulas[0].removeprefix("z = ").replace("x", x)) == approx(0, abs=0.02)


@pytest.mark.parametrize(
    ("wrong", "rows", "accuracy"),
    [(0, 4, "100%"), (5, 12, "58%"), (1, 5000, "99.9%"), (3, 3, "0%")],
)
def test_the_accuracy(wrong, rows, accuracy):
    assert accuracy_sentence(np.arange(rows) < wrong).endswith(f" is {accuracy}.")
