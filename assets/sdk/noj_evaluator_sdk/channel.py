"""The pipe to the judge, which every runner and thread of the evaluator shares.

Whoever waits for a reply also handles the frames that come before it, so a plain evaluator has one thread.
Nothing is opened on import, since a process may fork after that.
"""

from __future__ import annotations

import _thread
import sys

from noj_sdk_common.serialization import decode

from .errors import ConnectionError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from queue import SimpleQueue
    from typing import BinaryIO

    from noj_sdk_common.serialization import Frame

# What to do with each type of frame that is no reply.
handlers: dict[str, Callable[[Frame], None]] = {}

# The solution answers one call at a time, so callers may as well take turns.
_turn = _thread.RLock()
_replies: dict[str, Frame] = {}
_pipe: BinaryIO | None = None
# Once a thread listens, it alone reads the pipe, and frames come through here. None marks the end.
_inbox: SimpleQueue[Frame | None] | None = None
_is_closed = False


def send(line: str) -> None:
    # As on the platform, a frame goes wherever `sys.stdout` leads at the time.
    sys.stdout.write(line + "\n")
    sys.stdout.flush()


def request(request_id: str, line: str) -> Frame:
    """Send a frame, and wait for the reply to it."""
    with _turn:
        send(line)
        while request_id not in _replies:
            if _is_closed:
                raise ConnectionError("the judge has closed the channel")
            _handle(_inbox.get() if _inbox else _read())
    _handle_waiting()
    return _replies.pop(request_id)


def listen() -> None:
    """From now on, handle frames between calls too."""
    import queue
    import threading

    global _inbox
    with _turn:
        if not _inbox:
            _inbox = queue.SimpleQueue()
            threading.Thread(target=_fill, args=[_inbox], daemon=True).start()


def _fill(inbox: SimpleQueue[Frame | None]) -> None:
    while frame := _read():
        inbox.put(frame)
        _handle_waiting()
    inbox.put(None)


def _handle_waiting() -> None:
    """Empty the inbox, unless a caller has the turn: it will do so when it is done."""
    while _inbox and not _inbox.empty() and _turn.acquire(blocking=False):
        try:
            if not _inbox.empty():
                _handle(_inbox.get())
        finally:
            _turn.release()


def _handle(frame: Frame | None) -> None:
    global _is_closed
    if frame is None:
        _is_closed = True
    elif frame["type"] in handlers:
        handlers[frame["type"]](frame)
    else:
        _replies[frame.get("id", "")] = frame


def _read() -> Frame | None:
    global _pipe
    # Not `sys.stdin`, which Python can't close at exit while a thread is reading it.
    _pipe = _pipe or open(0, "rb", closefd=False)  # noqa: SIM115
    line = _pipe.readline()
    return decode(line) if line else None
