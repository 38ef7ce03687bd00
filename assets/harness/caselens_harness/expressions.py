"""Rewrites an expression to tell `values` what it builds and stores. The order of evaluation stays."""

from __future__ import annotations

import ast

from . import switches, syntax, values
from .syntax import call, changed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# These hand the result over. A variable in them was filled elsewhere, and that is the line to fix.
_HAND_OVERS = ("accept", "wrong_answer", "dumps", "dump")
_FORMATTERS = ("format", "format_map", "dumps", "pformat", "format_exc")
_CONTAINERS = (ast.List, ast.ListComp, ast.DictComp)
# These may run without end inside one statement, so each needs a switch of its own.
_REPEATED = {
    ast.ListComp: "elt",
    ast.GeneratorExp: "elt",
    ast.SetComp: "elt",
    ast.DictComp: "value",
    ast.Lambda: "body",
}


def is_switched_on(switch: str, at: syntax.Placed) -> ast.expr:
    tests = [syntax.variable(switch, at), call(switches.passed, at, switch)]
    return ast.BoolOp(ast.And(), tests, **syntax.place_of(at))


class Rewriter:
    """Each method returns the very node that it was given if there is nothing to trace in it."""

    def __init__(self, file: str) -> None:
        self._file = file
        self._is_handing_over = False

    def line(self, node: syntax.Placed | ast.keyword) -> str:
        return f"{self._file}:{node.lineno}"

    def rewrite(self, node: ast.expr) -> ast.expr:
        if isinstance(node, (ast.Name, ast.Constant)):
            return node
        if isinstance(node, (ast.List, ast.Tuple)) and syntax.is_literal(node):
            # Test data that is written into the code.
            return node
        if isinstance(node, ast.Call):
            return self._call(node)
        if isinstance(node, ast.JoinedStr):
            return self._text(node) if syntax.has_wording(node) else node
        inner = self._repeated(node) if type(node) in _REPEATED else self._operands(node)
        if isinstance(inner, ast.Dict):
            return self._dict(inner, list(zip(inner.keys, inner.values, strict=True)))
        if isinstance(inner, _CONTAINERS):
            return call(values.made, node, inner, self.line(node))
        if isinstance(node, ast.BinOp) and syntax.has_wording(node):
            return self._text(inner)
        return inner

    def merged(self, source: ast.expr, container: ast.expr) -> ast.expr:
        line = None if isinstance(source, (ast.Dict, ast.List)) else self.line(source)
        return call(values.merged, source, self.rewrite(source), syntax.repeatable(container), line)

    def _text(self, node: ast.expr) -> ast.expr:
        return call(values.text, node, node, self.line(node))

    def _operands(self, node: ast.expr) -> ast.expr:
        if isinstance(getattr(node, "ctx", None), ast.Store):
            return node
        fields: dict[str, Any] = {}
        for name, old in ast.iter_fields(node):
            if isinstance(old, ast.expr):
                fields[name] = self.rewrite(old)
            elif isinstance(old, list):
                fields[name] = [self.rewrite(item) if isinstance(item, ast.expr) else item for item in old]
        return self._with(node, **fields)

    def _repeated(self, node: ast.expr) -> ast.expr:
        field = _REPEATED[type(node)]
        plain = getattr(node, field)
        traced = self.rewrite(plain)
        if traced is plain:
            return node
        either = ast.IfExp(is_switched_on(switches.add(None), plain), traced, plain, **syntax.place_of(plain))
        return changed(node, **{field: either})

    def _dict(self, node: ast.expr, pairs: list[tuple[ast.expr | None, ast.expr]]) -> ast.expr:
        named = [(key.value, key, value) for key, value in pairs if isinstance(key, ast.Constant)]
        is_details = any(name in values.DETAILS_KEYS for name, _, _ in named)
        members = tuple((name, *self._source(key, value, is_details)) for name, key, value in named)
        return call(values.made, node, node, self.line(node), members)

    def _source(self, at: ast.expr | ast.keyword, value: ast.expr, is_details: bool = False) -> tuple[str, str]:
        """The line that gives a member, and a variable whose assignment is to be named in its place."""
        if isinstance(value, ast.Name) and self._is_handing_over:
            return "", value.id
        return self.line(at), value.id if isinstance(value, ast.Name) and is_details else ""

    def _call(self, node: ast.Call) -> ast.expr:
        name = syntax.name_called(node)
        was_handing_over = self._is_handing_over
        self._is_handing_over |= name in _HAND_OVERS
        keywords = [self._keyword(node, keyword) for keyword in node.keywords]
        inner = self._with(node, func=self.rewrite(node.func), args=self._arguments(node), keywords=keywords)
        if name == "dict":
            keys = [ast.Constant(item.arg, lineno=item.lineno) if item.arg else None for item in keywords]
            inner = self._dict(inner, [(key, item.value) for key, item in zip(keys, keywords, strict=True)])
        self._is_handing_over = was_handing_over
        return self._text(inner) if name in _FORMATTERS or _joins_report(node) else inner

    def _arguments(self, node: ast.Call) -> list[ast.expr]:
        arguments = node.args
        if not isinstance(node.func, ast.Attribute) or any(isinstance(item, ast.Starred) for item in arguments):
            return [self.rewrite(item) for item in arguments]
        container = syntax.repeatable(node.func.value)
        match node.func.attr, arguments:
            case (("update" | "extend"), [source]):
                return [self.merged(source, node.func.value)]
            case ("append", [*position, item]) | ("insert", [*position, item]):
                return [*position, call(values.appended, item, self.rewrite(item), container, self.line(item))]
            case "setdefault", [key, item]:
                known = syntax.repeatable(key)
                return [key, call(values.stored, item, self.rewrite(item), container, known, self.line(item))]
        return [self.rewrite(item) for item in arguments]

    def _keyword(self, node: ast.Call, keyword: ast.keyword) -> ast.keyword:
        name = syntax.name_called(node)
        value = self.rewrite(keyword.value)
        source = self._source(keyword, keyword.value)
        if keyword.arg and name == "update" and isinstance(node.func, ast.Attribute):
            value = call(values.stored, value, value, syntax.repeatable(node.func.value), keyword.arg, *source)
        elif keyword.arg and (name[:1].isupper() or name in ("accept", "wrong_answer")):
            # A record's field or the result's message becomes the member of that name.
            value = call(values.stored, value, value, None, keyword.arg, *source)
        return keyword if value is keyword.value else changed(keyword, value=value)

    @staticmethod
    def _with(node: ast.expr, **fields: Any) -> ast.expr:
        is_same = all(getattr(node, name) == value for name, value in fields.items())
        return node if is_same else changed(node, **fields)


def _joins_report(node: ast.Call) -> bool:
    """Joining with a space or with nothing tidies one value. Any other separator makes a list for a reader."""
    if not isinstance(node.func, ast.Attribute) or node.func.attr != "join":
        return False
    return isinstance(node.func.value, ast.Constant) and node.func.value.value not in ("", " ")
