"""What a cell gets from an explorer's function, and the decorator that makes such a function."""

import inspect
from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Self

from kddlib.data.dataset import Dataset
from kddlib.live import links
from kddlib.live.controls import END
from kddlib.live.live import Live, Message
from kddlib.live.points import Points
from kddlib.live.scene import NARROW, WIDE, Scene, Values
from kddlib.live.screen import Screen
from kddlib.live.session import Declared, Design, Session
from kddlib.live.student import Function

MOST_VIEWS = 8


class Explorer(Live):
    kind = "explorer"

    def __init__(self, name: str, session: Session, show: Sequence[str] | None) -> None:
        self.name = f"{name.replace('_', ' ')} explorer"
        self._session: Session | None = session
        self._screens: dict[str, Screen] = {}
        self._show = [show] if isinstance(show, str) else show
        # A lesson's cell should also take data=, which leaves the data's own controls out.
        self._check_shown([*session.controls, "points", "data", *session.design.points.knobs])
        super().__init__()

    @property
    def session(self) -> Session:
        if self._session is None:
            raise ValueError("This explorer is closed. Use the one that its cell made last.")
        return self._session

    @property
    def data(self) -> Dataset:
        """The points in the picture, with any edits."""
        return self._session.editor.data if self._session else self._last_data

    @property
    def values(self) -> Values:
        """The value of each control."""
        # Only a drawing finds out where a run ends.
        self.frame()
        return self.session.values

    def set(self, **values: Any) -> Self:
        """Move controls by name, as in `set(eta=0.4, step=2)`."""
        with self.session.lock:
            self.session.set(values)
            if values.keys() & self.session.last_steps().keys():
                self.push({"play": None})
            self._announce()
        return self

    def play(self, to: int = END) -> None:
        """Press Play in the live picture, and stop at step `to`."""
        if not self.session.last_steps():
            raise ValueError("This explorer has no steps to play.")
        self.push({"play": int(to)})

    def frame(self) -> Scene:
        """The picture and words for the current values."""
        with self.session.lock:
            return self.session.draw()

    def save(self, path: str | PathLike[str], overwrite: bool = False) -> None:
        """Write the current picture and its formula to a file ending in .svg, .png or .pdf."""
        from kddlib.jupyter.stills import export

        kind = Path(path).suffix.lower().lstrip(".")
        if kind not in ("svg", "png", "pdf"):
            raise ValueError(f"The file name must end in .svg, .png or .pdf, not {str(path)!r}.")
        if Path(path).exists() and not overwrite:
            raise ValueError(f"{path} exists. Choose another name, or pass overwrite=True.")
        scene = self.frame()
        Path(path).write_bytes(export(scene, kind, dpi=200, caption=scene.formulas))

    def state(self) -> Message:
        """The controls and the edited points, as plain JSON."""
        with self.session.lock:
            return links.state_of(self.session)

    def restore(self, state: Message) -> None:
        with self.session.lock:
            links.restore(self.session, state)
            self._announce()

    def answer(self, request: Message) -> Message:
        view = request.get("view", "")
        with self.session.lock:
            screen = self._screens.pop(view, None) or Screen(self.session, self._show)
            # The most recent view comes last. Those of reloaded pages drop off the front.
            self._screens = dict([*self._screens.items(), (view, screen)][-MOST_VIEWS:])
            return {"view": view, "id": request.get("id")} | screen.answer(request)

    def opening(self) -> Message:
        frames = {
            name: Screen(self.session, self._show).answer({"width": width})
            for name, width in [("wide", WIDE), ("narrow", NARROW)]
        }
        for frame in frames.values():
            del frame["cost"]
        return super().opening() | frames

    def follow(self) -> None:
        # This takes no lock, so that a loop in an explorer cannot hold up every cell. The view
        # asks for the frame, so that it can offer help if the new function hangs.
        if self.session.follow():
            self.push({"changed": True})

    def close(self) -> None:
        super().close()
        # IPython's output history keeps this object, and would keep all that it holds.
        self._last_data: Dataset = self.data
        self._session, self._screens = None, {}

    def _announce(self) -> None:
        """Draw for the latest view at once, so that a loop in a cell shows as it runs."""
        self.session.interrupted = None
        message: Message = {"changed": True}
        if self._screens and self.listeners:
            view, screen = [*self._screens.items()][-1]
            message |= {"view": view, **screen.draw()}
        self.push(message)
        if self.session.interrupted:
            raise KeyboardInterrupt

    def _check_shown(self, known: list[str]) -> None:
        for name in self._show or ():
            if name not in known:
                listed = ", ".join(dict.fromkeys(known))
                raise ValueError(f"show= names `{name}`, but the controls are: {listed}.")


def explorer(
    points: Points, **declared: Declared | Function
) -> Callable[[Callable[..., None]], Callable[..., Explorer]]:
    """Turn `draw(scene, **values)` into an explorer with these points, controls and functions."""
    functions = {name: each for name, each in declared.items() if isinstance(each, Function)}
    controls = {name: each for name, each in declared.items() if not isinstance(each, Function)}

    def decorate(draw: Callable[..., None]) -> Callable[..., Explorer]:
        _, *parameters = inspect.signature(draw).parameters
        if clash := {*declared, *parameters} & {"data", "show", "points", *points.knobs}:
            raise ValueError(f"The name `{min(clash)}` is taken. Give the control another.")
        options = [name for name in parameters if name not in declared]
        design = Design(draw, points, controls, functions, options)

        def open_explorer(
            *function: Any, data: Any = None, show: Sequence[str] | None = None, **keywords: Any
        ) -> Explorer:
            given = dict(zip(functions, function[:1], strict=False))
            if len(given) < len(function) or given.keys() & keywords.keys():
                takes = "one function, then keywords" if functions else "only keywords"
                raise TypeError(f"{draw.__name__} takes {takes}, such as data=.")
            return Explorer(draw.__name__, Session(design, data, given | keywords), show)

        for attribute in ("__name__", "__qualname__", "__module__", "__doc__"):
            setattr(open_explorer, attribute, getattr(draw, attribute))
        open_explorer.__signature__ = _signature(design)  # type: ignore[attr-defined]
        return open_explorer

    return decorate


def _signature(design: Design) -> inspect.Signature:
    """What `help` and Shift+Tab show."""
    Parameter = inspect.Parameter
    first = [*design.functions][:1]
    names = [*design.functions, "data", *design.controls, *design.points.knobs, *design.options]
    return inspect.Signature(
        [
            Parameter(
                name,
                Parameter.POSITIONAL_OR_KEYWORD if name in first else Parameter.KEYWORD_ONLY,
                default=None,
            )
            for name in [*names, "show"]
        ]
    )
