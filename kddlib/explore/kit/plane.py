"""The names that moved to `boundaries` and `mistakes`, for the explorers that still use them."""

# ruff: noqa: F401
# mypy: implicit-reexport

from kddlib.explore.kit.boundaries import Boundaries as Plane
from kddlib.explore.kit.boundaries import draw_line
from kddlib.explore.kit.mistakes import count_test_set as count_held_out
from kddlib.explore.kit.mistakes import count_wrong, ring, wrong
from kddlib.explore.kit.mistakes import draw_test_set as draw_held_out
from kddlib.models.perceptron import scores
