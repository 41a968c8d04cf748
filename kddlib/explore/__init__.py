"""The explorers. Each takes `data=`, `show=`, and any of its controls as a keyword."""

from kddlib.explore import linear, logistic, perceptron
from kddlib.explore.chooser.chooser import own_data as own_data
from kddlib.explore.linear import *  # noqa: F403
from kddlib.explore.logistic import *  # noqa: F403
from kddlib.explore.perceptron import *  # noqa: F403

__all__ = ["own_data"]
__all__ += linear.__all__ + logistic.__all__ + perceptron.__all__
