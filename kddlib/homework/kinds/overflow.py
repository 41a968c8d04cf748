"""Whether a function meets an infinity on the way to its result.

WebAssembly has no flags for np.errstate to read, and a page must judge as grading does. So the
function is called once more, with arrays and a NumPy that look at whatever they compute. Its
result comes from the other call, in which nothing is replaced.
"""

import copy
import io
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from types import ModuleType
from typing import Any

import numpy as np

from kddlib.homework.kinds.trial import Case, Solver, watching_calls


class Overflow(BaseException):
    """Ends the call at the first infinity. A student's `except Exception` does not catch it."""


class WatchedArray(np.ndarray[Any, Any]):
    """Sees operators, as in np.e ** z."""

    def __array_wrap__(self, result: Any, *_: Any) -> Any:
        return _watched(result)

    def __iter__(self) -> Iterator[Any]:
        return (_watched(entry) for entry in np.asarray(self))

    def __getitem__(self, place: Any) -> Any:
        return _watched(np.asarray(self)[place])


class WatchedNumPy:
    """Stands for NumPy, or for one of its functions, under the name that a student gave it."""

    def __init__(self, real: Any) -> None:
        self._real = real

    def __getattr__(self, name: str) -> Any:
        return _stand_in(getattr(self._real, name))

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return _watched(self._real(*arguments, **options))


class WatchedFloat(WatchedNumPy):
    """Stands for a type such as np.float64, which is also used as a dtype and in isinstance."""

    @property
    def dtype(self) -> Any:
        return np.dtype(self._real)

    def __instancecheck__(self, value: Any) -> bool:
        return isinstance(value, self._real)


def overflows(function: Solver, case: Case) -> bool:
    #: Each namespace whose names for NumPy are replaced, with what those names meant.
    replaced: dict[int, tuple[dict[str, Any], dict[str, Any]]] = {}

    def replace_numpy(names: dict[str, Any]) -> None:
        package = str(names.get("__name__")).partition(".")[0]
        if id(names) not in replaced and package not in {"numpy", "kddlib"}:
            real = {name: one for name, one in names.items() if _stand_in(one) is not one}
            replaced[id(names)] = names, real
            names |= {name: _stand_in(one) for name, one in real.items()}

    arguments = [_as_watched(one) for one in copy.deepcopy(case)]
    # A function may import NumPy for itself.
    sys.modules["numpy"] = _stand_in(np)
    try:
        # The function is known to work, so an error here comes from the watching.
        with redirect_stdout(io.StringIO()), suppress(Exception), watching_calls(replace_numpy):
            function(*arguments)
    except Overflow:
        return True
    finally:
        sys.modules["numpy"] = np
        for names, real in replaced.values():
            names |= real
    return False


def _stand_in(value: Any) -> Any:
    if value is np.ndarray:
        return WatchedArray
    if value is np.empty or value is np.empty_like:
        # Memory that nothing was written to may hold an old infinity.
        return WatchedNumPy(np.zeros if value is np.empty else np.zeros_like)
    if isinstance(value, type) and issubclass(value, np.floating) and value is not np.floating:
        return WatchedFloat(value)
    if isinstance(value, type | WatchedNumPy):
        return value
    if isinstance(value, ModuleType):
        return WatchedNumPy(value) if value is np else value
    is_numpys = callable(value) and str(getattr(value, "__module__", "")).startswith("numpy")
    return WatchedNumPy(value) if is_numpys or isinstance(value, np.ufunc) else value


def _as_watched(value: Any) -> Any:
    return np.asarray(value).view(WatchedArray) if isinstance(value, np.ndarray) else value


def _watched(result: Any) -> Any:
    if not isinstance(result, np.ndarray | np.floating):
        return result
    values = np.asarray(result)
    if values.dtype.kind == "f" and np.isposinf(values).any():
        raise Overflow
    return values.view(WatchedArray)
