"""A curve of ever higher degree through a few points, tried on points that it has not seen."""

from contextlib import suppress

import numpy as np

from kddlib.author import (
    GENERATED,
    SEED,
    Array,
    Axis,
    DataError,
    Dataset,
    Function,
    Layer,
    Points,
    Scene,
    Slider,
    StudentFunction,
    explorer,
    view_axes,
)
from kddlib.explore.kit import panels
from kddlib.explore.kit.features import columns
from kddlib.explore.linear import errors
from kddlib.models.linear import least_squares

HIGHEST = 11


def _wave(size: int = 24, noise: float = 0.3, seed: int = 0) -> Dataset:
    draws = np.random.RandomState(seed).random_sample((size, 4))
    x = (np.arange(size) + draws[:, 0]) * 2 / size - 1
    y = np.sin(3 * x) + noise * (2 * draws[:, 1:].sum(axis=1) - 3)
    names = ["time (hours from noon)"], "water level (m)"
    return Dataset(x, y, *names, "Water level", invented=True, view=((-1.1, 1.1), (-3, 3)))


def _experiment(data: Dataset, features: StudentFunction | None, x: Axis) -> Array:
    """One row per degree: the predictions for the tuples, then along the whole picture."""
    at = np.append(data.X, np.linspace(x.low, x.high, 200))[:, None]
    predictions = np.full((HIGHEST, len(at)), np.nan)
    # Powers of a centred x give the same curves, and keep their digits.
    centred = 2 * (at - x.low) / x.span - 1
    for degree in range(1, HIGHEST + 1):
        X = columns(features, at, degree) if features else centred ** np.arange(1, degree + 1)
        with suppress(DataError):
            predictions[degree - 1] = least_squares(X[: len(data) : 2], data.y[::2]).predict(X)
    return predictions


@explorer(
    points=Points(
        1,
        False,
        {GENERATED: _wave},
        {"size": Slider(24, 200, 24), "noise": Slider(0, 0.6, 0.3, 0.01), "seed": SEED},
    ),
    features=Function(),
    degree=Slider(1, HIGHEST, 1),
)
def overfitting(scene: Scene, features: StudentFunction | None, degree: int) -> None:
    """Least squares on `features(x, degree)` for every other row, tried on the rest."""
    main, side = panels.main_and_side(scene, 1.6)
    data, (x, y) = scene.data, view_axes(scene.data)
    plot = scene.panel(main, x, y, "Training set (●), test set (□)")
    up = Axis(0, y.span / 5, "RMSE")
    curves = side and scene.panel(side, errors.count_axis(side, "degree", HIGHEST), up, "Error")
    if len(data) < 4:
        raise DataError("A training set and a test set need at least 4 rows in all.")
    points = np.column_stack([data.X, data.y])
    plot.markers(points[1::2], *errors.TEST, 3, 1.2, Layer.STILL)
    plot.dots(points[::2])

    predictions = scene.cached(_experiment, data, features, x)
    plot.line(np.column_stack([np.linspace(x.low, x.high, 200), predictions[degree - 1, -200:]]))
    misses = predictions[:degree, : len(data)] - data.y
    errors.draw_errors(scene, curves, misses[:, ::2], misses[:, 1::2])
    scene.description = f"At degree {degree}, {scene.formulas[0]}."
