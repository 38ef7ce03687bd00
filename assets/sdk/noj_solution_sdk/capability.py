"""Calls functions that the evaluator offers."""

from __future__ import annotations

import noj_wire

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
    request_id = noj_wire.new_id()
    try:
        noj_wire.check_argument(list(args))
    except TypeError as error:
        raise CapabilityRejectedError(str(error)) from None
    line = noj_wire.encode({"type": "capability", "id": request_id, "name": name, "args": args})
    if noj_wire.is_too_large(line):
        raise CapabilityRejectedError("the arguments do not fit in one frame of 1 MiB")
    channel.send_line(line)
    reply = channel.receive("id", request_id)
    if reply is None:
        raise CapabilityConnectionError("the judge has closed the channel")
    if reply["type"] == "result":
        return reply.get("value")
    code, message = reply.get("code"), str(reply.get("message", ""))
    if code == "NotFound":
        raise CapabilityNotFoundError(message)
    if code == "Rejected":
        raise CapabilityRejectedError(message)
    raise CapabilityError(message, code, reply.get("trace"))
