import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import nnls

import kddlib as kdd
from kddlib.models.inputs import with_dummy
from kddlib.models.margin import widest_margin

AND, XOR = kdd.datasets.gate("AND"), kdd.datasets.gate("XOR")


def update(w, x, y, eta):
    return w + eta * (y - (w @ x > 0)) * x


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("rule", [None, update])
def test_agrees_with_a_plain_loop_update_for_update(seed, rule):
    rng = np.random.default_rng(seed)
    n, p = rng.integers(5, 300), rng.integers(1, 5)
    X = rng.normal(size=(n, p))
    y = (X @ rng.normal(size=p) + seed % 2 * rng.normal(size=n) > 0.2).astype(int)
    eta, history, rows = rng.uniform(0.01, 3), [rng.normal(size=p + 1)], []
    for _ in range(10):
        for row, x in enumerate(with_dummy(X)):
            if (history[-1] @ x > 0) != y[row]:
                history.append(history[-1] + (eta * x if y[row] else -eta * x))
                rows.append(row)
    fit = kdd.perceptron(X, y, eta, 10, history[0], rule=rule)
    assert fit.updates.tolist() == rows and sum(fit.mistakes) == len(rows)
    assert_allclose(fit.history, history, atol=1e-9)
    assert_allclose(fit.weights, history[-1], atol=1e-9)
    assert fit.status == ("stopped" if fit.mistakes[-1] else "converged")


def test_the_rotation_figure():
    data = kdd.datasets.ten_points()
    fit = kdd.perceptron(data.X, data.y, eta=0.4, w0=[2.2, 0.9], intercept=False)
    assert (fit.updates.tolist(), fit.status, fit.b) == ([0, 0], "converged", 0)
    assert_allclose(fit.history, [(2.2, 0.9), (1.48, 1.34), (0.76, 1.78)])


def test_zero_is_negative_so_the_first_update_is_on_the_first_positive():
    fit = kdd.perceptron(AND.X, AND.y)
    assert fit.updates[0] == 3
    assert fit.score([[1, 0]]) == 0 and fit.predict([[1, 0]]) == 0


def test_predicts_in_the_labels_it_was_given():
    assert kdd.perceptron(AND.X, AND.y).predict(AND.X).tolist() == [0, 0, 0, 1]
    assert kdd.perceptron(AND.X, 2 * AND.y - 1).predict(AND.X).tolist() == [-1, -1, -1, 1]


@pytest.mark.parametrize("eta", [0.1, 0.3, 0.7, 1e-5, 13])
def test_from_zero_eta_only_rescales_even_on_ties(eta):
    rng = np.random.default_rng(0)
    for _ in range(30):
        X = rng.integers(-4, 5, (12, 2))
        y = X @ [2, -1] > 1
        unit, scaled = kdd.perceptron(X, y), kdd.perceptron(X, y, eta)
        assert scaled.updates.tolist() == unit.updates.tolist()
        assert_allclose(scaled.weights, eta * unit.weights)
        assert scaled.status == "converged" and (scaled.predict(X) == y).all()


def test_cycling_needs_a_repeated_state():
    fit = kdd.perceptron(XOR.X, XOR.y)
    ends = fit.history[np.cumsum([0, *fit.mistakes])].tolist()
    assert fit.status == "cycling" and ends[-1] in ends[:-1]
    assert kdd.perceptron(XOR.X, XOR.y, epochs=1).status == "stopped"
    assert "does not show" in repr(kdd.perceptron(AND.X, AND.y, epochs=2))


def test_a_rule_that_never_learns_has_not_converged():
    assert kdd.perceptron(AND.X, AND.y, rule=lambda w, x, y, eta: w).status == "cycling"


@pytest.mark.parametrize(
    "bad", [{"eta": 0}, {"eta": np.nan}, {"epochs": 0}, {"epochs": 2.5}, {"w0": [1, 2]}]
)
def test_bad_settings_are_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        kdd.perceptron(AND.X, AND.y, **bad)


@pytest.mark.parametrize("seed", range(20))
def test_the_widest_margin_is_widest_and_bounds_the_updates(seed):
    data = kdd.datasets.two_groups(10 + 5 * seed, 0.02 + seed / 20, seed)
    X = with_dummy(data.X)
    _, gamma = widest_margin(X, data.y)
    # Least-distance programming gives the same margin by another route.
    distance = nnls(with_dummy(X * (2 * data.y - 1)[:, None]).T, [0, 0, 0, 1])[1]
    assert gamma == pytest.approx(distance / (1 - distance**2) ** 0.5)
    updates = kdd.perceptron(data.X, data.y, epochs=1000).updates
    assert len(updates) <= (X**2).sum(axis=1).max() / gamma**2


def test_overlapping_classes_have_no_margin():
    for data in [XOR, kdd.datasets.two_groups(60, -1)]:
        assert widest_margin(with_dummy(data.X), data.y) is None
