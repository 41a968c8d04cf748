import numpy as np
import pytest

import kddlib as kdd
from kddlib.live.live import follow
from tests.explore.hands import STRICT, drag, number, request, words

pytestmark = STRICT
TAKERS = """line best_line parabola descent overfitting sign_of_line score rotation training
    two_rates sigmoid_curve likelihood hill ascent"""


@pytest.mark.parametrize("name", TAKERS.split())
def test_an_exception_shows_with_its_line_and_the_explorer_goes_on(name):
    def broken(*arguments):
        return len(arguments) / 0

    explorer = getattr(kdd.explore, name)(broken)
    for _ in range(10):
        reply = request(explorer, fresh=True)
        assert "ZeroDivisionError" in reply["error"] and "len(arguments) / 0" in reply["error"]
        assert f"in broken, line {broken.__code__.co_firstlineno + 1}" in reply["error"]
        assert "<path" in reply["layers"]["1"]


@pytest.mark.parametrize("explore", [kdd.explore.descent, kdd.explore.training])
@pytest.mark.parametrize(
    ("result", "message"),
    [
        (lambda w: None, "returned nothing"),
        (lambda w: 1.0, "a single number, not an array of length"),
        (lambda w: np.float64(1), "a single number"),
        (lambda w: np.outer(w, w), "an array of shape"),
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
    for wrap in (list, lambda w: w.reshape(2, 1)):
        assert words(kdd.explore.rotation(lambda *a, f=wrap: f(in_place(*a)), step=2)) == expected


def test_the_students_rule_is_the_one_that_runs():
    flipped = kdd.explore.rotation(lambda w, x, y, eta: w - eta * (y - (w @ x > 0)) * x)
    assert "(2.20, 0.90) − 0.40 · (−1.80, 1.10) = (2.92, 0.46)" in words(flipped)
    assert "Stuck" in words(kdd.explore.training(lambda w, x, y, eta: w))
    uphill = kdd.explore.descent(lambda w, X, y: X.T @ (y - X @ w) / len(y))
    assert "Diverging" in words(uphill)


def test_the_step_slider_only_indexes_into_the_run():
    calls = []
    explorer = kdd.explore.descent(lambda w, X, y: calls.append(1) or w, step=100)
    explorer.frame()
    calls.clear()
    for step in (40, 120, 100):
        explorer.set(step=step).frame()
    assert len(calls) == 20


def test_calling_the_function_instead_of_passing_it():
    with pytest.raises(ValueError, match="no brackets"):
        kdd.explore.descent(np.zeros(2))


RULE = """
def predict(w, x):
    return 1 if w @ x > 0 else 0
"""
UPDATE = """
def update(w, x, y, eta):
    return w + eta * (y - predict(w, x)) * x
"""


@pytest.fixture
def notebook():
    """Runs a cell as a host does."""
    names = {"np": np}

    def run(cell, source):
        exec(source, names)
        follow(cell, names)
        return names

    return run


def test_an_explorer_follows_its_function_and_keeps_its_state(notebook):
    notebook("a", RULE)
    explorer = kdd.explore.rotation(notebook("b", UPDATE)["update"], eta=0.5)
    drag(explorer, 0, (-2, 1))
    news = []
    explorer.listeners.append(news.append)
    notebook("c", "unrelated = 1")
    assert not news and "+ 0.50 · (−2.00, 1.00)" in words(explorer)
    notebook("b", UPDATE.replace("w + eta", "w - eta"))
    assert news and "− 0.50 · (−2.00, 1.00)" in words(explorer)
    notebook("a", RULE.replace("> 0", "< 0"))
    assert "on x₂" in words(explorer)


def test_a_lambda_follows_the_names_that_it_uses(notebook):
    names = notebook("a", "rate = 2\ndef slope(w, X, y): return rate * X.T @ (X @ w - y) / len(y)")
    explorer = kdd.explore.descent(eval("lambda *given: slope(*given)", names))
    assert "not the gradient" not in words(explorer)
    notebook("b", "rate = 1")
    assert "half as large" in words(explorer)


def test_the_same_name_in_another_cell_is_not_taken_for_a_new_version(notebook):
    explorer = kdd.explore.rotation(notebook("a", RULE + UPDATE)["update"])
    notebook("b", "def update(something_else): pass")
    assert "(1.48, 1.34)" in words(explorer) and "the earlier `update`" in words(explorer)
    notebook("a", RULE + UPDATE.replace("w + eta", "w - eta"))
    assert "(2.92, 0.46)" in words(explorer) and "earlier" not in words(explorer)


def test_print_is_shown_cut_short_and_goes_when_it_stops(capsys):
    def update(w, x, y, eta):
        if eta > 1:
            print("eta is", round(eta, 1))
        return w + eta * (y - (w @ x > 0)) * x

    explorer = kdd.explore.rotation(update, eta=1.5)
    assert explorer.frame().printed == "eta is 1.5\n" * 5 + "… (cut short)"
    assert explorer.set(step=0).frame().printed
    assert not explorer.set(eta=0.4).frame().printed and not capsys.readouterr().out


def test_a_drag_may_spare_a_rule_the_right_tuples_but_never_changes_its_run():
    calls = []

    def update(w, x, y, eta, margin=0):
        calls.append(1)
        sign = 2 * y - 1
        return w + eta * sign * x if sign * (w @ x) <= margin else w

    for rule, spared in [(update, True), (lambda *given: update(*given, margin=1), False)]:
        explorer = kdd.explore.training(rule, size=200, gap=-1)
        request(explorer)
        calls.clear()
        draft = request(explorer, {"eta": 0.3}, hurried=True)
        assert draft.get("draft", False) == spared == (len(calls) < 2000)
        assert not request(explorer)["layers"] and len(calls) >= 4000


def absolute(y, y_hat):
    return np.sum(np.abs(y - y_hat))


@pytest.mark.parametrize("seed", range(6))
def test_the_best_line_comes_from_the_students_loss(seed):
    data = kdd.datasets.noisy_line(15, 4, seed)
    x, y = data.X[:, 0], data.y
    # A line with the least absolute error passes through two of the points.
    through = [np.polyfit(x[[i, j]], y[[i, j]], 1) for i in range(15) for j in range(i)]
    least = min(absolute(y, w * x + b) for w, b in through)
    by_hand = kdd.explore.line(absolute, data=data)
    assert number(by_hand, "best line has loss ") == pytest.approx(least, abs=0.006)
    assert not any(getattr(mark, "fill", "") == "#a8327f22" for mark in by_hand.frame().layers[2])
    best = kdd.explore.best_line(loss=absolute, data=data)
    assert number(best, "L = ") == pytest.approx(least, abs=0.006)
    walk = kdd.explore.descent(loss=absolute, data=data)
    assert number(walk, "best possible is ") == pytest.approx(least / 15, abs=0.006)


def test_descent_converges_on_a_ridge_loss_of_its_own():
    def ridge(y, y_hat, w):
        return np.mean((y - y_hat) ** 2) + 3 * w[0] ** 2

    def gradient(w, X, y):
        return 2 * X.T @ (X @ w - y) / len(y) + (6 * w[0], 0)

    explorer = kdd.explore.descent(gradient, loss=ridge, eta=0.03, step=500)
    assert "Converged" in words(explorer) and "w = 1.25, b = 6.00" in words(explorer)
    assert "not the gradient" not in words(explorer) and "stable" not in words(explorer)


def test_features_bend_the_model():
    curve = kdd.explore.best_line(features=lambda x: [x, x**2], data="Anscombe 2")
    assert number(curve, "L = ") < 1e-4
    for product in (lambda a, b: [a, b, a * b], lambda X: np.column_stack([X, X.prod(axis=1)])):
        assert "Wrong now: 0 of 4" in words(
            kdd.explore.training(features=product, data="XOR", epochs=99)
        )
    assert "separated" in words(kdd.explore.ascent(features=product, data="XOR"))
    assert "list of columns" in kdd.explore.best_line(features=lambda x: [1, 2]).frame().error


def test_a_caret_for_a_power_gets_a_hint():
    assert "write **" in kdd.explore.best_line(features=lambda x: [x, x ^ 2]).frame().error
