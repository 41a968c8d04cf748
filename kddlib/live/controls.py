"""Stock ipywidgets controls, and their values as the browser holds them."""

from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any

import ipywidgets as widgets
import numpy as np

Control = Any
#: The `step` that means "as far as the run goes", however that changes.
END = 10**9


def slider(label: str, values: Iterable[float], value: float) -> Control:
    """A slider over a list of numbers.

    The browser rounds a FloatSlider to its step, which would turn η = 0.4 into 0.398.
    """
    options = _options([*values, value])
    return widgets.SelectionSlider(description=label, options=options, value=value)


def even(low: float, high: float, step: float) -> list[float]:
    """The multiples of `step` from `low` to `high`."""
    return [float(f"{k * step:.12g}") for k in range(round(low / step), round(high / step) + 1)]


def logarithmic(low: float, high: float) -> list[float]:
    """Two-digit numbers from `low` to `high`, evenly spaced on a log scale."""
    exponents = np.arange(round(60 * np.log10(low)), round(60 * np.log10(high)) + 1) / 60
    return [float(f"{10**exponent:.2g}") for exponent in exponents]


def count(label: str, low: int, high: int, value: int) -> Control:
    return widgets.IntSlider(description=label, min=low, max=high, value=value)


def menu(label: str, options: Iterable[str]) -> Control:
    return widgets.Dropdown(description=label, options=[(name, name) for name in options])


def switch(label: str, value: bool = False) -> Control:
    return widgets.Checkbox(description=label, value=value, indent=False)


def trait(control: Control) -> str:
    """The name under which the browser keeps this control's setting."""
    return "index" if control.has_trait("index") else "value"


def from_browser(control: Control, setting: Any) -> Any:
    return control.options[setting][1] if control.has_trait("index") else setting


def to_browser(control: Control, value: Any) -> Any:
    if control.has_trait("index"):
        return [option for _, option in control.options].index(value)
    return value


def nearest(control: Control, value: float) -> float:
    """The number on a slider that is closest to `value`."""
    return float(min((option for _, option in control.options), key=lambda at: abs(at - value)))


def admit(controls: Mapping[str, Control], name: str, value: Any) -> Any:
    """`value` as the control `name` holds it. A slider gains the number if it is in range."""
    if name not in controls:
        raise ValueError(f"There is no control `{name}` here. There are: {', '.join(controls)}.")
    control = controls[name]
    if isinstance(control, widgets.Checkbox):
        allowed = "True or False"
        if isinstance(value, bool | np.bool_):
            return bool(value)
    elif isinstance(control, widgets.Dropdown):
        allowed = "one of " + ", ".join(repr(option) for _, option in control.options)
        if isinstance(value, str) and (value, value) in control.options:
            return value
    elif isinstance(control, widgets.IntSlider):
        # A run's length is known only after it, so a step past the end stands for the end.
        low, high = control.min, END if name == "step" else control.max
        allowed = f"a whole number from {low}" + ("" if name == "step" else f" to {high}")
        if isinstance(value, Integral) and low <= int(value) <= high:
            return int(value)
    else:
        numbers = [option for _, option in control.options]
        allowed = f"a number from {numbers[0]:g} to {numbers[-1]:g}"
        if isinstance(value, Real) and numbers[0] <= value <= numbers[-1]:
            if value not in numbers:
                control.options = _options([*numbers, float(value)])
            return float(value)
    raise ValueError(f"`{name}` must be {allowed}, not {value!r}.")


def _options(values: Iterable[float]) -> list[tuple[str, float]]:
    return [(f"{value:.6g}".replace("-", "−"), value) for value in sorted(set(values))]
