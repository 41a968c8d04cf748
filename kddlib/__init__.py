"""Helpers for three live lessons: linear regression, the perceptron and logistic regression."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from kddlib import jupyter
from kddlib.data import datasets
from kddlib.data.dataset import Dataset
from kddlib.models.linear import least_squares
from kddlib.models.logistic import logistic_regression, sigmoid
from kddlib.models.perceptron import perceptron

if TYPE_CHECKING:
    from kddlib import explore
    from kddlib.data.load import load
    from kddlib.homework.drill import practice
    from kddlib.homework.lessons import check

__all__ = [
    "Dataset",
    "check",
    "datasets",
    "explore",
    "least_squares",
    "load",
    "logistic_regression",
    "perceptron",
    "practice",
    "sigmoid",
]

jupyter.register()


def __getattr__(name: str) -> Any:
    # Imported on first use, so that the models and the homework checks load quickly.
    if name == "explore":
        return import_module("kddlib.explore")
    if name == "load":
        return import_module("kddlib.data.load").load
    if name == "practice":
        return import_module("kddlib.homework.drill").practice
    if name == "check":
        return import_module("kddlib.homework.lessons").check
    raise AttributeError(f"module 'kddlib' has no attribute {name!r}")


def __dir__() -> list[str]:
    """Tab completion offers the names that are not imported yet, too."""
    return sorted({*globals(), *__all__})
