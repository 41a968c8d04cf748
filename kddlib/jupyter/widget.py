"""An ipywidgets widget around anything live."""

from pathlib import Path
from typing import Any, Self

import anywidget
import ipywidgets
import traitlets

from kddlib.jupyter.waiting import accept_cells, refuse_waiting_cells
from kddlib.live import bundle
from kddlib.live.explorer import Explorer
from kddlib.live.live import Live, Message
from kddlib.live.session import interrupted_draws

#: host.js sends this straight back, so it arrives behind all the cells that are waiting.
ECHO = {"echo": True}
_widgets: dict[Live, "LiveWidget"] = {}


def widget_for(live: Live) -> "LiveWidget":
    if live not in _widgets:
        _widgets[live] = LiveWidget(live)
    return _widgets[live]


class LiveWidget(anywidget.AnyWidget):
    """For an explorer it has a trait for each control, so `link` and `observe` work on it."""

    _esm = bundle.script() + "".join(
        Path(__file__).with_name(name).read_text("utf-8")
        for name in ("busy.js", "cues.js", "host.js")
    )
    _setup = traitlets.Dict().tag(sync=True)

    def __init__(self, live: Live) -> None:
        # anywidget drops every message to a widget that took over two seconds to start, as on a
        # slow laptop. So replies go through a stock widget, which has no such limit.
        self._line, self._live = ipywidgets.Layout(), live
        #: The class of the still picture that this hides for as long as it is live.
        self.still_class = f"kdd-still-{self._line.model_id}"
        line = f"anywidget:{self._line.model_id}"
        super().__init__(_setup={"kind": live.kind, "line": line, "still": self.still_class})
        # Requests come the other way. ipykernel 7.4 hands a message to the shell that last sent
        # on its comm, so among the replies they could change shells and overtake each other.
        # On a comm that sends nothing back, they stay in order on the main shell, and wait for a
        # running cell. With subshells, ipykernel 7.3 answers them even while a cell runs.
        self.on_msg(lambda _widget, request, _buffers: self._answer(request))
        live.listeners.append(self._tell)
        live.on_close.append(self.close)
        self._mirrored: Message = {}
        if isinstance(live, Explorer) and live.session.controls:
            self._add_controls(live)

    def settled(self) -> Self:
        """This widget, once a drawing has found out where the run ends."""
        if isinstance(self._live, Explorer):
            self._mirror(self._live.values)
        return self

    def close(self) -> None:
        _widgets.pop(self._live, None)
        # ipywidgets would keep these two for ever.
        if self.comm:
            self._line.close()
            self.layout.close()
        super().close()

    def _add_controls(self, explorer: Explorer) -> None:
        self._mirrored = explorer.session.values
        if taken := [name for name in self._mirrored if hasattr(self, name)]:
            raise ValueError(f"A widget has its own `{taken[0]}`. Give the control another name.")
        # The view learns values from replies. Syncing these traits would double the traffic.
        self.add_traits(**{name: traitlets.Any(value) for name, value in self._mirrored.items()})

        def take(change: Any) -> None:
            if change.new != self._mirrored[change.name]:
                try:
                    explorer.set(**{change.name: change.new})
                finally:
                    self._mirror(explorer.session.values)

        self.observe(take, list(self._mirrored))

    def _answer(self, request: Message) -> None:
        if request == ECHO:
            return accept_cells()
        earlier = len(interrupted_draws)
        reply = self._live.answer(request)
        if interrupted_draws[earlier:]:
            refuse_waiting_cells(interrupted_draws[-1])
            self._line.send(ECHO)
        self._tell(reply)

    def _tell(self, message: Any) -> None:
        self._line.send(message)
        if isinstance(self._live, Explorer):
            self._mirror(self._live.session.values)

    def _mirror(self, values: Message) -> None:
        self._mirrored = values
        for name in values:
            # An observer may have moved a control meanwhile.
            setattr(self, name, self._mirrored[name])
