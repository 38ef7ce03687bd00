"""The pipe to the judge.

On the platform a thread reads it, and runs the handlers of capabilities. Here that thread starts once it could be
told from none: when there is a capability, or two calls at once. Until then the caller reads, which is faster.
Nothing is opened on import, since a process may fork after that.
"""

from __future__ import annotations

import _thread
import os
import sys

from noj_sdk_common.serialization import decode

from .errors import ConnectionError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import BinaryIO

    from noj_sdk_common.serialization import Frame

# What to do with each type of frame that is no reply.
handlers: dict[str, Callable[[Frame], None]] = {}

_writing = _thread.allocate_lock()
_reading = _thread.allocate_lock()
# Taken for good by whoever starts the thread.
_listening = _thread.allocate_lock()
_listener: int | None = None
# Each caller's lock is released when its reply is there, or never will be.
_waiting: dict[str, _thread.LockType] = {}
_replies: dict[str, Frame] = {}
_pipe: BinaryIO | None = None
_is_closed = False


def send(line: str) -> None:
    # As on the platform, a frame goes wherever `sys.stdout` leads at the time.
    with _writing:
        sys.stdout.write(line + "\n")
        sys.stdout.flush()


def request(request_id: str, line: str) -> Frame:
    """Send a frame, and wait for the reply to it."""
    if _listener == _thread.get_ident():
        sys.audit("caselens.hang", "call_in_handler")
    if sys.stdout is not sys.__stdout__:
        sys.audit("caselens.redirected", sys.stdout)
    arrival = _waiting[request_id] = _thread.allocate_lock()
    arrival.acquire()
    send(line)
    if not _listening.locked() and _reading.acquire(blocking=False):
        try:
            while request_id in _waiting and not _is_closed:
                _take_frame()
        finally:
            _reading.release()
    elif not _is_closed:
        listen()
        arrival.acquire()
    if request_id not in _replies:
        raise ConnectionError("the judge has closed the channel")
    return _replies.pop(request_id)


def listen() -> None:
    if _listening.acquire(blocking=False):
        import threading

        threading.Thread(target=_listen, daemon=True).start()


def _listen() -> None:
    global _listener
    _listener = _thread.get_ident()
    with _reading:
        while not _is_closed:
            _take_frame()


def _open_pipe() -> BinaryIO:
    # Not `sys.stdin`, which Python can't close at exit while a thread is reading it.
    pipe = os.fdopen(os.dup(0), "rb")
    if sys.platform == "win32":
        # A library that looks at stdin as it loads would wait there for the read to end.
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    return pipe


def _take_frame() -> None:
    global _pipe, _is_closed
    _pipe = _pipe or _open_pipe()
    line = _pipe.readline()
    if not line:
        _is_closed = True
        while _waiting:
            _waiting.popitem()[1].release()
        return
    frame = decode(line)
    if frame["type"] in handlers:
        handlers[frame["type"]](frame)
    elif arrival := _waiting.pop(frame.get("id", ""), None):
        _replies[frame["id"]] = frame
        arrival.release()
