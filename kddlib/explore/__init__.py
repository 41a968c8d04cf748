"""The explorers. Each takes `data=`, and any of its controls as a keyword."""

from kddlib.explore.ascent import ascent
from kddlib.explore.best_line import best_line
from kddlib.explore.descent import descent
from kddlib.explore.held_out import held_out
from kddlib.explore.likelihood import likelihood
from kddlib.explore.line import line
from kddlib.explore.margin import margin
from kddlib.explore.own_data import own_data
from kddlib.explore.rotation import rotation
from kddlib.explore.score import score
from kddlib.explore.sigmoid_curve import sigmoid_curve
from kddlib.explore.three_models import three_models
from kddlib.explore.threshold import threshold
from kddlib.explore.training import training
from kddlib.explore.two_rates import two_rates

__all__ = [
    "ascent",
    "best_line",
    "descent",
    "held_out",
    "likelihood",
    "line",
    "margin",
    "own_data",
    "rotation",
    "score",
    "sigmoid_curve",
    "three_models",
    "threshold",
    "training",
    "two_rates",
]
