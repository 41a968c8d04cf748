"""The names whose values a cell would have changed, had a page been able to run it."""

import ast
import dis
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from types import MappingProxyType, ModuleType
from typing import Any

import numpy as np

#: Some magics, and `import *`, can make any name.
ANY_NAME = "*"
UNCHANGING = (ModuleType, str, bytes, int, float, complex, range, frozenset, np.generic)
#: The methods that a list, a set or a dict shares with its read-only kind.
ONLY_READ = {*dir(tuple), *dir(frozenset), *dir(MappingProxyType)}
#: The functions of NumPy and the standard library that write into their first argument.
IN_PLACE = re.compile(r"shuffle|heap\w+|insort\w*|setattr|fill_diagonal|copyto|put\w*|place|at")
#: The notebook's own functions, by name.
Functions = Mapping[str, ast.FunctionDef]


def changed(tree: ast.Module, functions: Functions) -> set[str]:
    """The names that a cell assigns, and every name of a value that it writes into."""
    names = _names()
    values = [names[name] for name in _written(tree, functions) if name in names]
    changing = {id(value) for value in values if not isinstance(value, UNCHANGING)}
    written = [name for name, value in names.items() if id(value) in changing]
    return {*assigned(tree), *_assigned_elsewhere(tree, functions), *written}


def assigned(tree: ast.Module) -> Iterator[str]:
    for instruction in dis.get_instructions(compile(tree, "", "exec")):
        if instruction.opname in ("STORE_NAME", "STORE_GLOBAL", "DELETE_NAME"):
            yield instruction.argval
    if any(isinstance(node, ast.alias) and node.name == "*" for node in ast.walk(tree)):
        yield ANY_NAME


def _assigned_elsewhere(tree: ast.AST, functions: Functions) -> Iterator[str]:
    """By a magic, or by a function of the notebook's that says `global`."""
    for node in ast.walk(tree):
        match node:
            case ast.Global(names):
                yield from names
            case ast.Name(name) if name in functions:
                yield from _assigned_elsewhere(functions[name], _without(name, functions))
            case ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython"))), [first, *_] as given):
                if re.search("run|pylab|store|capture", ast.unparse(first)):
                    yield ANY_NAME
                # Such as the `t = 5` of `%time t = 5`.
                with suppress(SyntaxError, ValueError):
                    yield from changed(ast.parse(ast.literal_eval(given[-1])), functions)


def _written(tree: ast.AST, functions: Functions) -> Iterator[str]:
    for node in ast.walk(tree):
        match node:
            case (
                ast.Subscript(ctx=ast.Store() | ast.Del())
                | ast.Attribute(ctx=ast.Store() | ast.Del())
                | ast.Expr(ast.Call(ast.Attribute()))
                | ast.AugAssign()
            ):
                yield _root(node)
            case ast.keyword("out", value):
                yield _root(value)
            case ast.Name(name) if isinstance(_names().get(name), Iterator):
                yield name
            case ast.Call():
                yield from _written_by_call(node, functions)


def _written_by_call(call: ast.Call, functions: Functions) -> Iterator[str]:
    name = ast.unparse(call.func).rpartition(".")[2]
    if call.args and IN_PLACE.fullmatch(name):
        yield _root(call.args[0])
    if isinstance(call.func, ast.Attribute):
        # An array's methods that change it return nothing, so they stand as statements.
        if name not in ONLY_READ and not isinstance(_names().get(_root(call)), np.ndarray):
            yield _root(call)
    elif function := functions.get(name):
        inside = set(_written(function, _without(name, functions)))
        parameters = {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}
        names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
        own = {node.id for node in names if isinstance(node.ctx, ast.Store)}
        yield from inside - parameters - own
        if inside & parameters:
            yield from map(_root, [*call.args, *(keyword.value for keyword in call.keywords)])


def _root(node: ast.AST) -> str:
    """The `rows` of `rows[0].pop()`."""
    return re.split(r"\W", ast.unparse(node))[0]


def _without(name: str, functions: Functions) -> Functions:
    """A function that calls itself is read only once."""
    return {other: functions[other] for other in functions.keys() - {name}}


def _names() -> dict[str, Any]:
    return vars(sys.modules["__main__"])
