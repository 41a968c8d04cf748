"""Error on the rows that a model was fitted to, against error on rows that it has not seen."""

from contextlib import suppress

import numpy as np

from kddlib.author import (
    SEED,
    Array,
    Axis,
    DataError,
    Dataset,
    Points,
    Scene,
    Slider,
    datasets,
    explorer,
    plural,
)
from kddlib.explore.linear import errors
from kddlib.models.linear import least_squares
from kddlib.models.logistic import logistic_regression

MOST_ATTRIBUTES, MOST_ROWS = 20, 3000


def _pool(data: Dataset) -> tuple[Array, Array]:
    rows = np.random.RandomState(0).permutation(len(data))[:MOST_ROWS]
    X, y = data.X[rows, :MOST_ATTRIBUTES], data.y[rows]
    p = X.shape[1]
    if len(y) < 2 * (p + 3) or not np.ptp(y):
        raise DataError(
            f"A training set and a test set for {plural(p, 'attribute')} need at least "
            f"{2 * (p + 3)} rows and a y that varies. The data has {plural(len(y), 'row')}."
        )
    return X, y


def _rows_slider(data: Dataset, _given: bool) -> Slider:
    n, p = _pool(data)[0].shape
    return Slider(p + 2, min(300, n // 2), p + 3)


def _attributes_slider(data: Dataset, _given: bool) -> Slider:
    p = _pool(data)[0].shape[1]
    return Slider(1, p, p)


def _misses(data: Dataset, rows: int, seed: int, classes: bool) -> Array:
    """ŷ − y for the shuffled rows, from 1, 2, … attributes. For classes, 1 marks a mistake."""
    X, y = _pool(data)
    order = np.random.RandomState(seed).permutation(len(y))
    X, y, misses = X[order], y[order], np.full(X.T.shape, np.nan)
    for used, miss in enumerate(misses, 1):
        with suppress(DataError):
            fit = (logistic_regression if classes else least_squares)(X[:rows, :used], y[:rows])
            z = X[:, :used] @ fit.w + fit.b
            miss[:] = (z > 0) != (y > 0) if classes else z - y
    return misses


@explorer(
    points=Points(None, False, {"houses": datasets.houses_in_detail}),
    rows=_rows_slider,
    attributes=_attributes_slider,
    seed=SEED,
)
def held_out(scene: Scene, rows: int, attributes: int, seed: int) -> None:
    """A fit to a few random rows and the first few attributes, tried on the other rows. It is least
    squares, or logistic regression if y is a class."""
    data, (X, y) = scene.data, scene.cached(_pool, scene.data)
    classes = set(y.tolist()) in ({0, 1}, {-1, 1})
    misses = scene.cached(_misses, data, rows, seed, classes)[:attributes]
    up = Axis(0, 0.7, "share of mistakes") if classes else Axis(0, 2 * y.std(), "RMSE")
    title = f"{'Logistic regression' if classes else 'Least squares'} for {data.y_name}"
    (box,) = scene.boxes(1)
    curves = scene.panel(box, errors.count_axis(box, "attributes used", X.shape[1]), up, title)
    errors.draw_errors(scene, curves, misses[:, :rows], misses[:, rows:], classes)
    scene.note(f"The last attribute added is {data.x_names[attributes - 1]}.")
    if X.shape != data.X.shape:
        scene.detail(f"This uses {len(y):,} random rows and the first {X.shape[1]} attributes.")
    scene.description = f"With {plural(attributes, 'attribute')}, {scene.formulas[0]}."
