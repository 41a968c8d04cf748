"""A file chooser for files larger than one websocket message.

Jupyter's server drops the connection on a message above 10 MiB, and ipywidgets' FileUpload
sends a file as one. This checks the size in the browser, then sends the file in pieces.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import anywidget
import traitlets


@dataclass
class File:
    name: str
    content: bytes


class Upload(anywidget.AnyWidget):
    _esm = Path(__file__).with_name("upload.js")
    _css = Path(__file__).with_name("canvas.css")
    max_bytes = traitlets.Int().tag(sync=True)
    #: Shown under the chooser as literal text.
    message = traitlets.Unicode().tag(sync=True)

    def __init__(self, receive: Callable[[File], None], max_bytes: int) -> None:
        super().__init__(max_bytes=max_bytes)
        self._receive = receive
        self._content = bytearray()
        self.on_msg(self._take)

    def _take(self, _widget: object, piece: dict[str, Any], buffers: Sequence[bytes]) -> None:
        del self._content[piece["start"] :]
        self._content += b"".join(buffers)
        if piece["last"]:
            content, self._content = bytes(self._content), bytearray()
            if len(content) == piece["size"]:
                self._receive(File(piece["name"], content))
            else:
                self.message = "Part of the file was lost on the way. Choose it again."
        self.send({"last": piece["last"]})
