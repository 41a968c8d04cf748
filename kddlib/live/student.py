"""A student's function: finding its next version, and checking what it returns."""

import ast
import inspect
import math
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from types import FunctionType
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from kddlib.live.errors import Unusable

AnyFunction = Callable[..., Any]
_cell_of: WeakKeyDictionary[AnyFunction, Hashable] = WeakKeyDictionary()
#: A host whose Python differs from Jupyter's adds to these, which change a cell's tree in place.
rewriters: list[Callable[[ast.Module], object]] = []


@dataclass(frozen=True)
class Function:
    """Declares an argument that takes a student's function, and what runs without one."""

    default: AnyFunction | None = None
    #: The shape of its result. None means that of its first argument.
    shape: tuple[int, ...] | None = None


class StudentFunction:
    """One version of a function. Calling it gives finite floats of the right shape."""

    def __init__(self, function: AnyFunction, shape: tuple[int, ...] | None) -> None:
        if not callable(function):
            raise ValueError(
                f"Expected a function but got {type(function).__name__}. "
                "Pass its name alone, with no brackets after it."
            )
        self.function, self._shape = function, shape
        self.namespace = getattr(function, "__globals__", {})
        self._variable = _variable_for(function, self.namespace)
        self.name = self._variable or "Your function"
        #: Whether it has run since the session last cleared this.
        self.ran = False

    @cached_property
    def parameters(self) -> int:
        """How many arguments it cannot do without."""
        every = inspect.signature(self.function).parameters.values()
        return sum(one.default is one.empty and one.kind < one.VAR_POSITIONAL for one in every)

    def __call__(self, first: Any, *rest: Any) -> Any:
        self.ran = True
        # The copy keeps `w += ...` from rewriting the run's history.
        result = self._numbers(self.function(first.copy(), *rest))
        wanted = first.shape if self._shape is None else self._shape
        if result.shape == wanted:
            return result
        if result.size != math.prod(wanted):
            raise Unusable(f"{self.name} returned {_count(result.shape)}, not {_count(wanted)}.")
        return result.reshape(wanted)

    def columns(self, *arguments: Any) -> Any:
        """Call it for a table of finite floats, of any size. A list is a list of columns."""
        self.ran = True
        returned = self.function(*arguments)
        table = self._numbers(returned)
        return table.T if isinstance(returned, list | tuple) else table

    @property
    def shadowed(self) -> bool:
        """Whether a different cell has given its name to another function."""
        cell = _cell_of.get(self.function) if self._variable else None
        return cell is not None and _cell_of.get(self._newest(), cell) not in (cell, None)

    def followed(self) -> "StudentFunction":
        """The version that its cell defined last."""
        return self if self.shadowed else StudentFunction(self._newest(), self._shape)

    def _newest(self) -> AnyFunction:
        newest = self.namespace.get(self._variable)
        return newest if isinstance(newest, FunctionType) else self.function

    def _numbers(self, returned: Any) -> Any:
        if returned is None:
            raise Unusable(f"{self.name} returned nothing. Does every path end in `return`?")
        try:
            result = np.array(returned, float)
        except (TypeError, ValueError):
            raise Unusable(f"{self.name} must return numbers, not {returned!r:.80}.") from None
        # On a few numbers, Python's sum is quicker than NumPy's.
        if not math.isfinite(sum(result.ravel().tolist()) if result.size < 30 else result.sum()):
            raise Unusable(f"{self.name} returned NaN or infinity. Look for an overflow or a 0/0.")
        return result


def parsed(source: str | bytes, file: str) -> ast.Module:
    """A cell's code, as this host has to run it."""
    tree = ast.parse(source, file)
    for rewrite in rewriters:
        rewrite(tree)
    return tree


def functions_in(namespace: Mapping[str, Any]) -> dict[str, FunctionType]:
    # A copy, since another thread may be running a cell.
    return {name: it for name, it in list(namespace.items()) if isinstance(it, FunctionType)}


def remember_cell(cell: Hashable, namespace: Mapping[str, Any]) -> None:
    """Note `cell` as the home of every function that has none yet."""
    for function in functions_in(namespace).values():
        _cell_of.setdefault(function, cell)


def _variable_for(function: AnyFunction, namespace: Mapping[str, Any]) -> str:
    """The global name under which a later run of its cell would put the next version."""
    names = [getattr(function, "__name__", ""), *namespace]
    return next((name for name in names if name[:1] != "_" and namespace.get(name) is function), "")


def _count(shape: tuple[int, ...]) -> str:
    if len(shape) > 1:
        return f"an array of shape {shape}"
    return f"an array of length {shape[0]}" if shape else "a single number"
