"""Functions of the evaluator that the solution may call."""

from __future__ import annotations

import noj_wire

from . import channel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_handlers: dict[str, Callable[..., Any]] = {}


def register_capability(name: str, handler: Callable[..., Any], timeout_ms: int | None = None) -> None:
    timeout = timeout_field(timeout_ms)
    _handlers[name] = handler
    channel.send(type="cap_reg", name=name, **timeout)


def timeout_field(timeout_ms: int | None) -> dict[str, int]:
    if timeout_ms is None:
        return {}
    if type(timeout_ms) is not int or timeout_ms <= 0:
        raise ValueError("timeout_ms must be a positive int")
    return {"timeout_ms": timeout_ms}


def serve(request: dict[str, Any]) -> None:
    def refuse(code: str, message: str, **extra: str) -> None:
        channel.send(type="error", id=request.get("id"), code=code, message=message, **extra)

    handler = _handlers.get(str(request.get("name")))
    if handler is None:
        return refuse("NotFound", f"no capability is named {request.get('name')!r}")
    try:
        value = handler(*request.get("args", []))
    except Exception as error:
        import traceback

        return refuse("Exception", str(error), trace=traceback.format_exc())
    try:
        noj_wire.check_argument(value)
    except TypeError as error:
        return refuse("Rejected", str(error))
    return channel.send(type="result", id=request.get("id"), value=value)
