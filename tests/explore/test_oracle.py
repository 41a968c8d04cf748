"""Every explorer's verdict and counts, against fractions, linear programs and plain loops."""

import re
from fractions import Fraction

import numpy as np
import pytest
from pytest import approx

import kddlib as kdd
from tests.explore.hands import NAMES, number, words

optimize = pytest.importorskip("scipy.optimize")
KINDS = ["plain", "shifted", "rescaled", "tied", "outlying"]
exactly = np.vectorize(lambda value: Fraction(str(value)), otypes=[object])


def sample(kind, seed, p, classes):
    """Twelve rows of short decimals, so that there is a calculation by hand."""
    rng = np.random.default_rng(seed)
    X = rng.integers(-3, 4, (12, p)) / 10 if kind == "tied" else rng.normal(size=(12, p)).round(2)
    y = (X.sum(axis=1) / X.std() + (seed % 2 + 0.01) * rng.normal(size=12)).round(2)
    y = y > np.median(y) if classes else y
    X[0] *= 1000 if kind == "outlying" else 1
    X = {"shifted": X + 1000, "rescaled": X * 1e5}.get(kind, X).round(2)
    if not classes:
        y = {"shifted": y + 1e6, "rescaled": y * 1e-6}.get(kind, y)
    # Invented data is drawn and trained in its own units.
    return kdd.Dataset(X, y, invented=kind == "tied"), rng


def near(value):
    """As the words under a plot round it."""
    return approx(value, rel=0.006, abs=0.0051 * (abs(value) >= 0.0999) + 1e-20)


def design(data, standardise=True):
    X = np.array(data.X)
    X = (X - X.mean(axis=0)) / X.std(axis=0) if standardise else X
    return np.column_stack([X, np.ones(len(X))])


def line_of(X, y):
    w = np.linalg.lstsq(X, y - y.mean())[0] + y.mean() * np.eye(X.shape[1])[-1]
    return w, ((X @ w - y) ** 2).sum()


def separable(data, strictly):
    signed = design(data) * (2 * data.y - 1)[:, None]
    if strictly:
        return optimize.linprog([0] * 3, -signed, -np.ones(12), bounds=(None, None)).status == 0
    return optimize.linprog(-signed.sum(axis=0), -signed, np.zeros(12), bounds=(-1, 1)).fun < -1e-6


def logistic(data):
    X, sign = design(data), 2 * data.y - 1

    def cost(w):
        return np.logaddexp(0, -sign * (X @ w)).sum()

    options = {"xatol": 1e-8, "fatol": 1e-12, "maxfev": 20_000, "maxiter": 20_000}
    found = optimize.minimize(cost, np.ones(X.shape[1]), method="Nelder-Mead", options=options)
    return X @ found.x, -found.fun


def perceptron(X, y, w, eta, epochs):
    """The updates, how the run ended, and how many end wrong, in exact arithmetic."""
    X, w, eta, updates = exactly(X), exactly(w), Fraction(str(eta)), 0
    seen, ending = [list(w)], "stopped"
    for _ in range(epochs):
        before = updates
        for x, label in zip(X, y.astype(int).tolist(), strict=True):
            if miss := label - (w @ x > 0):
                w, updates = w + eta * miss * x, updates + 1
        if list(w) in seen:
            ending = "converged" if updates == before else "cycling"
            break
        seen.append(list(w))
    return updates, ending, int(((X @ w > 0) != y).sum())


def check_line(data, rng):
    loss = line_of(design(data), data.y)[1]
    assert number(kdd.explore.line(data=data), "best line has loss ") == near(loss)


def check_best_line(data, rng):
    assert number(kdd.explore.best_line(data=data), "L = ") == near(
        line_of(design(data), data.y)[1]
    )


def check_two_slopes(data, rng):
    explorer = kdd.explore.two_slopes(data=data)
    X, values = design(explorer.data, standardise=False), explorer.values
    slopes = 2 * X.T @ (X @ (values["w"], values["b"]) - data.y)
    assert [number(explorer, lead) for lead in (r"gradient = \(", ", ")] == [*map(near, slopes)]


