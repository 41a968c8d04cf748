"""Error on the rows that a model was fitted to, against error on rows that it has not seen."""

from contextlib import suppress

import numpy as np

from kddlib.author import DASHED, GHOST, Axis, Points, Scene, Slider, explorer
from kddlib.author.sets import SEED
from kddlib.author.words import plural
from kddlib.data import datasets
from kddlib.data.dataset import Dataset
from kddlib.explore.kit import errors
from kddlib.models.inputs import Array, DataError
from kddlib.models.linear import least_squares

MOST_ATTRIBUTES, MOST_ROWS, MOST_DRAWN = 20, 3000, 150


def _pool(data: Dataset) -> tuple[Array, Array]:
    rows = np.random.RandomState(0).permutation(len(data))[:MOST_ROWS]
    X, y = data.X[rows, :MOST_ATTRIBUTES], data.y[rows]
    p = X.shape[1]
    if len(y) < 2 * (p + 3) or not np.ptp(y):
        raise DataError(
            f"Holding rows out of a fit with {plural(p, 'attribute')} needs at least "
            f"{2 * (p + 3)} rows and a y that varies. The data has {plural(len(y), 'row')}."
        )
    return X, y


def _rows_slider(data: Dataset, _given: bool) -> Slider:
    n, p = _pool(data)[0].shape
    return Slider(p + 2, min(300, n // 2), p + 3)


def _attributes_slider(data: Dataset, _given: bool) -> Slider:
    p = min(len(data.x_names), MOST_ATTRIBUTES)
    return Slider(1, p, p)


def _experiment(data: Dataset, rows: int, seed: int) -> tuple[Array, Array]:
    """The shuffled outputs, and their predictions from 1, 2, … attributes."""
    X, y = _pool(data)
    order, p = np.random.RandomState(seed).permutation(len(y)), X.shape[1]
    X, y, weights = X[order], y[order], np.full((p, p + 1), np.nan)
    for used in range(1, p + 1):
        with suppress(DataError):
            fit = least_squares(X[:rows, :used], y[:rows])
            weights[used - 1] = [*fit.w, *[0] * (p - used), fit.b]
    return y, weights[:, :-1] @ X.T + weights[:, -1:]


@explorer(
    points=Points(None, False, {"houses": datasets.houses_in_detail}),
    rows=_rows_slider,
    attributes=_attributes_slider,
    seed=SEED,
)
def held_out(scene: Scene, rows: int, attributes: int, seed: int) -> None:
    """Least squares on a few random rows and the first few attributes, tried on the other rows."""
    left, right = scene.boxes(1.2, 1)
    data, (X, y) = scene.data, scene.cached(_pool, scene.data)
    curves = errors.error_panel(
        scene, left, "attributes used", X.shape[1], 2 * y.std(), data.y_name
    )
    span = float(y.min() - 0.1 * np.ptp(y)), float(y.max())
    plot = scene.panel(right, Axis(*span, "true y"), Axis(*span, "predicted ŷ"), "Predictions")
    plot.line(np.transpose([span, span]), GHOST, 1.5, DASHED)

    true, predicted = scene.cached(_experiment, data, rows, seed)
    pairs = np.column_stack([true, predicted[attributes - 1]])
    errors.draw_rows(plot, pairs[:rows][:MOST_DRAWN], pairs[rows:][:MOST_DRAWN])
    errors.draw_errors(scene, curves, (predicted - true)[:attributes], rows)
    scene.note(f"The last attribute used is {data.x_names[attributes - 1]}.")
    if X.shape != data.X.shape:
        scene.note(f"Used: a random {len(y):,} rows and the first {X.shape[1]} attributes.")
    scene.description = f"With {plural(attributes, 'attribute')}, {scene.formulas[0]}."
