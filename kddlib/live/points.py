"""Where an explorer's points come from: one given set, or a menu with a generator's sliders."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from kddlib.data.dataset import Dataset
from kddlib.live.controls import Control, Menu
from kddlib.models.inputs import Array, DataError, classes

GENERATED = "generated"
# More moving markers than this slow the browser, and hide one another.
MOST_POINTS = 400


@dataclass(frozen=True)
class Points:
    """Declares the data that an explorer can draw."""

    #: How many attributes the picture has room for. None: any number, and no dragging.
    attributes: int | None
    classifies: bool
    #: The *data* menu. The entry called "generated" takes the values of `knobs` as keywords.
    sets: Mapping[str, Callable[..., Dataset]]
    knobs: Mapping[str, Control] = field(default_factory=dict)
    #: Converts a set for drawing.
    units: Callable[[Dataset], Dataset] = lambda data: data
    #: The library's fit, as the end of a sentence, for a set that is too large to draw.
    report: Callable[[Dataset], str] | None = None

    def suited(self, data: Dataset) -> Dataset:
        """`data` with classes as 0/1, or a DataError that says why it cannot be drawn."""
        if not isinstance(data, Dataset):
            raise DataError(
                f"data= takes a Dataset, not a {type(data).__name__}. "
                "Make one with kdd.load(source, x=[...], y=...) or kdd.Dataset(X, y)."
            )
        if self.attributes not in (None, len(data.x_names)):
            raise DataError(
                f"This explorer draws {self.attributes} attribute{'s' * (self.attributes != 1)}, "
                f"but the data has {len(data.x_names)}: {'; '.join(data.x_names)}. "
                "Pick other columns for x."
            )
        if not self.classifies or not len(data):
            return data
        try:
            return replace(data, y=classes(data.y)[0])
        except DataError as error:
            raise DataError(
                f"This explorer needs two classes in `{data.y_name}`. {error} "
                "Pick another column, or name the positive class."
            ) from None


@dataclass(frozen=True, eq=False)
class Chosen:
    """One set, ready to draw."""

    drawn: Dataset
    anchor: Dataset
    classifies: bool
    #: If `drawn` is a sample: the other rows, and sentences that say so.
    undrawn: Dataset | None = None
    note: str = ""

    def with_undrawn(self, data: Dataset) -> Dataset:
        if self.undrawn is None:
            return data
        return replace(data, X=np.vstack([data.X, self.undrawn.X]), y=np.r_[data.y, self.undrawn.y])


class Source:
    """The sets of one explorer. `data` is a Dataset, or else they are those of `points`."""

    def __init__(self, points: Points, data: Any) -> None:
        self.given = data is not None and not isinstance(data, str)
        if self.given:
            suited = points.suited(data)
            points = replace(points, sets={"given": lambda: suited}, knobs={})
        elif data is not None and data not in points.sets:
            raise DataError(
                f"This explorer has no set called {data!r}. It has: {', '.join(points.sets)}. "
                "For a file, pass data=kdd.load(...)."
            )
        self.points = points
        menu = {"data": Menu(list(points.sets))} if len(points.sets) > 1 else {}
        self.controls: dict[str, Control] = {**menu, **points.knobs}
        self._prepared: dict[str, Chosen] = {}

    def implied(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        """A generator's slider always shows its effect, so it picks the generated set."""
        turned = "data" in self.controls and changes.keys() & self.points.knobs.keys()
        if turned and changes.get("data", GENERATED) != GENERATED:
            raise ValueError(f"{', '.join(self.points.knobs)} are only for the generated data.")
        return {"data": GENERATED} if turned else {}

    def key(self, values: Mapping[str, Any]) -> tuple[Any, ...]:
        """The values that decide the points: the set's name, then the generator's settings."""
        name = values.get("data", next(iter(self.points.sets)))
        knobs = self.points.knobs if name == GENERATED else {}
        return (name, *(values.get(knob, control.value) for knob, control in knobs.items()))

    def choose(self, name: str, *settings: Any) -> Chosen:
        make = self.points.sets[name]
        if name not in self._prepared:
            self._prepared[name] = self._prepare(make())
        if not settings:
            return self._prepared[name]
        generated = make(**dict(zip(self.points.knobs, settings, strict=True)))
        return replace(self._prepared[name], drawn=generated)

    def _prepare(self, data: Dataset) -> Chosen:
        classifies = self.points.classifies
        if self.points.attributes is None:
            return Chosen(data, data, classifies)
        drawn, undrawn, note = self.points.units(data), None, ""
        if len(data) > MOST_POINTS:
            order = _fair_order(data.y if classifies else np.zeros(len(data)))
            undrawn = _rows(drawn, order[MOST_POINTS:])
            drawn = _rows(drawn, np.sort(order[:MOST_POINTS]))
            note = self._sample_note(data, drawn)
        drawn = drawn.framed()
        return Chosen(drawn, drawn, classifies, undrawn, note)

    def _sample_note(self, data: Dataset, drawn: Dataset) -> str:
        note = f"The picture shows a random {MOST_POINTS} rows out of {len(data):,}"
        if self.points.classifies:
            note += f", with {drawn.y.sum():,.0f} of the {data.y.sum():,.0f} positives"
        if not self.points.report:
            return f"{note}."
        try:
            report = self.points.report(data)
        except DataError as error:
            report = f"there is no fit. {error}"
        return f"{note}. On all {len(data):,} rows, {report}"


def table_of(data: Dataset) -> Array:
    return np.column_stack([data.X, data.y])


def positions(data: Dataset) -> Array:
    """Where each tuple is drawn: at its two attributes, or at its one attribute and y."""
    return table_of(data)[:, :2]


def in_given_order(drawn: Dataset, all_rows: Dataset, first_undrawn: int) -> Dataset:
    """The `drawn` rows of a set with a numeric y, back in their places among the undrawn ones.

    A student's function may hold a weight for each row. Once points are added or removed, the
    rows have no such places, and the drawn ones stay first.
    """
    X, y = all_rows.X[first_undrawn:], all_rows.y[first_undrawn:]
    joined = replace(drawn, X=np.vstack([drawn.X, X]), y=np.append(drawn.y, y))
    if len(drawn) != MOST_POINTS:
        return joined
    order = _fair_order(np.zeros(len(joined)))
    order[:MOST_POINTS].sort()
    return _rows(joined, order.argsort())


def _rows(data: Dataset, rows: Any) -> Dataset:
    return replace(data, X=data.X[rows], y=data.y[rows])


def _fair_order(groups: Array) -> Any:
    """The rows shuffled so that any first few hold each group in its true share, rounded up."""
    order = np.random.RandomState(0).permutation(len(groups))
    share_so_far = np.empty(len(groups))
    for members in (groups[order] == 0, groups[order] != 0):
        share_so_far[members] = np.linspace(0, 1, members.sum(), endpoint=False)
    return order[share_so_far.argsort(kind="stable")]
