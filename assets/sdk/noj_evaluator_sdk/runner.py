"""Calls the functions of the solution."""

from __future__ import annotations

import sys

import noj_wire

from . import capability, channel
from .errors import ConnectionError, NotFoundError, RejectedError, SdkError, SolutionTimeoutError, SystemError
from .result import result

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType
    from typing import Any

__all__ = [
    "ConnectionError",
    "NotFoundError",
    "RejectedError",
    "SdkError",
    "SolutionRunner",
    "SolutionTimeoutError",
    "SystemError",
]

_MAX_CALL_LOG_BYTES = 8 << 10


class SolutionRunner:
    def __init__(self, missing_function_as_zero: bool = True, forward_solution_logs_to_stderr: bool = False) -> None:
        self._forwards_logs = forward_solution_logs_to_stderr
        self._logs: dict[str, bytes] = {}
        self._last_logs = b""
        self._closed = False
        if missing_function_as_zero:
            _score_missing_function_as_zero()

    @property
    def last_call_logs(self) -> str:
        return _clipped(self._last_logs)

    @property
    def last_call_logs_truncated(self) -> bool:
        return len(self._last_logs) > _MAX_CALL_LOG_BYTES

    def pop_logs(self, call_id: str = "") -> str:
        """What the solution printed during a call, or with no id, outside any call."""
        return _clipped(self._logs.pop(call_id, b""))

    def close(self) -> None:
        self._closed = True

    def call(self, fn: str, *args: Any, timeout_ms: int | None = None) -> Any:
        if self._closed:
            raise ConnectionError("the runner is closed")
        call_id, timeout = noj_wire.new_id(), capability.timeout_field(timeout_ms)
        try:
            noj_wire.check_argument(list(args))
        except TypeError as error:
            raise RejectedError(str(error)) from None
        line = noj_wire.encode({"type": "call", "id": call_id, "fn": fn, "args": args, **timeout})
        if noj_wire.is_too_large(line):
            raise RejectedError("the arguments do not fit in one frame of 1 MiB")
        with channel.turn:
            channel.send_line(line)
            reply = self._await_reply(call_id)
            self._last_logs = self._logs.get(call_id, b"")
        if reply["type"] == "error":
            raise _exception(reply, fn)
        return reply.get("value")

    def _await_reply(self, call_id: str) -> dict[str, Any]:
        while True:
            frame = channel.receive()
            if frame["type"] == "log":
                self._keep_log(str(frame.get("call_id") or ""), str(frame.get("data", "")))
            elif frame["type"] == "capability":
                capability.serve(frame)
            elif frame.get("id") == call_id:
                return frame

    def _keep_log(self, call_id: str, text: str) -> None:
        if self._forwards_logs:
            sys.stderr.write(text)
        kept = self._logs.get(call_id, b"") + text.encode(errors="replace")
        self._logs[call_id] = kept[: _MAX_CALL_LOG_BYTES + 1]


def _clipped(log: bytes) -> str:
    return log[:_MAX_CALL_LOG_BYTES].decode(errors="ignore")


def _exception(frame: dict[str, Any], fn: str) -> SdkError:
    code, message = frame.get("code"), str(frame.get("message", ""))
    if code == "CallTimeout":
        return SolutionTimeoutError(message)
    if code == "NotFound":
        return NotFoundError(message, fn, frame.get("reason"))
    if code == "Rejected":
        return RejectedError(message)
    error = SystemError(message)
    error.trace = str(frame.get("trace", ""))
    return error


def _score_missing_function_as_zero() -> None:
    report = sys.excepthook

    def hook(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, NotFoundError) and error.reason == "not_registered" and not result.written:
            result.wrong_answer(details={"error_code": "function_not_found"})
        else:
            report(kind, error, trace)

    if report.__module__ != __name__:
        sys.excepthook = hook
