"""The three kinds of points, with their usual *data* menus, units and fit to all rows."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from kddlib.author.words import in_full, plural
from kddlib.data import datasets
from kddlib.data.dataset import Dataset
from kddlib.live.controls import Slider, round_step
from kddlib.live.points import GENERATED, Points
from kddlib.models.columns import Scaling
from kddlib.models.linear import least_squares
from kddlib.models.logistic import logistic_regression
from kddlib.models.perceptron import perceptron

Sets = Mapping[str, Callable[..., Dataset]]
Units = Callable[[Dataset], Dataset]
# Tuples visited by a perceptron on all rows. More would keep a large set from opening at once.
VISITS = 100_000
SEED = Slider(0, 99, 0)
LINES: Sets = {
    "worked example": datasets.worked_example,
    GENERATED: datasets.noisy_line,
    "houses": datasets.houses,
    "wages": lambda: first_attribute(datasets.wages()),
}
GROUPS: Sets = {
    GENERATED: datasets.two_groups,
    "AND": lambda: datasets.gate("AND"),
    "XOR": lambda: datasets.gate("XOR"),
    "penguins: Gentoo": datasets.penguins,
    "penguins: Chinstrap": lambda: datasets.penguins(separable=False),
}


def as_given(data: Dataset) -> Dataset:
    return data


def first_attribute(data: Dataset) -> Dataset:
    return replace(data, X=data.X[:, 0], x_names=data.x_names[:1])


def near_zero(data: Dataset) -> Dataset:
    """One attribute, less a round number if it is far from 0, as years are.

    Otherwise the smallest move of a w slider would throw the model out of the picture.
    """
    if not len(data) or not 0 < 3 * np.ptp(data.X) < abs(data.X.mean()):
        return data
    step = round_step(np.ptp(data.X) / 2)
    offset = step * math.floor(data.X.min() / step)
    name = f"{data.x_names[0]} {'−' if offset > 0 else '+'} {abs(offset):.12g}"
    return replace(data, X=data.X - offset, x_names=[name], view=None)


def in_one_unit(data: Dataset) -> Dataset:
    """`data` for a picture of angles and distances: real attributes are standardised.

    A table of small whole numbers, such as a truth table, is kept, to be checked by hand.
    """
    by_hand = (np.abs(data.X) <= 10).all() and not (data.X % 1).any()
    done = all(name.endswith(", standardised") for name in data.x_names)
    return data if data.invented or done or by_hand else data.standardised()


def least_squares_report(data: Dataset) -> str:
    return f"least squares gives {least_squares(data.X, data.y)}."


def logistic_report(data: Dataset) -> str:
    return f"logistic regression gives {logistic_regression(data.X, data.y)}".replace("\n", "; ")


def perceptron_report(data: Dataset) -> str:
    scaling = Scaling.standard(data.X)
    X = scaling.apply(data.X)
    fit = perceptron(X, data.y, epochs=min(100, max(1, VISITS // max(1, len(data)))))
    wrong = (fit.predict(X) != data.y).sum()
    return (
        f"a perceptron on standardised attributes gives "
        f"{in_full(scaling.to_data_units(fit.weights))} "
        f"in the data's units: {fit.status} after {plural(len(fit.mistakes), 'epoch')}, "
        f"with {wrong:,} wrong."
    )


def lines(sets: Sets = LINES, units: Units = as_given) -> Points:
    """A number y over one attribute."""
    knobs = {"size": Slider(3, 200, 20), "noise": Slider(0, 5, 2.0, 0.05), "seed": SEED}
    return Points(1, False, sets, knobs if GENERATED in sets else {}, units, least_squares_report)


def one_attribute_classes(sets: Sets | None = None, units: Units = near_zero) -> Points:
    """Two classes over one attribute."""
    sets = sets or {"exam results": datasets.study_hours}
    return Points(1, True, sets, {}, units, logistic_report)


def two_classes(
    sets: Sets = GROUPS,
    units: Units = as_given,
    report: Callable[[Dataset], str] = logistic_report,
    size: int = 30,
    gap: float = 0.5,
    narrowest: float = -2,
) -> Points:
    """Two classes over two attributes. The last three arguments are for the generated set."""
    knobs = {"size": Slider(4, 200, size), "gap": Slider(narrowest, 2, gap, 0.02), "seed": SEED}
    return Points(2, True, sets, knobs if GENERATED in sets else {}, units, report)
