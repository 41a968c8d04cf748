"""What lesson 3 says holds for its own code, and on the explorers that its own cells make."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

import kddlib as kdd
from kddlib.models.inputs import with_dummy
from tests.explore.hands import number, words
from tests.notebooks.claims import Claims, listed
from tests.notebooks.lessons import Lesson, lesson

GIVENS = {"l3-aims": "50 10 12 18", "l3-further": "90", "l3-25": "1986", "l3-elsewhere": "31"}
claim = Claims(3, GIVENS | {"l3-03": "25"})
OURS, STEEPER = np.array([0.5, -2.5]), np.array([1, -4.5])


def figure(cell):
    return lesson(3).figure(cell)


def passing(hours, w=OURS):
    return lesson(3).defined.sigmoid(w[0] * hours + w[1])


def climb(data, eta, steps):
    """The path of the lesson's own `ascend`."""
    X = with_dummy(data.X)
    return np.array([lesson(3).defined.ascend(X, data.y, eta, count) for count in steps])


def confusion(rows, threshold):
    """True positives, false negatives, false positives and true negatives."""
    training = lesson(3).defined.training
    called = kdd.logistic_regression(training.X, training.y).probability(rows.X) > threshold
    return [((rows.y == y) & (called == y_hat)).sum() for y in (1, 0) for y_hat in (1, 0)]


@claim
def scores_and_probabilities():
    for cell in ("l3-first", "l3-06", "l3-odds", "l3-three", "l3-11"):
        assert [figure(cell).values[name] for name in "wb"] == OURS.tolist()
    seven, two, five = passing(np.array([7, 2, 5]))
    yield "l3-first-text", f"{seven:.2f} {100 * seven:.0f} 100 {two:.2f} {five}"
    yield "l3-03", f"{np.e:.2f}"
    yield "l3-05", f"{five} {listed(*OURS, -OURS[1])} {seven:.2f}"
    yield "l3-predict-double", listed(passing(5, 2 * OURS), 2 * 5)
    yield "l3-07", f"{seven:.2f} {passing(7, 2 * OURS):.2f}"
    yield "l3-31", f"{seven:.2f}"


@claim
def odds():
    rows = [f"{p:.3f} {1 - p:.3f} {p / (1 - p):.2f}" for p in passing(np.array([6, 7]))]
    yield "l3-odds-text", f"{passing(5)} {' '.join(rows)} {np.exp(OURS[0]):.2f}"


@claim
def three_probabilities_and_their_product():
    cells, students = lesson(3).defined, kdd.datasets.study_hours()
    everyone = {*zip(students.X[:, 0], students.y, strict=True)}
    assert {*zip(cells.hours, cells.passed, strict=True)} < everyone
    p = passing(cells.hours)
    bars, other = (cells.chance(passing(cells.hours, w), cells.passed) for w in (OURS, STEEPER))
    assert f"{bars.prod():.2f}" in words(figure("l3-three"))
    yield "l3-08", listed(*np.column_stack([p, bars]).ravel(), decimals=2)
    yield "l3-product", listed(*bars, bars.prod(), *other, other.prod(), decimals=2)
    logs = f"{np.log(bars).sum():.1f} {1 - np.log(1 + np.e):.2f} {bars[2]:.2f}"
    yield "l3-16", f"{listed(*bars, decimals=2)} {logs}"


@claim
def the_likelihood_rises_and_falls():
    data, likelihood = figure("l3-11").data, lesson(3).defined.likelihood
    products = [likelihood([w, -5 * w], with_dummy(data.X), data.y) for w in (0.5, 1, 2.5)]
    fit = kdd.logistic_regression(data.X, data.y)
    assert products[2] < products[0] < products[1] and (fit.predict(data.X) != data.y).sum() == 2
    yield "l3-10", f"{products[0]:.2g}"
    yield "l3-predict-steeper", listed(passing(5))
    yield "l3-steeper-shows", " ".join(f"{each:.2g}" for each in products)
    yield "l3-steeper-shows", listed(*fit.weights, decimals=1)


