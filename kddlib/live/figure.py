"""Controls, a canvas, and one function from the controls' values to a frame."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Self

import ipywidgets as widgets

from kddlib.live import marks, output
from kddlib.live.canvas import Canvas, Message
from kddlib.live.controls import END, Control, admit, from_browser, to_browser, trait
from kddlib.live.frame import WIDTH, Frame

Values = dict[str, Any]


class LiveFigure:
    """A subclass supplies `_draw`. A control called `step` gets a Play button.

    This wraps its widget instead of extending it, as ipywidgets 7 ignores a subclass's display.
    """

    closed = False
    #: What outlives `close`.
    _KEPT: tuple[str, ...] = ("name",)

    def __init__(
        self,
        name: str,
        controls: Mapping[str, Control],
        state: Values,
        height: int,
        tools: Sequence[str],
        steps_per_second: float,
    ) -> None:
        self.name, self.controls = name, dict(controls)
        self.values: Values = {name: control.value for name, control in controls.items()}
        self._last_step: int = controls["step"].max if "step" in controls else 0
        self._told: dict[str, Message] = {}
        linked, cells = dict(controls), dict(controls)
        if "step" in controls:
            linked["play"] = widgets.ToggleButton(description="Play", icon="play")
            cells["step"] = widgets.HBox([controls["step"], linked["play"]])
            cells["step"].add_class("kdd-steps")
        self._canvas = Canvas(
            linked,
            self._receive,
            self.frame,
            self._adjustments,
            height=height,
            tools=tools,
            stepMs=1000 / steps_per_second,
        )
        board = widgets.Box(list(cells.values())).add_class("kdd-controls")
        self.widget = widgets.VBox([board, self._canvas]).add_class("kdd-explorer")
        try:
            self._set(state)
        except BaseException:
            self.close()
            raise
        output.close_on_rerun(self.close)

    def set(self, **values: Any) -> Self:
        """Move controls by name, as in `set(eta=0.4, step=2)`."""
        self._check_open()
        with self._canvas.lock:
            self._canvas.show(self._set(values))
        return self

    def frame(self) -> Frame:
        """The picture and words for the current values."""
        self._check_open()
        with self._canvas.lock:
            frame = self._draw()
            if frame.last_step is not None:
                self._last_step = max(1, frame.last_step)
            return frame

    def save(self, path: str | PathLike[str], overwrite: bool = False) -> None:
        """Write the current picture to a file ending in .svg, .png or .pdf."""
        kind = Path(path).suffix.lower().lstrip(".")
        if kind not in ("svg", "png", "pdf"):
            raise ValueError(f"The file name must end in .svg, .png or .pdf, not {str(path)!r}.")
        if Path(path).exists() and not overwrite:
            raise ValueError(f"{path} exists. Choose another name, or pass overwrite=True.")
        Path(path).write_bytes(_export(self.frame(), kind, dpi=200))

    def close(self) -> None:
        """Release the widgets. Running the cell again does this to the explorer it replaces."""
        if not self.closed:
            output.close_all(self.widget)
            # IPython's output history keeps this object, and would keep all that it holds.
            self.__dict__ = {key: kept for key, kept in vars(self).items() if key in self._KEPT}
            self.closed = True

    def _check_open(self) -> None:
        if self.closed:
            raise ValueError("This explorer is closed. Use the one that its cell made last.")

    def _ipython_display_(self) -> None:
        frame = self.frame()
        png = _export(frame, "png", dpi=96)
        hint = "This is a still picture. Run this cell to bring it to life."
        words = "\n".join(filter(None, [*frame.formulas, " ".join(frame.notes), frame.error, hint]))
        output.show(self.widget, f"{self.name} explorer", words, png, frame.summary())

    def __repr__(self) -> str:
        return f"<{self.name} explorer>"

    def _draw(self) -> Frame:
        raise NotImplementedError

    def _change(self, changes: Values) -> None:
        """Take new values. A subclass may let other controls follow them."""
        self.values |= changes

    def _edit(self, edits: Sequence[Any]) -> None:
        """Take what the user did to the picture."""

    def _set(self, values: Values) -> Frame:
        try:
            self._change({name: admit(self.controls, name, each) for name, each in values.items()})
            return self.frame()
        finally:
            self._told = self._settings()
            for name, settings in self._told.items():
                for key, setting in settings.items():
                    setattr(self.controls[name], key, setting)

    def _receive(self, settings: Message, edits: Sequence[Any]) -> None:
        changes = {}
        for name, setting in settings.items():
            control, told = self.controls[name], self._told[name]
            if told[trait(control)] != setting:
                told[trait(control)] = setting
                at_end = name == "step" and setting == told["max"] > 1
                changes[name] = END if at_end else from_browser(control, setting)
        self._change(changes)
        self._edit(edits)

    def _settings(self) -> dict[str, Message]:
        """What each control should show, as the browser holds it."""
        settings = {
            name: {trait(control): to_browser(control, self.values[name])}
            for name, control in self.controls.items()
        }
        if "step" in settings:
            step = min(self.values["step"], self._last_step)
            settings["step"] = {"max": self._last_step, "value": step}
        return settings

    def _adjustments(self) -> Message:
        """The controls that must move. A value that came from the browser is never sent back."""
        told, self._told = self._told, self._settings()
        return {name: settings for name, settings in self._told.items() if settings != told[name]}


def _export(frame: Frame, kind: str, dpi: int) -> bytes:
    every = [mark for layer in frame.layers for mark in layer]
    return marks.export(every, WIDTH, frame.height, kind, dpi)
