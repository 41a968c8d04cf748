"""Time the solvers against scikit-learn's, at equal accuracy."""

import timeit
import warnings
from functools import partial

import numpy as np
from sklearn.linear_model import LinearRegression, LogisticRegression

import kddlib as kdd

SHAPES = [(20, 1), (100, 3), (1000, 2), (1000, 10), (1000, 50), (100_000, 2), (100_000, 20)]


def seconds(call):
    once = timeit.timeit(call, number=1)
    number = max(1, int(0.03 / once))
    return min(timeit.repeat(call, number=number, repeat=5)) / number


def agrees(fit, model):
    theirs = np.append(model.coef_, model.intercept_)
    return np.abs(theirs - fit.weights).max() <= 1e-8 * np.abs(fit.weights).max()


def rivals(X, y, fit):
    """Each scikit-learn solver, at the loosest tolerance at which it agrees to 8 digits."""
    for solver in ("lbfgs", "newton-cholesky", "newton-cg"):
        for tolerance in 10.0 ** -np.arange(4, 15):
            model = LogisticRegression(C=np.inf, solver=solver, tol=tolerance, max_iter=1000)
            if agrees(fit, model.fit(X, y)):
                yield model
                break


def time_solvers():
    warnings.simplefilter("ignore")
    rng = np.random.default_rng(1)
    for n, p in SHAPES:
        plain = rng.normal(size=(n, p))
        z = plain @ rng.normal(size=p) / p**0.5 + rng.logistic(size=n)
        X, y = plain * rng.uniform(1, 5, p) + rng.uniform(0, 5, p), (z > 0).astype(int)
        assert agrees(kdd.least_squares(X, z), LinearRegression().fit(X, z))
        linear = seconds(partial(LinearRegression().fit, X, z))
        linear /= seconds(partial(kdd.least_squares, X, z))
        models = rivals(X, y, kdd.logistic_regression(X, y))
        logistic = min(seconds(partial(model.fit, X, y)) for model in models)
        logistic /= seconds(partial(kdd.logistic_regression, X, y))
        yield f"{n:,} × {p}: least_squares {linear:.1f}×, logistic_regression {logistic:.1f}×"
