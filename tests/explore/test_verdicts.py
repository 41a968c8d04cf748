"""Cases of sentences under a plot that were once false."""

import numpy as np
import pytest

import kddlib as kdd
from kddlib.author import Layer
from kddlib.models.linear import gradient
from tests.explore.hands import STRICT, ends, number, words

pytestmark = STRICT
D, explore = kdd.Dataset, kdd.explore
FAR = D([1, 2, 3, 4, 5], 1e6 + np.array([0, 3, 1, 5, 4]))


def labels(explorer):
    return " ".join(getattr(m, "text", "") for layer in explorer.frame().layers for m in layer)


def test_a_large_offset_hides_no_loss():
    descent = explore.descent(data=FAR, step=139)
    assert "Not converged" in words(descent) and "best possible is 1.44" in words(descent)
    assert "Converged" in words(descent.set(step=500))
    line = explore.line(data=FAR)
    assert line.session.controls["b"].stride <= 0.1
    assert (
        number(line.set(w=1, b=999999.6), "L = ") == number(line, "squares line has loss ") == 7.2
    )


@pytest.mark.parametrize(
    ("factor", "cause", "limit"),
    [(4, "a sum in place of a mean", 0.0115), (-1, "sign is flipped", None), (0.5, "half", 0.0919)],
)
def test_a_wrong_gradient_is_named_and_gets_only_a_limit_that_applies(factor, cause, limit):
    descent = explore.descent(lambda w, X, y: factor * gradient(w, X, y))
    assert "not the gradient of the mean squared error" in words(descent) and cause in words(
        descent
    )
    if limit:
        assert number(descent, "stable below η = ") == limit
        assert "Diverg" in words(descent.set(eta=1.02 * limit))
        assert "Diverg" not in words(descent.set(eta=0.98 * limit))
    else:
        assert "Diverging" in words(descent) and "diverges above" not in labels(descent)


def test_a_gradient_that_is_no_multiple_gets_no_limit():
    descent = explore.descent(lambda w, X, y: gradient(w, X, y) + (6 * w[0], 0), eta=0.03, step=500)
    assert "in place of" in words(descent) and "stable" not in words(descent)
    assert "Not converged" in words(descent)


@pytest.mark.parametrize(
    ("values", "verdict"),
    [
        ({"step": 0}, "No step yet"),
        ({"step": 260}, "Not converged yet"),
        ({"step": 335}, "Not converged yet"),
        ({"step": 336}, "Converged"),
        ({"eta": 0.001}, "Crawling"),
        ({"eta": 1, "standardise": True}, "Bouncing"),
        ({"eta": 0.05}, "Diverging"),
        ({"eta": 2}, "Diverged"),
    ],
)
def test_every_descent_has_a_verdict(values, verdict):
    assert explore.descent(**values).frame().notes[0].startswith(verdict)


def test_without_spoilers_a_verdict_waits_until_it_is_reached():
    descent = explore.descent(step=0, spoilers=False)
    assert "0.0459" not in words(descent) + labels(descent)
    assert "diverges above 0.0459" in labels(descent.set(eta=0.05, step=5))
    training = explore.training(step=0, spoilers=False)
    assert "verdict" not in labels(training) and "ends" not in words(training)
    assert "verdict: converged" in labels(training.set(step=ends(training, "step")[1]))
    ascent = explore.ascent(gap=1, step=0, spoilers=False)
    assert "separated" not in words(ascent) and "separated" in words(ascent.set(step=500))


def test_what_is_no_probability_is_called_out():
    assert "outside 0 to 1" in words(explore.sigmoid_curve(lambda z: 1 / 1 + np.exp(-z), x=5))
    assert "not the sigmoid" in words(explore.sigmoid_curve(lambda z: 1 / (1 + np.exp(z))))
    assert "at most 1" in explore.likelihood(lambda p, y: p + y).frame().error


def test_a_score_of_zero_is_negative_as_by_hand():
    tied = {"w1": 0.1, "w2": 0.2, "b": -0.7}
    assert "2 of 12 wrong" not in words(explore.score(lambda w, x: w @ x > 0, **tied))
    assert "2 of 12 wrong" in words(explore.score(**tied))
    assert "Rounding in your function" in words(explore.score(lambda w, x: w @ x > 0, **tied))
    start = {"eta": 1, "w1": 1.5, "w2": -1, "step": 9}
    assert "converged after 4 updates" in words(explore.rotation(**start))
    yours = words(explore.rotation(lambda w, x, y, eta: w + eta * (y - (w @ x > 0)) * x, **start))
    assert "decided this tie" in yours and "converged" not in yours


def test_a_far_outlier_leaves_the_classes_separable():
    margin = explore.margin(data=D([[1, 0], [2, 1], [3, 0], [4, 1], [999999, 0]], [0, 0, 1, 1, 1]))
    assert "A line separates" in words(margin) and number(margin, "margin is ") > 0


def test_the_bound_can_be_checked_by_hand():
    margin = explore.margin()
    by_hand = (number(margin, r"= \(") / number(margin, r"\d / ")) ** 2
    assert by_hand == pytest.approx(number(margin, "≈ "), rel=1e-4)


@pytest.mark.parametrize("threshold", [0.01, 0.5, 0.9, 0.99])
def test_separated_classes_are_found_at_any_threshold(threshold):
    penguins = explore.threshold(data="penguins: Gentoo", threshold=threshold)
    assert "123 found, 0 missed, 0 false alarms, 219 cleared" in words(penguins)
    X = [(0, 0), (0, 1), (1, 0), (1, 0), (1, 1), (1, 1), (2, 0), (2, 1)]
    touching = explore.threshold(data=D(X, [0, 0, 0, 1, 0, 1, 1, 1]), threshold=threshold)
    assert (
        "4 found, 0 missed, 2 false" if threshold < 0.5 else "2 found, 2 missed, 0 false"
    ) in words(touching)


def test_a_rare_class_is_drawn_in_its_share_and_counted_in_full():
    rng = np.random.default_rng(0)
    y = rng.permutation(5000) < 50
    data = D(rng.normal(size=(5000, 2)) + 3 * y[:, None], y)
    ascent = explore.ascent(data=data)
    assert ascent.data.y.sum() == 4 and "4 of the 50 positives" in words(ascent)
    assert "separated" not in words(ascent) and "maximum of" in words(ascent)
    assert "run converged" not in words(explore.training(data=data))
    threshold = explore.threshold(data=data)
    assert number(threshold, "0.5: ") + number(threshold, "found, ") == 50


def test_a_value_off_the_scale_is_marked():
    assert "↓" in labels(explore.line(data=D([1, 2, 3], [1, 2, 3])))
    rest = explore.score(w1=3, w2=3, b=12).frame().layers[Layer.MOVING]
    assert not any(getattr(mark, "marker", None) and mark.marker[0] == "plus" for mark in rest)
    assert any(getattr(mark, "colour", "") == "#0072b2" for mark in rest)
