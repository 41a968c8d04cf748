"""What lesson 1 says holds for its own code, and on the explorers that its own cells make."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

import kddlib as kdd
from kddlib.models import linear
from kddlib.models.inputs import with_dummy
from tests.explore.hands import number, words
from tests.notebooks.claims import Claims, listed
from tests.notebooks.lessons import Lesson, lesson

claim = Claims(
    1, {"l1-goals": "50 15 20 10", "l1-next": "90", "l1-32": "1976", "l1-degree-shows": "11"}
)


def figure(cell):
    return lesson(1).figure(cell)


def residuals(w, b):
    cells = lesson(1).defined
    return cells.y - cells.predict(w, b, cells.x)


def loss(w, b):
    cells = lesson(1).defined
    return cells.loss(cells.y, cells.predict(w, b, cells.x))


def best_for(explorer):
    return kdd.least_squares(explorer.data.X, explorer.data.y)


def descent(X, y, eta, steps):
    """The path of the lesson's own `descend`."""
    return np.array([lesson(1).defined.descend(X, y, eta, count) for count in range(steps + 1)])


@claim
def the_price_of_a_square_foot():
    explorer = figure("l1-houses")
    x, y = explorer.data.X[:, 0], explorer.data.y
    losses = {w: ((y - w * x) ** 2).sum() for w in (75, 115, 120, 125, 200)}
    assert losses[120] < min(losses[75], losses[200]) / 2
    assert losses[115] == pytest.approx(losses[125], rel=0.1)
    assert 1.2 * 75 * 2000 < y[abs(x - 2000) < 200].mean() < 200 * 2000 / 1.2
    prices = (f"{w} {w * 2000:,} 2,000" for w in (75, 120, 200))
    yield "l1-houses-predict", f"{explorer.values['w']:g} {' '.join(prices)}"


@claim
def a_line_and_its_loss():
    cells, explorer = lesson(1).defined, figure("l1-08")
    assert_allclose([explorer.data.X[:, 0], explorer.data.y], [cells.x, cells.y])
    assert number(explorer, "L = ") == loss(1, 5)
    yield "l1-03", listed(*np.column_stack([cells.x, cells.y]).ravel(), cells.predict(1, 5, 3))
    yield "l1-05", listed(cells.y[1], *residuals(1, 5), loss(1, 5))
    yield "l1-line-predict", listed(*(loss(w, 5) for w in (1, 2, 1, 2, 3)))
    yield "l1-09", listed(loss(*best_for(explorer).weights), *best_for(explorer).weights)


@claim
def the_formula_by_hand():
    x, y = lesson(1).defined.x, lesson(1).defined.y
    top, bottom = x @ (y - y.mean()), x @ x - x.sum() ** 2 / 4
    yield "l1-10", listed(*y, y.mean(), *y - y.mean(), top, *x**2, x @ x, x.sum())
    yield "l1-10", listed(x.sum() ** 2 / 4, bottom, top, bottom, top / bottom, *y - 2 * x, 3)
    yield "l1-formula-known", listed(best_for(figure("l1-formula").cue("#set:point4=7;20")).w[0])


@claim
def three_measures():
    ours, flat, best = loss(1, 5), loss(0, 11), loss(2, 3)
    shown = f"{np.sqrt(ours / 4):.2f} {1 - ours / flat:.2f}"
    assert all(each in words(figure("l1-measures")) for each in shown.split())
    mean = lesson(1).defined.y.mean()
    yield "l1-measures-text", f"{ours} {ours / 4:g} {mean:g} {flat} {1 - best / flat:.2f}"
    yield "l1-measures-text", shown
    yield "l1-measures-text", f"{listed(*residuals(0, 11) ** 2)} {1 - ours / flat:.0%}"
    yield "l1-measures-text", f"{ours / flat:.0%}"


@claim
def steps_with_one_weight():
    cells, explorer = lesson(1).defined, figure("l1-parabola")
    slope = cells.derivative(1, 3, cells.x, cells.y)
    nudged = loss(1.001, 3) - loss(1, 3)
    yield "l1-one-weight", f"{listed(*residuals(1, 3), loss(1, 3))} 0.001 {nudged:.3f} {slope}"
    yield "l1-one-weight", f"{loss(1.001, 3):.3f}"

    def w_after(eta, step):
        return number(explorer.set(eta=eta, step=step), "w = ")

    yield "l1-one-step", f"{-slope} 0.002 {slope} {w_after(0.002, 1)} {w_after(0.002, 4)}"
    assert w_after(0.006, 1) == pytest.approx(2, abs=0.03)
    assert (np.diff([loss(w_after(0.013, step), 3) for step in range(5)]) > 0).all()
    yield "l1-parabola-predict", f"0.002 0.013 0.006 {w_after(0.013, 1)}"
    assert "onverged" in words(explorer.cue("#set:eta=0.002,step=end"))


