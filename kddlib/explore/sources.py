"""Where an explorer's points come from: one given set, or a menu with a generator's sliders."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from kddlib.data import datasets
from kddlib.data.dataset import Dataset, Range
from kddlib.explore.tasks import Task
from kddlib.live.controls import Control, count, even, menu, slider
from kddlib.models.inputs import Array, DataError

GENERATED = "generated"
# More moving markers than this slow the browser, and hide one another.
MOST_POINTS = 400

Data = Dataset | str | None
Menu = Mapping[str, Callable[..., Dataset]]


class Choice(NamedTuple):
    #: The rows to draw, with their view.
    shown: Dataset
    #: A sentence on the sample and on the fit to all rows, if `shown` is a sample.
    note: str


class Source:
    def __init__(
        self,
        task: Task,
        data: Data,
        sets: Menu,
        knobs: Callable[[], dict[str, Control]] = dict,
        units: Callable[[Dataset], Dataset] = lambda data: data,
    ) -> None:
        """`data` is a Dataset, a name in `sets`, or None for the first of them.

        `knobs` makes the generator's sliders, and `units` converts a set for drawing.
        """
        self.task, self._units = task, units
        self.controls: dict[str, Control] = {}
        self.knobs: list[str] = []
        self.named = data if isinstance(data, str) else None
        self._choices: dict[str, Choice] = {}
        self.given = data is not None and not isinstance(data, str)
        if data is not None and not isinstance(data, str):
            given = task.suited(data)
            self._sets: Menu = {"given": lambda: given}
            return
        if data is not None and data not in sets:
            raise DataError(
                f"This explorer has no set called {data!r}. It has: {', '.join(sets)}. "
                "For a file, pass data=kdd.load(...)."
            )
        self._sets, sliders = sets, knobs()
        if len(sets) > 1:
            self.controls["data"] = menu("data", sets)
        self.controls |= sliders
        self.knobs = list(sliders)

    @property
    def first(self) -> Dataset:
        """The given set, or the first on the menu."""
        return self.choose(next(iter(self._sets))).shown

    def key(self, values: Mapping[str, Any]) -> tuple[Any, ...]:
        """The values that decide the points: the set's name, then the generator's settings."""
        name = values.get("data", next(iter(self._sets)))
        return (name, *(values[knob] for knob in self.knobs if name == GENERATED))

    def choose(self, name: str, *settings: Any) -> Choice:
        """A set by name. With no settings, a generator runs at its defaults."""
        if settings:
            return Choice(self._sets[name](**dict(zip(self.knobs, settings, strict=True))), "")
        if name not in self._choices:
            self._choices[name] = self._prepare(self._sets[name]())
        return self._choices[name]

    def _prepare(self, data: Dataset) -> Choice:
        if self.task.attributes is None:
            return Choice(data, "")
        note = ""
        if len(data) > MOST_POINTS:
            try:
                report = self.task.report(data)
            except DataError as error:
                report = f"there is no fit. {error}"
            note = f"Drawn: a random {MOST_POINTS} rows. On all {len(data):,} rows, {report}"
            data = _sample(data, self.task.classifies)
        data = self._units(data)
        x, y, *_ = table_of(data).T
        return Choice(replace(data, view=data.view or (_padded(x), _padded(y))), note)


def table_of(data: Dataset) -> Array:
    return np.column_stack([data.X, data.y])


def _sample(data: Dataset, classifies: bool) -> Dataset:
    order = np.random.RandomState(0).permutation(len(data))
    rows = order[:MOST_POINTS].copy()
    if classifies and np.ptp(data.y[rows]) < np.ptp(data.y):
        # A rare class must not vanish from the picture.
        rows[-1] = order[(data.y[order] != data.y[rows[0]]).argmax()]
    rows.sort()
    return replace(data, X=data.X[rows], y=data.y[rows])


def _padded(values: Array) -> Range:
    low, high = (values.min(), values.max()) if len(values) else (0, 1)
    room = 0.1 * (high - low) if high - low > 1e-12 * abs(high) else max(1, 0.1 * abs(high))
    return float(low - room), float(high + room)


def line_knobs() -> dict[str, Control]:
    return {
        "size": count("size", 3, 200, 20),
        "noise": slider("noise", even(0, 5, 0.05), 2.0),
        "seed": count("seed", 0, 99, 0),
    }


def group_knobs(gap: float = 0.5, narrowest: float = -2, size: int = 30) -> dict[str, Control]:
    return {
        "size": count("size", 4, 200, size),
        "gap": slider("gap", even(narrowest, 2, 0.02), gap),
        "seed": count("seed", 0, 99, 0),
    }


LINES: Menu = {
    "worked example": datasets.worked_example,
    GENERATED: datasets.noisy_line,
    "houses": datasets.houses,
    "wages": lambda: replace(wages := datasets.wages(), X=wages.X[:, 0], x_names=wages.x_names[:1]),
}
GROUPS: Menu = {
    GENERATED: datasets.two_groups,
    "AND": lambda: datasets.gate("AND"),
    "XOR": lambda: datasets.gate("XOR"),
    "penguins: Gentoo": datasets.penguins,
    "penguins: Chinstrap": lambda: datasets.penguins(separable=False),
}
