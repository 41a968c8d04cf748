"""One view of a session: what it has been told so far, and so what a reply must hold."""

import time
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from kddlib.live import cues
from kddlib.live.controls import Control
from kddlib.live.live import Message
from kddlib.live.marks import Mark
from kddlib.live.messages import Reply, Request
from kddlib.live.points import positions
from kddlib.live.scene import WIDE, Scene, Values
from kddlib.live.session import Session
from kddlib.live.svg import svg

# A request that waited this long in the kernel's queue has newer ones behind it.
STALE_SECONDS = 0.1
NARROWEST, WIDEST = 220, 1100


class Screen:
    def __init__(self, session: Session, show: Sequence[str] | None) -> None:
        self._session, self._show = session, show
        self._width, self._room, self._quickest = WIDE, 0, np.inf
        self._scene: Scene | None = None
        self._forget()

    def _forget(self) -> None:
        self._told = Reply()
        self._values: Values = {}
        self._layers: dict[int, list[Mark]] = {}
        self._controls: dict[str, Control] | None = None

    def answer(self, request: Request, opening: Message) -> Reply:
        """Apply a request's cue, changes and edits, and draw the result unless it is outdated."""
        started = time.perf_counter()
        self._width = round(min(max(request.width or self._width, NARROWEST), WIDEST))
        self._room = request.room
        self._values |= request.changes
        if request.fresh:
            self._forget()
        reply = Reply(view=request.view, id=request.id)
        if request.cue or request.changes or request.edits:
            reply |= self._apply(request, opening)
        # The two clocks differ by a constant, so the quickest delivery so far is the baseline.
        transit = started - request.sent / 1000
        self._quickest = transit if request.retry else min(transit, self._quickest)
        if request.skippable and transit - self._quickest > STALE_SECONDS:
            return reply | Reply(skipped=True)
        reply |= self.draw(request.progress, request.hurried)
        return reply | Reply(cost=1000 * (time.perf_counter() - started))

    def _apply(self, request: Request, opening: Message) -> Reply:
        """Do what the user did, and give the reason for anything that is refused."""
        session, scene, reply = self._session, self._scene, Reply(changed=True, notice="")
        # What was done before the user saw the Interrupt would only enter the loop again.
        if request.interrupts == session.interrupts:
            session.halted = ""
        actions: list[Any] = [(session.move, *change) for change in request.changes.items()]
        if scene and scene.editable:
            actions += [(session.edit, edit, scene) for edit in request.edits]
        if request.cue:
            reply["cued"] = request.cue
            actions.insert(0, (self._take_cue, request, opening, reply))
        for action, *arguments in actions:
            try:
                action(*arguments)
            except ValueError as error:
                reply["notice"] = str(error).replace("`", "")
        return reply

    def _take_cue(self, request: Request, opening: Message, reply: Reply) -> None:
        session = self._session
        cues.apply(session, opening, cues.parse(request.cue))
        for name in session.last_steps() if request.play else ():
            reply["playTo"] = session.picked[name]
            session.set({name: 0})

    def draw(self, progress: float = 1, hurried: bool = False) -> Reply:
        """All that differs from what this view was last told."""
        session = self._session
        self._scene = scene = session.draw(self._width, progress, hurried, self._room)
        frame = Reply(
            size=[scene.width, scene.height],
            formulas="\n".join(scene.formulas),
            terms=scene.term_colours,
            notes=" ".join(scene.notes),
            details=" ".join(scene.details),
            error=scene.error,
            printed=scene.printed,
            description=scene.summary(),
            lastSteps=session.last_steps(),
            pads=[list(panel.box) for panel in scene.editable],
            targets=_targets(scene),
            draft=scene.draft,
        )
        reply: Reply = _news(frame, self._told)
        reply["interrupted"] = session.interrupts if session.halted else 0
        reply["values"] = _news(session.values, self._values)
        layers = dict(enumerate(scene.layers_with_box()))
        redrawn = _news(layers, {} if "size" in reply else self._layers)
        reply["layers"] = {str(k): svg(redrawn[k], scene.width, scene.height) for k in redrawn}
        if session.controls is not self._controls:
            reply |= self._board(scene)
        self._told, self._values, self._layers = frame, session.values, layers
        self._controls = session.controls
        return reply

    def _board(self, scene: Scene) -> Reply:
        """The controls, with those that the cell named first and the rest behind "More"."""
        controls, points = self._session.controls, self._session.source.points
        first = [*controls, "points"] if self._show is None else self._show
        tools = ["add", "remove", *["flip"] * points.classifies, "undo", "reset"]
        return Reply(
            controls=[
                control.described()
                | {"name": name, "label": control.label or name, "more": name not in first}
                for name in dict.fromkeys([*first, *controls])
                if (control := controls.get(name))
            ],
            tools={"names": tools if scene.editable else [], "more": "points" not in first},
        )


def _targets(scene: Scene) -> Any:
    """Where a finger takes hold of something. Anywhere else it scrolls the page."""
    points = [panel.to_page(positions(scene.data)) for panel in scene.editable]
    grips = [grip.panel.to_page(grip.at) for grip in scene.grips]
    return np.concatenate([[], *points, *grips], None).clip(-99, 9999).astype(int).tolist()


def _news(now: Mapping[Any, Any], told: Mapping[Any, Any]) -> Any:
    return {name: part for name, part in now.items() if name not in told or told[name] != part}
