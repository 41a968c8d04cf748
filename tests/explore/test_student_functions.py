import numpy as np
import pytest

import kddlib as kdd
from tests.explore.hands import STRICT, request, words

pytestmark = STRICT
TAKERS = "line best_line descent score rotation training two_rates sigmoid_curve likelihood ascent"


@pytest.mark.parametrize("name", TAKERS.split())
def test_an_exception_shows_with_its_line_and_the_explorer_goes_on(name):
    def broken(*arguments):
        return len(arguments) / 0

    explorer = getattr(kdd.explore, name)(broken)
    for _ in range(10):
        reply = request(explorer, fresh=True)
        assert "ZeroDivisionError" in reply["error"] and "len(arguments) / 0" in reply["error"]
        assert f"in broken, line {broken.__code__.co_firstlineno + 1}" in reply["error"]
        assert reply["editable"]


@pytest.mark.parametrize("explore", [kdd.explore.descent, kdd.explore.training])
@pytest.mark.parametrize(
    ("result", "message"),
    [
        (lambda w: None, "returned nothing"),
        (lambda w: 1.0, "a single number, not an array of length"),
        (lambda w: np.float64(1), "a single number"),
        (lambda w: w[:, None], "an array of shape"),
        (lambda w: "w", "must return numbers"),
        (lambda w: w / 0, "NaN or infinity"),
    ],
)
def test_an_unusable_result_is_explained(explore, result, message):
    assert message in explore(lambda w, *_: result(w)).frame().error


def test_an_error_goes_when_its_cause_does():
    def fussy(w, x, y, eta):
        assert eta < 1
        return w + eta * (y - (w @ x > 0)) * x

    explorer = kdd.explore.rotation(fussy, eta=2)
    assert "AssertionError" in explorer.frame().error
    assert "(1.48, 1.34)" in words(explorer.set(eta=0.4))


def test_in_place_updates_and_lists_work():
    def in_place(w, x, y, eta):
        x *= eta * (y - (w @ x > 0))
        w += x
        return w

    expected = words(kdd.explore.rotation(step=2))
    assert words(kdd.explore.rotation(in_place, step=2)) == expected
    assert words(kdd.explore.rotation(lambda *a: list(in_place(*a)), step=2)) == expected


def test_the_students_rule_is_the_one_that_runs():
    flipped = kdd.explore.rotation(lambda w, x, y, eta: w - eta * (y - (w @ x > 0)) * x)
    assert "(2.20, 0.90) − 0.40 · (−1.80, 1.10) = (2.92, 0.46)" in words(flipped)
    assert "Stuck" in words(kdd.explore.training(lambda w, x, y, eta: w))
    uphill = kdd.explore.descent(lambda w, X, y: X.T @ (y - X @ w) / len(y))
    assert "Diverging" in words(uphill)


def test_the_step_slider_only_indexes_into_the_run():
    calls = []
    explorer = kdd.explore.descent(lambda w, X, y: calls.append(1) or w, step=100)
    explorer.set(step=40).set(step=120).set(step=100)
    assert len(calls) == 120


def test_calling_the_function_instead_of_passing_it():
    with pytest.raises(ValueError, match="no brackets"):
        kdd.explore.descent(np.zeros(2))