@claim
def products_underflow_where_logs_do_not():
    cells = lesson(3).defined
    many = cells.many_X, cells.many_y
    assert [cells.likelihood(w, *many) for w in (OURS, STEEPER)] == [0, 0]
    yield "l3-13", f"{len(cells.many_y) // 3} {len(cells.many_y):,}"
    yield "l3-13", listed(*OURS, *STEEPER)
    yield "l3-general", listed(*OURS)
    yield "l3-maximum", listed(*(round(cells.log_likelihood(w, *many)) for w in (STEEPER, OURS)))


@claim
def one_step_by_hand():
    cells = lesson(3).defined
    errors = cells.passed - cells.sigmoid(0)
    table = np.column_stack([errors, errors[:, None] * cells.X])
    gradient = cells.gradient(np.zeros(2), cells.X, cells.passed)
    yield "l3-18", f"{listed(*table.ravel(), *errors @ cells.X)} {listed(*gradient, decimals=2)}"
    yield "l3-step-text", listed(0.3, *cells.ascend(cells.X, cells.passed, 0.3, 1))


@claim
def steps_shorten_near_the_top():
    explorer = figure("l3-hill")
    scaled = explorer.data.standardised()
    path = climb(scaled, 3, range(30))[:, 0]
    assert path[1] > 0 and (np.diff(path, 2) < 0).all()
    ordinary = kdd.logistic_regression(explorer.data.X, explorer.data.y).weights
    top = kdd.logistic_regression(scaled.X, scaled.y).weights
    assert abs(top[1]) < 0.005
    yield "l3-hill-text", f"{listed(*ordinary, top[0], decimals=1)} {kdd.sigmoid(0):g}"
    yield "l3-hill-shows", listed(explorer.cue("#set:step=end").values["step"])
    first, *rest = climb(scaled, 15, range(1, 6))[:, 0]
    assert first > 1.5 * path[-1] and (np.diff([first, *rest]) < 0).all()
    assert explorer.cue("#play:eta=15").values["step"] < 40
    sharper = figure("l3-challenger-hill")
    assert sharper.cue("#play:").values["step"] < sharper.cue("#play:eta=15").values["step"] == 500


@claim
def challenger():
    flights, explorer = lesson(3).defined.flights, figure("l3-28")
    fit, x = kdd.logistic_regression(flights.X, flights.y), flights.X[:, 0]
    assert_allclose([explorer.values["w"], explorer.values["b"]], fit.weights, atol=1e-4)
    warm, cold = fit.probability([[70], [31]])
    odds, ratio = warm / (1 - warm), np.exp(-fit.w[0])
    yield "l3-25", listed(len(flights))
    yield "l3-20", f"500 {x.std():.1f}"
    assert "steps=500" in lesson(3).source("l3-26")
    warm_day = f"{(70 - 32) / 1.8:.0f} {warm:.2f} {1 - warm:.2f} {odds:.1f}"
    yield "l3-27", f"{fit.w[0]:.4f} {-fit.w[0]:.4f} {ratio:.2f} {warm_day}"
    assert round(odds * (1 + 39 * (ratio - 1))) == 3
    by_hand = round(round(odds, 1) * round(ratio, 2) ** 39, -2)
    assert cold / (1 - cold) == pytest.approx(by_hand, rel=0.03)
    options = f"{odds * ratio * 39:.0f} {odds:.1f} {ratio:.2f} {by_hand:,.0f}"
    yield "l3-predict-odds", f"{70 - 31} 70 {options}"
    assert flights.y[x < 65].tolist() == [1] * 4
    yield "l3-29", f"{cold:.4f} {x.min():g} 31 65"


@claim
def overlapping_classes_settle_and_separated_ones_do_not():
    explorer = figure("l3-23")
    assert explorer.cue("#play:").values["step"] < 500
    levels = re.findall(r"'p = ([\d.]+)'", str(explorer.frame().layers))
    yield "l3-22", " ".join(sorted({*levels, "0.5"}))
    apart = explorer.set(gap=1).data
    assert kdd.logistic_regression(apart.X, apart.y).status == "separated"
    lengths = np.linalg.norm(climb(apart, 2, (100, 400, 500))[:, :2], axis=1)
    assert (np.diff(lengths) > 0.2).all()


