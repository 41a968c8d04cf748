"""The perceptron's explorers show the run that the rule makes, and say only what is true of it."""

import re

import numpy as np
import pytest

import kddlib as kdd
from kddlib.models.inputs import with_dummy
from tests.explore.hands import STRICT, drag, number, request, words

pytestmark = STRICT
D, explore = kdd.Dataset, kdd.explore
GUESS = (-33 / 32, 25 / 32, 33 / 64)


def update(w, x, y, eta):
    return w + eta * (y - (w @ x > 0)) * x


def with_margin(w, x, y, eta):
    sign = 2 * y - 1
    return w + eta * sign * x if sign * (w @ x) <= 0.1 else w


def test_a_drag_shows_the_run_of_a_plain_loop():
    explorer = explore.training(with_margin, data="penguins: Gentoo")
    X, y = with_dummy(explorer.data.standardised().X), explorer.data.y
    for eta in (10, 3, 0.3, 0.03, 0.01):
        w, updates = np.array(GUESS), 0
        for x, label in [*zip(X, y, strict=True)] * 20:
            before, w = w, with_margin(w, x, label, eta)
            updates += w is not before
        dragged = request(explorer, {"eta": eta}, hurried=True)
        assert dragged["formulas"].startswith(f"update {updates}:")
        assert dragged["formulas"].splitlines()[0].endswith(kdd.author.vector(w))
        assert not request(explorer)["layers"]


@pytest.mark.parametrize("figure", [explore.rotation, explore.training])
def test_before_the_first_update_a_drag_leaves_only_the_runs_length_for_later(figure):
    explorer = figure(update, step=0, spoilers=False)
    request(explorer)
    assert request(explorer, {"eta": 0.05}, hurried=True)["draft"]
    rested = request(explorer)
    assert not rested["layers"] and "notes" not in rested
    assert rested["lastSteps"]["step"] == figure(eta=0.05, step=9999).values["step"]


def test_the_rule_gets_the_sliders_own_eta():
    etas = set()
    explore.training(lambda w, x, y, eta: etas.add(eta) or w, eta=0.1).frame()
    assert etas == {0.1}


def test_a_result_of_the_wrong_shape_is_an_error_at_the_first_call():
    calls = []

    def outer(w, *_):
        calls.append(1)
        return np.outer(w, w)

    assert "shape (3, 3)" in explore.training(outer).frame().error and len(calls) == 1
    with pytest.raises(ValueError, match="must return 3 weights"):
        kdd.perceptron([[0, 1], [1, 0]], [0, 1], rule=outer)
    assert len(calls) == 2


def test_the_librarys_run_is_never_stuck_on_a_tie():
    tied = D([[0, 2], [3, 0], [0, 1], [1, 2], [3, 2], [1, 2]], [1, 0, 0, 0, 0, 0])
    said = words(explore.training(data=tied, start="w = 0", eta=1, epochs=100))
    assert "converged" in said and "0 of 6" in said
    assert "stuck" not in words(explore.three_models(data=tied))
    rng = np.random.default_rng(0)
    for _ in range(200):
        data = D(rng.integers(0, 4, (6, 2)), rng.random(6) < 0.3)
        assert "stuck" not in words(explore.training(data=data, start="w = 0", eta=1))


def test_only_the_librarys_rule_is_said_to_ignore_eta():
    def bias_without_eta(w, x, y, eta):
        return w + (y - (w @ x > 0)) * x * (eta, eta, 1)

    assert "leaves the boundary" in words(explore.training(start="w = 0"))
    assert "leaves the boundary" not in words(explore.training(bias_without_eta, start="w = 0"))


@pytest.mark.parametrize(
    ("rule", "told"),
    [
        (lambda w, x, y, eta: w + eta * y * x if y * (w @ x) <= 0 else w, True),
        (lambda w, x, y, eta: w + eta * y * x if np.sign(w @ x) != y else w, True),
        (lambda w, x, y, eta: w + eta * (y - np.sign(w @ x)) * x, True),
        (lambda w, x, y, eta: w - eta * (y - (w @ x > 0)) * x, False),
        (update, False),
        (with_margin, False),
    ],
)
def test_a_rule_for_plus_and_minus_one_is_told_what_y_is(rule, told):
    assert ("y is 0 or 1 here" in words(explore.training(rule, gap=-1))) == told