@claim
def the_bowl_and_its_map():
    assert number(figure("l1-bowl"), "L = ") == loss(1, 3)
    yield "l1-bowl-known", listed(loss(1, 3), loss(1, 5))
    gradients = [-2 * residuals(w, 3) @ lesson(1).defined.X for w in (1, 2, 3)]
    assert all(f"−{-each:.0f}" in words(figure("l1-map")) for each in gradients[0])
    assert gradients[1][1] == 0 and (residuals(3, 3) < 0).all()
    yield "l1-map-text", listed(*gradients[0], *gradients[0], *-gradients[0])
    yield "l1-map-predict", listed(gradients[2][1])


@claim
def the_loop_and_the_product_agree():
    cells = lesson(1).defined
    assert [cells.derivative_w, cells.derivative_b] == (-2 * cells.X.T @ cells.residuals).tolist()
    yield "l1-dot-text", listed(*cells.x, *cells.residuals, cells.x @ cells.residuals)
    yield "l1-two-slopes", listed(cells.X[2] @ [1, 3])


@claim
def descent_bounces_crawls_and_diverges():
    X, y, explorer = lesson(1).defined.X, lesson(1).defined.y, figure("l1-20")
    assert np.sign(np.diff(descent(X, y, 0.04, 4)[:, 0])).tolist() == [1, -1, 1, -1]
    slopes, first = lesson(1).defined.gradient(np.zeros(2), X, y), descent(X, y, 0.04, 1)[1]
    yield "l1-17", listed(0.04, *y, *X[:, 0] * y, *X.T @ y, *slopes, *0.04 * slopes, *first)
    explorer.cue("#set:step=end")
    yield "l1-19", listed(explorer.values["eta"], explorer.values["step"])
    limit = len(y) / np.linalg.eigvalsh(X.T @ X).max()
    yield "l1-21", f"{explorer.values['step']} {limit:.4f}"
    assert "iverg" in words(explorer.set(eta=0.05, step=12))
    assert abs(lesson(1).defined.descend(X, y, 0.001, 500) - (2, 3)).max() > 1


@claim
def standardising_makes_a_round_bowl():
    x, y, explorer = lesson(1).defined.x, lesson(1).defined.y, figure("l1-standardise")
    scaled = (x - x.mean()) / x.std()
    yield "l1-22", listed(x.std(), *scaled, decimals=2)
    assert explorer.cue("#play:standardise=true,eta=0.5").values["step"] == 1
    assert 24 < explorer.cue("#play:standardise=true,eta=0.1").values["step"] < 48
    yield "l1-standardise-predict", "0.1 0.5"
    best = kdd.least_squares(scaled, y).weights
    assert_allclose(
        lesson(1).defined.descend(with_dummy(scaled[:, None]), y, 0.99, 999), best, 1e-6
    )
    # Area and the number of rooms rise together, so an η below 1 can diverge.
    sales = kdd.datasets.houses_in_detail().standardised()
    rooms = next(k for k, name in enumerate(sales.x_names) if name.startswith("rooms"))
    path = descent(with_dummy(sales.X[:, [0, rooms]]), sales.y, 0.9, 20)
    assert abs(path[-1]).max() > 100 * abs(path[1]).max()


@claim
def units_change_w_and_no_prediction():
    houses, explorer = lesson(1).defined.houses, figure("l1-30")
    tables = houses, kdd.datasets.houses(metric=True), houses.standardised()
    feet, metres, scaled = (kdd.least_squares(each.X, each.y).w[0] for each in tables)
    assert number(explorer, "ŷ = ") == pytest.approx(feet, abs=0.01)
    assert number(explorer.set(data="houses, square metres"), "ŷ = ") == round(metres)
    yield "l1-27", f"{len(houses):,}"
    yield "l1-29", f"{feet:.0f}"
    yield "l1-units-predict", f"{metres / feet:.2f} {feet:.0f} {metres:,.0f}"
    yield "l1-units-shows", f"{feet:.0f} {metres:,.0f} {round(scaled, -3):,.0f}"
    y_hat = kdd.least_squares(houses.X, houses.y).predict(houses.X)
    yield "l1-elsewhere", f"{1 - (houses.y - y_hat).var() / houses.y.var():.2f}"


@claim
def experience_alone_and_beside_education():
    cells, explorer = lesson(1).defined, figure("l1-plane")
    X, y = cells.wages.X, cells.wages.y
    alone, first_b = cells.solve(X[:, 1], y)
    education, both, b = cells.solve(X[:, :2], y)
    assert f"{alone:.2f}" in words(explorer) and f"{both:.2f}" in words(explorer.set(fit_to="both"))
    yield "l1-32", f"{first_b:.0f} 12 {5 * alone + first_b:.0f}"
    rounded = round(education), round(both, 1), round(b)
    yield "l1-plane-shows", listed(*rounded, 12, -round(b), round(np.dot(rounded, (12, 5, 1))))
    assert np.corrcoef(X[:, :2].T)[0, 1] < -0.6
    yield "l1-32", f"{alone:.1f}"
    yield "l1-plane-predict", f"{alone:.1f} {both:.1f}"
    yield "l1-plane-shows", f"{both:.1f}"
    assert (cells.raw.w.argmax(), cells.scaled.w.argmax()) == (2, 0)
    yield "l1-34", f"{cells.raw.w[2]:.0f}"


