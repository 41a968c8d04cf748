"""Try a student's function on one case, and watch what it does."""

import copy
import inspect
import io
import re
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stderr
from types import FrameType
from typing import Any

import numpy as np

from kddlib.homework.slips import Slip
from kddlib.homework.values import plain
from kddlib.homework.verdicts import NotRight
from kddlib.live.errors import hint

#: The arguments of one call.
Case = tuple[Any, ...]
Solver = Callable[..., Any]


class Trial:
    """One call of `function`. Making it raises NotRight if the call itself is at fault."""

    def __init__(self, function: Solver, case: Case, right: Solver, may_change: Sequence[str]):
        self.case = case
        self._modules: set[str] = set()
        #: The names that the notebook gives to the function's parameters.
        self._names = list(inspect.signature(right).parameters)
        used = copy.deepcopy(case)
        before = [_contents(one) for one in used]
        self.result = self._call(function, used)
        if any(name.startswith(("kddlib.models", "kddlib.homework")) for name in self._modules):
            raise NotRight(slips=[Slip.BORROWED])
        for name, earlier, now in zip(self._names, before, used, strict=False):
            if name not in may_change and earlier != _contents(now):
                raise NotRight(f"It changes the caller's {name}.", slips=[Slip.CHANGES_ARGUMENT])

    def __str__(self) -> str:
        named = zip(self._names, self.case, strict=False)
        return "For " + ", ".join(f"{name}={plain(value)}" for name, value in named)

    def account(self) -> str:
        return f"{self}\nyour function gave {plain(self.result)}."

    def _call(self, function: Solver, case: Case) -> Any:
        try:
            with watching_calls(self._note_module):
                return function(*case)
        except NotImplementedError:
            return None
        except OverflowError:
            # The math module raises where NumPy warns and gives infinity.
            return np.inf
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[1:2]
            line = "".join(f"\nLine {frame.lineno}: {frame.line}" for frame in place)
            what = f"your function raised {type(error).__name__}: {error}{hint(error)}{line}"
            takes_one = re.search("to Python scalars|truth value of an array", what)
            raise NotRight(str(self), what, slips=[Slip.ONE_NUMBER] if takes_one else []) from error

    def _note_module(self, names: dict[str, Any]) -> None:
        # Watching the calls finds a borrowed solver under any name and behind any wrapper.
        if names is not globals():
            self._modules.add(names.get("__name__", ""))


@contextmanager
def watching_calls(note: Callable[[dict[str, Any]], None]) -> Iterator[None]:
    """Silence warnings, and give `note` the global names of each Python function that is called."""

    def watch(frame: FrameType, event: str, _: Any) -> None:
        if event == "call":
            note(frame.f_globals)

    previous = sys.getprofile()
    # nbgrader gives no points to a cell that writes to stderr, even one that passes.
    with (
        warnings.catch_warnings(action="ignore"),
        redirect_stderr(io.StringIO()),
        np.errstate(all="ignore"),
    ):
        sys.setprofile(watch)
        try:
            yield
        finally:
            sys.setprofile(previous)


def _contents(value: Any) -> Any:
    """What an argument holds now, in a form in which a NaN equals itself."""
    if isinstance(value, Mapping):
        return {key: _contents(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [_contents(part) for part in value]
    if hasattr(value, "__array__") and not isinstance(value, type):
        return repr(np.asarray(value).tolist())
    return repr(value), repr(getattr(value, "__dict__", None))
