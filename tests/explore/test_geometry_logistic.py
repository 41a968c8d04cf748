"""The marks of the logistic explorers, against plain formulas and scikit-learn."""

import math
import re

import numpy as np
import pytest
from scipy.special import expit, logit
from sklearn import metrics
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.metrics import confusion_matrix, roc_auc_score, roc_curve

import kddlib as kdd
from kddlib.author import BEST, CHANGE, MODEL, NEGATIVE, POSITIVE, Label, Layer, plus, tint
from kddlib.explore.kit.boundaries import POSITIVE_SIDE
from kddlib.explore.kit.gradients import NEXT
from tests.explore.geometry import panels
from tests.explore.hands import STRICT, drag, words

pytestmark = STRICT
explore = kdd.explore
FLIGHTS = kdd.datasets.challenger()
TRAINING, HELD_OUT = kdd.datasets.two_groups(80, -1).split(0.5)


def fitted(X, y):
    model = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12).fit(np.array(X), y)
    return np.append(model.coef_, model.intercept_)


def dummy(X):
    return np.c_[X, np.ones(len(X))]


def climbed(X, y, eta, steps):
    path = [np.zeros(X.shape[1])]
    for _ in range(steps):
        path.append(path[-1] + eta * X.T @ (y - expit(X @ path[-1])) / len(y))
    return np.array(path)


def height(w, X, y):
    return np.log(np.where(y == 1, expit(w @ X.T), expit(-w @ X.T))).mean(axis=-1)


def readings(explorer):
    return [mark.text for mark in explorer.frame().layers[Layer.MOVING] if isinstance(mark, Label)]


def is_curve(plot, line, w, b):
    across = np.linspace(plot.x.low, plot.x.high, len(line))
    return plot.near(line, np.c_[across, expit(w * across + b)])


def is_level(plot, line, w, level=0):
    """Whether the line crosses the panel where the score is `level`."""
    pixels_off = (dummy(line) @ w - level) / np.hypot(*(w[:2] * plot.pixel))
    return np.abs(pixels_off).max() < 0.3 and np.hypot(*np.ptp(line, axis=0) / plot.pixel) > 50


@pytest.mark.parametrize("width", [360, 900])
@pytest.mark.parametrize(
    "name", ["sigmoid_curve", "likelihood", "hill", "ascent", "threshold", "three_models"]
)
def test_positives_are_plus_and_negatives_minus(name, width):
    explorer = getattr(explore, name)()
    plot, data = panels(explorer, width)[0], explorer.data
    at = np.c_[data.X, data.y][:, :2]
    assert plot.near(plot.markers("plus", POSITIVE), at[data.y == 1])
    assert plot.near(plot.markers("minus", NEGATIVE), at[data.y == 0])


@pytest.mark.parametrize(("w", "b", "x"), [(0.5, -2.5, 7), (-2, 7, 3)])
def test_the_sigmoid_and_its_reading(w, b, x):
    (plot,) = panels(explorer := explore.sigmoid_curve(w=w, b=b, x=x))
    p = expit(w * x + b)
    assert is_curve(plot, *plot.lines(MODEL), w, b)
    assert plot.near(plot.markers("dot", CHANGE), [(x, p)])
    assert plot.near(*plot.lines(CHANGE), [(x, plot.y.low), (x, p), (plot.x.low, p)])
    assert readings(explorer) == [
        "score (log-odds) 1.00",
        f"odds {p / (1 - p):.2f}",
        f"p = {p:.2f}",
    ]


def test_w_shows_where_the_curve_is_saturated():
    explorer = explore.sigmoid_curve(data=FLIGHTS, b=15, x=70)
    for w in (0.2, 0.3):
        assert f"score (log-odds) {70 * w + 15:.2f}" in readings(explorer.set(w=w))


def test_each_bar_is_the_probability_of_its_tuples_class():
    explorer = explore.likelihood(w=0.8, b=-3)
    (plot,), x, y = panels(explorer), explorer.data.X[:, 0], explorer.data.y
    p = expit(0.8 * x - 3)
    assert is_curve(plot, *plot.lines(MODEL), 0.8, -3)
    for label, colour, low, high in [(1, POSITIVE, 0 * p, p), (0, NEGATIVE, p, 1 + 0 * p)]:
        bars = np.array(plot.areas(tint(colour, 0.55)))
        middle = (bars[..., 0].min(axis=1) + bars[..., 0].max(axis=1)) / 2
        assert plot.near(np.c_[middle, bars[..., 1].min(axis=1)], np.c_[x, low][y == label])
        assert plot.near(np.c_[middle, bars[..., 1].max(axis=1)], np.c_[x, high][y == label])
    assert [*plot.texts()] == [f"{np.where(y, p, 1 - p).min():.2f}"]


