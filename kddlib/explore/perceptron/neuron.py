"""The perceptron drawn as a neuron, alone or behind a layer of two others."""

import textwrap

import numpy as np

from kddlib.author import (
    GROUPS,
    MODEL,
    NEGATIVE,
    PAPER,
    POSITIVE,
    Array,
    Axis,
    Box,
    Panel,
    Scene,
    Slider,
    exact,
    explorer,
    in_one_unit,
    perceptron_report,
    tint,
    two_classes,
    with_dummy,
)
from kddlib.explore.kit import mistakes, panels
from kddlib.explore.kit.boundaries import EVERYWHERE, NEGATIVE_SIDE, POSITIVE_SIDE, Boundaries
from kddlib.explore.perceptron.words import write_score
from kddlib.models.perceptron import scores

#: The first of two layers. Wherever AND fires, OR does too.
OR, AND = np.array([(1, 1, -0.5), (1, 1, -1.5)])
GATES = {name: GROUPS[name] for name in ("XOR", "AND")}
SHEET = Axis(0, 10, ticks=())
INPUTS, HIDDEN = np.array([[(1, 7.6), (1, 2.4)], [(5, 7.6), (5, 2.4)]])
OUTPUT = np.array([8.8, 5])
#: From this height on, the tuples stand under the neuron.
TALL = 460
#: Of a node, in pixels.
RADIUS = 20


@explorer(
    points=two_classes(GATES, in_one_unit, perceptron_report),
    layers=Slider(1, 2, 1),
    w1=Slider(-2, 2, 1.0, 0.25, label="w₁"),
    w2=Slider(-2, 2, 1.0, 0.25, label="w₂"),
    b=Slider(-2, 2, -0.5, 0.25),
    row=lambda data, _given: Slider(1, max(4, len(data)), 4, label="tuple"),
)
def neuron(scene: Scene, layers: int, w1: float, w2: float, b: float, row: int) -> None:
    """One tuple on its way through a neuron. With two layers, OR and AND neurons come first."""
    drawing, side = _boxes(scene)
    sheet = scene.panel(drawing, SHEET, SHEET)
    plot = Boundaries(scene.plane(side, equal=True)) if side else None
    scene.need_points()
    data, w = scene.all_rows, np.array([w1, w2, b])
    inputs, row = data.X, min(row, len(scene.data)) - 1
    for at, value, name in zip(INPUTS, inputs[row], data.x_names, strict=True):
        _draw_node(sheet, at, value, name)
    sources, bands = INPUTS, [(EVERYWHERE, 0.0, ""), (w, 1.0, "")]
    if layers == 2:
        inputs = 1.0 * (with_dummy(inputs) @ np.transpose([OR, AND]) > 0)
        _draw_neuron(sheet, INPUTS, HIDDEN[0], OR, inputs[row, 0], "OR: ")
        _draw_neuron(sheet, INPUTS, HIDDEN[1], AND, inputs[row, 1], "AND: ")
        # Three bands, each painted over the last: neither fires, OR alone, both.
        bands = [(EVERYWHERE, b, ""), (OR, b + w1, "OR"), (AND, w.sum(), "AND")]
        sources = HIDDEN
    z = scores(inputs, w)
    _draw_neuron(sheet, sources, OUTPUT, w, z[row] > 0, "")

    wrong = (z > 0) != data.y
    if not wrong.any():
        scene.solved_by = ("w1", "w2", "b")
    if plot:
        for edge, score, name in bands:
            plot.shade(edge, POSITIVE_SIDE if score > 0 else NEGATIVE_SIDE)
            plot.boundary(edge, label=name)
        mistakes.ring(plot.panel, scene.data.X, wrong)
        plot.panel.markers(data.X[row], "square", MODEL, 13, 1.5)
    write_score(scene, w, inputs[row], z[row], float(z[row] > 0))
    outcome = "wrong" if wrong[row] else "correct"
    scene.note(f"This tuple has y = {data.y[row]:g}, so the output is {outcome}.")
    scene.note(mistakes.accuracy_sentence(wrong, circled=bool(plot)))


def _boxes(scene: Scene) -> tuple[Box, Box | None]:
    """Room for the neuron, which needs none for ticks, and for the tuples below or beside it."""
    if scene.room >= TALL:
        (whole,), half = scene.boxes(1), round(0.45 * scene.room)
        height = whole.height - half
        width = min(whole.width, round(1.5 * height))
        below = Box(whole.left + (whole.width - width) // 2, whole.top + half, width, height)
        return Box(0, 0, scene.width, half), below
    main, side = panels.main_and_side(scene, 1.3)
    return Box(0, 0, main.left + main.width, scene.height), side


def _draw_neuron(
    sheet: Panel, sources: Array, at: Array, w: Array, output: float, name: str
) -> None:
    """A node with its bias, and a wire for each weight."""
    for source, weight, symbol in zip(sources, w, ("w₁", "w₂"), strict=False):
        colour = NEGATIVE if weight < 0 else POSITIVE
        # A wire ends at the rim of a node.
        rim = sheet.marker_zoom * RADIUS * (at - source) / np.hypot(*(at - source) * sheet.scale)
        wire = [source + rim, at - rim]
        sheet.line(
            wire,
            colour,
            1 + 2 * abs(weight),
        )
        label = f"× {exact(weight)}" if name else f"{symbol} = {exact(weight)}"
        sheet.label_line(wire, label, colour, along=0.2 if name else 0.5, toward=(0, source[1] - 5))
    _draw_node(sheet, at, output, f"{name}b = {exact(w[2])}")


def _draw_node(sheet: Panel, at: Array, value: float, name: str) -> None:
    sheet.markers(at, "dot", tint(POSITIVE, 0.3) if value > 0 else PAPER, RADIUS)
    sheet.markers(at, "ring", MODEL, RADIUS)
    sheet.text(at, exact(value, 2), size=18, fixed=True)
    sheet.label(at, textwrap.fill(name, 16), toward=(0, 1 if at[1] > 5 else -1))
