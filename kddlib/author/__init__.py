"""All that it takes to write an explorer. docs/explorers.md has an example."""

from kddlib.author.sets import lines, one_attribute_classes, two_classes
from kddlib.live.axes import Axis
from kddlib.live.controls import END, Handle, Menu, Slider, Steps, Switch, multiple, round_step
from kddlib.live.errors import Unusable
from kddlib.live.explorer import Explorer, explorer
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

__all__ = [
    "BEST",
    "CHANGE",
    "DASHED",
    "DOTTED",
    "END",
    "GENERATED",
    "GHOST",
    "GUIDE",
    "MODEL",
    "NEGATIVE",
    "PAPER",
    "POINT",
    "POSITIVE",
    "AnyFunction",
    "Axis",
    "Box",
    "Explorer",
    "Function",
    "Handle",
    "Label",
    "Labeller",
    "Layer",
    "Mark",
    "Menu",
    "Panel",
    "Points",
    "Scene",
    "Slider",
    "Steps",
    "StudentFunction",
    "Switch",
    "Unusable",
    "explorer",
    "lines",
    "marker_radius",
    "multiple",
    "one_attribute_classes",
    "round_step",
    "tint",
    "two_classes",
    "view_axes",
]
