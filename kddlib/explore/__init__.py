"""The explorers. Each takes `data=`, `show=`, and any of its controls as a keyword."""

from kddlib.explore.linear.best_line import best_line
from kddlib.explore.linear.descent import descent
from kddlib.explore.linear.held_out import held_out
from kddlib.explore.linear.line import line
from kddlib.explore.linear.overfitting import overfitting
from kddlib.explore.linear.parabola import parabola
from kddlib.explore.logistic.ascent import ascent
from kddlib.explore.logistic.hill import hill
from kddlib.explore.logistic.likelihood import likelihood
from kddlib.explore.logistic.sigmoid_curve import sigmoid_curve
from kddlib.explore.logistic.three_models import three_models
from kddlib.explore.logistic.threshold import threshold
from kddlib.explore.own_data import own_data
from kddlib.explore.perceptron.margin import margin
from kddlib.explore.perceptron.rotation import rotation
from kddlib.explore.perceptron.score import score
from kddlib.explore.perceptron.sign_of_line import sign_of_line
from kddlib.explore.perceptron.training import training
from kddlib.explore.perceptron.two_rates import two_rates

__all__ = [
    "ascent",
    "best_line",
    "descent",
    "held_out",
    "hill",
    "likelihood",
    "line",
    "margin",
    "overfitting",
    "own_data",
    "parabola",
    "rotation",
    "score",
    "sigmoid_curve",
    "sign_of_line",
    "three_models",
    "threshold",
    "training",
    "two_rates",
]
