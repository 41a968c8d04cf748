"""The explorers of the perceptron."""

from kddlib.explore.perceptron.dividing_line import dividing_line
from kddlib.explore.perceptron.margin import margin
from kddlib.explore.perceptron.neuron import neuron
from kddlib.explore.perceptron.rotation import rotation
from kddlib.explore.perceptron.score import score
from kddlib.explore.perceptron.sign_of_line import sign_of_line
from kddlib.explore.perceptron.training import training
from kddlib.explore.perceptron.two_rates import two_rates

__all__ = [
    "dividing_line",
    "margin",
    "neuron",
    "rotation",
    "score",
    "sign_of_line",
    "training",
    "two_rates",
]
