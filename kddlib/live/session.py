"""The state of one explorer: its values, its edited points and its functions."""

import threading
import traceback
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from types import CodeType
from typing import Any
from weakref import WeakSet

import numpy as np

from kddlib.data.dataset import Dataset
from kddlib.live.controls import END, Control, Handle, Slider, Steps
from kddlib.live.editor import Editor
from kddlib.live.errors import Printed, explain
from kddlib.live.palette import CHANGE
from kddlib.live.points import Points, Source
from kddlib.live.scene import GRIP, WIDE, Scene, Values
from kddlib.live.student import Function, StudentFunction, functions_in
from kddlib.models.inputs import DataError

#: A control, or a function of the data and of whether the user gave it, which makes one.
Declared = Control | Callable[[Dataset, bool], Control]
#: The sessions that run a student's code. One loop in it may hold up any of them.
_exposed: WeakSet["Session"] = WeakSet()
#: Where each Interrupt that ended a draw found the code. A host can watch this grow.
interrupted_draws: list[str] = []


@dataclass(frozen=True)
class Design:
    """An explorer as its author wrote it."""

    draw: Callable[..., None]
    points: Points
    controls: Mapping[str, Declared]
    functions: Mapping[str, Function]
    #: The other arguments of `draw`, which a cell may pass but no control changes.
    options: Sequence[str]


