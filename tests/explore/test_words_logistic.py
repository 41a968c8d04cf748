"""What the logistic explorers say, in cases where it was once false."""

import re

import numpy as np
import pytest
from scipy.optimize import minimize

import kddlib as kdd
from kddlib.models.logistic import gradient, log_likelihood
from tests.explore.geometry import panels
from tests.explore.hands import STRICT, number, request, words

pytestmark = STRICT
D, explore = kdd.Dataset, kdd.explore


def summed(w, X, y):
    return log_likelihood(X @ w, y)


@pytest.mark.parametrize("scale", [1, 0.5, 1 / 12, 1 / 24])
def test_a_scaled_log_likelihood_with_its_true_gradient_gets_no_complaint(scale):
    explorer = explore.hill(
        lambda w, X, y: scale * len(y) * gradient(w, X, y),
        log_likelihood=lambda w, X, y: scale * summed(w, X, y),
        eta=0.25 / scale,
    )
    assert number(explorer, "Your ℓ is ") == round(scale * 12 * np.log(0.5), 2)
    said = words(explorer.set(step=500))
    assert "Converged" in said and "not the" not in said
    assert number(explorer, "maximum is ") == pytest.approx(scale * -4.07, abs=0.006)


def test_a_sum_may_go_with_the_gradient_of_the_mean_but_not_with_a_wrong_one():
    assert "not the" not in words(explore.hill(gradient, log_likelihood=summed))
    flipped = explore.hill(lambda w, X, y: -gradient(w, X, y), log_likelihood=summed, step=3)
    assert "summed / n: its sign is flipped" in words(flipped)
    assert "go downhill." in words(flipped) and "so large" not in words(flipped)


def test_a_students_own_hill_has_its_own_top():
    def penalised(w, X, y):
        return summed(w, X, y) / len(y) - 0.05 * w[0] ** 2

    def slope(w, X, y):
        return gradient(w, X, y) - (0.1 * w[0], 0)

    separated = D([1, 2, 3, 5, 9], [0, 0, 0, 1, 1])
    explorer = explore.hill(slope, log_likelihood=penalised, data=separated, step=500)
    X = np.c_[separated.standardised().X, np.ones(5)]
    top = minimize(lambda w: -penalised(w, X, separated.y), [0, 0]).x
    ground = panels(explorer)[1]
    assert ground.near(ground.markers("ring"), [top])
    assert "Converged" in words(explorer) and "no maximum" not in words(explorer)
    assert "no maximum" in words(explore.hill(log_likelihood=summed, data=separated))
    upside_down = explore.hill(log_likelihood=lambda w, X, y: -summed(w, X, y))
    assert "maximum" not in words(upside_down) and not len(panels(upside_down)[1].markers("ring"))


def test_a_log_likelihood_that_overflows_far_from_the_top_still_gives_its_hill():
    def plain(w, X, y):
        p = 1 / (1 + np.exp(-X @ w))
        return np.sum(y * np.log(p) + (1 - y) * np.log(1 - p))

    raw = explore.hill(log_likelihood=plain, data="Challenger", standardise=False, step=5)
    assert number(raw, "maximum is ") == -10.16 and len(panels(raw)[1].areas()) > 4
    separated = explore.hill(log_likelihood=plain, data=D([1, 2, 3, 4, 90], [0, 0, 1, 1, 1]))
    assert "no maximum" in words(separated)
    assert "returned nothing" in explore.hill(log_likelihood=lambda w, X, y: None).frame().error


def test_a_run_that_jumps_to_and_fro_is_said_to_bounce():
    explorer = explore.hill(data="Challenger", eta=15)
    for step in (2, 50, 51, 499, 500):
        assert "Bouncing" in words(explorer.set(step=step))
    assert "Bouncing" not in words(explorer.set(eta=1, step=20))
    # In raw units it takes several steps one way, and then one long one back.
    explorer.set(standardise=False)
    assert all("Bouncing" in words(explorer.set(step=step)) for step in range(25, 35))
    # This run overshoots at first, and still gets there.
    said = words(explore.hill(eta=15, step=500))
    assert "Converged" in said and "Bouncing" not in said


@pytest.mark.parametrize("name", ["hill", "ascent"])
def test_eta_shows_before_the_first_step(name):
    explorer = getattr(explore, name)(step=0)
    pictures = [explorer.set(eta=eta).frame().layers for eta in (0.01, 0.1, 1, 10, 20)]
    assert len({str(picture) for picture in pictures}) == 5


@pytest.mark.parametrize(
    ("name", "values"), [("hill", {}), ("ascent", {"gap": 1, "penalty": 0.01})]
)
def test_a_run_ends_where_it_converges(name, values):
    explorer = getattr(explore, name)(eta=2, step=500, **values)
    last = explorer.values["step"]
    assert last < 500 and "Converged" in words(explorer)
    assert "Converged" not in words(explorer.set(step=last - 1))


@pytest.mark.parametrize("name", ["hill", "ascent"])
def test_a_setting_that_the_gradient_reads_changes_the_whole_run(name):
    settings = {"lam": 0}

    def pulled(w, X, y):
        return gradient(w, X, y) - settings["lam"] * w

    explorer = getattr(explore, name)(pulled, step=5)
    request(explorer, hurried=True)
    settings["lam"] = 0.5
    assert words(explorer.set(step=10)) == words(getattr(explore, name)(pulled, step=10))


