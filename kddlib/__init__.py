"""Helpers for three live lessons: linear regression, the perceptron and logistic regression."""

from kddlib.data import datasets
from kddlib.data.dataset import Dataset
from kddlib.data.load import load
from kddlib.models.linear import least_squares
from kddlib.models.logistic import logistic_regression, sigmoid
from kddlib.models.perceptron import perceptron

__all__ = [
    "Dataset",
    "datasets",
    "least_squares",
    "load",
    "logistic_regression",
    "perceptron",
    "sigmoid",
]