class Session:
    def __init__(self, design: Design, data: Any, keywords: Values) -> None:
        self.design, self.source = design, Source(design.points, data)
        self._options = {name: keywords.pop(name) for name in design.options if name in keywords}
        self._functions = {
            name: StudentFunction(function, declared.shape)
            for name, declared in design.functions.items()
            if (function := keywords.pop(name, None)) is not None
        }
        if self._functions:
            _exposed.add(self)
        if isinstance(data, str) and "data" in self.source.controls:
            keywords["data"] = data
        self._keywords = keywords
        #: What the cell or the user has set. The other controls follow the data.
        self.picked: Values = {}
        self.controls: dict[str, Control] = {}
        self._editors: dict[tuple[Any, ...], Editor] = {}
        self._key: tuple[Any, ...] = ()
        self._memory, self._printed = cache(lru_cache(4)), ""
        self._last_step: int | None = None
        #: The last drawing's `Scene.solved_by`.
        self.solved_by: tuple[str, ...] = ()
        #: Where an Interrupt found the code. None is run until the user tries something else.
        self.halted, self.interrupts = "", 0
        self._halted_among: dict[str, CodeType] = {}
        # With subshells, a request can arrive while a cell is using the same explorer.
        self.lock = threading.RLock()
        self._choose_points({"data": keywords["data"]} if "data" in keywords else {})
        self.set(keywords)
        self.opening = self.values

    @property
    def values(self) -> Values:
        """The value in use for each control."""
        values = {name: self.picked.get(name, each.value) for name, each in self.controls.items()}
        return values | {name: min(values[name], last) for name, last in self.last_steps().items()}

    def last_steps(self) -> dict[str, int]:
        return {
            name: control.last if self._last_step is None else self._last_step
            for name, control in self.controls.items()
            if isinstance(control, Steps)
        }

    def set(self, changes: Values) -> None:
        """Take all of these values, or none."""
        changes = {name: self.validated(name, value) for name, value in changes.items()}
        self.picked |= self.source.implied(changes) | changes
        self._choose_points(self.picked)

    def validated(self, name: str, value: Any) -> Any:
        if name not in self.controls:
            known = ", ".join(self.controls) or "none"
            raise ValueError(f"There is no control `{name:.40}` here. There are: {known}.")
        try:
            return self.controls[name].validated(value)
        except ValueError as allowed:
            raise ValueError(f"`{name}` must be {allowed}, not {value!r:.40}.") from None

    def move(self, name: str, value: Any) -> None:
        """Set a control as the user does: the end of a run stays its end when the run changes."""
        self.set({name: END if value == self.last_steps().get(name, 0) > 1 else value})

    def edit(self, edit: Sequence[Any], scene: Scene) -> None:
        for name, value in self.editor.apply(edit, scene, self.values, self.opening).items():
            control = self.controls[name]
            if isinstance(control, Slider) and edit[0] in ("move", "nudge"):
                value = control.nearest(value)
            self.set({name: value})

    def start_over(self, picked: Values) -> None:
        """Forget every edit and choice, and take these values instead."""
        self.picked = {name: self.validated(name, value) for name, value in picked.items()}
        self._editors, self._key = {}, ()
        self._choose_points(self.picked)

    def follow(self) -> bool:
        """Take up functions that were defined again, and tell whether to draw afresh."""
        earlier = [each.function for each in self._functions.values()]
        self._functions = {name: each.followed() for name, each in self._functions.items()}
        is_rerun = earlier != [each.function for each in self._functions.values()]
        # A cell that only adds a function, such as the one that calls the loop, has mended nothing.
        is_edited = not self._halted_among.items() <= self._neighbours().items()
        if not self.halted or is_rerun or is_edited:
            self.forget_runs()
        return bool(self._functions)

    def halt(self, reason: str) -> None:
        """Run no code until the user tries something else."""
        self.halted, self._halted_among = reason, self._neighbours()
        self.interrupts += 1

    def uses(self, code: Collection[CodeType]) -> bool:
        return any(
            getattr(it.function, "__code__", None) in code for it in self._functions.values()
        )

    def forget_runs(self) -> None:
        """A student's function may read anything, so its results last until other code runs."""
        self.halted = ""
        if self._functions:
            self._memory, self._printed = cache(lru_cache(4)), ""

    def draw(
        self, width: int = WIDE, progress: float = 1, hurried: bool = False, room: int = 0
    ) -> Scene:
        scene = Scene(width, self.editor.chosen, self.editor.data, self._memory)
        scene.room = room
        scene.progress, scene.hurried, scene.boxed = progress, hurried, self.editor.selected
        scene.selected = None if scene.boxed == GRIP else scene.boxed
        if self.halted:
            if self.design.points.attributes:
                scene.plane()
            scene.error = scene.description = self.halted
            return scene
        self._fill(scene)
        self.solved_by = scene.solved_by
        if scene.last_step is not None:
            self._last_step = scene.last_step
        self._add_handles(scene)
        scene.finish()
        for function in self._functions.values():
            if function.shadowed:
                scene.note(f"This is the earlier `{function.name}`; another cell defines one too.")
        scene.detail(self.editor.chosen.note)
        return scene

    def _fill(self, scene: Scene) -> None:
        """Run the author's function, and turn whatever goes wrong in it into words."""
        arguments: Values = {name: each.default for name, each in self.design.functions.items()}
        for name, control in self.controls.items():
            if name in self.design.controls:
                value = self.picked.get(name, control.value)
                arguments[name] = min(value, control.last) if isinstance(control, Steps) else value
        for function in self._functions.values():
            function.ran = False
        printed = Printed()
        try:
            # An overflow on the way to a right answer is harmless, and a wrong one is reported.
            with printed, np.errstate(all="ignore"):
                self.design.draw(scene, **arguments | self._functions | self._options)
        except DataError as error:
            scene.note(str(error))
        except (Exception, SystemExit) as error:
            scene.error = explain(error)
        except KeyboardInterrupt as error:
            scene.error = explain(error)
            interrupted_draws.append(scene.error)
            for session in {self, *_exposed}:
                session.halt(scene.error)
        # A run that is only looked up prints nothing new.
        if printed.start() or any(function.ran for function in self._functions.values()):
            self._printed = printed.start()
        scene.printed = self._printed

    def _neighbours(self) -> dict[str, CodeType]:
        """The notebook's functions, by name. A cell that runs again unchanged gives equal code."""
        return {
            name: function.__code__
            for each in self._functions.values()
            for name, function in functions_in(each.namespace).items()
        }

    def _add_handles(self, scene: Scene) -> None:
        for name, control in self.controls.items():
            if not isinstance(control, Handle):
                continue
            at = self.picked.get(name, control.value)
            for panel in scene.editable:
                panel.markers(at, "ring", CHANGE, 8, 3)
                scene.grip(panel, at, name, partial(dict.fromkeys, [name]))

    def _choose_points(self, values: Values) -> None:
        key = self.source.key(values)
        if key == self._key:
            return
        # Edits wait for the controls to come back to the set that they were made on.
        self._editors = {at: editor for at, editor in self._editors.items() if editor.history}
        if key not in self._editors:
            self._editors[key] = Editor(self.source.choose(*key))
        self.editor, new_set = self._editors[key], key[:1] != self._key[:1]
        self._key = key
        if new_set:
            self.controls = self._make_controls(self.editor.chosen.anchor) | self.source.controls

    def _make_controls(self, data: Dataset) -> dict[str, Control]:
        controls = {}
        for name, declared in self.design.controls.items():
            control = declared(data, self.source.given) if callable(declared) else declared
            if isinstance(control, Slider):
                control = control.stretched_to(self.picked.get(name, self._keywords.get(name)))
            if name in self._keywords or not control.optional:
                controls[name] = control
        return controls


def halt_after(interrupt: KeyboardInterrupt) -> None:
    """Halt the figures if a cell was interrupted inside a function that one of them runs."""
    running = {frame.f_code for frame, _ in traceback.walk_tb(interrupt.__traceback__)}
    if any(session.uses(running) for session in _exposed):
        for session in _exposed:
            session.halt(explain(interrupt))