def check_bowl(data, rng):
    explorer = kdd.explore.bowl(data=data)
    X, values = design(explorer.data, standardise=False), explorer.values
    assert number(explorer, "L = ") == near(((X @ (values["w"], values["b"]) - data.y) ** 2).sum())
    assert number(explorer, "the loss is ") == near(line_of(design(data), data.y)[1])


def check_plane(data, rng):
    slopes = line_of(design(data), data.y)[0][:2] / data.X.std(axis=0)
    said = kdd.explore.plane(data=data)
    assert number(said, "ŷ = ") == near(slopes[0])
    assert number(said, f"x1 {'[+]' if slopes[1] > 0 else '−'} ") == near(abs(slopes[1]))


def check_parabola(data, rng):
    explorer = kdd.explore.parabola(data=data, step=30)
    limit, eta = 1 / (explorer.data.X**2).sum(), explorer.session.controls["eta"].high
    assert ("Diverging" in words(explorer.set(eta=eta))) == (eta > limit)
    assert "Converged" in words(explorer.set(eta=limit / 2))


def check_descent(data, rng):
    for standardise in (True, False):
        X, eta, step = (
            design(data, standardise),
            10 ** rng.uniform(-3, 0.3),
            int(rng.integers(1, 500)),
        )
        explorer = kdd.explore.descent(data=data, eta=eta, step=step, standardise=standardise)
        floor, w = line_of(design(data), data.y)[1] / 12, np.zeros(2)
        if eta > 12 / np.linalg.norm(X, 2) ** 2:
            assert "Diverg" in words(explorer)
            continue
        # The run ends where it converges.
        for _ in range(explorer.values["step"]):
            w = w - eta * 2 * X.T @ (X @ w - data.y) / 12
        loss = np.mean((X @ w - data.y) ** 2)
        assert number(explorer, "MSE ") == near(loss) and "Diverg" not in words(explorer)
        assert number(explorer, "best possible is ") == near(floor)
        excess = (loss - floor) / data.y.var()
        assert excess < 1e-3 if "Converged" in words(explorer) else excess > 1e-8


def check_held_out(data, rng):
    explorer = kdd.explore.held_out(data=data, rows=6, seed=0)
    order = np.random.RandomState(0).permutation(12)
    X, y = design(data)[order][order], data.y[order][order]
    misses = X @ line_of(X[:6], y[:6])[0] - y
    assert number(explorer, "test set ") == near(np.sqrt(np.mean(misses[6:] ** 2)))


def check_overfitting(data, rng):
    X, y = design(data), data.y
    misses = X @ line_of(X[::2], y[::2])[0] - y
    typical = np.sqrt(np.mean(misses[1::2] ** 2))
    assert number(kdd.explore.overfitting(data=data), "test set ") == near(typical)


def check_sign_of_line(data, rng):
    z = design(data) @ line_of(design(data), 2 * data.y - 1)[0]
    assert (
        number(kdd.explore.sign_of_line(data=data), "The model gets ")
        == ((z > 1e-12) != data.y).sum()
    )


def check_dividing_line(data, rng):
    for turn, move in zip(rng.uniform(-90, 180, 5), rng.uniform(-40, 40, 5), strict=True):
        explorer = kdd.explore.dividing_line(data=data, turn=turn, move=move)
        (panel,) = explorer.frame().editable
        across, up = (100 * (data.X - panel.low) / np.subtract(panel.high, panel.low) - 50).T
        is_beyond = across * np.cos(np.radians(turn)) + up * np.sin(np.radians(turn)) > move
        wrong = (is_beyond != data.y).sum()
        assert f"The line puts {f'{wrong:,} of' if wrong else 'all'} " in words(explorer)


def check_score(data, rng):
    for w in rng.integers(-3, 4, (20, 3)) / (10, 10, 100):
        explorer = kdd.explore.score(data=data, w1=w[0], w2=w[1], b=w[2])
        z = exactly(design(data, not data.invented)) @ exactly(w)
        assert number(explorer, "The model gets ") == ((z > 0) != data.y).sum()


def check_neuron(data, rng):
    for w in rng.integers(-8, 9, (5, 3)) / 4:
        explorer = kdd.explore.neuron(data=data, w1=w[0], w2=w[1], b=w[2])
        z = exactly(design(data, not data.invented)) @ exactly(w)
        assert number(explorer, "The model gets ") == ((z > 0) != data.y).sum()


