"""Calls the functions of the solution."""

from __future__ import annotations

import os
import sys

from noj_sdk_common.serialization import MAX_FRAME_BYTES, UnsendableError, check_size, encode, new_id, validate_type

from . import capability, channel, prints
from .errors import ConnectionError, NotFoundError, RejectedError, SdkError, SolutionTimeoutError, SystemError
from .result import result

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType
    from typing import Any

    from noj_sdk_common.serialization import Frame

__all__ = [
    "ConnectionError",
    "NotFoundError",
    "RejectedError",
    "SdkError",
    "SolutionRunner",
    "SolutionTimeoutError",
    "SystemError",
]

# The most that any revision of the platform lets an evaluator ask for.
_MAX_PAYLOAD_BYTES = 32 << 20


class SolutionRunner:
    def __init__(
        self,
        missing_function_as_zero: bool = True,
        forward_solution_logs_to_stderr: bool = False,
        max_payload_bytes: int | None = None,
    ) -> None:
        """The solution's prints are forwarded whatever is asked, as by all revisions of the platform but one."""
        self._max_bytes = min(max_payload_bytes or MAX_FRAME_BYTES, _MAX_PAYLOAD_BYTES)
        self._last_call_id: str | None = None
        self._is_closed = False
        self._process = os.getpid()
        if missing_function_as_zero:
            _score_missing_function_as_zero()

    @property
    def last_call_logs(self) -> str:
        return prints.text_of(self._last_call_id) if self._last_call_id else ""

    @property
    def last_call_logs_truncated(self) -> bool:
        return prints.is_truncated(self._last_call_id) if self._last_call_id else False

    def pop_logs(self, call_id: str = "") -> str:
        """What the solution printed during a call, or with no id, outside any call."""
        text = prints.text_of(call_id)
        prints.forget(call_id)
        return text

    def close(self) -> None:
        self._is_closed = True

    def call(self, fn: str, *args: Any, timeout_ms: int | None = None) -> Any:
        if self._is_closed:
            raise ConnectionError("the runner is closed")
        if self._process != os.getpid():
            # The thread that reads the replies has stayed in the parent.
            sys.audit("caselens.hang", "call_in_child")
        options = capability.timeout_field(timeout_ms)
        if self._max_bytes != MAX_FRAME_BYTES:
            options["max_payload_bytes"] = self._max_bytes
        call_id = new_id()
        try:
            validate_type(list(args))
            line = check_size(encode(type="call", id=call_id, fn=fn, args=args, **options), self._max_bytes)
        except UnsendableError as error:
            fault = {"unsendable_argument": error.kind} if error.kind else {"arguments_too_large": error.limit}
            sys.audit("caselens.unsent", fn, args, fault)
            raise RejectedError(str(error)) from None
        reply = channel.request(call_id, line)
        self._last_call_id = call_id
        if reply["type"] == "error":
            raise _exception(reply, fn)
        return reply.get("value")


def _exception(frame: Frame, fn: str) -> SdkError:
    code = frame.get("code")
    message = str(frame.get("message", ""))
    if code == "CallTimeout":
        return SolutionTimeoutError(message)
    if code == "NotFound":
        return NotFoundError(message, fn, frame.get("reason"))
    if code == "Rejected":
        return RejectedError(message)
    return SystemError(message, str(frame.get("trace") or ""))


def _score_missing_function_as_zero() -> None:
    report = sys.excepthook

    def hook(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, NotFoundError) and error.reason == "not_registered" and not result.written:
            result.wrong_answer(details={"error_code": "function_not_found"})
        else:
            report(kind, error, trace)

    if report.__module__ != __name__:
        sys.excepthook = hook
