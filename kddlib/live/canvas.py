"""The kernel's half of the canvas: every request from `canvas.js` gets exactly one reply."""

import threading
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from kddlib.live import marks
from kddlib.live.controls import Control, trait
from kddlib.live.errors import explain
from kddlib.live.frame import WIDTH, Frame, Layer

Message = dict[str, Any]
# A request that waited this long in the kernel's queue has newer ones behind it.
STALE_SECONDS = 0.1


class Canvas(anywidget.AnyWidget):
    """Shows frames, and reports what the user does to the controls and the picture.

    `receive` takes changed settings and edits, `draw` makes the frame, and `adjustments` tells
    which controls that frame moved.
    """

    _esm = Path(__file__).with_name("canvas.js")
    _css = Path(__file__).with_name("canvas.css")
    setup = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        controls: Mapping[str, Control],
        receive: Callable[[Message, Sequence[Any]], None],
        draw: Callable[[], Frame],
        adjustments: Callable[[], Message],
        **setup: Any,
    ) -> None:
        links = {
            name: {"ref": f"anywidget:{control.model_id}", "trait": trait(control)}
            for name, control in controls.items()
        }
        super().__init__(setup={"controls": links, "width": WIDTH, **setup})
        self._receive, self._draw, self._adjustments = receive, draw, adjustments
        self._shown: list[list[marks.Mark] | None] = [None for _ in Layer]
        self._transit: dict[str, float] = {}
        self._interrupted = False
        # With subshells, a request can arrive while a cell is using the same explorer.
        self.lock = threading.RLock()
        self.on_msg(self._answer)

    def show(self, frame: Frame) -> None:
        """Send a frame that no request asked for."""
        self.send(self._content(frame))

    def _answer(self, _widget: object, request: Message, _buffers: object) -> None:
        started = time.perf_counter()
        reply = {"client": request["client"], "id": request["id"]}
        with self.lock:
            try:
                if request["fresh"]:
                    self._shown = [None for _ in Layer]
                self._receive(request["changes"], request["edits"])
                if self._is_stale(request, started):
                    reply["skipped"] = True
                else:
                    reply |= self._content(self._draw())
                    reply["adjust"] = self._adjustments()
                    reply["cost"] = 1000 * (time.perf_counter() - started)
            except (Exception, KeyboardInterrupt, SystemExit) as error:
                self._interrupted = isinstance(error, KeyboardInterrupt)
                reply |= {"error": explain(error), "interrupted": self._interrupted}
            self.send(reply)

    def _is_stale(self, request: Message, now: float) -> bool:
        # The two clocks differ by a constant, so the quickest delivery so far is the baseline.
        transit, client = now - request["sent"] / 1000, request["client"]
        quickest = transit if request["retry"] else min(transit, self._transit.get(client, transit))
        self._transit[client] = quickest
        if request["alone"]:
            self._interrupted = False
            return False
        # What queued up behind an endless loop would only enter it again.
        return self._interrupted or (transit - quickest > STALE_SECONDS and not request["keep"])

    def _content(self, frame: Frame) -> Message:
        layers = {
            index: marks.svg(layer, WIDTH, frame.height)
            for index, layer in enumerate(frame.layers)
            if layer != self._shown[index]
        }
        self._shown = list(frame.layers)
        return {
            "layers": layers,
            "formulas": "\n".join(frame.formulas),
            "notes": " ".join(frame.notes),
            "error": frame.error,
            "description": frame.summary(),
            "editable": [panel.box for panel in frame.editable],
        }
