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
    assert "is stuck" in words(kdd.explore.training(lambda w, x, y, eta: w))
    uphill = kdd.explore.descent(lambda w, X, y: X.T @ (y - X @ w) / len(y))
    assert "Diverging" in words(uphill)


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
    assert "+ 0.50 · (−2.00, 1.00)" in words(explorer)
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


SETTING = """
cfg = {"lam": 0}
def gradient(w, X, y):
    return 2 * X.T @ (X @ w - y) / len(y) + cfg["lam"] * w
"""


@pytest.mark.parametrize("by", ["another cell", "the same cell"])
def test_no_run_outlives_a_change_to_what_its_function_reads(notebook, by):
    names = notebook("a", SETTING)
    explorer = kdd.explore.descent(names["gradient"], step=5)
    request(explorer)
    if by == "another cell":
        notebook("b", 'cfg["lam"] = 2')
    else:
        names["cfg"]["lam"] = 2
        explorer.set(step=6)
    w, X, y = np.zeros(2), np.column_stack([explorer.data.X, np.ones(4)]), explorer.data.y
    for _ in range(9):
        w = w - 0.04 * names["gradient"](w, X, y)
    assert request(explorer, {"step": 9})["formulas"].endswith(f"({w[0]:.2f}, {w[1]:.2f})")


def test_one_interrupt_halts_every_figure_until_a_function_is_defined(notebook):
    endless = "calls = []\ndef predict(w, x):\n    calls.append(1)\n    raise KeyboardInterrupt"
    notebook("a", endless)
    names = notebook("b", UPDATE)
    takers = [kdd.explore.rotation, kdd.explore.training, kdd.explore.two_rates]
    figures = [*(take(names["update"]) for take in takers), kdd.explore.score(names["predict"])]
    for cell in ("1 + 1", "w = 3"):
        for figure in figures:
            reply = request(figure, fresh=True)
            assert "in predict, line 4" in reply["error"] and "<path" in reply["layers"]["1"]
        notebook("c", cell)
    assert names["calls"] == [1] and not request(kdd.explore.rotation())["error"]
    notebook("a", RULE)
    assert not any(request(figure)["error"] for figure in figures)


def test_a_result_of_the_wrong_shape_is_refused_at_the_first_call():
    calls = []
    explorer = kdd.explore.training(lambda w, *_: calls.append(1) or np.outer(w, w))
    assert "an array of shape (3, 3)" in explorer.frame().error and len(calls) == 1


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


def test_features_bend_the_model():
    curve = kdd.explore.best_line(features=lambda x: [x, x**2], data="Anscombe 2")
    assert number(curve, "L = ") < 1e-4
    for product in (lambda a, b: [a, b, a * b], lambda X: np.column_stack([X, X.prod(axis=1)])):
        assert "gets 0 of 4 training" in words(
            kdd.explore.training(features=product, data="XOR", epochs=99)
        )
    assert "separated" in words(kdd.explore.ascent(features=product, data="XOR"))
    assert "list of columns" in kdd.explore.best_line(features=lambda x: [1, 2]).frame().error


def test_a_caret_for_a_power_gets_a_hint():
    assert "write **" in kdd.explore.best_line(features=lambda x: [x, x ^ 2]).frame().error