@claim
def one_hot_columns():
    fit = kdd.least_squares(lesson(1).defined.one_hot, lesson(1).defined.income)
    yield "l1-category-known", listed(fit.b, *fit.w, decimals=0)


@claim
def overfitting():
    def errors(degree, size=24):
        data = figure("l1-overfitting").set(size=size).data
        x, y = data.X[:, 0], data.y
        misses = np.polynomial.Polynomial.fit(x[::2], y[::2], degree)(x) - y
        return [np.sqrt(np.mean(misses[part::2] ** 2)) for part in (0, 1)]

    line, cubic, wild = (errors(degree)[1] for degree in (1, 3, 11))
    assert errors(11)[0] < 1e-6 and errors(11, 200)[1] < line
    assert f"{wild:.2f}" in words(figure("l1-overfitting").set(degree=11))
    half = len(figure("l1-overfitting").data) // 2
    yield "l1-39", f"{half} {half} {line:.2f}"
    yield "l1-degree-text", f"{cubic:.2f}"
    yield "l1-degree", f"{half} {wild:.2f} {line:.2f}"
    yield "l1-degree-shows", f"{errors(11, 200)[1]:.2f}"


@claim
def an_outlier_halves_the_slope_but_not_under_absolute_error():
    (answer,) = re.findall(r"`(return .*?)`", lesson(1).prose)
    absolute = Lesson(1, ("return ...", answer)).defined.absolute_error
    assert kdd.check("absolute_error", absolute)
    squares = figure("l1-25")
    assert squares.data.y.argmax() == squares.frame().boxed == 5
    for explorer, share in [(squares, 0.5), (kdd.explore.best_line(loss=absolute), 1)]:
        before = number(explorer, "ŷ = ")
        after = number(explorer.cue("#set:point6=7.8;-11"), "ŷ = ")
        assert after / before == pytest.approx(share, rel=0.12)
    count = len(squares.data)
    yield "l1-24", listed(count, 30, 30**2, count - 1)
    yield "l1-26", listed(count - 1, 30)


@claim
def a_batch_gets_near_but_rests_only_with_every_row():
    explorer = figure("l1-batch")
    best = kdd.least_squares(explorer.data.standardised().X, explorer.data.y).weights

    def late_distance(**values):
        pairs = [re.findall(r"\(([\d.]+), ([\d.]+)\)", line)[0] for line in late(values)]
        return np.linalg.norm(np.array(pairs, dtype=float) - best, axis=1).mean()

    def late(values):
        return [explorer.set(**values, step=k).frame().formulas[0] for k in range(300, 500, 10)]

    assert np.linalg.norm(best) / 10 > late_distance(batch=1) > late_distance(batch=5) > 0.01
    assert late_distance(batch=1, eta=0.02) < late_distance(eta=0.1)
    assert explorer.cue("#play:batch=20").values["step"] < 100
    yield "l1-batch-predict", listed(len(explorer.data))


@claim
def anscombe():
    explorer = figure("l1-37")
    yield "l1-anscombe", listed(number(explorer, "L = "))
    for k in (1, 2, 3, 4):
        yield "l1-38", listed(*best_for(explorer.set(data=f"Anscombe {k}")).weights, decimals=2)
    assert number(Lesson(1, ("[x]", "[x, x**2]")).figure("l1-37"), "L = ") < 0.001
    refusal = Lesson(1, ("[x]", "[x, 2 * x]")).figure("l1-37").frame()
    assert "feature 2" in refusal.error + " ".join(refusal.notes)


@pytest.mark.parametrize("each", claim, ids=lambda each: each.__name__)
def test_claim(each):
    claim.check(each)


def test_no_number_is_left_untested():
    assert not claim.untested()


def test_the_lessons_functions_compute_what_kddlib_does():
    cells, rng = lesson(1).defined, np.random.default_rng(0)
    w, X = rng.normal(size=3), with_dummy(rng.normal(size=(40, 2)))
    y = X[:, 0] + rng.normal(size=40)
    fit = kdd.least_squares(X[:, 0], y)
    assert_allclose(cells.fit(X[:, 0], y), fit.weights)
    assert_allclose(cells.predict(*fit.weights, X[:, 0]), fit.predict(X[:, 0]))
    assert_allclose(cells.gradient(w, X, y), linear.gradient(w, X, y))
    along_w = cells.derivative(*w[::2], X[:, 0], y)
    assert_allclose(along_w / len(y), linear.gradient(w[::2], X[:, ::2], y)[0])
    nudged = [cells.loss(y, X @ (w + step)) - cells.loss(y, X @ (w - step)) for step in np.eye(3)]
    assert_allclose(np.array(nudged) / 2 / len(y), linear.gradient(w, X, y))
    for found in (cells.descend(X, y, 0.2, 500), cells.solve(X[:, :2], y)):
        assert_allclose(found, kdd.least_squares(X[:, :2], y).weights)
