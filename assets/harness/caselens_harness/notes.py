"""Notes to the judge. They travel inside the evaluator's output, and the judge takes them out again."""

from __future__ import annotations

import _thread
import json
import os

# Copies, since the evaluator may close or redirect its own.
STDOUT = os.dup(1)
STDERR = os.dup(2)

#: Held for a whole write, so that a note is never torn by another thread's.
writing = _thread.RLock()
_held: dict[str, list[object]] = {}


def encode(kind: str, content: object = None) -> str:
    return "\0lens " + json.dumps({kind: content}, skipkeys=True, separators=(",", ":")) + "\0"


def send(kind: str, content: object = None, pipe: int = STDOUT) -> None:
    rest = memoryview(encode(kind, content).encode())
    with writing:
        while rest:
            rest = rest[os.write(pipe, rest) :]


def hold(kind: str, item: object) -> None:
    """Add to a list that goes out with the next output, which spares a write for each item."""
    _held.setdefault(kind, []).append(item)


def send_held() -> None:
    with writing:
        while _held:
            send(*_held.popitem())


def _free_lock() -> None:
    global writing
    writing = _thread.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_free_lock)
