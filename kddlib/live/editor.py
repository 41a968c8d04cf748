"""Direct manipulation: what the pointer, the keys and the buttons do to points and grips."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from kddlib.data.dataset import Dataset
from kddlib.live.panel import Panel
from kddlib.live.points import Chosen, table_of
from kddlib.live.scene import GRIP, Grip, Scene, Values
from kddlib.models.inputs import Array

MOST_ROWS = 1000


class Editor:
    """One set's rows, each a position with y last, and the history of their edits.

    Edits are in pixels of the scene that the user saw. They may set controls, as a grip does.
    """

    def __init__(self, chosen: Chosen) -> None:
        self.chosen, self.data = chosen, chosen.drawn
        self.selected: int | None = None
        self.history: deque[tuple[Dataset, Values]] = deque(maxlen=200)
        self._held: tuple[Panel, Array, Grip | None] | None = None
        self._gesture = ""

    def apply(self, edit: Sequence[Any], scene: Scene, values: Values, opening: Values) -> Values:
        """Carry out one edit, and return the controls that it sets."""
        rows, panel = table_of(self.data), scene.editable[0]
        if self.selected is None and scene.speaks_of_box and scene.default_box < len(rows):
            self.selected = scene.default_box
        if self.selected == GRIP and not scene.grips:
            self.selected = None
        row = None if self.selected == GRIP else self.selected
        match edit:
            case ["grab", x, y, reach]:
                self._grab(scene, np.array([x, y]), reach)
            case ["move", x, y] if self._held:
                panel, offset, grip = self._held
                return self._move(panel, panel.from_page(offset + (x, y)), grip, values, "drag")
            case ["drop"]:
                self._held = None
            case ["next", direction]:
                self._select_next(direction, scene)
            case ["nudge", *_] if self.selected is None:
                self._select_next(1, scene)
            case ["nudge", dx, dy]:
                grip = scene.grips[0] if row is None else None
                stride = np.array([dx, dy]) / panel.scale
                if self._on_two_levels() and not grip:
                    stride[1] = np.sign(dy)
                position = grip.at if grip else rows[row, :2]
                return self._move(panel, position + stride, grip, values, "nudge")
            case ["add", x, y, reach]:
                self._grab(scene, np.array([x, y]), reach)
                if not self._held:
                    panel = _under(scene.editable, x, y)
                    self._add(panel, panel.from_page((x, y)))
                self._held = None
            case ["add"]:
                # Beside the selection, so that points added in a row do not hide each other.
                self._add(panel, panel.centre if row is None else rows[row, :2] + 14 / panel.scale)
            case ["remove" | "flip"] if row is None:
                raise ValueError("Select a point first: click it, or press N in the plot.")
            case ["remove"] if row is not None:
                self.replace_rows(np.delete(rows, row, axis=0))
                self.selected = self._held = None
            case ["flip"] if self.chosen.classifies:
                rows[row, -1] = 1 - rows[row, -1]
                self.replace_rows(rows)
            case ["undo"] if self.history:
                return self._restore(*self.history.pop())
            case ["reset"]:
                gripped = [name for grip in scene.grips for name in grip.values_at(grip.at)]
                self.history.append((self.data, {name: values[name] for name in gripped}))
                return self._restore(self.chosen.drawn, {name: opening[name] for name in gripped})
        return {}

    def replace_rows(self, rows: Array, gesture: str = "") -> None:
        self._remember({}, gesture)
        drawn = self.chosen.drawn
        self.data = replace(drawn, X=rows[:, :-1], y=rows[:, -1], name=f"{drawn.name}, edited")

    def _remember(self, values: Values, gesture: str) -> None:
        # A whole drag, or a run of arrow keys, is one step to undo.
        if not gesture or gesture != self._gesture:
            self.history.append((self.data, values))
        self._gesture = gesture

    def _restore(self, data: Dataset, values: Values) -> Values:
        if len(data) != len(self.data):
            self.selected = None
        self.data, self._held, self._gesture = data, None, ""
        return values

    def _on_two_levels(self) -> bool:
        """Whether the vertical position is the class itself."""
        return self.chosen.classifies and len(self.data.x_names) == 1

    def _grab(self, scene: Scene, pointer: Array, reach: float) -> None:
        self.selected, self._held, self._gesture = None, None, ""
        panel = _under(scene.editable, *pointer)
        grips = [grip for grip in scene.grips if grip.panel is panel]
        targets = np.vstack([*(grip.at for grip in grips), table_of(self.data)[:, :2]])
        offsets = panel.to_page(targets) - pointer
        distances = np.hypot(*offsets.T)
        if distances.min(initial=np.inf) <= reach:
            nearest = int(distances.argmin())
            grip = grips[nearest] if nearest < len(grips) else None
            on_grip = GRIP if _can_box_grip(scene) else None
            self.selected = on_grip if grip else nearest - len(grips)
            self._held = panel, offsets[nearest], grip

    def _select_next(self, direction: int, scene: Scene) -> None:
        if order := [GRIP] * _can_box_grip(scene) + list(range(len(self.data))):
            at = min(-direction, 0) if self.selected is None else order.index(self.selected)
            self.selected = order[(at + direction) % len(order)]
        self._held, self._gesture = None, ""

    def _placed(self, panel: Panel, position: Array) -> Array:
        x, y = panel.inside(position, inset=5)
        return np.array([x, y > panel.centre[1] if self._on_two_levels() else y])

    def _move(
        self, panel: Panel, position: Array, grip: Grip | None, values: Values, gesture: str
    ) -> Values:
        if grip:
            moved = grip.values_at(panel.inside(position, inset=5))
            self._remember({name: values[name] for name in moved}, gesture)
            return moved
        rows = table_of(self.data)
        rows[self.selected, :2] = self._placed(panel, position)
        self.replace_rows(rows, gesture)
        return {}

    def _add(self, panel: Panel, position: Array) -> None:
        rows = table_of(self.data)
        if len(rows) >= MOST_ROWS:
            raise ValueError(f"A picture holds at most {MOST_ROWS:,} points.")
        row = np.ones(rows.shape[1])
        if len(rows):
            # A new point joins the class of its nearest neighbour.
            distances = np.hypot(*((rows[:, :2] - position) * panel.scale).T)
            row[-1] = rows[distances.argmin(), -1]
        row[:2] = self._placed(panel, position)
        self.replace_rows(np.vstack([rows, row]))
        self.selected = len(rows)


def _can_box_grip(scene: Scene) -> bool:
    """Not where the words speak of the boxed point, since there is only one box."""
    return bool(scene.grips) and not scene.speaks_of_box


def _under(panels: Sequence[Panel], x: float, y: float) -> Panel:
    return min(panels, key=lambda panel: np.hypot(*(panel.to_page(panel.centre) - (x, y))))
