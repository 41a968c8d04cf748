"""One view of a session: what it has been told so far, and so what a reply must hold."""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np

from kddlib.live.controls import Control
from kddlib.live.editor import GRIP
from kddlib.live.live import Message
from kddlib.live.marks import Mark, Shape
from kddlib.live.palette import MODEL
from kddlib.live.panel import Layer
from kddlib.live.points import positions
from kddlib.live.scene import WIDE, Scene
from kddlib.live.session import Session
from kddlib.live.svg import svg

# A request that waited this long in the kernel's queue has newer ones behind it.
STALE_SECONDS = 0.1
NARROWEST, WIDEST = 220, 1100


class Screen:
    def __init__(self, session: Session, show: Sequence[str] | None) -> None:
        self._session, self._show = session, show
        self._width, self._quickest = WIDE, np.inf
        self._scene: Scene | None = None
        self._forget()

    def _forget(self) -> None:
        self._told: Message = {}
        self._values: Message = {}
        self._layers: list[Any] = [None for _ in Layer]
        self._controls: dict[str, Control] | None = None
        self._targets: Any = None

    def answer(self, request: Message) -> Message:
        """Apply a request's `changes` and `edits`, and draw the result unless it is outdated."""
        started, session = time.perf_counter(), self._session
        changes, edits = request.get("changes", {}), request.get("edits", [])
        self._width = round(min(max(request.get("width", self._width), NARROWEST), WIDEST))
        if request.get("fresh"):
            self._forget()
        self._values |= {} if request.get("fresh") else changes
        reply: Message = {"changed": True, "notice": ""} if changes or edits else {}
        for name, value in changes.items():
            reply |= _attempt(session.move, name, value)
        for edit in edits if self._scene and self._scene.editable else ():
            reply |= _attempt(session.edit, edit, self._scene)
        # What was done before the user saw the interrupt would only enter the loop again.
        if (changes or edits) and request.get("interrupts") == session.interrupts:
            session.interrupted = None
        if self._is_outdated(request, started):
            return reply | {"skipped": True}
        reply |= self.draw(request.get("progress", 1), request.get("hurried", False))
        return reply | {"cost": 1000 * (time.perf_counter() - started)}

    def _is_outdated(self, request: Message, now: float) -> bool:
        # The two clocks differ by a constant, so the quickest delivery so far is the baseline.
        transit = now - request.get("sent", 0) / 1000
        self._quickest = transit if request.get("retry") else min(transit, self._quickest)
        skippable = request.get("queued", False) and not request.get("played")
        return bool(skippable and transit - self._quickest > STALE_SECONDS)

    def draw(self, progress: float = 1, hurried: bool = False) -> Message:
        """All that differs from what this view was last told."""
        session = self._session
        self._scene = scene = session.draw(self._width, progress, hurried)
        parts = {
            "size": [scene.width, scene.height],
            "stacksBelow": scene.stacks_below,
            "formulas": "\n".join(scene.formulas),
            "notes": " ".join(scene.notes),
            "error": scene.error,
            "printed": scene.printed,
            "description": scene.summary(),
            "lastSteps": session.last_steps(),
            "pads": [list(panel.box) for panel in scene.editable],
            "draft": scene.draft,
        }
        reply = _news(parts, self._told) | {
            "interrupted": session.interrupts if session.interrupted else 0
        }
        reply["values"] = _news(session.values, self._values)
        self._told, self._values = parts, session.values
        if session.controls is not self._controls:
            self._controls = session.controls
            reply |= self._board(scene)
        targets = _targets(scene)
        if not np.array_equal(targets, self._targets):
            self._targets, reply["targets"] = targets, targets.ravel().tolist()
        layers = with_box(scene, session.editor.selected)
        reply["layers"] = {
            str(index): svg(layer, scene.width, scene.height)
            for index, layer in enumerate(layers)
            if layer != self._layers[index] or "size" in reply
        }
        self._layers = layers
        return reply

    def _board(self, scene: Scene) -> Message:
        """The controls, with those that the cell named first and the rest behind "More"."""
        controls, points = self._session.controls, self._session.source.points
        first = [*controls, "points"] if self._show is None else self._show
        tools = ["add", "remove", *["flip"] * points.classifies, "undo", "reset"]
        return {
            "controls": [
                {"name": name, "label": control.label or name, "more": name not in first}
                | control.described()
                for name in dict.fromkeys([*first, *controls])
                if (control := controls.get(name))
            ],
            "tools": {"names": tools if scene.editable else [], "more": "points" not in first},
        }


def with_box(scene: Scene, selected: int | None) -> list[list[Mark]]:
    """The scene's layers, with a box around the selection."""
    boxed = []
    if scene.boxed is not None:
        boxed = [panel.to_page(positions(scene.data)[scene.boxed]) for panel in scene.editable]
    if selected == GRIP:
        boxed = [grip.panel.to_page(grip.at) for grip in scene.grips[:1]]
    box = [Shape(np.round(boxed, 1).tobytes(), MODEL, 1.5, marker=("square", 11))] if boxed else []
    return [*scene.layers[:-1], [*scene.layers[-1], *box]]


def _targets(scene: Scene) -> Any:
    """Where a finger takes hold of something. Anywhere else it scrolls the page."""
    points = [panel.to_page(positions(scene.data)) for panel in scene.editable]
    grips = [grip.panel.to_page(grip.at) for grip in scene.grips]
    return np.vstack([np.empty((0, 2)), *points, *grips]).clip(-99, 9999).astype(int)


def _news(now: Message, told: Message) -> Message:
    return {name: part for name, part in now.items() if name not in told or told[name] != part}


def _attempt(action: Any, *arguments: Any) -> Message:
    try:
        action(*arguments)
    except ValueError as error:
        return {"notice": str(error).replace("`", "")}
    return {}