def check_rotation(data, rng):
    w, X = rng.integers(-3, 4, 2) / 10, design(data, not data.invented)[:, :2]
    updates, ending, _ = perceptron(X, data.y, w, 0.3, 100)
    explorer = kdd.explore.rotation(data=data, w1=w[0], w2=w[1], eta=0.3, step=9999)
    ending = ending.replace("converged", "No mistake is left")
    assert f"{ending} after {updates:,} update" in words(explorer)


def check_training(data, rng):
    X = design(data, not data.invented)
    updates, ending, wrong = perceptron(X, data.y, [0] * 3, 0.1, 20)
    explorer = kdd.explore.training(data=data, start="w = 0")
    assert f"{ending} after {updates} update" in words(explorer)
    assert number(explorer, "The model gets ") == wrong


def check_two_rates(data, rng):
    X, start = design(data, not data.invented), (-33 / 32, 25 / 32, 33 / 64)
    said = words(kdd.explore.two_rates(data=data, start="a guess"))
    for name, eta in [("A", 0.1), ("B", 1)]:
        updates, ending, _ = perceptron(X, data.y, start, eta, 10)
        ending = ending.replace("stopped", "out of epochs")
        assert re.search(rf"({name}|Each run) (is |was )?{ending} after {updates} update", said)


def check_margin(data, rng):
    said = words(kdd.explore.margin(data=data))
    if "rounding hides" not in said:
        assert ("No line separates" in said) != separable(data, strictly=True)


def check_sigmoid_curve(data, rng):
    explorer = kdd.explore.sigmoid_curve(data=data)
    z = explorer.values["w"] * explorer.values["x"] + explorer.values["b"]
    assert number(explorer, "the score is ") == near(z)


def check_likelihood(data, rng):
    explorer = kdd.explore.likelihood(data=data)
    z = explorer.values["w"] * explorer.data.X[:, 0] + explorer.values["b"]
    logs = -np.logaddexp(0, (1 - 2 * data.y) * z).sum()
    assert number(explorer, "log is ℓ = ") == near(logs)
    assert ("separated" in words(explorer)) == separable(data, strictly=False)


def check_ascent(data, rng, explore=kdd.explore.ascent):
    explorer = explore(data=data, eta=2, step=500)
    assert ("separated" in words(explorer)) == (separated := separable(data, strictly=False))
    if not separated:
        assert number(explorer, "its maximum is ") == near(top := logistic(data)[1] / 12)
        assert "Converged" not in words(explorer) or number(explorer, "ℓ / n is ") == near(top)


def check_hill(data, rng):
    check_ascent(data, rng, kdd.explore.hill)


def check_threshold(data, rng):
    explorer = kdd.explore.threshold(data=data, threshold=0.71)
    if separable(data, strictly=True):
        y_hat = data.y == 1
    elif separable(data, strictly=False):
        return
    else:
        y_hat = logistic(data)[0] > np.log(0.71 / 0.29)
    assert number(explorer, "TP = ") == (y_hat & (data.y == 1)).sum()
    assert number(explorer, "FP = ") == (y_hat & (data.y == 0)).sum()


def check_three_models(data, rng):
    explorer, X = kdd.explore.three_models(data=data), design(data)
    z = X @ line_of(X, 2 * data.y - 1)[0]
    assert number(explorer, "squares gets ") == ((z > 1e-12) != data.y).sum()
    wrong = perceptron(design(data, not data.invented), data.y, [0] * 3, 1, 400)[2]
    assert number(explorer, "Perceptron gets ") == wrong
    assert ("separated" in words(explorer)) == separable(data, strictly=False)


NUMBERS = {"line", "best_line", "parabola", "descent", "held_out", "overfitting"}
NUMBERS |= {"two_slopes", "bowl", "plane"}
ONE_ATTRIBUTE = NUMBERS - {"plane"} | {"sign_of_line", "sigmoid_curve", "likelihood", "hill"}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", NAMES)
def test_the_words_agree_with_an_oracle(name, kind):
    for seed in range(4):
        data, rng = sample(kind, seed, 1 if name in ONE_ATTRIBUTE else 2, name not in NUMBERS)
        globals()[f"check_{name}"](data, rng)
