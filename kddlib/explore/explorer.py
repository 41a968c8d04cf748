"""An explorer: a live figure over points that can be chosen and edited."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from kddlib.data.dataset import Dataset
from kddlib.explore.sources import GENERATED, Source, table_of
from kddlib.explore.words import vector
from kddlib.live.controls import Control, nearest
from kddlib.live.editor import HANDLE, Editor
from kddlib.live.errors import explain
from kddlib.live.figure import LiveFigure, Values
from kddlib.live.frame import Frame, Panel
from kddlib.live.palette import MODEL
from kddlib.models.inputs import Array, DataError


class Scene(Frame):
    """A frame that knows its points."""

    #: The points as they are now. The object changes only when they do, so it can key a cache.
    data: Dataset
    #: The same points before any edit.
    unedited: Dataset
    #: A set that no slider changes, for scaling axes that must hold still.
    anchor: Dataset
    #: The selected row.
    selected: int | None


class Explorer(LiveFigure):
    """Calls `draw(scene, **values)` with the values of `controls`.

    `handle` names two sliders that can also be dragged together, as one position in the plot.
    """

    _KEPT = ("name", "_data")

    def __init__(
        self,
        name: str,
        draw: Callable[..., None],
        source: Source,
        controls: Mapping[str, Control],
        state: Values,
        height: int = 330,
        steps_per_second: float = 20,
        handle: Sequence[str] = (),
    ) -> None:
        self._draw_scene, self._source, self._height = draw, source, height
        self._own, self._handle = list(controls), handle
        self._editors: dict[tuple[Any, ...], Editor] = {}
        self._key: tuple[Any, ...] = ()
        self._panels: list[Panel] = []
        self._rows: Array | None = None
        self._hint = ""
        tools = ["add", "remove", *["flip"] * source.task.classifies, "undo", "reset"]
        if source.named and "data" in source.controls:
            state = {"data": source.named, **state}
        super().__init__(
            name,
            {**controls, **source.controls},
            state,
            height,
            tools if source.task.attributes else [],
            steps_per_second,
        )

    @property
    def data(self) -> Dataset:
        """The points in the picture, with any edits."""
        if not self.closed and self._rows is not self._editor.rows:
            self._rows = rows = self._editor.rows
            self._data = self._choice.shown
            if self._editor.edited:
                name = f"{self._data.name}, edited"
                self._data = replace(self._data, X=rows[:, :-1], y=rows[:, -1], name=name)
        return self._data

    def _set(self, values: Values) -> Frame:
        if values.get("data", GENERATED) != GENERATED and values.keys() & self._source.knobs:
            raise ValueError(f"{', '.join(self._source.knobs)} are only for the generated data.")
        return super()._set(values)

    def _change(self, changes: Values) -> None:
        if "data" in self.values and changes.keys() & self._source.knobs:
            # A generator's slider always shows its effect.
            changes = {"data": GENERATED, **changes}
        super()._change(changes)
        key = self._source.key(self.values)
        if key != self._key:
            self._choice = self._source.choose(*key)
            if "standardise" in self.values and key[:1] != self._key[:1]:
                real = not self._choice.shown.invented
                self.values["standardise"] = changes.get("standardise", real)
            # Edits wait for the controls to come back to the set that they were made on.
            self._editors = {at: kept for at, kept in self._editors.items() if kept.has_history}
            rows = table_of(self._choice.shown)
            fresh = Editor(rows, self._source.task.classifies, self._handle_position())
            self._key, self._editor = key, self._editors.setdefault(key, fresh)
            self._rows = None
        self._editor.handle = self._handle_position()

    def _handle_position(self) -> Array | None:
        return np.array([self.values[name] for name in self._handle]) if self._handle else None

    def _edit(self, edits: Sequence[Any]) -> None:
        self._hint = ""
        for edit in edits if self._panels else ():
            self._hint = self._editor.apply(edit, self._panels)
        if edits and self._editor.handle is not None:
            for name, value in zip(self._handle, self._editor.handle, strict=True):
                self.values[name] = nearest(self.controls[name], value)

    def _draw(self) -> Frame:
        scene = Scene(self._height)
        scene.data, scene.unedited = self.data, self._choice.shown
        scene.anchor = self._source.choose(self._key[0]).shown
        scene.selected = None if self._editor.selected == HANDLE else self._editor.selected
        try:
            self._draw_scene(scene, **{name: self.values[name] for name in self._own})
        except DataError as error:
            scene.notes.append(str(error))
        except Exception as error:
            scene.error = explain(error)
        scene.description = scene.description or f"{scene.data.name}, with no model drawn."
        scene.notes += filter(None, [self._choice.note, self._hint])
        self._panels = scene.editable
        if (position := self._editor.position()) is not None:
            for panel in self._panels:
                panel.markers(position, "square", MODEL, radius=11, width=1.5)
            which = "the tip of w" if scene.selected is None else f"point {scene.selected + 1}"
            scene.description = f"Selected: {which} at {vector(position)}. {scene.description}"
        return scene
