"""Rewrites the package's conditions, so that `operands` sees what each compares and can decide how it comes out.

    if reply == word and not hidden:

has two conditions. Each stands behind a switch, as a statement does.
"""

from __future__ import annotations

import ast

from . import operands, switches, syntax
from .expressions import is_switched_on
from .syntax import call, changed

# Each looks for one value in another, as a comparison does.
_SEARCHES = ("get", "startswith", "endswith", "split", "rsplit", "partition", "rpartition")


class Watcher(ast.NodeTransformer):
    def __init__(self, file: str) -> None:
        self._file = file

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.expr) and _is_comparison(node):
            return self._watched(node, is_test=False)
        if syntax.is_compiled_again(node) or isinstance(node, (ast.Name, ast.Constant)):
            return node
        if isinstance(node, (ast.If, ast.IfExp, ast.While)):
            test, node.test = node.test, ast.Constant(None)
            self.generic_visit(node)
            node.test = self._test(test)
            return node
        if isinstance(node, ast.comprehension):
            node.ifs = [self._test(test) for test in node.ifs]
            return node
        self.generic_visit(node)
        if isinstance(node, ast.Match):
            node.subject = self._matched(node)
        return node

    def _test(self, node: ast.expr) -> ast.expr:
        if isinstance(node, ast.BoolOp):
            return changed(node, values=[self._test(value) for value in node.values])
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            return changed(node, operand=self._test(node.operand))
        return node if isinstance(node, ast.Constant) else self._watched(node, is_test=True)

    def _watched(self, node: ast.expr, is_test: bool) -> ast.expr:
        self.generic_visit(node)
        switch = self._add(node)
        decided = call(operands.decided, node, switch, _with_operands(node, switch), is_test, _when_equal(node))
        return _either(switch, decided, node)

    def _matched(self, node: ast.Match) -> ast.expr:
        patterns = (part for case in node.cases for part in ast.walk(case.pattern))
        values = tuple(part.value for part in patterns if isinstance(part, ast.Constant))
        switch = self._add(node.subject)
        return _either(switch, call(operands.matched, node.subject, switch, node.subject, values), node.subject)

    def _add(self, node: ast.expr) -> str:
        switch = switches.add(None)
        operands.add(switch, self._file, node.lineno, f"{node.col_offset}-{node.end_lineno}:{node.end_col_offset}")
        return switch


def _is_comparison(node: ast.expr) -> bool:
    if not isinstance(node, ast.Call):
        return isinstance(node, ast.Compare)
    name = getattr(node.func, "attr", "")
    # A key that is spelled out is a field's name, and no reply.
    return name in _SEARCHES and bool(node.args) and not (name == "get" and isinstance(node.args[0], ast.Constant))


def _when_equal(node: ast.expr) -> bool | None:
    """How it comes out if its operands are equal, where it compares two that the code doesn't spell out."""
    if not isinstance(node, ast.Compare) or any(map(syntax.is_literal, [node.left, *node.comparators])):
        return None
    return {(ast.Eq,): True, (ast.NotEq,): False}.get(tuple(map(type, node.ops)))  # type: ignore[arg-type]


def _with_operands(node: ast.expr, switch: str) -> ast.expr:
    def shown(value: ast.expr, position: int) -> ast.expr:
        return value if isinstance(value, ast.Starred) else call(operands.shown, value, switch, position, value)

    if isinstance(node, ast.Compare):
        others = [shown(value, position) for position, value in enumerate(node.comparators, 1)]
        return changed(node, left=shown(node.left, 0), comparators=others)
    if not isinstance(node, ast.Call):
        return shown(node, 0)
    function = node.func
    if isinstance(function, ast.Attribute):
        function = changed(function, value=shown(function.value, 0))
    return changed(node, func=function, args=[shown(value, position) for position, value in enumerate(node.args, 1)])


def _either(switch: str, watched: ast.expr, plain: ast.expr) -> ast.expr:
    return ast.IfExp(is_switched_on(switch, plain), watched, plain, **syntax.place_of(plain))
