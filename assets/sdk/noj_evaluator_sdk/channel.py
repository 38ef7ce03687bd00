"""The pipe to the judge, which every runner and thread of the evaluator shares."""

from __future__ import annotations

import _thread
import sys

import noj_wire

from .errors import ConnectionError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The solution answers one call at a time, so callers may as well take turns.
turn = _thread.RLock()


def send_line(line: str) -> None:
    # The evaluator may have redirected `sys.stdout` to capture something else.
    stream = sys.__stdout__ or sys.stdout
    stream.write(line + "\n")
    stream.flush()


def send(**frame: Any) -> None:
    send_line(noj_wire.encode(frame))


def receive() -> dict[str, Any]:
    line = (sys.__stdin__ or sys.stdin).buffer.readline()
    if not line:
        raise ConnectionError("the judge has closed the channel")
    return noj_wire.decode(line)
