"""What a cell's source says: its statements, and the global names that they read and assign."""

import ast
import re
import symtable
from collections.abc import Iterator

MAGIC = re.compile(r"^([ \t]*)[%!]+[A-Za-z].*", re.MULTILINE)


def parse(source: str, file: str = "") -> ast.Module:
    try:
        return ast.parse(source, file)
    except SyntaxError:
        # A %magic or a !command is one more thing that needs an absent package.
        return ast.parse(MAGIC.sub(r"\1import IPython.core", source), file)


def assigned(code: ast.AST) -> set[str]:
    symbols = _symbols(code).get_symbols()
    return {each.get_name() for each in symbols if each.is_assigned() or each.is_imported()}


def inputs(cell: ast.Module) -> set[str]:
    """The names that a cell reads before it has assigned them."""
    read: set[str] = set()
    own: set[str] = set()
    for statement in cell.body:
        read |= set(_globals_read(_symbols(statement))) - own
        own |= assigned(statement)
    return read


def _symbols(code: ast.AST) -> symtable.SymbolTable:
    return symtable.symtable(ast.unparse(code), "", "exec")


def _globals_read(scope: symtable.SymbolTable) -> Iterator[str]:
    for symbol in scope.get_symbols():
        if symbol.is_referenced() and symbol.is_global():
            yield symbol.get_name()
    for inner in scope.get_children():
        yield from _globals_read(inner)
