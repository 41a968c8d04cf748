"""The formulas that the lessons print are the ones that kddlib computes."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

import kddlib as kdd
from kddlib.models import logistic
from kddlib.models.inputs import with_dummy
from tests.notebooks.lessons import Lesson, lesson


@pytest.fixture(params=range(5))
def problem(request):
    rng = np.random.default_rng(request.param)
    X = with_dummy(rng.normal(size=(40, 2)))
    return rng.normal(size=3), X, X[:, 0] + rng.normal(size=40)


def test_logistic_regression(problem):
    cells, (w, X, y) = lesson(3).defined, problem
    y = (y > 0).astype(float)
    assert_allclose(cells.sigmoid(X @ w), kdd.sigmoid(X @ w))
    assert_allclose(cells.log_likelihood(w, X, y), logistic.log_likelihood(X @ w, y))
    assert_allclose(np.log(cells.likelihood(w, X, y)), cells.log_likelihood(w, X, y))
    assert_allclose(cells.gradient(w, X, y), logistic.gradient(w, X, y))
    assert_allclose(cells.ascend(X, y, 2, 1000), kdd.logistic_regression(X[:, :2], y).weights)


def in_scikit_learn(number):
    """The lesson's names, after its folded scikit-learn text has run."""
    fresh = Lesson(number)
    (code,) = re.findall(r"<details>[^`]*scikit-learn.*?```python\n(.*?)```", fresh.prose, re.S)
    fresh.run(code)
    names = fresh.defined
    return names, np.append(names.model.coef_, names.model.intercept_)


def test_scikit_learn_fits_the_same_line():
    names, weights = in_scikit_learn(1)
    X, y = names.houses.X, names.houses.y
    fit = kdd.least_squares(X, y)
    assert_allclose(weights, fit.weights)
    r_squared = 1 - names.loss(y, fit.predict(X)) / names.loss(y, y.mean())
    assert names.model.score(X, y) == pytest.approx(r_squared)
    assert lesson(1).says(f"the houses, R² is {r_squared:.2f}")


def test_scikit_learn_finds_the_same_maximum():
    names, weights = in_scikit_learn(3)
    fit = kdd.logistic_regression(names.flights.X, names.flights.y)
    assert_allclose(weights, fit.weights, rtol=1e-4)
    assert_allclose(names.model.predict_proba([[31]])[:, 1], fit.probability([[31]]), rtol=1e-5)
