"""What lesson 2 says holds for its own code, and on the explorers that its own cells make."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

import kddlib as kdd
from kddlib.author import END
from kddlib.models.inputs import with_dummy
from tests.explore.hands import number, words
from tests.notebooks.claims import Claims, listed
from tests.notebooks.lessons import Lesson, lesson

claim = Claims(2, {"l2-goals": "50 15 12", "l2-next": "90", "l2-03": "10,000"})
START, ETA = np.array([2.2, 0.9]), 0.4


def figure(cell):
    return lesson(2).figure(cell)


def wrong(w, X, y):
    """The numbers of the tuples that the lesson's `predict` gets wrong."""
    return [k + 1 for k in range(len(y)) if lesson(2).defined.predict(w, X[k]) != y[k]]


def angle(w):
    return round(np.degrees(np.arctan2(w[1], w[0])))


@claim
def a_score_and_its_boundary():
    cells, explorer = lesson(2).defined, figure("l2-08")
    X, y = with_dummy(explorer.data.X), explorer.data.y
    assert [explorer.values[name] for name in ("w1", "w2", "b")] == cells.w.tolist()
    assert f"= {cells.w @ cells.x:.2f}" in words(explorer)
    yield "l2-03", listed(*cells.w, *cells.x[:2], 0.5, 1.7, cells.w @ cells.x, *cells.x, *cells.w)
    right = len(y) - len(wrong(cells.w, X, y))
    yield "l2-07", f"{right} {len(y)} {right / len(y):.0%} {listed(*cells.w[:2], -cells.w[1])}"
    yield "l2-07", listed(-cells.w[2] / cells.w[0])
    assert not wrong(np.array([1, 1, -7]), X, y)
    assert_allclose(figure("l2-two-groups").data.X, explorer.data.X)


@claim
def an_addition_turns_w_toward_its_tuple():
    explorer, update = figure("l2-13"), lesson(2).defined.update
    X, y = explorer.data.X, explorer.data.y
    first = update(START, X[0], 1, ETA)
    second, far = update(first, X[0], 1, ETA), update(START, X[0], 1, 2)
    assert [wrong(w, X, y) for w in (START, first, second, far)] == [[1, 8], [1], [], [3, 4, 10]]
    assert "(0.76, 1.78)" in words(explorer.set(step=2))
    yield "l2-10", listed(*START, *X[0], START @ X[0], explorer.values["eta"], *ETA * X[0])
    yield "l2-rotation-predict", listed(ETA, START @ X[0]) + f" {first @ X[0]:.2f}"
    turns = angle(START), angle(first), *second, angle(second)
    yield "l2-14", listed(*START, *ETA * X[0], *first, *turns)


@claim
def a_subtraction_turns_w_away():
    explorer = figure("l2-subtraction")
    x = explorer.data.X[7]
    after = lesson(2).defined.update(START, x, 0, ETA)
    assert "on x₈" in words(explorer.set(step=1)) and angle(after) > angle(START) > angle(x)
    yield "l2-15", listed(*START, *x, START @ x, ETA, *ETA * x)
    yield "l2-subtraction-predict", listed(ETA)
    yield "l2-subtraction-shows", listed(*START, *ETA * x, *after, START @ x) + f" {after @ x:.2f}"


@claim
def training_on_and():
    explorer, X, y = figure("l2-other"), lesson(2).defined.X, [0, 0, 0, 1]
    history = kdd.perceptron(X[:, :2], y).history
    assert_allclose(lesson(2).defined.train(X, y, 1, 20), history[-1])
    assert "(2.00, 1.00, −2.00)" in words(explorer.cue("#set:step=end"))
    yield "l2-other-text", listed(*history[:3].ravel(), explorer.values["step"], *history[-1])


@claim
def only_separable_classes_converge():
    explorer = figure("l2-22")
    yield "l2-21", listed(len(explorer.data), explorer.values["gap"])
    assert "converged" in words(explorer.cue("#play:"))
    assert "out of epochs" in words(explorer.cue("#set:gap=-1,epochs=100,step=end"))
    assert kdd.logistic_regression(explorer.data.X, explorer.data.y).status == "converged"
    penguins = figure("l2-more-data").set(step=END)
    assert "converged" in words(penguins.set(data="penguins: Gentoo"))
    assert "out of epochs" in words(penguins.set(data="penguins: Chinstrap"))
    assert "keep coming back" in words(explorer.cue("#play:data=XOR,start=w%20%3D%200"))


@claim
def eta_matters_only_from_a_guess():
    explorer = figure("l2-27")
    yield "l2-26", listed(explorer.values["eta"])
    assert "the same mistakes" in words(explorer.set(other_eta=1))
    assert "different mistakes" in words(explorer.set(start="a guess"))


