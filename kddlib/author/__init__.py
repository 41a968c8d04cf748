"""All that it takes to write an explorer. docs/explorers.md has an example."""

# Every name below is imported in order to be exported.
# ruff: noqa: F401
# mypy: implicit-reexport

from kddlib.author.sets import (
    GROUPS,
    SEED,
    Sets,
    as_given,
    first_attribute,
    in_one_unit,
    least_squares_report,
    lines,
    logistic_report,
    near_zero,
    one_attribute_classes,
    perceptron_report,
    two_classes,
)
from kddlib.author.words import (
    equals,
    exact,
    factor,
    in_full,
    num,
    plural,
    plus,
    power_of_ten,
    probability,
    tidy,
    tuple_name,
    vector,
)
from kddlib.data import datasets
from kddlib.data.dataset import Dataset
from kddlib.live.axes import Axis
from kddlib.live.controls import END, Handle, Menu, Slider, Steps, Switch, round_step
from kddlib.live.errors import Unusable
from kddlib.live.explorer import Explorer, explorer
from kddlib.live.glyphs import text_width
from kddlib.live.labeller import Labeller
from kddlib.live.marks import Box, Label, Mark
from kddlib.live.palette import (
    BEST,
    CHANGE,
    GHOST,
    GUIDE,
    MODEL,
    NEGATIVE,
    PAPER,
    POINT,
    POSITIVE,
    tint,
)
from kddlib.live.panel import DASHED, DOTTED, Layer, Panel, marker_radius
from kddlib.live.points import GENERATED, Points
from kddlib.live.scene import Scene, view_axes
from kddlib.live.student import AnyFunction, Function, StudentFunction
from kddlib.models.columns import Scaling
from kddlib.models.inputs import Array, DataError, Mask, with_dummy
