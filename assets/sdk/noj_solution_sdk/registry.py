"""The functions that the evaluator may call."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class FunctionAlreadyRegisteredError(Exception):
    pass


class NotRegisteredError(Exception):
    pass


class Registry(dict[str, "Callable[..., Any]"]):
    def __missing__(self, name: str) -> Callable[..., Any]:
        raise NotRegisteredError(f"the solution has no function {name!r}")

    def register(self, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        if name in self:
            raise FunctionAlreadyRegisteredError(f"{name!r} is already registered")
        self[name] = function
        return function


_registry = Registry()


def get_registry() -> Registry:
    return _registry


def register(name: str | Callable[..., Any], fn: Callable[..., Any] | None = None) -> Callable[..., Any]:
    """Use as `@register`, `@register("name")` or `register("name", fn)`."""
    if not isinstance(name, str):
        return _registry.register(name.__name__, name)
    return _registry.register(name, fn) if fn else lambda function: _registry.register(name, function)
