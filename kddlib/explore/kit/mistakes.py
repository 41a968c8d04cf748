"""The tuples that a model gets wrong, in the training set and in a test set."""

import math
from dataclasses import replace

import numpy as np

from kddlib.author import (
    CHANGE,
    NEGATIVE,
    PAPER,
    POSITIVE,
    Array,
    DataError,
    Dataset,
    Layer,
    Mask,
    Panel,
    Scene,
    StudentFunction,
    marker_radius,
    plural,
    tint,
)
from kddlib.explore.kit.features import expanded
from kddlib.live.points import MOST_POINTS, positions
from kddlib.models.inputs import classes
from kddlib.models.perceptron import scores


def wrong(X: Array, y: Array, w: Array) -> Mask:
    return np.not_equal(scores(X, w) > 0, y)


def accuracy_sentence(
    wrong: Mask, noun: str = "tuple", subject: str = "The model", circled: bool = True
) -> str:
    """How many tuples a model gets wrong, and its accuracy."""
    count, everyone = int(wrong.sum()), plural(len(wrong), noun)
    # One mistake among many tuples must not be rounded away.
    share = 1 - wrong.mean()
    accuracy = f"{share:.0%}" if share < 0.99 else f"{math.floor(1000 * share) / 10:g}%"
    mistakes = f"{count:,} of {everyone} wrong{' (circled)' if circled and count else ''}"
    return f"{subject} gets {mistakes}, so its accuracy is {accuracy}."


def ring(panel: Panel, at: Array, chosen: Mask) -> None:
    """Circle some tuples. `chosen` may go on past those that are drawn."""
    at = at[:MOST_POINTS]
    panel.markers(at[chosen[: len(at)]], "ring", CHANGE, 1.7 * marker_radius(len(at)), 1.5)


def draw_test_set(scene: Scene, panel: Panel, held_out: Dataset) -> Dataset:
    """Rows that take no part in training, as hollow + and −. Returns them with y as 0/1."""
    data = scene.data
    alike = isinstance(held_out, Dataset) and held_out.x_names == data.x_names
    if not alike or held_out.classes != data.classes:
        raise DataError(
            "held_out= takes a Dataset with the same attributes and classes as data=. "
            "Make both with training, held_out = data.split()."
        )
    unseen = replace(held_out, y=classes(held_out.y)[0])
    at, y = positions(unseen)[:MOST_POINTS], unseen.y[:MOST_POINTS]
    radius = marker_radius(len(at)) + 0.5
    for label, marker, colour in [(1, "plus", POSITIVE), (0, "minus", NEGATIVE)]:
        for ink, width in [(tint(colour, 0.7), radius), (PAPER, radius - 2)]:
            panel.markers(at[y == label], marker, ink, radius, width, Layer.STILL)
    # The training rows stay on top.
    panel.signs(positions(data), data.y)
    return unseen


def show_test_set(
    scene: Scene, panel: Panel, held_out: Dataset, w: Array, features: StudentFunction | None
) -> str:
    """Draw the test set, circle the tuples that w gets wrong, and count them in a sentence."""
    unseen = draw_test_set(scene, panel, held_out)
    missed = wrong(expanded(unseen, features).X, unseen.y, w)
    ring(panel, unseen.X, missed)
    return accuracy_sentence(missed, subject="In the test set (hollow marks), it")