def test_a_run_that_only_passes_the_top_is_not_cut_short():
    rng = np.random.default_rng(0)

    def noisy(w, X, y):
        return gradient(w, X, y) + rng.normal(size=2) / 2000

    # The first crosses the top, at w = 2.776 and b = 0, on its hundredth step.
    for slope in (lambda w, X, y: [0.00555, 0], noisy):
        explorer = explore.hill(slope, eta=5, step=500)
        assert explorer.values["step"] == 500 and "Converged" not in words(explorer)


def test_without_spoilers_separation_waits_until_it_is_seen():
    ascent = explore.ascent(gap=1, step=0, spoilers=False)
    assert "separated" not in words(ascent) and "separated" in words(ascent.set(step=500))


def test_what_is_no_probability_is_called_out():
    assert "outside 0 to 1" in words(explore.sigmoid_curve(lambda z: 1 / 1 + np.exp(-z), x=5))
    assert "not the sigmoid" in words(explore.sigmoid_curve(lambda z: 1 / (1 + np.exp(z))))
    assert "outside 0 to 1" in explore.likelihood(lambda p, y: p + y).frame().error
    assert "not the true classes'" in words(explore.likelihood(chance=lambda p, y: p))


def test_a_students_decisions_are_the_ones_counted():
    right = explore.threshold(lambda p, threshold: p > threshold, threshold=0.3)
    assert words(right) == words(explore.threshold(threshold=0.3))
    always = words(explore.threshold(lambda p, threshold: p > 0))
    assert "TP = 30, FN = 0, FP = 30" in always and "differ from the shading" in always
    assert "1 or 0" in explore.threshold(lambda p, threshold: p).frame().error


@pytest.mark.parametrize("threshold", [0.01, 0.5, 0.9, 0.99])
def test_separated_classes_are_found_at_any_threshold(threshold):
    penguins = explore.threshold(data="penguins: Gentoo", threshold=threshold)
    assert "TP = 123, FN = 0, FP = 0, TN = 219" in words(penguins)
    X = [(0, 0), (0, 1), (1, 0), (1, 0), (1, 1), (1, 1), (2, 0), (2, 1)]
    touching = explore.threshold(data=D(X, [0, 0, 0, 1, 0, 1, 1, 1]), threshold=threshold)
    counts = "TP = 4, FN = 0, FP = 2" if threshold < 0.5 else "TP = 2, FN = 2, FP = 0"
    assert counts in words(touching)


def test_ties_do_not_stop_the_three_models_from_separating():
    data = D([[0, 2], [3, 0], [0, 1], [1, 2], [3, 2], [1, 2]], [1, 0, 0, 0, 0, 0])
    said = words(explore.three_models(data=data))
    assert "perceptron has converged." in said and "perceptron 0,  logistic regression 0" in said


def test_a_rare_class_is_drawn_in_its_share_and_counted_in_full():
    rng = np.random.default_rng(0)
    y = rng.permutation(6000) < 60
    data = D(rng.normal(size=(6000, 2)) + 3 * y[:, None], y)
    ascent = explore.ascent(data=data)
    assert ascent.data.y.sum() == 4 and "4 of the 60 positives" in words(ascent)
    assert "separated" not in words(ascent) and "5,000 of the rows" in words(ascent)
    assert number(ascent, "ℓ / n is ") < number(ascent, "maximum is ")
    threshold = explore.threshold(data=data)
    assert number(threshold, "TP = ") + number(threshold, "FN = ") == 60


@pytest.mark.parametrize(("name", "columns"), [("ascent", slice(2)), ("hill", slice(1))])
def test_a_climb_that_looks_level_is_called_unfinished_and_gives_the_finished_fit(name, columns):
    birds = kdd.datasets.penguins(separable=False)
    data = D(birds.X[:, columns], birds.y)
    explorer = getattr(explore, name)(data=data, step=60)
    w = kdd.logistic_regression(data.X, data.y).w[0]
    assert "Not converged yet" in words(explorer)
    assert number(explorer, "ℓ / n is ") < number(explorer, "maximum is ")
    assert number(explorer, r"finished fit has w = \(?") == pytest.approx(w, rel=1e-3)
    assert number(explorer, r"own units, w = \(?") < 0.9 * w
    said = words(explore.hill(data=D(birds.X[:, 0], birds.y), eta=20, step=500))
    assert "Converged" in said and "Not converged" not in said and "finished" not in said


def test_the_plain_forms_leave_out_what_comes_later():
    plain = explore.sigmoid_curve(plain=True, w=1, b=-5, x=7)
    shown = words(plain) + " ".join(panels(plain)[0].texts())
    assert "p = 0.88" in shown and not re.search("score|odds|σ|z =", shown)
    three = explore.likelihood(data=D([2, 5, 8], [0, 1, 1]), w=0.5, b=-2, log=False)
    assert [*panels(three)[0].texts()] == ["1 − p = 0.73", "0.62", "0.88"]
    assert not re.search("ℓ|log", words(three))


def test_a_precision_without_predicted_positives_has_no_value():
    never = explore.threshold(lambda p, threshold: p > 2, measures=True)
    assert "precision = 0 / (0 + 0), which has no value" in never.frame().formulas
