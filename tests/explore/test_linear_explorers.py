"""What the explorers of linear regression compute from a student's function, and say about it."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

import kddlib as kdd
from kddlib.author import CHANGE, POINT
from kddlib.models.linear import gradient
from tests.explore.geometry import panels
from tests.explore.hands import STRICT, drag, number, request, words

pytestmark = STRICT
D, explore = kdd.Dataset, kdd.explore
FAR = D([1, 2, 3, 4, 5], 1e6 + np.array([0, 3, 1, 5, 4]))


def absolute(y, y_hat):
    return np.sum(np.abs(y - y_hat))


def weights(explorer):
    return number(explorer, "ŷ = "), number(explorer, r"· x \+ ")


def test_a_huber_loss_is_not_taken_for_the_squared_error():
    def huber(y, y_hat):
        miss = np.abs(y - y_hat)
        return np.where(miss <= 1000, miss**2 / 2, 1000 * (miss - 500)).sum()

    data = D([1, 2, 3, 4, 5, 6], [10e3, 20e3, 30e3, 40e3, 50e3, 300e3])
    assert number(explore.best_line(loss=huber, data=data), "ŷ = ") == 10_300


@pytest.mark.parametrize("seed", range(6))
def test_every_explorer_finds_the_least_absolute_error(seed):
    data = kdd.datasets.noisy_line(15, 4, seed)
    x, y = data.X[:, 0], data.y
    # A line with the least absolute error passes through two of the points.
    through = [np.polyfit(x[[i, j]], y[[i, j]], 1) for i in range(15) for j in range(i)]
    least = pytest.approx(min(absolute(y, w * x + b) for w, b in through), abs=0.006)
    assert number(explore.line(absolute, data=data), "best line has loss ") == least
    assert number(explore.best_line(loss=absolute, data=data), "L = ") == least
    assert number(explore.descent(loss=absolute, data=data), "best possible is ") == least


def test_a_loss_with_a_weight_for_each_row():
    data, trust = kdd.datasets.worked_example(), np.array([9, 1, 4, 1])

    def loss(y, y_hat):
        return trust @ (y - y_hat) ** 2

    best = np.polyfit(data.X[:, 0], data.y, 1, w=trust**0.5)
    assert weights(explore.best_line(loss=loss, data=data)) == pytest.approx(best, abs=0.005)
    least = pytest.approx(loss(data.y, np.polyval(best, data.X[:, 0])), abs=0.005)
    assert number(explore.line(loss), "best line has loss ") == least
    assert number(explore.descent(loss=loss), "best possible is ") == least


def test_a_loss_with_logs_even_where_least_squares_predicts_below_zero():
    x, y = np.arange(1, 7), np.array([1, 1.5, 2, 4, 12, 30])
    assert np.polyval(np.polyfit(x, y, 1), 1) < 0

    def loss(y, y_hat):
        return np.sum(np.log(y / y_hat) ** 2, axis=-1)

    w, at_1 = np.meshgrid(np.linspace(0, 5, 400), np.linspace(0.1, 3, 400))
    least = loss(y, w[..., None] * (x - 1) + at_1[..., None]).min()
    least = pytest.approx(least, abs=0.006)
    assert number(explore.best_line(loss=loss, data=D(x, y)), "L = ") == least
    assert number(explore.line(loss, data=D(x, y)), "best line has loss ") == least
    # Descent starts at ŷ = 0, so it needs a loss that has a value there.
    shifted = explore.descent(loss=lambda y, y_hat: loss(y + 1, y_hat + 1), data=D(x, y), step=500)
    assert "Converged" in words(shifted.set(eta=0.2))
    assert "infinite at (w, b) = (" in words(shifted.set(eta=2))
    assert "(0.00, 0.00). Descent starts" in words(explore.descent(loss=loss, data=D(x, y)))


def test_a_loss_that_fails_everywhere_shows_its_error():
    assert "ValueError" in explore.best_line(loss=lambda y, y_hat: y @ y_hat[1:]).frame().error
    assert "returned nothing" in explore.best_line(loss=lambda y, y_hat: None).frame().error


def test_a_loss_that_falls_for_ever_has_no_best_line():
    assert "no best line" in words(explore.best_line(loss=lambda y, y_hat: np.sum(y - y_hat)))


def test_half_the_mean_squared_error_and_its_true_gradient():
    halved = explore.descent(
        lambda w, X, y: X.T @ (X @ w - y) / len(y),
        loss=lambda y, y_hat: np.mean((y - y_hat) ** 2) / 2,
        step=0,
    )
    assert "your loss 71.00; the best possible is 0.50" in words(halved)
    assert "not the gradient" not in words(halved)


@pytest.mark.parametrize(("factor", "right"), [(1, True), (4, True), (2, False), (-1, False)])
def test_a_summed_loss_takes_its_own_gradient_or_that_of_its_mean(factor, right):
    def summed(y, y_hat):
        return np.sum((y - y_hat) ** 2)

    descent = explore.descent(lambda *given: factor * gradient(*given), loss=summed, eta=0.01)
    assert ("not the gradient" not in words(descent)) == right
    assert "divided by 4" in words(explore.descent(lambda *given: gradient(*given) / 4))


@pytest.mark.parametrize("explorer", [explore.line, explore.best_line, explore.descent])
@pytest.mark.parametrize("n", [400, 401, 5001])
def test_a_weight_for_each_row_meets_its_own_row_or_else_gets_advice(explorer, n):
    x, trust = np.arange(n) / n, (np.arange(n) % 2) / n
    data = D(x, np.where(trust, np.sin(9 * x), 50))
    figure = explorer(loss=lambda y, y_hat: trust @ (y - y_hat) ** 2, data=data)
    frame = figure.frame()
    assert bool(frame.error) == ("at most 5,000" in " ".join(frame.notes)) == (n > 5000)
    if n <= 5000:
        least = trust @ (data.y - np.polyval(np.polyfit(x, data.y, 1, w=trust**0.5), x)) ** 2
        said = number(figure, "(?:best line has loss|best possible is|The fit is .*L =) ")
        assert said == pytest.approx(least, abs=0.006)


def test_a_figure_of_the_houses_gives_the_fit_to_all_of_them():
    houses = kdd.datasets.houses()
    w, b = np.polyfit(houses.X[:, 0], houses.y, 1)
    assert round(w) == 112
    for fit in (None, lambda x, y: np.polyfit(x, y, 1)):
        figure = explore.best_line(fit, data="houses, square feet")
        assert weights(figure) == (round(w, 2), round(b))
        drag(figure, 0, (2500, 1e5))
        assert number(figure, "before your edits, with w = ") == round(w, 2) != weights(figure)[0]
    least = ((houses.y - w * houses.X[:, 0] - b) ** 2).sum()
    assert number(explore.bowl(data=houses), "the loss is ") == pytest.approx(least, rel=0.001)
    descent = explore.descent(data="houses", eta=0.3, step=500)
    assert number(descent, "own units, w = ") == pytest.approx(w, abs=0.1)


@pytest.mark.parametrize(
    ("w", "b", "verdict"),
    [
        (50, 0, "mostly too low"),
        (120, 0, "about right"),
        (200, 0, "mostly too high"),
        (0, 170_000, "too high for small x, and too low for large x"),
    ],
)
def test_a_line_without_residuals_says_what_it_predicts_and_how_well(w, b, verdict):
    said = words(explore.line(data="houses", w=w, b=b, residuals=False))
    assert f"For x = 1500, this line predicts ŷ = {1500 * w + b:,}." in said and verdict in said


def test_the_measures_of_a_line_and_the_flat_line_behind_r_squared():
    line = explore.line(w=1, b=5, measures=True)
    assert [number(line, f"{name} = .*?= ") for name in (" MSE", "RMSE", "R²")] == [10, 3.16, 0.52]
    assert panels(line)[0].lines(POINT)[0][:, 1] == pytest.approx(11, abs=0.05)
    assert "R² has no value" in words(explore.line(data=D([1, 2, 3], [0.1] * 3), measures=True))


@pytest.mark.parametrize("batch", [1, 2, 4])
def test_a_loss_that_gets_only_a_batch_is_told_so(batch):
    trust = np.array([0.1, 0.2, 0.3, 0.4])
    descent = explore.descent(loss=lambda y, y_hat: (trust * (y - y_hat) ** 2).sum(), batch=batch)
    assert ("leave out `batch`" in " ".join(descent.frame().notes)) == (batch < 4)


def test_descent_converges_on_a_ridge_loss_or_on_one_of_many_best_lines():
    def ridge(y, y_hat, w):
        return np.mean((y - y_hat) ** 2) + 3 * w[0] ** 2

    walk = explore.descent(lambda w, X, y: gradient(w, X, y) + (6 * w[0], 0), loss=ridge, eta=0.03)
    assert "Converged" in words(walk.set(step=500)) and "w = 1.25, b = 6.00" in words(walk)
    assert "not the gradient" not in words(walk) and "stable" not in words(walk)
    assert "no line is better" in words(explore.descent(loss=absolute))


def test_a_large_offset_hides_no_loss():
    descent = explore.descent(data=FAR, step=139)
    assert "Not converged" in words(descent) and "best possible is 1.44" in words(descent)
    assert "Converged" in words(descent.set(step=500))
    line = explore.line(data=FAR)
    assert line.session.controls["b"].stride <= 0.1
    assert number(line.set(w=1, b=999999.6), "L = ") == number(line, "best line has loss ") == 7.2


def test_rounding_error_is_written_as_zero():
    exact = D([0.1, 0.2, 0.7], [0.3, 0.6, 2.1])
    assert "3.00 · x + 0.00     L = 0.00" in words(explore.best_line(data=exact))
    for name in ("line", "parabola", "descent", "two_slopes"):
        assert "10⁻¹" not in words(getattr(explore, name)(data=exact)), name


@pytest.mark.parametrize(
    ("factor", "cause", "limit"),
    [(4, "a sum in place of a mean", 0.0115), (-1, "sign is flipped", None), (0.5, "half", 0.0919)],
)
def test_a_wrong_gradient_is_named_and_gets_only_a_limit_that_applies(factor, cause, limit):
    descent = explore.descent(lambda w, X, y: factor * gradient(w, X, y))
    assert "not the gradient of the mean squared error" in words(descent)
    assert cause in words(descent)
    if limit:
        assert f"diverges above η = {limit}" in panels(descent)[1].texts()
        assert "Diverg" in words(descent.set(eta=1.02 * limit))
        assert "Diverg" not in words(descent.set(eta=0.98 * limit))
    else:
        assert "Diverging" in words(descent) and "stable" not in words(descent)


def test_a_gradient_that_is_no_multiple_gets_no_limit():
    descent = explore.descent(lambda w, X, y: gradient(w, X, y) + (6 * w[0], 0), eta=0.03, step=500)
    assert "in place of" in words(descent) and "stable" not in words(descent)
    assert "Crawling" in words(descent)


@pytest.mark.parametrize(
    ("values", "verdict"),
    [
        ({"step": 0}, "No step yet"),
        ({"step": 3}, "Bouncing"),
        ({"step": 335}, "Not converged yet"),
        ({"step": 336}, "Converged"),
        ({"eta": 0.001, "step": 500}, "Crawling"),
        ({"eta": 0.0459}, "Bouncing: the steps go to and fro, and the next moves w by 4.54"),
        (
            {"eta": 0.0459, "step": 500},
            "Bouncing: the steps go to and fro, and the next moves w by 2.36",
        ),
        ({"eta": 1, "standardise": True}, "Bouncing"),
        ({"eta": 0.046}, "Diverging"),
        ({"eta": 2}, "Diverged"),
        ({"batch": 1, "eta": 0.5, "step": 20}, "Diverging"),
        ({"batch": 2, "eta": 0.1, "step": 20}, "Diverging"),
        ({"batch": 1, "eta": 0.01, "step": 20}, "Each step uses"),
    ],
)
def test_every_descent_has_a_verdict(values, verdict):
    assert explore.descent(**values).frame().notes[0].startswith(verdict)


@pytest.mark.parametrize(
    "wrong", [lambda w, X, y: np.array([-2.0, -3]), lambda w, X, y: 0.1 * (w - (4, 6))]
)
def test_a_path_that_only_crosses_the_best_goes_on(wrong):
    descent = explore.descent(wrong, eta=0.02, step=500)
    (path,) = panels(descent)[1].lines(CHANGE)
    assert np.abs(path - (2, 3)).max(axis=1).min() < 0.005
    assert descent.values["step"] == 500 and "Converged" not in words(descent)


def test_without_spoilers_the_limit_waits_until_it_is_passed():
    descent = explore.descent(step=0, spoilers=False)
    assert "0.0459" not in words(descent) + " ".join(panels(descent)[1].texts())
    assert "diverges above η = 0.0459" in panels(descent.set(eta=0.05, step=5))[1].texts()


def test_the_steps_end_at_convergence_and_a_drag_only_puts_off_finding_where():
    calls = []
    descent = explore.descent(lambda *given: calls.append(1) or gradient(*given), step=5)
    assert request(descent)["lastSteps"] == {"step": 336}
    calls.clear()
    assert "lastSteps" not in request(descent, {"step": 200}, hurried=True) and not calls
    assert request(descent, {"step": 5, "eta": 0.03}, hurried=True)["draft"] and len(calls) == 6
    at_rest = request(descent)
    assert not at_rest["layers"] and 336 < at_rest["lastSteps"]["step"] < 500


def test_a_batch_hands_the_gradient_that_many_different_rows():
    seen = []

    def watched(w, X, y):
        seen.append(np.column_stack([X[:, 0], y]))
        return gradient(w, X, y)

    descent = explore.descent(watched, data="generated", batch=3, eta=0.01)
    assert "3 random rows of the 20" in words(descent) and "not the gradient" not in words(descent)
    batches = [frozenset(map(tuple, rows)) for rows in seen if len(rows) < 20]
    assert {*map(len, batches)} == {3} and len(set(batches)) > 300
    assert set().union(*batches) == {*zip(descent.data.X[:, 0], descent.data.y, strict=True)}
    assert words(descent.set(batch=20)) == words(explore.descent(data="generated", eta=0.01))


def test_a_gradient_that_draws_its_own_rows_is_not_called_wrong():
    draws = np.random.default_rng(0)

    def stochastic(w, X, y):
        row = draws.integers(len(y), size=1)
        return gradient(w, X[row], y[row])

    (sentence,) = explore.descent(stochastic, eta=0.01).frame().notes
    assert "as a stochastic one does" in sentence
    assert "Diverging" in words(explore.descent(stochastic, eta=0.5, step=20))


@pytest.mark.parametrize("negative", [0, -1])
def test_held_out_counts_mistakes_on_classes(negative):
    birds = kdd.datasets.penguins(separable=False)
    X, y = birds.X[:, ::-1], np.where(birds.y, 1, negative)
    explorer = explore.held_out(data=D(X, y), rows=60, attributes=1, seed=3)
    order = np.random.RandomState(0).permutation(219)[np.random.RandomState(3).permutation(219)]
    X, y = X[order, :1], y[order]
    wrong = LogisticRegression(C=np.inf).fit(X[:60], y[:60]).predict(X) != y
    counts = f"training set {wrong[:60].sum()} of 60,  test set {wrong[60:].sum()} of 159"
    assert counts in words(explorer)
    assert number(explorer.set(attributes=2), "test set ") < 20


def test_a_plane_needs_two_attributes_that_differ():
    with pytest.raises(ValueError, match="needs two attributes"):
        explore.plane(data=kdd.datasets.houses())
    assert "a combination of" in words(
        explore.plane(data=D([[k, 2 * k] for k in range(5)], range(5)))
    )
    assert "Too few rows" in words(explore.plane(data=D([[1, 2]], [3])))


def test_overfitting_is_named_only_where_the_test_set_shows_it():
    said = ["is overfitting" in words(explore.overfitting(degree=k)) for k in (1, 3, 11)]
    assert said == [False, False, True]
    assert "is overfitting" in words(explore.held_out())
    assert "overfitting" not in words(explore.held_out(rows=300))
