"""An exception as a few lines for under the plot."""

import os
import sysconfig
import traceback
from pathlib import Path

_LIBRARIES = (
    f"{Path(__file__).parents[1]}{os.sep}",
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
)


class Unusable(Exception):
    """A user's function returned something unusable. The message says it all."""


def explain(error: BaseException) -> str:
    """What went wrong, and on which line of the user's own code."""
    if isinstance(error, Unusable):
        return str(error)
    what = f"{type(error).__name__}: {error}"[:600]
    if isinstance(error, KeyboardInterrupt):
        what = "Interrupted. If this loop never ends, fix it and run its cell and this one again."
    calls = traceback.extract_tb(error.__traceback__)
    own = [call for call in calls if not call.filename.startswith(_LIBRARIES)]
    if not own:
        return what
    return f"{what}\nin {own[-1].name}, line {own[-1].lineno} of its cell:  {own[-1].line}"
