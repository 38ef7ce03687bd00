"""An LLM gateway on the loopback address, which passes each request to the judge.

It speaks HTTP, so it serves any SDK, and an evaluator that posts by itself.
"""

from __future__ import annotations

import _thread
import contextlib
import io
import os
import socket
import time

from . import notes, settings

# A sandbox has a network of its own, where the port can be the same in every trial.
_PORT = 0 if settings.ROOT else 8799
_FIRST_PAUSE = 0.0001
_LONGEST_PAUSE = 0.01


def start() -> None:
    listener = socket.create_server(("127.0.0.1", _PORT))
    # With no sandbox, other programs can reach the port, but they don't know the path.
    path = f"/{os.urandom(16).hex()}"
    os.environ["NOJ_LLM_GATEWAY_URL"] = f"http://127.0.0.1:{listener.getsockname()[1]}{path}"
    os.environ["no_proxy"] = "127.0.0.1"
    _thread.start_new_thread(_serve, (listener, path.encode()))


def _serve(listener: socket.socket, path: bytes) -> None:
    with open(os.path.join(settings.JUDGE, "completions"), "rb") as completions:
        while True:
            connection, _ = listener.accept()
            with connection, connection.makefile("rb") as request, contextlib.suppress(OSError, ValueError):
                if path in request.readline():
                    notes.send("ask", _body(request).decode(errors="replace"))
                    connection.sendall(_response(_next_line(completions)))


def _body(request: io.BufferedReader) -> bytes:
    length = 0
    while header := request.readline().strip():
        name, _, value = header.partition(b":")
        if name.lower() == b"content-length":
            length = int(value)
    return request.read(length)


def _next_line(file: io.BufferedReader) -> bytes:
    """The evaluator's stdin belongs to its SDK, so the judge answers in a file that grows."""
    line = b""
    pause = _FIRST_PAUSE
    while not line.endswith(b"\n"):
        time.sleep(pause)
        pause = min(2 * pause, _LONGEST_PAUSE)
        line += file.readline()
    return line


def _response(line: bytes) -> bytes:
    status, _, body = line.partition(b" ")
    head = b"HTTP/1.1 %b \r\nContent-Type: application/json\r\nContent-Length: %d\r\nConnection: close\r\n\r\n"
    return head % (status, len(body)) + body
