"""The explorers of linear regression."""

from kddlib.explore.linear.best_line import best_line
from kddlib.explore.linear.bowl import bowl
from kddlib.explore.linear.descent import descent
from kddlib.explore.linear.held_out import held_out
from kddlib.explore.linear.line import line
from kddlib.explore.linear.overfitting import overfitting
from kddlib.explore.linear.parabola import parabola
from kddlib.explore.linear.plane import plane
from kddlib.explore.linear.two_slopes import two_slopes

__all__ = [
    "best_line",
    "bowl",
    "descent",
    "held_out",
    "line",
    "overfitting",
    "parabola",
    "plane",
    "two_slopes",
]