@pytest.mark.parametrize(("step", "width"), [(0, 900), (4, 900), (4, 360)])
def test_the_path_the_top_and_the_next_step_on_the_hill(step, width):
    plot, ground = panels(explore.hill(data=FLIGHTS, eta=3, step=step), width)
    mean, spread = FLIGHTS.X.mean(), FLIGHTS.X.std()
    X = dummy((FLIGHTS.X - mean) / spread)
    path = climbed(X, FLIGHTS.y, 3, step + 1)
    assert ground.near(*ground.lines(CHANGE), path[:-1])
    assert ground.near(ground.markers("dot", MODEL), [path[-2]])
    assert ground.near(*ground.arrows(NEXT), path[-2:])
    assert ground.near(ground.markers("ring", BEST), [fitted(X[:, :1], FLIGHTS.y)])
    for colour, (w, b) in [(MODEL, path[-2]), (NEXT, path[-1])]:
        assert is_curve(plot, *plot.lines(colour), w / spread, b - w * mean / spread)


@pytest.mark.parametrize("standardise", [True, False])
@pytest.mark.parametrize("weight", [1, 3])
def test_each_contour_keeps_one_height_of_the_function_given(standardise, weight):
    def weighted(w, X, y):
        return -np.where(y == 1, weight, 1) @ np.logaddexp(0, (1 - 2 * y) * (X @ w))

    explorer = explore.hill(
        standardise=standardise, log_likelihood=weighted if weight > 1 else None
    )
    ground, data = panels(explorer)[1], explorer.data
    X = dummy((data.standardised() if standardise else data).X)
    corners = np.vstack(ground.areas())
    corners = corners[
        (
            abs(corners - (np.array([sum(ground.x[:2]), sum(ground.y[:2])]) / 2))
            < 0.49 * np.array([ground.x.span, ground.y.span])
        ).all(axis=1)
    ]
    heights = np.array([weighted(at, X, data.y) for at in corners])
    top = weighted(*ground.markers("ring", BEST), X, data.y)
    shares = np.sqrt((top - heights) / (top - weighted(np.zeros(2), X, data.y)))
    misses = np.abs(shares[:, None] - np.sqrt([0.03, 0.12, 0.3, 0.6, 1, 1.6, 2.5, 3.6]))
    assert misses.min(axis=1).max() < 0.04 and len({*misses.argmin(axis=1)}) >= 5


def test_a_mark_stands_at_its_x_with_the_curves_probability():
    explorer = explore.hill(data=FLIGHTS, eta=2, step=1, mark=(31, "Challenger"))
    plot = panels(explorer)[0]
    p = np.interp(31, *plot.lines(MODEL)[0].T)
    assert plot.near(*plot.lines(BEST), [(31, 0), (31, 1)])
    assert plot.near(plot.markers("dot", BEST), [(31, p)])
    assert [*plot.texts(BEST)] == ["Challenger", f"p = {p:.2f}"]


def test_the_bands_lines_and_heights_of_ascent():
    explorer = explore.ascent(data=TRAINING, standardise=False, eta=1, step=6)
    plot, side = panels(explorer)
    X, y = dummy(TRAINING.X), TRAINING.y
    *_, w, ahead = path = climbed(X, y, 1, 7)
    for colour, p in [(MODEL, 0.5), (POSITIVE, 0.9), (NEGATIVE, 0.1)]:
        assert is_level(plot, *plot.lines(colour), w, logit(p))
    for line, p in zip(plot.lines(NEXT), (0.9, 0.1, 0.5), strict=True):
        assert is_level(plot, line, ahead, logit(p))
    now, then = np.hypot(*w[:2]), np.hypot(*ahead[:2])
    assert readings(explorer)[:2] == [f"‖w‖ = {now:.2f}", f"next step {plus(then - now)}"]
    for at in X:
        p = expit(at @ w)
        band = min(int(10 * max(p, 1 - p)), 9) / 10
        fill = tint(POSITIVE if p > 0.5 else NEGATIVE, 0.6 * (band - 0.5)) if band > 0.5 else None
        assert plot.fill_at(at[:2]) == fill
    assert side.near(*side.lines(CHANGE), np.c_[np.log1p(range(7)), height(path[:-1], X, y)])
    top = height(fitted(TRAINING.X, y), X, y)
    assert np.abs(side.lines(BEST)[0][:, 1] - top).max() < side.pixel[1]


