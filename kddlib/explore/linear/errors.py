"""The error on the training set and on the test set, as a model is given more columns."""

import numpy as np

from kddlib.author import CHANGE, POINT, Array, Axis, Box, DataError, Panel, Scene, num, tidy

TRAINING, TEST = ("dot", POINT), ("square", CHANGE)
#: An error that is this many times another is worse by more than a little luck.
CLEARLY_WORSE = 1.25
#: A test error that is this many times the training error shows a fit to noise.
FAR_WORSE = 4


def count_axis(box: Box, label: str, most: int) -> Axis:
    """From 1 to `most`, with as many whole numbers as fit."""
    ticks = range(1, most + 1, 1 + int(most * 20 / box.width))
    return Axis(0.5, most + 0.5, label, tuple((k, str(k)) for k in ticks))


def draw_errors(
    scene: Scene, panel: Panel | None, training: Array, test: Array, classes: bool = False
) -> None:
    """Row k of `training` and of `test` has the misses of a fit to k + 1 columns."""
    terms, curves = {}, []
    for misses, name, (marker, colour) in [
        (training, "training set", TRAINING),
        (test, "test set", TEST),
    ]:
        errors = misses.mean(axis=1) if classes else np.sqrt((misses**2).mean(axis=1))
        amount = num(tidy(errors[-1], 1e3 * errors[0]))
        if classes:
            amount = f"{misses[-1].sum():,.0f} of {misses.shape[1]:,}"
        terms[f"{name} {amount}"] = colour
        curves.append(errors)
        if panel:
            curve = [*enumerate(errors, 1)]
            panel.line(curve, colour)
            panel.markers(curve, marker, colour, 3.5)
            panel.label_corner("bottom left" if misses is training else "top left", name, colour)
    if np.isnan(training[-1, 0]):
        raise DataError(
            "These few rows have no fit: y or a column is constant, or a column is a combination "
            "of others. Use more rows, fewer columns or another seed."
        )
    scene.formula(f"{'mistakes' if classes else 'RMSE'}:  {',  '.join(terms)}", terms)
    scene.note(_verdict(*curves))
    scene.detail(
        f"The training set has {training.shape[1]:,} rows, and the test set has {test.shape[1]:,}."
    )


def _verdict(training: Array, test: Array) -> str:
    simpler = np.nanargmin(test)
    if test[-1] > CLEARLY_WORSE * test[simpler] and training[-1] < training[simpler]:
        return (
            "This is overfitting: this model beats a simpler model on the training set, "
            "but it is worse on the test set."
        )
    if test[-1] > FAR_WORSE * training[-1] > 1e-9 * training[0]:
        return "This is overfitting: the model does far worse on the test set than in training."
    return "The model is fitted to the training set, and the test set shows how well it predicts."
