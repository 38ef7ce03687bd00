"""Calls functions that the evaluator offers."""

from __future__ import annotations

from noj_sdk_common.serialization import UnsendableError, check_size, encode, new_id, validate_type

from . import channel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class CapabilityNotFoundError(Exception):
    pass


class CapabilityRejectedError(Exception):
    pass


class CapabilityConnectionError(Exception):
    pass


class CapabilityError(Exception):
    def __init__(self, message: str = "", code: str | None = None, trace: str | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.trace = trace


def call_capability(name: str, *args: Any) -> Any:
    request_id = new_id()
    try:
        validate_type(list(args))
        line = check_size(encode(type="capability", id=request_id, name=name, args=args))
    except UnsendableError as error:
        raise CapabilityRejectedError(str(error)) from None
    reply = channel.request(request_id, line)
    if reply is None:
        raise CapabilityConnectionError("the judge has closed the channel")
    if reply["type"] == "result":
        return reply.get("value")
    code = reply.get("code")
    message = str(reply.get("message", ""))
    if code == "NotFound":
        raise CapabilityNotFoundError(message)
    if code == "Rejected":
        raise CapabilityRejectedError(message)
    raise CapabilityError(message, code, reply.get("trace"))