@claim
def a_penalty_stops_w_and_hardly_moves_the_boundary():
    explorer, gradient = figure("l3-penalty"), lesson(3).defined.gradient
    X, y, steps = with_dummy(explorer.data.X), explorer.data.y, explorer.values["step"]
    free, w = climb(explorer.data, 5, [steps])[0], np.zeros(3)
    for _ in range(500):
        w = w + 5 * (gradient(w, X, y) - 0.01 * w * (1, 1, 0))
    assert_allclose(w / np.linalg.norm(w[:2]), free / np.linalg.norm(free[:2]), atol=0.15)
    assert f"({w[0]:.2f}, {w[1]:.2f}," in words(explorer.set(penalty=0.01))
    yield "l3-penalty-text", f"{steps} {np.linalg.norm(w[:2]):.1f}"


@claim
def the_confusion_matrix_and_its_measures():
    cells = lesson(3).defined
    high, middle, low = (confusion(cells.training, each) for each in (0.8, 0.5, 0.2))
    assert high[1] > middle[1] > low[1] == 0 and high[2] < middle[2] < low[2]
    yield "l3-31", listed(len(cells.patients), len(cells.training), len(cells.held_out))
    yield "l3-threshold-text", listed(len(cells.training), *middle)
    yield "l3-threshold-shows", listed(middle[1], low[1], middle[2], low[2])
    found, missed, alarms, cleared = middle
    measures = f"{found / (found + alarms):.2f} {found / (found + missed):.2f}"
    yield "l3-held-out-text", f"{listed(*middle, 40)} {(found + cleared) / 40:.2f} {measures}"
    assert all(each in words(figure("l3-held-out")) for each in measures.split())
    yield "l3-held-out-text", f"{low[0]} {low[0] + low[2]} {low[0] / (low[0] + low[2]):.2f}"
    found, missed, alarms, _ = confusion(cells.held_out, 0.2)
    later = f"{found / (found + missed):.2f} {low[2]} {alarms} {found / (found + alarms):.2f}"
    yield "l3-predict-held-out", f"0.2 {low[0]} {found} {found + missed} {later}"


@claim
def the_area_under_the_roc_curve():
    explorer = figure("l3-32")
    areas = [number(explorer.set(gap=gap), "AUC[ =is]+") for gap in (-2, -1, 0.5)]
    assert 0.5 < areas[0] < areas[1] < areas[2] == 1
    rng = np.random.default_rng(0)
    yield "l3-roc", f"{(rng.random(9999) > rng.random(9999)).mean():.1f}"


@pytest.mark.parametrize("each", claim, ids=lambda each: each.__name__)
def test_claim(each):
    claim.check(each)


def test_no_number_is_left_untested():
    assert not claim.untested()


def test_a_test_set_usually_fares_worse():
    def extra_mistakes(parts):
        fit = kdd.logistic_regression(parts[0].X, parts[0].y)
        return np.diff([(fit.predict(part.X) != part.y).sum() for part in parts])

    patients = lesson(3).defined.patients
    assert np.mean([extra_mistakes(patients.split(0.5, seed)) for seed in range(50)]) > 0


def test_the_function_left_to_write_opens_its_figure_once_it_is_written():
    assert not lesson(3).displayed
    (explorer,) = Lesson(3, ("return ...", "return p > threshold")).displayed
    assert words(explorer) == words(figure("l3-patients"))


def test_a_far_point_fools_only_least_squares():
    explorer = figure("l3-38")
    assert words(explorer).count("gets 0 of") == 3 and explorer.data.X.sum(axis=1).argmax() == 5
    explorer.cue("#set:point6=10.5;10.5")
    assert number(explorer, "Least squares gets ") >= 2 and words(explorer).count("gets 0 of") == 2
