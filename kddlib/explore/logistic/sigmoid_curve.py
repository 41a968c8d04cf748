"""The sigmoid curve, with the score, odds and probability at one x."""

import numpy as np

from kddlib.author import (
    CHANGE,
    DOTTED,
    MODEL,
    AnyFunction,
    Array,
    Dataset,
    Function,
    Scene,
    Slider,
    equals,
    exact,
    explorer,
    factor,
    num,
    one_attribute_classes,
    probability,
    tidy,
    view_axes,
)
from kddlib.explore.kit import curve, panels
from kddlib.explore.kit.boundaries import class_names
from kddlib.models import logistic


def _x_slider(data: Dataset, _given: bool) -> Slider:
    x = view_axes(data)[0]
    middle = x.low + x.span / 2
    whole = Slider.around(middle, x.span / 2, middle)
    low, high, step = whole.low, whole.high, whole.stride
    return Slider(low, high, whole.nearest((low + 2 * high + step) / 3), step)


@explorer(
    points=one_attribute_classes(),
    sigmoid=Function(logistic.sigmoid),
    w=curve.w_slider,
    b=curve.b_slider,
    x=_x_slider,
)
def sigmoid_curve(
    scene: Scene, sigmoid: AnyFunction, w: float, b: float, x: float, plain: bool = False
) -> None:
    """p = `sigmoid(wx + b)` over one attribute, read off at the slider x.

    `plain=True` gives only the probability, with no score or odds.
    """
    (box,), z = scene.boxes(1), tidy(w * x + b, b)
    plot = curve.curve_panel(scene, box if plain else panels.under_readings(box))
    curve.draw_curve(plot, w, b, sigmoid)
    p = sigmoid(np.array([z]))[0]
    plot.line([(x, plot.y.low), (x, p), (plot.x.low, p)], CHANGE, 2.5, DOTTED)
    plot.markers((x, p), "dot", CHANGE, 7)
    fault = _fault(sigmoid, np.append(z, w * np.linspace(plot.x.low, plot.x.high, 9) + b))
    reading = f"p = {probability(p)}"
    plot.label((x, p), reading, CHANGE, toward=(1, -1) if w >= 0 else (1, 1))
    if plain:
        positive = class_names(scene.data)[1]
        scene.formula(f"x = {num(x)}     {reading}", {reading: CHANGE})
        scene.note(
            fault or f"The height of the curve is the probability of the class “{positive}”."
        )
        return

    odds = num(np.exp(z)) if abs(z) < 700 else f"e^{factor(z)}"
    # Where the curve is flat, these still answer to w and b.
    panels.show_readings(scene, box, (f"score (log-odds) {num(z)}", MODEL), (f"odds {odds}", MODEL))
    relation = equals(z, lambda x: float(f"{w:.6g}") * x + b, x)
    scene.formula(
        f"z = {exact(w)} · {factor(x)} {'−' if b < 0 else '+'} {exact(abs(b))} {relation} {num(z)}"
        f"     {'yours gives' if fault else 'p = σ(z) ='} {probability(p)}",
        {f"p = σ(z) = {probability(p)}": CHANGE},
    )
    flat = "With w = 0 the curve is flat: x makes no difference."
    scene.note(
        fault,
        f"The curve crosses p = 0.5 at x = {num(-b / w)}, where the score z is 0." if w else flat,
    )
    scene.description = (
        f"A sigmoid with w = {num(w)}, b = {num(b)}. At x = {num(x)} the score is {num(z)}, the "
        f"odds are {odds} and {'yours gives' if fault else 'the probability is'} {probability(p)}."
    )


def _fault(sigmoid: AnyFunction, z: Array) -> str:
    """A sentence, if the student's function is not the sigmoid at these scores."""
    given, true = sigmoid(z), logistic.sigmoid(z)
    k = np.abs(given - true).argmax()
    if abs(given[k] - true[k]) < 1e-6:
        return ""
    outside = "" if 0 <= given[k] <= 1 else ", which is outside 0 to 1"
    return (
        f"This is not the sigmoid: σ({num(z[k])}) is {probability(true[k])}, "
        f"not {probability(given[k])}{outside}."
    )
