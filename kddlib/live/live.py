"""What a host needs from anything live: answers to its view, and news that nobody asked for."""

import sys
from collections.abc import Callable, Hashable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

from kddlib.live.student import remember_cell

if TYPE_CHECKING:
    from kddlib.jupyter.widget import LiveWidget

#: Plain JSON.
Message = dict[str, Any]
_open: WeakSet["Live"] = WeakSet()
#: A host can add to these, which are told of everything live as it is made.
on_open: list[Callable[["Live"], None]] = []


class Live:
    """An explorer or the file chooser."""

    #: Which of the views in `view/view.js` shows it.
    kind: str
    name: str

    def __init__(self) -> None:
        self.listeners: list[Callable[[Message], None]] = []
        _open.add(self)
        for tell in on_open:
            tell(self)

    def answer(self, request: Message) -> Message:
        """The one reply to a request from the view."""
        raise NotImplementedError

    def push(self, message: Message) -> None:
        for listener in self.listeners:
            listener(message)

    def opening(self) -> Message:
        """What a page can show before Python has started."""
        return {"kind": self.kind}

    def follow(self) -> None:
        """Take up any of the student's functions that has been defined again."""

    @cached_property
    def widget(self) -> "LiveWidget":
        """An ipywidgets widget that shows this."""
        from kddlib.jupyter.widget import LiveWidget

        return LiveWidget(self)

    def close(self) -> None:
        """Release the widget. Running the cell again does this to what it replaces."""
        _open.discard(self)
        self.listeners.clear()
        if "widget" in vars(self):
            vars(self).pop("widget").close()

    def _ipython_display_(self) -> None:
        from kddlib.jupyter.output import show

        show(self)

    def __repr__(self) -> str:
        return f"<{self.name}>"


def follow(cell: Hashable = None, namespace: Mapping[str, Any] | None = None) -> None:
    """A host calls this after each cell, with the cell's ID and the notebook's names."""
    remember_cell(cell, vars(sys.modules["__main__"]) if namespace is None else namespace)
    for live in list(_open):
        live.follow()
