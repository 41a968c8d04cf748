"""What data each kind of explorer can draw, and the library's fit on all of its rows."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from kddlib.data.dataset import Dataset
from kddlib.explore.words import in_full, plural
from kddlib.models.columns import Scaling
from kddlib.models.inputs import DataError, classes
from kddlib.models.linear import least_squares
from kddlib.models.logistic import logistic_regression
from kddlib.models.perceptron import perceptron

# Tuples visited by a perceptron on all rows. More would keep a large set from opening at once.
VISITS = 100_000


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


class Task(NamedTuple):
    #: How many attributes the picture has room for. None: any number, and no dragging.
    attributes: int | None
    classifies: bool
    report: Callable[[Dataset], str]

    def suited(self, data: Dataset) -> Dataset:
        """`data` with classes as 0/1, or a DataError that says why it cannot be drawn."""
        if not isinstance(data, Dataset):
            raise DataError(
                f"data= takes a Dataset, not a {type(data).__name__}. "
                "Make one with kdd.load(source, x=[...], y=...) or kdd.Dataset(X, y)."
            )
        if self.attributes not in (None, len(data.x_names)):
            raise DataError(
                f"This explorer draws {plural(self.attributes or 0, 'attribute')}, but the data "
                f"has {len(data.x_names)}: {'; '.join(data.x_names)}. Pick other columns for x."
            )
        if not self.classifies or not len(data):
            return data
        try:
            return replace(data, y=classes(data.y)[0])
        except DataError as error:
            raise DataError(
                f"This explorer needs two classes in `{data.y_name}`. {error} "
                "Pick another column, or name the positive class."
            ) from None


LINE = Task(1, False, least_squares_report)
TABLE = Task(None, False, least_squares_report)
PERCEPTRON = Task(2, True, perceptron_report)
CURVE = Task(1, True, logistic_report)
LOGISTIC = Task(2, True, logistic_report)