def test_the_angles_add_up():
    explorer, rng = explore.rotation(), np.random.default_rng(0)
    for w1, w2, eta in rng.uniform((-4, -3, 0.02), (4, 0, 2), (100, 3)):
        said = words(explorer.set(w1=w1, w2=w2, eta=eta)).replace("−", "-")
        turn, first, last = map(
            int, re.search(r"turned w by (.+)°, from (.+)° to (.+?)°", said).groups()
        )
        assert turn == abs(last - first) <= 180
        assert first == round(np.degrees(np.arctan2(w2, w1)))


def test_without_spoilers_a_verdict_waits_until_it_is_reached():
    training = explore.training(step=0, spoilers=False)
    assert "ends" not in words(training) and "converged" not in words(training.set(step=14))
    assert "converged after 15 updates" in words(training.set(step=15))
    assert "ends after 15 updates" in words(explore.training(step=0))


def test_a_score_of_zero_is_negative_as_by_hand():
    tied = {"w1": 0.1, "w2": 0.2, "b": -0.7}
    assert "2 of 12 tuples wrong" in words(explore.score(**tied))
    yours = words(explore.score(lambda w, x: w @ x > 0, **tied))
    assert "2 of 12 tuples wrong" not in yours and "Rounding in your function" in yours
    start = {"eta": 1, "w1": 1.5, "w2": -1, "step": 9}
    assert "No mistake is left after 4 updates" in words(explore.rotation(**start))
    yours = words(explore.rotation(update, **start))
    assert "decided this tie" in yours and "converged" not in yours
    assert "No mistake is left" not in yours


@pytest.mark.parametrize("name", ["rotation", "training"])
def test_a_run_on_one_class_says_that_there_is_nothing_to_separate(name):
    data = kdd.Dataset([[1, 1], [2, 1], [1, 2]], [1, 1, 1])
    assert "All points are in one class" in words(getattr(explore, name)(data=data, step=99))


def test_a_far_outlier_leaves_the_classes_separable():
    margin = explore.margin(data=D([[1, 0], [2, 1], [3, 0], [4, 1], [999999, 0]], [0, 0, 1, 1, 1]))
    assert "A line separates" in words(margin) and number(margin, "margin is ") > 0


def test_the_bound_can_be_checked_by_hand():
    margin = explore.margin()
    by_hand = (number(margin, r"= \(") / number(margin, r"\d / ")) ** 2
    assert by_hand == pytest.approx(number(margin, "≈ "), rel=1e-4)


def test_held_out_rows_are_counted_in_full_and_never_trained_on():
    seen, unseen = kdd.datasets.two_groups(900, -1).split(0.9)
    explorer = explore.training(data=seen, held_out=unseen)
    assert explorer.frame().formulas == explore.training(data=seen).frame().formulas
    for _ in range(2):
        fit = kdd.perceptron(explorer.data.X, seen.y, 0.1, 20, GUESS)
        assert f"it gets {(fit.predict(unseen.X) != unseen.y).sum()} of 810" in words(explorer)
        drag(explorer, 0, (-3, 0))


def test_held_out_rows_get_the_same_features_and_may_be_plus_or_minus_one():
    xor = kdd.datasets.gate("XOR")
    unseen = D(xor.X, 2 * xor.y - 1, xor.x_names)
    explorer = explore.training(
        features=lambda a, b: [a, b, a * b], data="XOR", epochs=99, held_out=unseen
    )
    assert "test set (hollow marks), it gets 0 of 4" in words(explorer)


@pytest.mark.parametrize("unseen", [kdd.datasets.penguins(), [[1, 2]], kdd.datasets.wages()])
def test_held_out_rows_of_another_kind_are_refused(unseen):
    assert "same attributes and classes" in words(explore.training(held_out=unseen))
