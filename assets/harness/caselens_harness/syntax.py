"""Builds the pieces of syntax that tracing adds. Each takes its position from a node of the evaluator's."""

from __future__ import annotations

import ast
import builtins

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    Node = TypeVar("Node", bound=ast.AST)
    Placed = ast.expr | ast.stmt

_LOAD = ast.Load()


def place_of(node: Placed) -> dict[str, Any]:
    return {
        "lineno": node.lineno,
        "col_offset": node.col_offset,
        "end_lineno": node.end_lineno,
        "end_col_offset": node.end_col_offset,
    }


def variable(name: str, at: Placed) -> ast.expr:
    return ast.Name(name, _LOAD, **place_of(at))


def call(function: Callable[..., object], at: Placed, *arguments: Any) -> ast.expr:
    """A call to a function of the harness. An argument that is no syntax is a constant."""
    name = f"<{function.__name__}>"
    setattr(builtins, name, function)
    place = place_of(at)
    nodes = [item if isinstance(item, ast.expr) else ast.Constant(item, **place) for item in arguments]
    return ast.Call(ast.Name(name, _LOAD, **place), nodes, [], **place)


def statement(expression: ast.expr) -> ast.stmt:
    return ast.Expr(expression, **place_of(expression))


def changed(node: Node, **fields: object) -> Node:
    """A copy, since the node itself stays in the code for when tracing is switched off."""
    return type(node)(**{**vars(node), **fields})


def repeatable(node: ast.expr) -> ast.expr | None:
    """The expression, if evaluating it once more can have no effect."""
    return node if isinstance(node, (ast.Name, ast.Constant)) else None


def name_called(node: ast.Call) -> str:
    return getattr(node.func, "attr", None) or getattr(node.func, "id", "")


def has_wording(node: ast.expr) -> bool:
    """Whether it makes text with something of its own in it. An ellipsis only marks a value as cut short."""
    if isinstance(node, ast.BinOp):
        return has_wording(node.right) or has_wording(node.left)
    if isinstance(node, ast.JoinedStr):
        return any(map(has_wording, node.values))
    return isinstance(node, ast.Constant) and isinstance(node.value, str) and bool(node.value.strip(".…"))


def is_literal(node: ast.expr | None) -> bool:
    if isinstance(node, (ast.List, ast.Tuple)):
        return all(map(is_literal, node.elts))
    if isinstance(node, ast.Dict):
        return all(map(is_literal, node.values))
    return isinstance(node.operand if isinstance(node, ast.UnaryOp) else node, ast.Constant)


def is_compiled_again(node: ast.AST) -> bool:
    """A just-in-time compiler reads a function's bytecode, and would not know the switches."""
    return any("jit" in ast.unparse(decorator) for decorator in getattr(node, "decorator_list", ()))
