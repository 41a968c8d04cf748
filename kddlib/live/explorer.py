"""What a cell gets from an explorer's function, and the decorator that makes such a function."""

from collections.abc import Callable, Sequence
from functools import wraps
from inspect import Parameter, Signature, signature
from os import PathLike
from pathlib import Path
from typing import Any, Self

from kddlib.data.dataset import Dataset
from kddlib.live import cues, links
from kddlib.live.controls import END
from kddlib.live.live import Live, Message
from kddlib.live.messages import Reply, Request
from kddlib.live.points import Points
from kddlib.live.scene import BESIDE_TEXT, NARROW, Scene, Values
from kddlib.live.screen import Screen
from kddlib.live.session import Declared, Design, Session
from kddlib.live.student import Function

MOST_VIEWS = 8


class Explorer(Live):
    kind = "explorer"

    def __init__(self, session: Session, show: Sequence[str] | None) -> None:
        self.name = f"{session.design.draw.__name__.replace('_', ' ')} explorer"
        self._session: Session | None = session
        self._screens: dict[str, Screen] = {}
        self._show = [show] if isinstance(show, str) else show
        # A lesson's cell should also take data=, which leaves the data's own controls out.
        known = dict.fromkeys([*session.controls, "points", "data", *session.design.points.knobs])
        for shown in self._show or ():
            if shown not in known:
                raise ValueError(
                    f"show= names `{shown}`, but the controls are: {', '.join(known)}."
                )
        #: The state that cues start from. A host takes it again as it first shows the figure.
        self.opening_state = links.state_of(session)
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
        with self.session.lock:
            self.session.draw()
            return self.session.values

    def set(self, **values: Any) -> Self:
        """Move controls by name, as in `set(eta=0.4, step=2)`."""
        with self.session.lock:
            self.session.set(values)
            if values.keys() & self.session.last_steps().keys():
                self.push(Reply(play=None))
            self._announce()
        return self

    def play(self, to: int = END) -> None:
        """Press Play in the live picture, and stop at step `to`."""
        if not self.session.last_steps():
            raise ValueError("This explorer has no steps to play.")
        self.push(Reply(play=int(to)))

    def cue(self, link: str) -> Self:
        """Go to the state in which a cue such as "#set:w=1,b=5" ends. See docs/cues.md."""
        with self.session.lock:
            cues.apply(self.session, self.opening_state, cues.parse(link))
            self.push(Reply(play=None))
            self._announce()
        return self

    def frame(self) -> Scene:
        """The picture and words for the current values."""
        with self.session.lock:
            self.session.forget_runs()
            return self.session.draw()

    def save(self, path: str | PathLike[str], overwrite: bool = False) -> None:
        """Write the current picture and its formula to a file ending in .svg, .png or .pdf."""
        from kddlib.live.stills import export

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

    def answer(self, message: Message) -> Reply:
        request = Request(**message)
        with self.session.lock:
            screen = self._screens.pop(request.view, None) or Screen(self.session, self._show)
            # The most recent view comes last. Those of reloaded pages drop off the front.
            self._screens = dict([*self._screens.items(), (request.view, screen)][-MOST_VIEWS:])
            return screen.answer(request, self.opening_state)

    def still(self, width: int, finished: bool = False, room: int = 0) -> Reply:
        """A whole frame for a view to show without Python. `finished` is at the end of the run."""
        session, picked = self.session, self.session.picked
        session.picked = picked | dict.fromkeys(session.last_steps() if finished else (), END)
        frame = Screen(session, self._show).answer(Request(width=width, room=room), {})
        session.picked = picked
        # It would differ from build to build.
        del frame["cost"]
        return frame

    def opening(self, room: int = 0) -> Message:
        stills = {"wide": self.still(BESIDE_TEXT, room=room), "narrow": self.still(NARROW)}
        return super().opening() | stills | {"room": room}

    def follow(self) -> None:
        # This takes no lock, so that a loop in an explorer cannot hold up every cell. The view
        # asks for the frame, so that it can offer help if the new function hangs.
        if self.session.follow():
            self.push(Reply(changed=True))

    def close(self) -> None:
        super().close()
        # IPython's output history keeps this object, and would keep all that it holds.
        self._last_data: Dataset = self.data
        self._session, self._screens = None, {}

    def _ipython_display_(self) -> None:
        if not self.listeners:
            self.opening_state = self.state()
        super()._ipython_display_()

    def _announce(self) -> None:
        """Draw for the latest view at once, so that a loop in a cell shows as it runs."""
        self.session.forget_runs()
        reply = Reply(changed=True)
        if self._screens and self.listeners:
            view = [*self._screens][-1]
            reply |= Reply(view=view) | self._screens[view].draw()
        self.push(reply)
        if self.session.halted:
            raise KeyboardInterrupt


def explorer(
    points: Points, **declared: Declared | Function
) -> Callable[[Callable[..., None]], Callable[..., Explorer]]:
    """Turn `draw(scene, **values)` into an explorer with these points, controls and functions."""
    functions = {name: each for name, each in declared.items() if isinstance(each, Function)}
    controls = {name: each for name, each in declared.items() if not isinstance(each, Function)}

    def decorate(draw: Callable[..., None]) -> Callable[..., Explorer]:
        _, *parameters = signature(draw).parameters
        if clash := {*declared, *parameters} & {"data", "show", "points", *points.knobs}:
            raise ValueError(f"The name `{min(clash)}` is taken. Give the control another.")
        options = [name for name in parameters if name not in declared]
        design = Design(draw, points, controls, functions, options)

        @wraps(draw)
        def open_explorer(
            *function: Any, data: Any = None, show: Sequence[str] | None = None, **keywords: Any
        ) -> Explorer:
            given = dict(zip(functions, function[:1], strict=False))
            if len(given) < len(function) or given.keys() & keywords.keys():
                takes = "one function, then keywords" if functions else "only keywords"
                raise TypeError(f"{draw.__name__} takes {takes}, such as data=.")
            return Explorer(Session(design, data, given | keywords), show)

        open_explorer.__signature__ = _signature(design)  # type: ignore[attr-defined]
        return open_explorer

    return decorate


def _signature(design: Design) -> Signature:
    """What `help` and Shift+Tab show."""
    names = [*design.functions, "data", *design.controls, *design.points.knobs, *design.options]
    listed = [Parameter(name, Parameter.KEYWORD_ONLY, default=None) for name in [*names, "show"]]
    if design.functions:
        listed[0] = listed[0].replace(kind=Parameter.POSITIONAL_OR_KEYWORD)
    return Signature(listed)
