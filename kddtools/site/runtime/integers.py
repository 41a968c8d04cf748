"""NumPy's default integer has 32 bits in a browser, where a price squared would overflow.

That default cannot be changed. So a cell is rewritten: whatever it hands to NumPy goes in with the
64 bits that it has in Jupyter, and comes out with them. A cell can still ask for 32 bits.
"""

import ast
import builtins
import operator
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from kddlib.live.student import rewriters

#: The name by which a rewritten cell finds this module.
HELPER = "__integers__"
#: With these, a boolean array and one of Python's integers give NumPy's default integer.
OPERATORS = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul"}
add, sub, mul = operator.add, operator.sub, operator.mul
BOOLEAN = np.dtype(bool)
NUMPY_VALUE = (np.ndarray, np.generic)


def widen_by_default() -> None:
    """From now on, rewrite each cell, and each question's cell inside a homework."""
    vars(builtins)[HELPER] = sys.modules[__name__]
    rewriters[:] = [lambda tree: ast.fix_missing_locations(_Rewriter().visit(tree))]
    # As in Jupyter, they print without `dtype=int64`.
    sys.modules["numpy._core.arrayprint"]._typelessdata.append(np.int64)


class _Rewriter(ast.NodeTransformer):
    """The helpers only prepare a call. The cell makes it, so a warning names the cell's line."""

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        prepared = ast.Call(_helper("prepared"), [node.func, *node.args], node.keywords)
        return ast.copy_location(ast.Call(prepared, [], []), node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if not (name := OPERATORS.get(type(node.op))):
            return node
        both = ast.Starred(ast.Call(_helper("operands"), [node.left, node.right], []), ast.Load())
        return ast.copy_location(ast.Call(_helper(name), [both], []), node)

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        self.generic_visit(node)
        match node:
            case ast.Subscript(ast.Attribute(attr="r_" | "c_" | "mgrid" | "ogrid"), ctx=ast.Load()):
                return ast.copy_location(ast.Call(_helper("widened"), [node], []), node)
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        self.generic_visit(node)
        node.attr = "int64" if node.attr == "int_" else node.attr
        return node

    def visit_MatchValue(self, node: ast.MatchValue) -> ast.pattern:
        """A pattern such as `1 + 2j` may hold no call."""
        return node


def _helper(name: str) -> ast.expr:
    return ast.Attribute(ast.Name(HELPER, ast.Load()), name, ast.Load())


def prepared(function: Any, /, *given: Any, **options: Any) -> Callable[[], Any]:
    """The call, ready to be made."""
    if isinstance(function, np.ufunc):
        if not options and len(given) == 1 and type(given[0]) is np.ndarray:
            return partial(function, *given)
        return _with_64_bits(function, given, options)
    if function is map and given:
        return partial(map, lambda *items: prepared(given[0], *items)(), *given[1:], **options)
    owner = getattr(function, "__self__", None)
    home = f"{getattr(function, '__module__', None) or type(owner).__module__}"
    call: Callable[[], Any]
    if function is sum or home.startswith("numpy.random"):
        # `shuffle` must get the list itself, and Python's own integers never overflow.
        call = partial(function, *given, **options)
    elif home.partition(".")[0] == "numpy" and not _is_type(function):
        call = _with_64_bits(function, given, options, owner)
    else:
        return partial(function, *given, **options)
    if any(map(_is_32, [owner, *given, *options.values()])):
        return call
    return lambda: widened(call())


def operands(left: Any, right: Any) -> tuple[Any, Any]:
    if getattr(left, "dtype", None) is BOOLEAN or getattr(right, "dtype", None) is BOOLEAN:
        return _widened_input(left, True), _widened_input(right, True)
    return left, right


def widened(made: Any) -> Any:
    """What NumPy has counted, indexed or drawn."""
    if type(made) in (tuple, list):
        return type(made)(map(widened, made))
    is_narrow = isinstance(made, NUMPY_VALUE) and made.dtype == np.int32
    return made.astype(np.int64) if is_narrow else made


def _with_64_bits(function: Any, given: Any, options: Any, owner: Any = None) -> Callable[[], Any]:
    arguments = [owner, *given, *options.values()]
    if "dtype" in options or any(_is_type(each) or _is_32(each) for each in arguments):
        options = {name: _widened_type(value) for name, value in options.items()}
        return partial(function, *map(_widened_type, given), **options)
    # Beside a float or an array of numbers, one of Python's integers takes that one's type.
    alone = not any(map(_has_own_type, arguments))
    # Further on, a small one could stand where a type belongs: `np.zeros(3, 4)` must stay an error.
    numbers = function.nin if isinstance(function, np.ufunc) else 1
    given = [
        _widened_input(each, alone and (k < numbers or (type(each) is int and abs(each) >= 2**31)))
        for k, each in enumerate(given)
    ]
    options = {name: _widened_input(value, False) for name, value in options.items()}
    return partial(function, *given, **options)


def _widened_type(given: Any) -> Any:
    return np.int64 if given is int or (isinstance(given, str) and given == "int") else given


def _widened_input(given: Any, even_one: bool) -> Any:
    """With 64 bits in a list of integers, and perhaps even in a single one."""
    if type(given) is int:
        return np.int64(given) if even_one and abs(given) < 2**63 else given
    if type(given) in (list, tuple, range) and _holds_integers(given):
        widened = [_widened_input(each, True) for each in given]
        return tuple(widened) if type(given) is tuple else widened
    return _widened_type(given)


def _holds_integers(given: Any) -> bool:
    if type(given) in (list, tuple, range):
        return all(map(_holds_integers, given))
    return type(given) is int and abs(given) < 2**63


def _has_own_type(given: Any) -> bool:
    return isinstance(given, float) or (isinstance(given, NUMPY_VALUE) and given.dtype != BOOLEAN)


def _is_type(given: Any) -> bool:
    """Whether it says what kind of number to make."""
    is_scalar_type = isinstance(given, type) and issubclass(given, np.generic)
    return is_scalar_type or given is object or isinstance(given, np.dtype)


def _is_32(given: Any) -> bool:
    """Whether the cell itself asks for 32 bits, by a type, its name, or an array of that type."""
    kind = given.dtype if isinstance(given, NUMPY_VALUE) else given
    return given is np.int32 or (isinstance(kind, np.dtype | str) and kind in ("int32", "i4"))
