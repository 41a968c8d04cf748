"""The formulas that the lessons print are the ones that kddlib computes."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import kddlib as kdd
from kddlib.models import linear, logistic
from kddlib.models.inputs import with_dummy
from tests.notebooks.lessons import lesson


@pytest.fixture(params=range(5))
def problem(request):
    rng = np.random.default_rng(request.param)
    X = with_dummy(rng.normal(size=(40, 2)))
    return rng.normal(size=3), X, X[:, 0] + rng.normal(size=40)


def test_linear_regression(problem):
    cells, (w, X, y) = lesson(1).defined, problem
    fit = kdd.least_squares(X[:, 0], y)
    assert_allclose(cells.fit(X[:, 0], y), fit.weights)
    assert_allclose(cells.predict(*fit.weights, X[:, 0]), fit.predict(X[:, 0]))
    assert_allclose(cells.gradient(w, X, y), linear.gradient(w, X, y))
    nudged = [cells.loss(y, X @ (w + step)) - cells.loss(y, X @ (w - step)) for step in np.eye(3)]
    assert_allclose(np.array(nudged) / 2 / len(y), linear.gradient(w, X, y))
    assert_allclose(cells.descend(X, y, 0.2, 500), kdd.least_squares(X[:, :2], y).weights)


def test_perceptron(problem):
    cells, (w, X, y) = lesson(2).defined, problem
    y = (y > 0).astype(int)
    ours, theirs = (kdd.perceptron(X[:, :2], y, 0.3, 5, w, rule=r) for r in (None, cells.update))
    assert_allclose(theirs.history, ours.history)
    assert [cells.predict(ours.weights, x) for x in X] == ours.predict(X[:, :2]).tolist()
    assert cells.predict(0 * w, X[0]) == 0
    assert_allclose(cells.train(X, y, 0.5, 7), kdd.perceptron(X[:, :2], y, 0.5, 7).weights)


def test_logistic_regression(problem):
    cells, (w, X, y) = lesson(3).defined, problem
    y = (y > 0).astype(float)
    assert_allclose(cells.sigmoid(X @ w), kdd.sigmoid(X @ w))
    assert_allclose(cells.log_likelihood(w, X, y), logistic.log_likelihood(X @ w, y))
    assert_allclose(np.log(cells.likelihood(w, X, y)), cells.log_likelihood(w, X, y))
    assert_allclose(cells.gradient(w, X, y), logistic.gradient(w, X, y))
    assert_allclose(cells.ascend(X, y, 2, 1000), kdd.logistic_regression(X[:, :2], y).weights)
