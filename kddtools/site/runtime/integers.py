"""NumPy's default integer has 32 bits in a browser, where a price squared would overflow."""

import ast
import inspect
import sys
from functools import wraps
from types import ModuleType
from typing import Any

import numpy as np

#: These may overflow on the way, so they start from 64 bits.
COMPUTE = ("sum", "prod", "cumsum", "cumprod", "dot")
MAKE = ("array", "asarray", "arange", "full", "zeros", "ones", "where")
DRAW = ("randint", "choice", "permutation")


def widen_by_default() -> None:
    """Give what a cell makes of Python's integers the 64 bits that it has in Jupyter."""
    for name in COMPUTE + MAKE:
        _widen(np, name)
    # As in Jupyter, they print without `dtype=int64`.
    sys.modules["numpy._core.arrayprint"]._typelessdata.append(np.int64)


def widen_in(cell: ast.Module) -> None:
    """Do the same for `.astype(int)`, which cannot be wrapped, and for the draws that it names."""
    for node in ast.walk(cell):
        match node:
            case ast.Call(ast.Attribute(attr="astype"), [ast.Name("int") as kind]):
                node.args = [ast.copy_location(ast.Constant("int64"), kind)]
            # Only now, as importing np.random would hold up a page's first picture.
            case ast.Attribute(attr=name) | ast.Name(name) | ast.alias(name) if name in DRAW:
                _widen(np.random, name)


def _widen(module: ModuleType, name: str) -> None:
    make = inspect.unwrap(getattr(module, name))

    @wraps(make)
    def widened(*given: Any, **options: Any) -> Any:
        if sys._getframe(1).f_globals.get("__name__") != "__main__":
            return make(*given, **options)
        if options.get("dtype") is int:
            options["dtype"] = np.int64
        made, arguments = make(*given, **options), [*given, *options.values()]
        if getattr(made, "dtype", None) != np.int32 or any(map(_is_32, arguments)):
            return made
        if name in COMPUTE and given:
            return make(np.array(given[0], np.int64), *given[1:], **options)
        return made.astype(np.int64)

    setattr(module, name, widened)


def _is_32(given: Any) -> bool:
    """Whether the cell itself asks for 32 bits, by a type, its name, or an array of that type."""
    kind = getattr(given, "dtype", given)
    return given is np.int32 or (isinstance(kind, np.dtype | str) and kind in ("int32", "i4"))
