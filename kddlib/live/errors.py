"""What a student's code raised or printed, as a few lines for under the plot."""

import os
import re
import sys
import sysconfig
import threading
import traceback
from pathlib import Path
from typing import Any

MOST_LINES, MOST_CHARACTERS = 5, 500
INTERRUPTED = (
    "Interrupted. If your function never ends, correct it, run its cell, and then run the cells "
    "below it. If it was only slow, move a control to try again."
)


class Unusable(Exception):
    """A user's function returned something unusable. The message says it all."""


def hint(error: BaseException) -> str:
    """A sentence to follow Python's own words for a slip that those do not explain."""
    is_caret = isinstance(error, TypeError) and re.search(r"bitwise_xor|for \^", str(error))
    return "\nFor a power, write ** and not ^." if is_caret else ""


def explain(error: BaseException) -> str:
    """What went wrong, and on which line of the user's own code."""
    if isinstance(error, Unusable):
        return str(error)
    what = f"{type(error).__name__}: {error}"[:600] + hint(error)
    if isinstance(error, KeyboardInterrupt):
        what = INTERRUPTED
    calls = traceback.extract_tb(error.__traceback__)
    installed = map(sysconfig.get_path, ("stdlib", "purelib", "platlib"))
    ours = [f"{Path(__file__).parents[2] / name}{os.sep}" for name in ("kddlib", "kddtools")]
    libraries = *ours, *installed
    own = [call for call in calls if not call.filename.startswith(libraries)]
    if not own:
        return what
    return f"{what}\nin {own[-1].name}, line {own[-1].lineno} of its cell:  {own[-1].line}"


class Printed:
    """Stands in for stdout in a `with` block, and keeps the start of what this thread prints.

    With subshells, a cell may print, or another explorer draw, on another thread meanwhile.
    """

    def __init__(self) -> None:
        self._text, self._stdout = "", sys.stdout
        self._thread: int | None = threading.get_ident()

    def __enter__(self) -> None:
        sys.stdout = self

    def __exit__(self, *_: object) -> None:
        self._thread = None
        # Blocks on two threads can end in either order.
        while isinstance(newest := sys.stdout, Printed) and not newest._thread:
            sys.stdout = newest._stdout

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stdout, name)

    def write(self, text: str) -> int:
        if threading.get_ident() != self._thread:
            return self._stdout.write(text)
        if len(self._text) <= MOST_CHARACTERS:
            self._text += text
        return len(text)

    def start(self) -> str:
        text = self._text.rstrip()
        kept = "\n".join(text[:MOST_CHARACTERS].splitlines()[:MOST_LINES])
        return kept if kept == text else f"{kept}\n… (cut short)"