@claim
def a_converged_run_misses_a_few_test_penguins():
    seen, unseen = len(lesson(2).defined.seen), len(lesson(2).defined.unseen)
    explorer = figure("l2-held-out").cue("#set:step=end")
    assert "converged" in words(explorer)
    right = unseen - number(explorer, r"test set[^.]*? gets ")
    assert unseen - right == 2
    yield "l2-held-out-text", listed(seen + unseen)
    yield "l2-accuracy-text", listed(seen, unseen)
    yield "l2-held-out-predict", f"100 {100 / 2:g} {right:g} {unseen} {right / unseen:.0%}"
    yield "l2-held-out-shows", "100"
    assert explorer.frame().description != explorer.set(order=3).frame().description


@claim
def the_sign_of_a_regression():
    def slope_and_boundary(explorer):
        fit = kdd.least_squares(explorer.data.X, 2 * explorer.data.y - 1)
        return fit.w[0], -fit.b / fit.w[0]

    explorer = figure("l2-sign")
    assert explorer.data.y[11] == 0
    yield "l2-sign-text", listed(explorer.data.X[11, 0])
    before = slope_and_boundary(explorer)
    after = slope_and_boundary(explorer.cue("#set:point12=0;0"))
    assert after[0] > before[0] and after[1] < before[1] - 0.3


@claim
def two_layers_do_xor_with_a_negative_weight_on_and():
    for w2, mistakes in [(-1, 0), (0, 1), (2, 1)]:
        assert number(figure("l2-one-neuron").set(w2=w2), "gets ") > 0
        assert number(figure("l2-neuron").set(w2=w2), "gets ") == mistakes
    bias = figure("l2-neuron").values["b"]
    yield "l2-neuron-predict", listed(bias, -bias)


@claim
def the_bound_rises_and_holds_but_the_count_does_not_always_rise():
    explorer, bounds, counts = figure("l2-31"), [], {}
    for gap in (2, 1, 0.5, 0.1, 0.02):
        bounds.append(number(explorer.set(gap=gap), "at most "))
        counts[gap] = number(explorer, "≥ ")
        assert counts[gap] <= bounds[-1]
    assert bounds == sorted(bounds) and counts[0.1] > counts[0.02] > counts[2]
    yield "l2-margin-predict", listed(counts[0.1], 0.1, counts[0.02], 0.02)


@pytest.mark.parametrize("each", claim, ids=lambda each: each.__name__)
def test_claim(each):
    claim.check(each)


def test_no_number_is_left_untested():
    assert not claim.untested()


@pytest.mark.parametrize("seed", range(5))
def test_the_lessons_code_is_the_librarys_rule(seed):
    cells, rng = lesson(2).defined, np.random.default_rng(seed)
    w, X = rng.normal(size=3), with_dummy(rng.normal(size=(40, 2)))
    y = (X[:, 0] + rng.normal(size=40) > 0).astype(int)
    ours, theirs = (kdd.perceptron(X[:, :2], y, 0.3, 5, w, rule=r) for r in (None, cells.update))
    assert_allclose(theirs.history, ours.history)
    assert [cells.predict(ours.weights, x) for x in X] == ours.predict(X[:, :2]).tolist()
    assert cells.predict(0 * w, X[0]) == 0
    assert_allclose(cells.train(X, y, 0.5, 7), kdd.perceptron(X[:, :2], y, 0.5, 7).weights)


def test_scikit_learn_trains_the_same_perceptron():
    fresh = Lesson(2)
    fresh.run(re.search(r"```python\n(from sklearn.*?)```", fresh.prose, re.S)[1])
    model, groups = fresh.defined.model, fresh.defined.groups
    weights = np.append(model.coef_, model.intercept_)
    assert_allclose(weights, kdd.perceptron(groups.X, groups.y).weights)
    # The first tuple is negative and scores 0, which only scikit-learn takes for a mistake.
    X, y = [[1], [-1]], [0, 1]
    assert model.fit(X, y).intercept_ != kdd.perceptron(X, y).b


def test_the_summary_has_both_panels_on_a_page_too():
    assert len(figure("l2-before-and-after").session.draw(560).panels) == 2


def test_the_pocket_algorithm_is_one_keyword_away():
    explorer = (
        Lesson(2, ('"gap", "step"]', '"gap", "step"], keep_best=True')).figure("l2-22").set(gap=-1)
    )
    mistakes = [number(explorer.set(step=step), "model gets ") for step in range(40)]
    assert number(explorer, "and get ") == min(mistakes) < mistakes[-1]


def test_the_function_to_write_is_checked_and_then_drawn():
    assert not lesson(2).displayed
    answer = "return w + eta * (y - predict(w, x)) * x / np.linalg.norm(x)"
    written = Lesson(2, ("return ...", answer))
    assert kdd.check("unit_update", written.defined.unit_update)
    (explorer,) = written.displayed
    assert "(2.20, 0.90) + (−0.34, 0.21)" in words(explorer)


@pytest.mark.parametrize("column", ["", "first + second", "first * second", "first**2"])
def test_only_the_product_solves_xor(column):
    edit = "[first, second]", f"[first, second, {column}]"
    explorer = Lesson(2, edit).figure("l2-xor").cue("#play:")
    assert ("converged" in words(explorer)) == (column == "first * second")
