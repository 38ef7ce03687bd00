"""The pipe to the judge. A thread reads it, so any thread of the solution can wait for a reply at any time."""

from __future__ import annotations

import contextlib
import os
import threading
from queue import SimpleQueue

from noj_sdk_common.serialization import decode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import BinaryIO

    from noj_sdk_common.serialization import Frame

_writing = threading.RLock()
_outgoing: BinaryIO | None = None
_is_open = threading.Event()
# In each queue, None says that the judge has closed the pipe.
_calls: SimpleQueue[Frame | None] = SimpleQueue()
_awaited: dict[str, SimpleQueue[Frame | None]] = {}
# Where replies are passed on to, while a child answers a call.
_to_child: BinaryIO | None = None


def connect() -> None:
    """Take over stdin and stdout, so that the solution's own reads and writes can't disturb the frames."""
    global _outgoing
    incoming = os.fdopen(os.dup(0), "rb")
    _outgoing = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    _is_open.set()
    threading.Thread(target=_route, args=[incoming], daemon=True).start()


def send(line: str) -> None:
    with _writing:
        if _outgoing:
            _outgoing.write(line.encode(errors="replace") + b"\n")
            _outgoing.flush()


def calls() -> Iterator[Frame]:
    while call := _calls.get():
        yield call


def request(request_id: str, line: str) -> Frame | None:
    """Send a frame, and wait for the reply to it."""
    reply = _awaited[request_id] = SimpleQueue()
    send(line)
    return reply.get() if _is_open.is_set() else None


def in_child(work: Callable[..., None], *args: object) -> None:
    """Do some work in a fork of this process, which may use the channel, and wait for it."""
    global _to_child, _writing
    with contextlib.suppress(OSError):
        reading, writing = os.pipe()
        with open(reading, "rb") as from_parent, open(writing, "wb") as _to_child:
            if child := os.fork():
                from_parent.close()
                os.waitpid(child, 0)
                return
            try:
                _to_child, _writing = None, threading.RLock()
                threading.Thread(target=_route, args=[from_parent], daemon=True).start()
                work(*args)
            finally:
                os._exit(0)


def _route(incoming: BinaryIO) -> None:
    for line in incoming:
        frame = decode(line)
        if frame["type"] == "call":
            _calls.put(frame)
        elif reply := _awaited.pop(frame.get("id", ""), None):
            reply.put(frame)
        elif _to_child:
            # The child may have ended meanwhile.
            with contextlib.suppress(OSError, ValueError):
                _to_child.write(line)
                _to_child.flush()
    _is_open.clear()
    for queue in [_calls, *_awaited.values()]:
        queue.put(None)
