"""The perceptron drawn as a neuron, alone or behind a layer of two others."""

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
    Layer,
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
from kddlib.explore.kit.boundaries import POSITIVE_SIDE, Boundaries
from kddlib.explore.perceptron.words import score_formula
from kddlib.models.perceptron import scores

#: The first of two layers. Wherever AND fires, OR does too.
OR, AND = np.array([(1, 1, -0.5), (1, 1, -1.5)])
EVERYWHERE = np.array([0, 0, 1])
GATES = {name: GROUPS[name] for name in ("XOR", "AND")}
SHEET = Axis(0, 10, ticks=())
INPUTS, HIDDEN = np.array([[(1, 7.6), (1, 2.4)], [(5, 7.6), (5, 2.4)]])
OUTPUT = np.array([8.8, 5])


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
    main, side = panels.main_and_side(scene, 1.3)
    # The drawing has no ticks, so it takes their room too.
    sheet = scene.panel(Box(0, 0, main.left + main.width, scene.height), SHEET, SHEET)
    plot = Boundaries(scene.plane(side, equal=True)) if side else None
    scene.need_points()
    data, w = scene.all_rows, np.array([w1, w2, b])
    inputs, row = data.X, min(row, len(scene.data)) - 1
    _draw_node(sheet, INPUTS[0], inputs[row, 0], "x₁")
    _draw_node(sheet, INPUTS[1], inputs[row, 1], "x₂")
    sources, bands = INPUTS, [(w, 1.0)]
    if layers == 2:
        inputs = 1.0 * (with_dummy(inputs) @ np.transpose([OR, AND]) > 0)
        _draw_neuron(sheet, INPUTS, HIDDEN[0], OR, inputs[row, 0], "OR: ")
        _draw_neuron(sheet, INPUTS, HIDDEN[1], AND, inputs[row, 1], "AND: ")
        # Three bands, each painted over the last: neither fires, OR alone, both.
        sources, bands = HIDDEN, [(EVERYWHERE, b), (OR, b + w1), (AND, w.sum())]
    z = scores(inputs, w)
    _draw_neuron(sheet, sources, OUTPUT, w, z[row] > 0, "")

    wrong = (z > 0) != data.y
    if plot:
        for edge, score in bands:
            plot.shade(edge, POSITIVE_SIDE if score > 0 else PAPER)
            plot.boundary(edge)
        mistakes.ring(plot.panel, scene.data.X, wrong)
        plot.panel.markers(data.X[row], "square", MODEL, 13, 1.5)
    scene.formula(f"{score_formula(w, inputs[row], z[row])},  so ŷ = {z[row] > 0:d}")
    scene.note(f"Wrong: {wrong.sum():,} of {len(z):,} tuples; this one has y = {data.y[row]:g}.")


def _draw_neuron(
    sheet: Panel, sources: Array, at: Array, w: Array, output: float, name: str
) -> None:
    """A node with its bias, and a wire for each weight."""
    for source, weight, symbol in zip(sources, w, ("w₁", "w₂"), strict=False):
        colour = NEGATIVE if weight < 0 else POSITIVE
        sheet.line([source, at], colour, 1 + 2 * abs(weight), layer=Layer.SHADE)
        label = f"× {exact(weight)}" if name else f"{symbol} = {exact(weight)}"
        # The text starts beside the wire, which runs level or away from it.
        offset = 0, 14 * np.sign(source[1] - 5)
        sheet.text(source + 0.25 * (at - source), label, colour, offset, "left")
    _draw_node(sheet, at, output, f"{name}b = {exact(w[2])}")


def _draw_node(sheet: Panel, at: Array, value: float, name: str) -> None:
    sheet.markers(at, "dot", tint(POSITIVE, 0.3) if value > 0 else PAPER, 20)
    sheet.markers(at, "ring", MODEL, 20)
    sheet.text(at, exact(value, 2), size=18, fixed=True)
    sheet.text(at, name, offset=(0, 34 if at[1] > 5 else -38))
