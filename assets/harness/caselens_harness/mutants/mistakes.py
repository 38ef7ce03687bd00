"""The mistakes that people make, each as one edit to a solution's text.

The list is short on purpose. Edits to constants and arithmetic mostly differ on inputs that no problem allows.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator

from ..syntax import changed, name_called

Edit = tuple[str, ast.expr | ast.stmt, ast.expr | ast.stmt]

_BOUNDARIES: dict[type, ast.cmpop] = {ast.Lt: ast.LtE(), ast.LtE: ast.Lt(), ast.Gt: ast.GtE(), ast.GtE: ast.Gt()}
_LOOSE = (ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.Lambda)
_EXTREMES = {"min": "max", "max": "min"}


class Mutant:
    def __init__(self, source: str, kind: str, old: ast.expr | ast.stmt, new: ast.expr | ast.stmt) -> None:
        # Columns count bytes.
        lines = source.encode().splitlines(keepends=True)
        first, end = old.lineno - 1, old.end_lineno or old.lineno
        head, tail = lines[first][: old.col_offset].decode(), lines[end - 1][old.end_col_offset :].decode()
        above, before, below = (b"".join(part).decode() for part in (lines[:first], lines[first:end], lines[end:]))
        # What stands in for a call must hold together as the call did.
        is_loose = isinstance(old, ast.Call) and isinstance(new, _LOOSE)
        after = head + (f"({ast.unparse(new)})" if is_loose else ast.unparse(new)) + tail
        self.kind, self.line, self.source = kind, old.lineno, above + after + below
        self.before, self.after = (" ".join(map(str.strip, text.splitlines())) for text in (before, after))


def mutants(source: str, returns_lists: bool) -> list[Mutant]:
    """In the order of the text."""
    functions = [node for node in ast.walk(ast.parse(source)) if isinstance(node, (ast.FunctionDef, ast.Lambda))]
    nodes = {id(node): node for function in functions for node in ast.walk(function)}
    edits = sorted((edit for node in nodes.values() for edit in _edits(node)), key=lambda edit: edit[1].lineno)
    made = (Mutant(source, *edit) for edit in edits if returns_lists or edit[0] != "order")
    return list({mutant.source: mutant for mutant in made}.values())


def _edits(node: ast.AST) -> Iterator[Edit]:
    if isinstance(node, ast.Compare):
        for at, operator in enumerate(node.ops):
            if other := _BOUNDARIES.get(type(operator)):
                yield "boundary", node, changed(node, ops=[*node.ops[:at], other, *node.ops[at + 1 :]])
    elif isinstance(node, ast.BoolOp):
        yield "logic", node, changed(node, op=ast.Or() if isinstance(node.op, ast.And) else ast.And())
        for dropped in node.values:
            rest = [value for value in node.values if value is not dropped]
            yield "condition", node, changed(node, values=rest) if rest[1:] else rest[0]
    elif isinstance(node, ast.Call):
        yield from _edits_of_call(node)
    elif isinstance(node, ast.If):
        yield "branch", node.test, ast.Constant(False)
        yield "condition", node.test, ast.Constant(True)
    elif isinstance(node, ast.IfExp):
        yield from (("branch", node, side) for side in (node.body, node.orelse))
    elif isinstance(node, ast.comprehension):
        yield from (("condition", test, ast.Constant(True)) for test in node.ifs)
    elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        yield "call", node, ast.Pass()
    elif isinstance(node, ast.Return) and node.value and not isinstance(node.value, ast.Constant):
        yield "order", node.value, ast.Call(ast.Name("sorted"), [node.value], [])


def _edits_of_call(call: ast.Call) -> Iterator[Edit]:
    name, arguments = name_called(call), call.args
    if name == "range" and arguments:
        at = min(1, len(arguments) - 1)
        for end in _off_by_one(arguments[at]):
            yield "range", call, changed(call, args=[*arguments[:at], end, *arguments[at + 1 :]])
    elif name in _EXTREMES and isinstance(call.func, ast.Name):
        yield "extreme", call, changed(call, func=ast.Name(_EXTREMES[name]))
        yield from (("call", call, argument) for argument in arguments if len(arguments) == 2)
    elif isinstance(call.func, ast.Attribute) and (not arguments or name in ("strip", "replace")):
        yield "call", call, call.func.value
    elif len(arguments) == 1 and isinstance(call.func, ast.Name) and not isinstance(arguments[0], ast.Starred):
        yield "call", call, arguments[0]


def _off_by_one(end: ast.expr) -> Iterator[ast.expr]:
    if isinstance(end, ast.BinOp) and isinstance(end.op, (ast.Add, ast.Sub)) and ast.unparse(end.right) == "1":
        yield end.left
    else:
        yield from (ast.BinOp(end, operator, ast.Constant(1)) for operator in (ast.Sub(), ast.Add()))
