"""What each lesson says about a picture holds on the explorer that its own cell makes."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import kddlib as kdd
from kddlib.models.inputs import with_dummy
from tests.explore.hands import drag, number, words
from tests.notebooks.lessons import Lesson, lesson


def line_of(explorer):
    return kdd.least_squares(explorer.data.X, explorer.data.y)


def along(explorer, before, steps):
    return np.array([number(explorer.set(step=step), before) for step in steps])


def test_the_right_slope_alone_raises_the_loss():
    explorer = lesson(1).explorer(".line(")
    flat, tilted = number(explorer, "L = "), number(explorer.set(w=2), "L = ")
    assert lesson(1).says(f"from {flat:.0f} to {tilted:.0f}") and flat < tilted
    assert "−1.00, 1.00, 1.00, −1.00" in words(explorer.set(b=3))
    assert number(explorer, "L = ") == number(explorer, "least-squares line has loss ") == 4


def test_the_worked_example_by_hand():
    x, y = lesson(1).defined.x, lesson(1).defined.y
    w = f"{x @ (y - y.mean()):.0f} / ({x @ x} - {x.sum() ** 2 / 4:.0f}) = 2"
    assert lesson(1).says(w, "b = ({} + {} + {} + {}) / 4 = 3".format(*y - 2 * x))


def test_one_step_by_hand_and_steps_that_are_too_long():
    cells, explorer = lesson(1).defined, lesson(1).explorer("parabola")
    start, nudged = (cells.loss(cells.y, cells.predict(w, 3, cells.x)) for w in (1, 1.001))
    assert lesson(1).says(
        f"$L = {start}$", f"falls by {start - nudged:.3f}", "(-168) \\approx 1.34"
    )
    assert "w ← 1.00 − 0.002 · (−168.00) = 1.34" in words(explorer)
    assert number(explorer.set(eta=0.006, step=1), "w = ") == pytest.approx(2, abs=0.03)
    assert "overshot" in words(explorer)
    assert "Diverging" not in words(explorer.set(eta=0.0119))
    assert "Diverging" in words(explorer.set(eta=0.012))
    assert lesson(1).says(f"to $w = {number(explorer.set(eta=0.013), 'w = ')}$")
    assert (np.diff(along(explorer, "L = ", range(4))) > 0).all()
    assert "Diverging" in words(explorer)


def test_descent_bounces_crawls_and_diverges():
    explorer = lesson(1).explorer("descent")
    assert np.sign(np.diff(along(explorer, "has w = ", range(5)))).tolist() == [1, -1, 1, -1]
    assert "Converged" not in words(explorer.set(step=335))
    assert "Converged" in words(explorer.set(step=336)) and lesson(1).says("takes 336 steps")
    assert "Crawling" in words(explorer.set(eta=0.001, step=500))
    assert "Diverging" not in words(explorer.set(eta=0.0458))
    assert "Diverging" in words(explorer.set(eta=0.046))
    assert lesson(1).says(f"Above {number(explorer, 'stable below η = ')}")
    X = lesson(1).defined.X
    assert lesson(1).says(f"the limit {1 / np.linalg.eigvalsh(X.T @ X).max():.5f}")


def test_standardising_makes_a_bowl():
    explorer = lesson(1).explorer('"standardise"')
    assert "Converged" in words(explorer.set(standardise=True, eta=0.5, step=1))
    assert "Converged" not in words(explorer.set(eta=0.1, step=24))
    assert "Converged" in words(explorer.set(step=48))
    for data in ("worked example", "generated", "wages", "houses"):
        assert "Converged" in words(explorer.set(data=data, eta=0.96, step=500))
    assert "Diverged" in words(explorer.set(standardise=False, eta=0.0001))


def test_units_change_w_and_no_prediction():
    explorer, slopes, prices = lesson(1).explorer("square feet"), [], set()
    for units in ["square feet", "square metres", "standardised"]:
        slopes.append(line_of(explorer.set(data=f"houses, {units}")).w[0])
        prices.add(explorer.frame().formulas[1].split()[-1])
    assert len(prices) == 1
    assert lesson(1).says(f"becomes {slopes[1] / slopes[0]:.2f} times")
    houses = lesson(1).defined.houses
    assert lesson(1).says(f"about {kdd.least_squares(houses.X, houses.y).w[0]:.0f} dollars")


def test_wage_weights():
    raw, scaled = lesson(1).defined.raw.w, lesson(1).defined.scaled.w
    assert lesson(1).says(f"{raw[0]:.0f} cents", f"raw weight, {raw[2]:.0f}")
    assert (raw.argmax(), scaled.argmax()) == (2, 0)


def test_an_outlier_loses_its_pull_under_absolute_error():
    explorer = lesson(1).explorer("absolute_error")
    squares, absolute = line_of(explorer).w[0], number(explorer, "has w = ")
    row = int(explorer.data.y.argmax())
    drag(explorer, row, (explorer.data.X[row, 0], -11))
    assert line_of(explorer).w[0] / squares == pytest.approx(0.5, abs=0.05)
    assert lesson(1).says("falls by about half")
    assert number(explorer, "has w = ") == pytest.approx(absolute, rel=0.12)


def test_descent_takes_the_same_loss():
    explorer = Lesson(1, ("best_line(loss", "descent(loss")).explorer("absolute_error")
    assert number(explorer.set(step=0), "Mean loss ") == np.abs(explorer.data.y).mean()


def test_anscombe():
    explorer = lesson(1).explorer("Anscombe")
    assert lesson(1).says(f"from {number(explorer, 'L = ')} to almost 0")
    for k in (1, 2, 3, 4):
        assert "w = 0.50, b = 3.00" in words(explorer.set(data=f"Anscombe {k}"))
    assert number(Lesson(1, ("[x]", "[x, x**2]")).explorer("Anscombe"), "L = ") < 0.001
    refusal = Lesson(1, ("[x]", "[x, 2 * x]")).explorer("Anscombe").frame()
    assert "feature 2" in refusal.error + " ".join(refusal.notes)


def test_overfitting():
    explorer = lesson(1).explorer("overfitting")
    line, cubic, wild = (number(explorer.set(degree=k), "training rows, +") for k in (1, 3, 11))
    assert lesson(1).says(f"is {wild}, against {line} for the line and {cubic} at degree 3")
    assert "0.00 on 12 training rows" in words(explorer)
    assert number(explorer.set(size=200), "training rows, +") < line


def test_the_sign_of_a_regression():
    explorer = lesson(2).explorer("sign_of_line")
    assert "z = 0.26 · x − 0.96" in words(explorer) and lesson(2).says("0.26 \\cdot 6 - 0.96")
    slope, boundary = number(explorer, "z = "), number(explorer, "x is above ")
    drag(explorer, (5.5, 0), (0, 0))
    assert number(explorer, "x is above ") < boundary - 0.3 and number(explorer, "z = ") > slope
    assert number(explorer, "Circled: ") > 0


def test_the_score_explorers_answer():
    explorer = lesson(2).explorer("score")
    assert "= 1.05" in words(explorer) and number(explorer, "Circled: ") > 0
    assert "0 of 12 wrong" in words(explorer.set(w1=1, w2=1, b=-7))


def test_an_addition_turns_w_toward_its_tuple():
    explorer = lesson(2).explorer("rotation")
    assert "gets x₁, x₈ wrong" in words(explorer)
    explorer.set(step=1)
    assert "w ← (2.20, 0.90) + 0.40 · (−1.80, 1.10) = (1.48, 1.34)" in words(explorer)
    assert "from 22° to 42°. Fixed: x₈. Broke: none. Wrong now: x₁." in words(explorer)
    before, after = np.array([[2.2, 0.9], [1.48, 1.34]]) @ explorer.data.X[0]
    assert lesson(2).says(f"from {before:.2f} to {after:.2f}")
    assert "to 67°. Fixed: x₁. Broke: none. Wrong now: none" in words(explorer.set(step=2))
    assert "Fixed: x₁, x₈. Broke: x₃, x₄, x₁₀." in words(explorer.set(step=1, eta=2))


def test_a_subtraction_turns_w_away():
    explorer = lesson(2).explorer("first=8").set(step=1)
    assert "(2.20, 0.90) − 0.40 · (1.10, −1.50)" in words(explorer)
    assert "from 22° to 40°. Fixed: x₈." in words(explorer)
    assert lesson(2).says(f"it scores {explorer.data.X[7] @ [2.2, 0.9]:.2f}")
    flipped = Lesson(2, ("w + eta", "w - eta")).explorer("first=8").set(step=1)
    assert "Fixed: none." in words(flipped)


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
    assert verdict in words(lesson(2).explorer("training").set(**state, step=10**6))


def test_order_changes_the_final_line():
    explorer = lesson(2).explorer("training").set(step=10**6)
    assert len({explorer.set(order=order).frame().description for order in range(6)}) == 6


def test_the_pocket_algorithm_is_one_keyword_away():
    explorer = Lesson(2, ("    step=0,\n", "    step=0,\n    keep_best=True,\n")).explorer(
        "training"
    )
    explorer.set(gap=-1, step=10**6)
    assert number(explorer, "Best so far: ") == along(explorer, "Wrong now: ", range(262)).min()


def test_eta_matters_only_from_a_guess():
    explorer = lesson(2).explorer("two_rates")
    assert "the same mistakes" in words(explorer.set(other_eta=1))
    assert "part at update" in words(explorer.set(start="a guess"))


@pytest.mark.parametrize("feature", ["", "x1 + x2", "x1 * x2", "x1**2"])
def test_only_the_product_solves_xor(feature):
    explorer = Lesson(2, ("[x1, x2]", f"[x1, x2, {feature}]")).explorer("XOR").set(step=10**6)
    assert ("converged" in words(explorer)) == (feature == "x1 * x2")


def test_the_bound_rises_and_holds_but_the_count_does_not_always_rise():
    explorer, bounds, counts = lesson(2).explorer("margin"), [], {}
    for gap in (2, 1, 0.5, 0.1, 0.02):
        bounds.append(number(explorer.set(gap=gap), r"allows "))
        counts[gap] = number(explorer, "≥ ")
        assert counts[gap] <= bounds[-1]
    assert bounds == sorted(bounds) and counts[0.1] > counts[0.02] > counts[2]
    assert lesson(2).says(f"{counts[0.1]:.0f} at gap 0.1 and {counts[0.02]:.0f} at gap 0.02")


def test_score_odds_and_probability():
    explorer = lesson(3).explorer("sigmoid_curve")
    assert "odds are 2.72 and the probability is 0.73" in words(explorer.set(x=7))
    assert "score is 0 at x = 5.00" in words(explorer)
    assert "odds are 1.00 and the probability is 0.50" in words(explorer.set(w=1, b=-5, x=5))
    p = [number(explorer.set(x=x), "probability is ") for x in (5, 6, 9, 10)]
    assert np.diff(p).round(2)[::2].tolist() == [0.23, 0.01]


def test_three_chances_and_their_product():
    cells, students = lesson(3).defined, kdd.datasets.study_hours()
    assert {*zip(cells.hours, cells.passed, strict=True)} < {
        *zip(students.X[:, 0], students.y, strict=True)
    }
    p = cells.sigmoid(cells.X @ [0.5, -2.5])
    chances = cells.chance(p, cells.passed)
    assert lesson(3).says(
        *(f"| {each:.2f} |" for each in p),
        "{:.2f} × {:.2f} × {:.2f} = {:.2f}".format(*chances, chances.prod()),
        f"\\approx {np.log(chances).sum():.1f}",
        f"1 − {p[1]:.2f} = {1 - p[1]:.2f}",
    )


def test_the_likelihood_rises_and_falls():
    explorer = lesson(3).explorer("likelihood")
    fit = kdd.logistic_regression(explorer.data.X, explorer.data.y)
    assert lesson(3).says(f"$w = {fit.w[0]:.1f}$, $b = {fit.b:.1f}$")
    assert (fit.predict(explorer.data.X) != explorer.data.y).sum() == 2
    heights = [number(explorer.set(w=w, b=-5 * w), "likelihood is ") for w in (0.5, 1, 2)]
    assert np.sign(np.diff(heights)).tolist() == [1, -1]


def test_products_underflow_where_logs_do_not():
    cells, curves = lesson(3).defined, [[0.5, -2.5], [1, -4.5]]
    assert [cells.likelihood(w, cells.many_X, cells.many_y) for w in curves] == [0, 0]
    first, second = (cells.log_likelihood(w, cells.many_X, cells.many_y) for w in curves)
    assert -np.inf < first < second


def test_steps_shorten_near_the_top():
    explorer = lesson(3).explorer("hill")
    strides = np.diff(along(explorer, "‖w‖ = ", range(0, 60, 10)))
    assert (np.diff(strides) < 0).all() and strides[-1] > 0
    assert "Converged" in words(explorer.set(step=500))
    assert "Converged" in words(explorer.set(eta=15))


def test_the_same_eta_is_too_large_for_challengers_sharper_hill():
    explorer = lesson(3).explorer("Challenger")
    assert "Converged" in words(explorer.set(step=500))
    assert "η is too large" in words(explorer.set(eta=15)) and "Converged" not in words(explorer)

    def sharpest_bend(data):
        X, p = with_dummy(data.standardised().X), kdd.logistic_regression(data.X, data.y)
        p = p.probability(data.X)
        return np.linalg.eigvalsh(X.T * (p * (1 - p)) @ X / len(X)).max()

    assert sharpest_bend(explorer.data) > sharpest_bend(kdd.datasets.study_hours())


def test_challenger():
    explorer = lesson(3).explorer("flights")
    assert_allclose(number(explorer, "odds are "), 0.3, atol=0.005)
    assert number(explorer, "probability is ") == 0.23
    assert number(explorer.set(x=31), "probability is ") == 0.9996
    assert number(explorer, "odds are ") == pytest.approx(2500, rel=0.03)
    x, y = explorer.data.X[:, 0], explorer.data.y
    assert x.min() == 53 and y[x < 65].tolist() == [1] * 4 and round(np.exp(0.2322), 2) == 1.26


def test_separation_runs_away_and_a_penalty_stops_it():
    explorer = lesson(3).explorer("ascent")
    assert np.ptp(along(explorer, "‖w‖ = ", (400, 500))) < 0.1
    explorer.set(gap=1)
    assert (np.diff(along(explorer, "‖w‖ = ", (100, 400, 500))) > 0.2).all()
    assert "grows for ever" in words(explorer)
    sizes = along(explorer.set(penalty=0.01), "‖w‖ = ", (300, 400, 500))
    assert np.ptp(sizes) == 0 and lesson(3).says(f"at about {sizes[0]:.1f}")


def test_a_lower_threshold_finds_more_and_alarms_more():
    explorer = lesson(3).explorer("threshold")

    def rates(threshold):
        explorer.set(threshold=threshold)
        return [number(explorer, f"{name}: [^=]*= ") for name in ("found", "alarm rate")]

    assert (np.diff([rates(0.8), rates(0.5), rates(0.2)], axis=0) > 0).all()


def test_a_far_point_fools_only_least_squares():
    explorer = lesson(3).explorer("three_models")
    assert words(explorer).count("gets 0 of") == 3
    drag(explorer, int(explorer.data.X.sum(axis=1).argmax()), (10.5, 10.5))
    assert number(explorer, "Least squares gets ") >= 2 and words(explorer).count("gets 0 of") == 2
