"""What each lesson says about a picture holds on the explorer that its own cell makes."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

import kddlib as kdd
from kddlib.explore.descent import landscape
from kddlib.explore.sigmoid_curve import SCALES
from tests.explore.hands import drag, ends, words
from tests.notebooks.lessons import lesson


def number(explorer, before):
    """The number that follows the pattern `before` under the plot."""
    found = re.search(before + r"(−?\d[\d,]*\.?\d*)", words(explorer))
    return float(found[1].replace("−", "-").replace(",", ""))


def line_of(explorer):
    return kdd.least_squares(explorer.data.X, explorer.data.y)


def test_the_best_line_by_hand():
    explorer = lesson(1).explorer(".line(").set(w=2, b=3)
    assert "−1.00, 1.00, 1.00, −1.00" in words(explorer)
    assert number(explorer, "L = ") == number(explorer, "least-squares line has loss ") == 4


def test_descent_crawls_bounces_and_diverges():
    explorer = lesson(1).explorer("descent")
    assert lesson(1).says("Above 0.0459") and "stable below η = 0.0459" in words(explorer)
    slopes = [number(explorer.set(step=step), "has w = ") for step in range(5)]
    assert np.sign(np.diff(slopes)).tolist() == [1, -1, 1, -1]
    assert "Converged" in words(explorer.set(step=500))
    assert "Converged" not in words(explorer.set(eta=0.001))
    assert "Diverging" in words(explorer.set(eta=0.05))


def test_standardising_makes_a_bowl():
    explorer = lesson(1).explorer("descent")
    assert np.linalg.cond(landscape(explorer.data, False).shape) > 9
    assert_allclose(landscape(explorer.data, True).shape, np.eye(2), atol=1e-12)
    assert "Converged" in words(explorer.set(standardise=True, eta=0.5, step=1))
    assert "w = 2.00, b = 3.00" in words(explorer.set(eta=0.96, step=500))
    assert "Converged" in words(explorer.set(data="houses"))
    assert "Diverged" in words(explorer.set(standardise=False, eta=0.0001))


def test_leverage():
    before = line_of(lesson(1).explorer("best_line"))
    x = lesson(1).explorer("best_line").data.X[:, 0]
    row = int(np.abs(x - x.mean()).argmin())
    middle = line_of(drag(lesson(1).explorer("best_line"), row, (x[row], -12)))
    corner = line_of(drag(lesson(1).explorer("best_line"), row, (14, -12)))
    assert middle.w == pytest.approx(before.w, rel=0.03) and middle.b < before.b - 0.5
    assert corner.w < before.w / 2


def test_units_change_w_and_no_prediction():
    explorer, slopes, prices = lesson(1).explorer("square feet"), [], set()
    for units in ["square feet", "square metres", "standardised"]:
        slopes.append(line_of(explorer.set(data=f"houses, {units}")).w[0])
        prices.add(explorer.frame().formulas[1].split("= ")[-1])
    assert len(prices) == 1 and slopes == sorted(slopes)
    assert lesson(1).says(f"becomes {slopes[1] / slopes[0]:.2f} times")


def test_wage_weights():
    raw, scaled = lesson(1).defined.raw.w, lesson(1).defined.scaled.w
    assert lesson(1).says(f"{raw[0]:.0f} cents", f"raw weight, {raw[2]:.0f}")
    assert (raw.argmax(), scaled.argmax()) == (2, 0)


def test_anscombe():
    explorer, residuals = lesson(1).explorer("Anscombe"), {}
    for k in (1, 2, 3, 4):
        assert "ŷ = 0.50 · x + 3.00" in words(explorer.set(data=f"Anscombe {k}"))
        assert number(explorer, "L = ") == pytest.approx(13.76, abs=0.03)
        x = explorer.data.X[:, 0]
        residuals[k] = x, explorer.data.y - line_of(explorer).predict(x)
    assert (
        np.polyfit(*residuals[2], 2, full=True)[1]
        < 0.001
        < np.polyfit(*residuals[1], 2, full=True)[1]
    )
    x, rest = residuals[3]
    assert np.polyfit(x[rest < 3], rest[rest < 3], 1, full=True)[1] < 0.001
    assert sorted(residuals[4][0]) == [8] * 10 + [19]


def test_held_out_error_is_the_honest_one():
    explorer = lesson(1).explorer("held_out")

    def errors(**state):
        return number(explorer.set(**state), r"n\) = "), number(explorer, "training rows, +")

    training, held_out = zip(*(errors(attributes=k) for k in range(1, 13)), strict=True)
    assert explorer.values["rows"] == 15 and list(training) == sorted(training, reverse=True)
    assert held_out[-1] > max(10 * training[-1], held_out[0])
    assert np.ptp(errors(rows=300)) < (held_out[-1] - training[-1]) / 4


def test_the_score_explorers_answer():
    assert "0 of 12 wrong" in words(lesson(2).explorer("score").set(w1=1, w2=1, b=-7))


def test_rotation():
    explorer = lesson(2).explorer("rotation")
    panel = explorer.frame().editable[0]
    assert panel.scale[0] == pytest.approx(panel.scale[1])
    for part in [
        "w ← (2.20, 0.90) + 0.40 · (−1.80, 1.10) = (1.48, 1.34)",
        "gets x₁, x₈ wrong",
        "from 22° to 42°. Fixed: x₈. Broke: none. Wrong now: x₁.",
    ]:
        assert part in words(explorer)
    assert "to 67°. Fixed: x₁. Broke: none. Wrong now: none" in words(explorer.set(step=2))
    assert "Fixed: x₁, x₈. Broke: x₃, x₄, x₁₀." in words(explorer.set(step=1, eta=2))


@pytest.mark.parametrize(
    ("state", "verdict"),
    [
        ({}, "converged"),
        ({"data": "AND"}, "converged"),
        ({"data": "AND", "epochs": 5}, "out of epochs"),
        ({"data": "XOR"}, "cycling"),
        ({"data": "penguins: Gentoo"}, "converged"),
        ({"data": "penguins: Chinstrap"}, "out of epochs"),
        ({"gap": -1, "epochs": 100}, "out of epochs"),
    ],
)
def test_verdicts(state, verdict):
    assert verdict in words(lesson(2).explorer("training").set(**state))


def test_order_changes_the_final_line():
    explorer = lesson(2).explorer("training")
    assert len({explorer.set(order=order).frame().description for order in range(6)}) == 6


@pytest.mark.parametrize("row", [0, 2, 4])
def test_a_stray_point_never_settles_and_the_best_weights_rescue_it(row):
    explorer = drag(lesson(2).explorer("keep_best"), row, (-1.2, 0))
    assert "out of epochs" in words(explorer) and number(explorer, "Best so far: ") <= 2
    steps = range(ends(explorer.controls["step"])[1] // 2, 0, -1)
    assert np.median([number(explorer.set(step=step), "Wrong now: ") for step in steps]) >= 3


def test_eta_matters_only_from_a_guess():
    explorer = lesson(2).explorer("two_rates")
    for eta in (0.01, 0.1, 0.37, 10):
        assert "the same mistakes" in words(explorer.set(eta=eta, other_eta=1))
    assert "the same mistakes" in words(explorer.set(data="AND", eta=0.1))
    assert "part at update" in words(explorer.set(data="generated", start="a guess"))


def test_the_bound_rises_and_holds_but_the_count_does_not_always_rise():
    explorer, bounds, counts = lesson(2).explorer("margin"), [], {}
    for _, gap in reversed(explorer.controls["gap"].options):
        bounds.append(number(explorer.set(gap=gap), r"allows "))
        counts[gap] = number(explorer, "≥ ")
        assert counts[gap] <= bounds[-1]
    assert bounds == sorted(bounds) and counts[0.1] > counts[0.02] > counts[2]
    assert lesson(2).says(f"{counts[0.1]:.0f} at gap 0.1 and {counts[0.02]:.0f} at gap 0.02")


def test_score_odds_and_probability():
    explorer = lesson(3).explorer("sigmoid_curve").set(w=1, b=0, x=0)
    assert "odds are 1.00 and the probability is 0.50" in words(explorer)
    assert "odds are 2.72 and the probability is 0.73" in words(explorer.set(x=1))
    assert np.diff(kdd.sigmoid([0, 1, 4, 5])).round(2)[::2].tolist() == [0.23, 0.01]
    for z, text in SCALES["odds"]:
        assert np.exp(z) == pytest.approx(float(text))
    for z, text in SCALES["probability"]:
        assert kdd.sigmoid(z) == pytest.approx(float(text))


def test_the_likelihood_peaks_where_the_lesson_says():
    explorer = lesson(3).explorer("likelihood")
    fit = kdd.logistic_regression(explorer.data.X, explorer.data.y)
    assert lesson(3).says(f"$w = {fit.w[0]:.1f}$, $b = {fit.b:.1f}$")
    best, shortest = (number(explorer.set(w=1, b=-5), at) for at in ("likelihood is ", "bar is "))
    assert number(explorer.set(w=2.5, b=-12.5), "bar is ") < shortest / 2
    assert number(explorer, "likelihood is ") < best
    assert np.prod(lesson(3).defined.chances) == 0


def test_ascent_climbs_crawls_and_overshoots():
    explorer = lesson(3).explorer("ascent")
    heights = [number(explorer.set(step=step), "ℓ / n = ") for step in (0, 10, 60, 500)]
    assert heights == sorted(heights) and heights[0] == -0.69
    assert heights[-1] == number(explorer, "maximum of ℓ / n is ")
    assert number(explorer.set(eta=0.01, step=60), "ℓ / n = ") < heights[1]
    assert "downhill" in words(explorer.set(eta=20))


def test_separation_runs_away_and_a_penalty_stops_it():
    assert "grows for ever" in words(lesson(3).explorer("ascent").set(eta=5, gap=0.5))
    explorer = lesson(3).explorer("penalty")

    def sizes():
        return [number(explorer.set(step=step), "‖w‖ = ") for step in (100, 400, 500)]

    assert "grows for ever" in words(explorer) and (np.diff(sizes()) > 0.2).all()
    explorer.set(penalty=0.01)
    assert np.ptp(sizes()) == 0 and lesson(3).says(f"at about {sizes()[0]:.1f}")
    w = [
        float(v.replace("−", "-")) for v in re.findall(r"−?\d\.\d\d", explorer.frame().description)
    ]
    assert ((explorer.data.X @ w[:2] + w[2] > 0) == explorer.data.y).all()


def test_challenger():
    explorer = lesson(3).explorer("flights")
    assert number(explorer, "probability is ") == 0.23
    assert number(explorer.set(x=31), "probability is ") == 0.9996
    x, y = explorer.data.X[:, 0], explorer.data.y
    assert x.min() == 53 and y[x < 65].tolist() == [1] * 4 and round(np.exp(0.2322), 2) == 1.26


def test_a_lower_threshold_finds_more_and_alarms_more():
    explorer = lesson(3).explorer("threshold")

    def rates(**state):
        explorer.set(**state)
        return np.array([number(explorer, f"{name}: [^=]*= ") for name in ("found", "alarm rate")])

    assert (rates(threshold=0.2) > rates(threshold=0.5)).all()
    assert rates(gap=1).tolist() == [1, 0]


def test_a_far_point_fools_only_least_squares():
    explorer = lesson(3).explorer("three_models")
    assert words(explorer).count("gets 0 of") == 3
    drag(explorer, int(explorer.data.X.sum(axis=1).argmax()), (10.5, 10.5))
    assert number(explorer, "Least squares gets ") >= 2 and words(explorer).count("gets 0 of") == 2