def test_ascent_rings_and_counts_the_held_out_rows_that_it_gets_wrong():
    explorer = explore.ascent(data=TRAINING, held_out=HELD_OUT, standardise=False, eta=1, step=6)
    w = climbed(dummy(TRAINING.X), TRAINING.y, 1, 6)[-1]
    trained, missed = ((dummy(rows.X) @ w > 0) != rows.y for rows in (TRAINING, HELD_OUT))
    plot = panels(explorer)[0]
    assert plot.near(plot.markers("ring"), HELD_OUT.X[missed])
    assert re.search(
        f"{trained.sum()} of 40 training.*test set.* {missed.sum()} of 40", words(explorer)
    )


@pytest.mark.parametrize("threshold", [0.2, 0.7])
@pytest.mark.parametrize(("rows", "kind"), [(TRAINING, "training set"), (HELD_OUT, "test set")])
def test_the_decisions_counts_and_roc_curve_are_of_the_rows_named(rows, kind, threshold):
    explorer = explore.threshold(data=TRAINING, held_out=HELD_OUT, reveal=rows is HELD_OUT)
    plot, roc = panels(explorer.set(threshold=threshold))
    w = fitted(TRAINING.X, TRAINING.y)
    p = expit(dummy(rows.X) @ w)
    assert is_level(plot, *plot.lines(MODEL), w, logit(threshold))
    assert [plot.fill_at(at) == POSITIVE_SIDE for at in rows.X] == (p > threshold).tolist()
    assert plot.near(plot.markers("ring"), rows.X[(p > threshold) != rows.y])
    cleared, alarms, missed, found = confusion_matrix(rows.y, p > threshold).ravel()
    counts = f"TP = {found}, FN = {missed}, FP = {alarms}, TN = {cleared}"
    assert explorer.frame().formulas == [f"{kind}:  {counts}"]
    assert f"ROC, {kind}" in str(explorer.frame().layers)
    assert f"AUC = {roc_auc_score(rows.y, p):.3f}" in roc.texts()
    labels = [
        mark for layer in explorer.frame().layers for mark in layer if isinstance(mark, Label)
    ]
    written = {label.text: label for label in labels}
    for name, actual, predicted, count in [
        ("true positives", "+", "+", found),
        ("false negatives", "+", "−", missed),
        ("false positives", "−", "+", alarms),
        ("true negatives", "−", "−", cleared),
    ]:
        cell = written[f"predicted {predicted}"].x, written[f"actual {actual}"].y
        assert {label.text for label in labels if math.dist(label[:2], cell) < 15} == {
            name,
            str(count),
        }
    measured = explore.threshold(data=TRAINING, held_out=rows, threshold=threshold, measures=True)
    assert [line.split(" = ")[-1] for line in measured.frame().formulas] == [
        f"{np.floor(100 * score(rows.y, p > threshold) + 0.5001) / 100:.2f}"
        for score in (metrics.accuracy_score, metrics.precision_score, metrics.recall_score)
    ]
    corners = np.transpose(roc_curve(rows.y, p, drop_intermediate=False)[:2])
    assert roc.near(roc.lines(BEST)[0], corners)
    assert roc.near(roc.markers("dot"), [(alarms / 20, found / 20)])


def test_each_of_the_three_models_has_its_own_boundary_and_rings():
    explorer = drag(explore.three_models(), 5, (10.5, 10.5))
    (plot,), X, y = panels(explorer), np.array(explorer.data.X), explorer.data.y
    squares = np.linalg.lstsq(dummy(X), 2 * y - 1)[0]
    assert is_level(plot, *plot.lines(CHANGE), squares)
    assert plot.near(plot.markers("ring", CHANGE), X[(dummy(X) @ squares > 0) != y])
    model = Perceptron(shuffle=False, tol=None).fit(X, y)
    assert is_level(plot, *plot.lines(BEST), np.append(model.coef_, model.intercept_))
    (start, end), *_ = plot.lines(MODEL)
    assert len({*((X - start) @ ((end - start)[::-1] * (1, -1)) > 0) ^ (y == 1)}) == 1
    assert not len(plot.markers("ring", BEST)) and not len(plot.markers("ring", MODEL))
    overlapping = panels(explore.three_models(data=TRAINING))[0]
    assert is_level(overlapping, *overlapping.lines(MODEL), fitted(TRAINING.X, TRAINING.y))
    for name, colour in [("squares", CHANGE), ("Perceptron", BEST), ("regression", MODEL)]:
        assert [*plot.texts(colour)][0].endswith(name)
