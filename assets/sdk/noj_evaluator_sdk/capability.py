"""Functions of the evaluator that the solution may call."""

from __future__ import annotations

from noj_sdk_common.serialization import UnsendableError, check_size, encode, encode_exception, validate_type

from . import channel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from noj_sdk_common.serialization import Frame

_capabilities: dict[str, Callable[..., Any]] = {}


def register_capability(name: str, handler: Callable[..., Any], timeout_ms: int | None = None) -> None:
    timeout = timeout_field(timeout_ms)
    _capabilities[name] = handler
    channel.send(encode(type="cap_reg", name=name, **timeout))
    channel.listen()


def timeout_field(timeout_ms: int | None) -> dict[str, int]:
    if timeout_ms is None:
        return {}
    if type(timeout_ms) is not int or timeout_ms <= 0:
        raise ValueError("timeout_ms must be a positive int")
    return {"timeout_ms": timeout_ms}


def _reply_to(request: Frame) -> str:
    request_id = request.get("id", "")
    name = str(request.get("name"))
    if name not in _capabilities:
        return encode(type="error", id=request_id, code="NotFound", message=f"no capability is named {name!r}")
    try:
        value = _capabilities[name](*request.get("args", []))
    except Exception as error:
        return encode_exception(request_id, error)
    try:
        validate_type(value)
        return check_size(encode(type="result", id=request_id, value=value))
    except UnsendableError as error:
        return encode(type="error", id=request_id, code="Rejected", message=str(error))


channel.handlers["capability"] = lambda request: channel.send(_reply_to(request))
