"""The pipe to the judge."""

from __future__ import annotations

import _thread
import os

import noj_wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Copies, so that the solution's own reads and writes can't disturb the frames.
_incoming = os.fdopen(os.dup(0), "rb")
_outgoing = os.fdopen(os.dup(1), "wb")
_writing = _thread.RLock()
_reading = _thread.RLock()
_waiting: list[dict[str, Any]] = []


def send_line(line: str) -> None:
    with _writing:
        _outgoing.write(line.encode(errors="replace") + b"\n")
        _outgoing.flush()


def send(**frame: Any) -> None:
    send_line(noj_wire.encode(frame))


def receive(key: str, value: str) -> dict[str, Any] | None:
    """The next frame that has this value, or None once the pipe is closed. Other frames wait their turn."""
    with _reading:
        for index, frame in enumerate(_waiting):
            if frame.get(key) == value:
                return _waiting.pop(index)
        for frame in map(noj_wire.decode, _incoming):
            if frame.get(key) == value:
                return frame
            _waiting.append(frame)
    return None
