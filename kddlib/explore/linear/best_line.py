"""The best line, following the points."""

from dataclasses import replace

import numpy as np

from kddlib.author import (
    DASHED,
    GENERATED,
    GHOST,
    MODEL,
    Axis,
    Function,
    Layer,
    Panel,
    Scene,
    StudentFunction,
    Unusable,
    explorer,
    lines,
)
from kddlib.author.sets import Sets
from kddlib.author.words import equals, exact, factor, num, plural, plus, tidy
from kddlib.data import datasets
from kddlib.data.dataset import Dataset
from kddlib.explore.kit import losses
from kddlib.explore.kit.features import columns, expanded
from kddlib.explore.kit.plane import draw_line
from kddlib.models.inputs import Array, DataError, with_dummy
from kddlib.models.linear import least_squares

Given = StudentFunction | None
SETS: Sets = {
    GENERATED: datasets.noisy_line,
    "houses, square feet": datasets.houses,
    "houses, square metres": lambda: datasets.houses(metric=True),
    "houses, standardised": lambda: replace(
        datasets.houses().standardised(), x_names=["living area (standard deviations)"]
    ),
    **{f"Anscombe {k}": lambda k=k: datasets.anscombe(k) for k in (1, 2, 3, 4)},
}


def _weights(data: Dataset, fit: Given, loss: Given, features: Given) -> Array:
    if sum(map(bool, (fit, loss, features))) > 1:
        raise Unusable("Each of fit, loss and features decides the line. Pass only one of them.")
    data = expanded(data, features)
    # The library goes first, since it can say why no line exists.
    w: Array = least_squares(data.X, data.y).weights
    if fit:
        w = fit(data.X[:, 0], data.y)
    elif loss and not losses.is_squared_error(loss):
        w = losses.best_weights(loss, with_dummy(data.X), data.y, w)
    sizes = np.abs(data.y).max() / np.abs(with_dummy(data.X)).max(axis=0)
    return np.array([tidy(each, size / 10) for each, size in zip(w, sizes, strict=True)])


def _draw_model(
    plot: Panel, w: Array, features: Given, colour: str = MODEL, dashes: tuple[float, ...] = ()
) -> None:
    if features:
        x = np.linspace(plot.x.low, plot.x.high, 200)[:, None]
        plot.line(np.column_stack([x, with_dummy(columns(features, x)) @ w]), colour, 2.5, dashes)
    else:
        draw_line(plot, w, colour, dashes)


@explorer(
    points=lines(SETS), fit=Function(shape=(2,)), loss=Function(shape=()), features=Function()
)
def best_line(scene: Scene, fit: Given, loss: Given, features: Given) -> None:
    """A line beside its residuals: the (w, b) that `fit(x, y)` returns, or the one with the least
    `loss(y, y_hat)`, or least squares on the columns in `features(x)`."""
    left, right = scene.boxes(1.2, 1)
    data, plot = scene.data, scene.plane(left)
    spread = Axis(-0.45 * plot.y.span, 0.45 * plot.y.span, "residual y − ŷ")
    rest = scene.panel(right, plot.x, spread, "What the line leaves over")
    rest.line([(rest.x.low, 0), (rest.x.high, 0)], GHOST, 1.5, layer=Layer.STILL)

    w = scene.cached(_weights, data, fit, loss, features)
    X = with_dummy(expanded(data, features).X)
    y_hat = X @ w
    residuals = np.array([tidy(y - at, y) for y, at in zip(data.y, y_hat, strict=True)])
    if loss:
        squares = least_squares(data.X, data.y).weights
        draw_line(plot, squares, GHOST, DASHED)
        scene.note(f"Dashed: the least-squares line, w = {num(squares[0])}.")
    elif data is not scene.unedited:
        try:
            before = scene.cached(_weights, scene.unedited, fit, loss, features)
            _draw_model(plot, before, features, colour=GHOST, dashes=DASHED)
            slope = "" if features else f", w = {num(before[0])}"
            scene.note(f"Dashed: the line before your edits{slope}.")
        except DataError:
            scene.note("Before your edits these points had no line.")
    _draw_model(plot, w, features)
    rest.dots(np.column_stack([data.X, residuals]))

    total, row = losses.measure(loss, data.y, data.y - residuals, w), scene.box_a_point()
    names = [f"feature {j + 1}" for j in range(len(w) - 1)] if features else ["x"]
    terms = " + ".join(f"{num(each)} · {name}" for each, name in zip(w, names, strict=False))
    scene.formula(f"ŷ = {terms.replace('+ −', '− ')} {plus(w[-1])}     L = {num(total)}")
    pairs = zip(w[:-1], X[row, :-1], strict=True)
    terms = " + ".join(f"{exact(each)} · {factor(x)}" for each, x in pairs).replace("+ −", "− ")
    relation = equals(y_hat[row], lambda x, b: w[:-1] @ x + b, X[row, :-1], w[-1])
    scene.formula(f"boxed point:  ŷ = {terms} {plus(w[-1])} {relation} {num(y_hat[row])}")
    scene.description = (
        f"{data.name}, {plural(len(data), 'point')}. "
        f"The line has w = {', '.join(map(num, w[:-1]))}, b = {num(w[-1])}. "
        f"Residuals run from {num(residuals.min())} to {num(residuals.max())}."
    )
