"""Direct manipulation: what the pointer, the keys and the buttons do to a table of points."""

from collections import deque
from collections.abc import Sequence
from typing import Any

import numpy as np

from kddlib.live.frame import Panel, Points

#: Selected in place of a row: the one draggable position that is not a point.
HANDLE = -1


class Editor:
    """Rows whose first two columns are a position. With `classes`, the last column is 0 or 1."""

    def __init__(self, rows: Points, classes: bool, handle: Points | None = None) -> None:
        self.rows = self._first_rows = rows
        self.handle = self._first_handle = handle
        self.selected: int | None = None
        self._classes = classes
        self._history: deque[tuple[Points, Points | None]] = deque(maxlen=200)
        self._held: tuple[Panel, Points] | None = None
        self._gesture = ""

    @property
    def edited(self) -> bool:
        return self.rows is not self._first_rows

    @property
    def has_history(self) -> bool:
        return bool(self._history)

    def position(self) -> Points | None:
        """Where the selection is."""
        if self.selected is None:
            return None
        return self.handle if self.selected == HANDLE else self.rows[self.selected, :2]

    def apply(self, edit: Sequence[Any], panels: Sequence[Panel]) -> str:
        """Carry out one edit, given in page coordinates. Returns a hint if it could not be."""
        position = self.position()
        match edit:
            case ["grab", x, y, reach]:
                self._grab(_under(panels, x), np.array([x, y]), reach)
            case ["move", x, y] if self._held:
                panel, grip = self._held
                self._move(panel, panel.from_page(grip + (x, y)), "drag")
            case ["drop"]:
                self._held = None
            case ["next", direction]:
                self._select_next(direction)
            case ["nudge", *_] if position is None:
                self._select_next(1)
            case ["nudge", dx, dy] if position is not None:
                if self._on_two_levels() and dy:
                    dy = np.sign(dy) * panels[0].scale[1]
                self._move(panels[0], position + np.array([dx, dy]) / panels[0].scale, "nudge")
            case ["add", x, y]:
                panel = _under(panels, x)
                self._add(panel, panel.from_page((x, y)))
            case ["add"]:
                # Beside the selection, so that points added in a row do not hide each other.
                near = panels[0].centre if position is None else position + 14 / panels[0].scale
                self._add(panels[0], near)
            case ["remove" | "flip"] if self.selected in (None, HANDLE):
                return "Select a point first: click it, or press N in the plot."
            case ["remove"] if self.selected is not None:
                self._change(np.delete(self.rows, self.selected, axis=0))
                self.selected = self._held = None
            case ["flip"] if self._classes:
                self._change(self.rows.copy())
                self.rows[self.selected, -1] = 1 - self.rows[self.selected, -1]
            case ["undo"] if self._history:
                self._restore(*self._history.pop())
            case ["reset"]:
                self._history.append((self.rows, self.handle))
                self._restore(self._first_rows, self._first_handle)
        return ""

    def _on_two_levels(self) -> bool:
        """Whether the vertical position is the class itself."""
        return self._classes and self.rows.shape[1] == 2

    def _grab(self, panel: Panel, pointer: Points, reach: float) -> None:
        self.selected, self._held, self._gesture = None, None, ""
        # The handle goes last, so that its index is HANDLE too.
        targets = [self.rows[:, :2]] + ([] if self.handle is None else [self.handle])
        grips = panel.to_page(np.vstack(targets)) - pointer
        distances = np.hypot(*grips.T)
        if distances.min(initial=np.inf) <= reach:
            nearest = int(distances.argmin())
            self.selected = HANDLE if nearest == len(self.rows) else nearest
            self._held = panel, grips[nearest]

    def _select_next(self, direction: int) -> None:
        order = ([] if self.handle is None else [HANDLE]) + list(range(len(self.rows)))
        if order:
            at = min(-direction, 0) if self.selected is None else order.index(self.selected)
            self.selected = order[(at + direction) % len(order)]
        self._held, self._gesture = None, ""

    def _placed(self, panel: Panel, position: Points) -> Points:
        x, y = panel.inside(position, inset=5)
        return np.array([x, y > 0.5 if self._on_two_levels() else y])

    def _move(self, panel: Panel, position: Points, gesture: str) -> None:
        # A whole drag, or a run of arrow keys, is one step to undo.
        if gesture != self._gesture:
            self._history.append((self.rows, self.handle if self.selected == HANDLE else None))
        self._gesture = gesture
        if self.selected == HANDLE:
            self.handle = self._placed(panel, position)
        else:
            self.rows = self.rows.copy()
            self.rows[self.selected, :2] = self._placed(panel, position)

    def _add(self, panel: Panel, position: Points) -> None:
        row = np.ones(self.rows.shape[1])
        if len(self.rows):
            # A new point joins the class of its nearest neighbour.
            distances = np.hypot(*((self.rows[:, :2] - position) * panel.scale).T)
            row[-1] = self.rows[distances.argmin(), -1]
        row[:2] = self._placed(panel, position)
        self._change(np.vstack([self.rows, row]))
        self.selected = len(self.rows) - 1

    def _change(self, rows: Points) -> None:
        self._history.append((self.rows, None))
        self.rows, self._gesture = rows, ""

    def _restore(self, rows: Points, handle: Points | None) -> None:
        if len(rows) != len(self.rows):
            self.selected = None
        self.rows, self._held, self._gesture = rows, None, ""
        if handle is not None:
            self.handle = handle


def _under(panels: Sequence[Panel], x: float) -> Panel:
    return min(panels, key=lambda panel: abs(panel.box.left + panel.box.width / 2 - x))
