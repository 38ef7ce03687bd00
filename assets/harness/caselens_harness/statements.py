"""Compiles the package's code with each statement behind a switch.

    case["note"] = note     becomes     if SWITCH and passed("SWITCH"):
                                            case["note"] = stored(note, case, "note", "evaluate.py:7")
                                        else:
                                            case["note"] = note

Unlike `sys.settrace`, this is the same in every Python, and costs a busy loop next to nothing.
"""

from __future__ import annotations

import ast
from importlib.machinery import SourceFileLoader

from . import settings, switches, syntax, values
from .expressions import Rewriter, is_switched_on
from .syntax import call, changed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType
    from typing import Any

#: What else is done to the code first. Each is made with the file's name.
rewrites: list[Callable[[str], ast.NodeTransformer]] = []
_compiled: dict[tuple[str, bytes], CodeType] = {}


def watch_imports() -> None:
    plain = SourceFileLoader.source_to_code

    def source_to_code(self: SourceFileLoader, data: Any, path: Any, *more: Any, **options: Any) -> CodeType:
        if isinstance(data, bytes) and settings.package_name(str(path)):
            return compile_traced(data, str(path))
        return plain(self, data, path, *more, **options)

    SourceFileLoader.source_to_code = source_to_code  # type: ignore[method-assign, assignment]


def compile_traced(source: bytes, path: str) -> CodeType:
    if (path, source) not in _compiled:
        _compiled[path, source] = _try_tracing(source, path) or compile(source, path, "exec", dont_inherit=True)
    return _compiled[path, source]


def _try_tracing(source: bytes, path: str) -> CodeType | None:
    try:
        module = ast.parse(source, path)
        for rewrite in rewrites:
            rewrite(settings.package_name(path)).visit(module)
        module.body = _Tracer(settings.package_name(path)).block(module.body)
        return compile(module, path, "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError):
        # The plain compiler reports the evaluator's own errors, and copes with deeper nesting.
        return None


class _Tracer:
    def __init__(self, file: str) -> None:
        self._file = file
        self._rewriter = Rewriter(file)

    def block(self, body: list[ast.stmt]) -> list[ast.stmt]:
        return [new for old in body for new in self._statement(old)]

    def _statement(self, node: ast.stmt) -> list[ast.stmt]:
        if _must_come_first(node):
            return [node]
        switch = switches.add(self._lines_of(node))
        traced = self._traced(node)
        if traced != [node]:
            return [ast.If(is_switched_on(switch, node), traced, [node], **syntax.place_of(node))]
        if not syntax.is_compiled_again(node):
            self._trace_blocks(node)
        report = syntax.statement(call(switches.passed_once, node, switch))
        return [ast.If(syntax.variable(switch, node), [report], [], **syntax.place_of(node)), node]

    def _trace_blocks(self, node: ast.stmt) -> None:
        for clause in (node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())):
            for field in ("body", "orelse", "finalbody"):
                if hasattr(clause, field):
                    setattr(clause, field, self.block(getattr(clause, field)))

    def _lines_of(self, node: ast.stmt) -> tuple[str, int, int]:
        """A line that a header shares with its body, as in `if x: print(y)`, belongs to the body."""
        if isinstance(node, ast.Match):
            return self._file, node.lineno, node.lineno
        body = getattr(node, "body", None)
        return self._file, node.lineno, body[0].lineno - 1 if body else node.end_lineno or node.lineno

    def _traced(self, node: ast.stmt) -> list[ast.stmt]:
        if isinstance(node, ast.AugAssign):
            return self._augmented(node)
        if isinstance(node, ast.Assign):
            return self._assignment(node, node.targets[0], node.value)
        if isinstance(node, ast.AnnAssign) and node.value:
            return self._assignment(node, node.target, node.value)
        if isinstance(node, (ast.Expr, ast.Return)) and node.value:
            return [_with_value(node, self._rewriter.rewrite(node.value))]
        return [node]

    def _assignment(self, node: ast.Assign | ast.AnnAssign, target: ast.expr, plain: ast.expr) -> list[ast.stmt]:
        line = self._rewriter.line(node)
        value = self._rewriter.rewrite(plain)
        if isinstance(target, ast.Name):
            return [_with_value(node, value), self._note_variable(target)]
        if isinstance(target, ast.Subscript):
            value = call(values.stored, node, value, *map(syntax.repeatable, (target.value, target.slice)), line)
        elif isinstance(target, ast.Attribute):
            value = call(values.stored, node, value, None, target.attr, line)
        return [_with_value(node, value)]

    def _augmented(self, node: ast.AugAssign) -> list[ast.stmt]:
        if not isinstance(node.op, (ast.Add, ast.BitOr)) or isinstance(node.value, ast.Constant):
            return [node]
        if not isinstance(node.target, ast.Name):
            return [_with_value(node, self._rewriter.merged(node.value, node.target))]
        target = syntax.variable(node.target.id, node)
        grown = syntax.statement(call(values.text, node, target, self._rewriter.line(node)))
        return [_with_value(node, self._rewriter.merged(node.value, target)), grown, self._note_variable(node.target)]

    def _note_variable(self, target: ast.Name) -> ast.stmt:
        value = syntax.variable(target.id, target)
        return syntax.statement(call(values.assigned, target, value, target.id, self._rewriter.line(target)))


def _with_value(node: ast.stmt, value: ast.expr) -> ast.stmt:
    return node if value is getattr(node, "value", None) else changed(node, value=value)


def _must_come_first(node: ast.stmt) -> bool:
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_docstring or (isinstance(node, ast.ImportFrom) and node.module == "__future__")
