"""Try a student's function on one case, and watch what it does."""

import copy
import inspect
import io
import sys
import traceback
import warnings
from collections.abc import Callable
from contextlib import redirect_stderr
from dataclasses import dataclass
from types import FrameType
from typing import Any

import numpy as np

from kddlib.homework.question import Case, Question
from kddlib.homework.slips import Slip
from kddlib.homework.verdicts import NotRight
from kddlib.live.errors import hint


@dataclass(frozen=True)
class Trial:
    case: Case
    result: Any
    overflowed: bool = False


def arguments(question: Question, case: Case) -> dict[str, Any]:
    """The case, by the names that the notebook gives to the function's parameters."""
    return dict(zip(inspect.signature(question.solve).parameters, case, strict=False))


def try_out(question: Question, function: Any, case: Case) -> Trial:
    if not callable(function):
        raise NotRight("This question needs a function. Run the cell that defines it again.")
    used = copy.deepcopy(case)
    # nbgrader gives no points to a cell that writes to stderr, even one that passes.
    with (
        warnings.catch_warnings(record=True, action="always") as caught,
        redirect_stderr(io.StringIO()),
        np.errstate(all="warn", under="ignore"),
    ):
        result = _call(function, used)
    for (name, before), after in zip(arguments(question, case).items(), used, strict=True):
        if name not in question.may_change and not np.array_equal(before, after):
            raise NotRight(Slip.CHANGES_ARGUMENT, f"It changes the caller's {name}.")
    messages = [str(warning.message) for warning in caught or ()]
    overflowed = any(text.startswith(("overflow", "divide by zero")) for text in messages)
    return Trial(case, result, overflowed)


def _call(function: Callable[..., Any], case: Case) -> Any:
    modules: set[str] = set()

    # Watching the calls finds a borrowed solver under any name and behind any wrapper.
    def watch(frame: FrameType, event: str, _: Any) -> None:
        if event == "call":
            modules.add(frame.f_globals.get("__name__", ""))

    previous = sys.getprofile()
    sys.setprofile(watch)
    try:
        result = function(*case)
    except NotImplementedError:
        result = None
    except OverflowError:
        # The math module raises where NumPy warns and gives infinity.
        warnings.warn("overflow", stacklevel=1)
        result = np.inf
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[1:2]
        line = "".join(f"\nLine {frame.lineno}: {frame.line}" for frame in place)
        what = f"{type(error).__name__}: {error}{hint(error)}"
        raise NotRight(f"Your function raised {what}{line}") from error
    finally:
        sys.setprofile(previous)
    if any(module.startswith(("kddlib.models", "kddlib.homework")) for module in modules):
        raise NotRight(Slip.BORROWED)
    return result
