from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression

import kddlib as kdd
from kddlib.models.descent import Descent, largest_stable_eta
from kddlib.models.inputs import with_dummy
from kddlib.models.linear import gradient

x, y = np.array([1.0, 3, 5, 7]), np.array([4.0, 10, 14, 16])


def test_worked_example():
    fit = kdd.least_squares([1, 3, 5, 7], [4, 10, 14, 16])
    assert fit.w.shape == (1,) and type(fit.b) is float
    assert_allclose(fit.weights, [2, 3])
    assert_allclose(y - fit.predict(x), [-1, 1, 1, -1])
    assert repr(fit) == "w = 2, b = 3"


def test_no_intercept():
    fit = kdd.least_squares(x, y, intercept=False)
    assert fit.b == 0
    assert_allclose(fit.w, [x @ y / (x @ x)])


@pytest.mark.parametrize("offset", [2000, 1.7e9, 1.7e12])
def test_years_and_timestamps_keep_their_digits(offset):
    assert_allclose(kdd.least_squares(x + offset, y).weights, [2, 3 - 2 * offset], rtol=1e-13)


def test_a_high_polynomial_matches_exact_arithmetic():
    truth = [Fraction(k + 2, 4) for k in range(8)]
    t = range(1, 22)
    outputs = [float(sum(c * v**k for k, c in enumerate(truth))) for v in t]
    fit = kdd.least_squares([[v**k for k in range(1, 8)] for v in t], outputs)
    assert_allclose([fit.b, *fit.w], np.array(truth, float), rtol=1e-4)


@pytest.mark.parametrize("seed", range(20))
def test_agrees_with_others_under_scaling_shifting_and_reordering(seed):
    rng = np.random.default_rng(seed)
    n, p = rng.integers(10, 200), rng.integers(1, 7)
    X = rng.normal(size=(n, p)) @ (np.eye(p) + rng.normal(size=(p, p)) / 3)
    y = X @ rng.normal(size=p) + rng.normal(size=n) + 5
    fit, other = kdd.least_squares(X, y), LinearRegression().fit(X, y)
    assert_allclose(fit.weights, sm.OLS(y, with_dummy(X)).fit().params, rtol=1e-9)
    assert_allclose(fit.weights, [*other.coef_, other.intercept_], rtol=1e-9)

    scale, shift = 10.0 ** rng.integers(-8, 9, p), rng.normal(size=p) * 1000
    rows, columns = rng.permutation(n), rng.permutation(p)
    moved = ((X + shift) * scale)[:, columns]
    again = kdd.least_squares(moved[rows], y[rows])
    assert_allclose(again.w, (fit.w / scale)[columns], rtol=1e-8)
    assert_allclose(again.predict(moved), fit.predict(X), atol=1e-8)


@pytest.mark.parametrize(
    ("X", "outputs", "message"),
    [
        ([0.1] * 4, y, "column 0 of X is the same"),
        (pd.DataFrame({"a": x, "year": 2020}), y, "`year` is the same"),
        (pd.DataFrame({"ft": x, "z": y, "m": x * 0.3048}), y, "`m` are a combination of `ft` and"),
        (np.column_stack([x, 1.7e9 + x / 3]), y, "column 1 of X are a combination of column 0"),
        (np.column_stack([x > 4, x < 4]), y, "combination"),
        ([[1, 2], [3, 5]], [1, 2], "Too few rows"),
        ([], [], "Too few rows"),
        ([1, np.nan, 3, 4], y, r"NaN.*X\[1\]"),
        (x, [1, 2, None, 4], r"NaN.*y\[2\]"),
        (x, y[:3], "4 rows but y has 3"),
        (["a", "b", "c", "d"], y, "only numbers"),
        ([[1], [2, 3], [4], [5]], y, "rows of one length"),
        (x * 1e200, y, "too large or small"),
    ],
)
def test_bad_input_names_its_cause(X, outputs, message):
    with pytest.raises(ValueError, match=message):
        kdd.least_squares(X, outputs)


def test_a_datasets_columns_are_named_too():
    data = kdd.Dataset(np.column_stack([x, 2 * x]), y, ["feet", "double"])
    with pytest.raises(ValueError, match="`double` are a combination of `feet`"):
        kdd.least_squares(data.X, data.y)


def test_predict_matches_a_dataframes_columns_by_name():
    frame = pd.DataFrame({"a": x, "b": x**2})
    fit = kdd.least_squares(frame, y)
    assert_allclose(fit.predict(frame[["b", "a"]]), fit.predict(frame))
    with pytest.raises(ValueError, match="2 attributes but X has 1"):
        fit.predict(x)


def path(eta, steps):
    return Descent(lambda w: gradient(w, with_dummy(x), y), np.zeros(2), eta).up_to(steps)


def test_descent_needs_336_steps_and_diverges_above_its_limit():
    assert (np.abs(path(0.04, 500) - [2, 3]).max(axis=1) < 0.005).argmax() == 336
    limit = largest_stable_eta(with_dummy(x))
    assert (round(limit, 4), round(limit / 4, 5)) == (0.0459, 0.01148)
    assert_allclose(path(0.99 * limit, 2000)[-1], [2, 3])
    assert np.abs(path(1.01 * limit, 2000)[-1]).max() > 1e6


@pytest.mark.filterwarnings("error")
def test_a_runaway_descent_stops_before_it_overflows():
    weights = path(2, 500)
    assert len(weights) < 500 and np.isfinite(weights**2).all()
