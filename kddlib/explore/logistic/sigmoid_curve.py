"""The sigmoid curve, with one point's score, odds and probability on linked scales."""

import numpy as np

from kddlib.author import (
    CHANGE,
    DOTTED,
    AnyFunction,
    Axis,
    Box,
    Function,
    Label,
    Layer,
    Scene,
    Slider,
    explorer,
    multiple,
    one_attribute_classes,
    round_step,
    view_axes,
)
from kddlib.author.words import equals, exact, factor, num, probability, tidy
from kddlib.data.dataset import Dataset
from kddlib.explore.kit import curve
from kddlib.models import logistic
from kddlib.models.inputs import Array

REACH = 6.0
_CHANCES = np.array([0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99])
_ODDS = {0.01: "0.01", 0.1: "0.1", 1: "1", 10: "10", 100: "100"}
#: Three sets of marks for one axis, the score.
SCALES = {
    "score": tuple((z, f"{z}".replace("-", "−")) for z in range(-6, 7, 2)),
    "odds": tuple((np.log(odds), text) for odds, text in _ODDS.items()),
    "probability": tuple((np.log(p / (1 - p)), f"{p:g}") for p in _CHANCES),
}


def _x_slider(data: Dataset, _given: bool) -> Slider:
    x = view_axes(data)[0]
    step = round_step(x.span / 240)
    first, last = round(x.low / step), round(x.high / step)
    counts = first, last, first + 2 * (last - first + 1) // 3
    low, high, value = (multiple(count, step) for count in counts)
    return Slider(low, high, value, step)


@explorer(
    points=one_attribute_classes(),
    sigmoid=Function(logistic.sigmoid),
    w=curve.w_slider,
    b=curve.b_slider,
    x=_x_slider,
)
def sigmoid_curve(scene: Scene, sigmoid: AnyFunction, w: float, b: float, x: float) -> None:
    """p = `sigmoid(wx + b)` over one attribute, read off at the slider x."""
    left, right = scene.boxes(2.1, 1.1)
    if right.top > left.top:
        # Stacked, the rulers need the height of a full panel.
        left, right = scene.boxes(1, 1)
    plot, z = curve.curve_panel(scene, left), tidy(w * x + b, b)
    _draw_rulers(scene, right, z)

    curve.draw_curve(plot, sigmoid, w, b)
    p = sigmoid(np.array([z]))[0]
    plot.line([(x, plot.y.low), (x, p), (plot.x.low, p)], CHANGE, 2.5, DOTTED)
    plot.markers((x, p), "dot", CHANGE, 7)
    odds = num(np.exp(z)) if abs(z) < 700 else f"e^{factor(z)}"
    fault = _fault(sigmoid, np.append(z, w * np.linspace(plot.x.low, plot.x.high, 9) + b))
    reading = f"your function gives {num(p)}" if fault else f"p = σ(z) = {probability(p)}"
    relation = equals(z, lambda x: float(exact(w).replace("−", "-")) * x + b, x)
    scene.formula(
        f"z = {exact(w)} · {factor(x)} {'−' if b < 0 else '+'} {exact(abs(b))} {relation} {num(z)}"
        f"     odds = eᶻ = {odds}     {reading}"
    )
    flat = "With w = 0 the curve is flat: x makes no difference."
    scene.note(fault, f"The score is 0 at x = {num(-b / w)}." if w else flat)
    if not len(scene.data):
        scene.note("There are no points; the curve needs none.")
    scene.description = (
        f"A sigmoid with w = {num(w)}, b = {num(b)}. At x = {num(x)} the score is {num(z)}, the "
        f"odds are {odds} and {reading if fault else 'the probability is ' + probability(p)}."
    )


def _fault(sigmoid: AnyFunction, z: Array) -> str:
    """A sentence, if the student's function is not the sigmoid at these scores."""
    given, true = sigmoid(z), logistic.sigmoid(z)
    if (outside := (given < 0) | (given > 1)).any():
        k = outside.argmax()
        return f"{num(given[k])}, at z = {num(z[k])}, is no probability: it is outside 0 to 1."
    if (differs := np.abs(given - true) > 1e-6).any():
        k = differs.argmax()
        right, wrong = probability(true[k]), probability(given[k])
        return f"This is not the sigmoid: σ({num(z[k])}) is {right}, not {wrong}."
    return ""


def _draw_rulers(scene: Scene, box: Box, z: float) -> None:
    room = (box.width + 34) / 3
    for k, (name, ticks) in enumerate(SCALES.items()):
        place = box._replace(left=box.left - 22 + k * room, width=min(26, room - 42))
        ruler = scene.panel(place, Axis(0, 1, "", ()), Axis(-REACH, REACH, "", ticks))
        scene.layers[Layer.STILL].append(Label(place.left - 6 + 4 * k, box.top - 12, name, size=14))
        if abs(z) < REACH - 0.3:
            ruler.arrow((1, z), (0.1, z), CHANGE, 4)
        else:
            end = np.sign(z) * REACH
            ruler.arrow((0.5, 0.75 * end), (0.5, 0.98 * end), CHANGE, 4)
