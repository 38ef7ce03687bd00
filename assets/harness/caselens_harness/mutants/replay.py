"""Loads a solution's text and calls it, so that no mutant can hang the search."""

from __future__ import annotations

import json
import marshal
import math
import signal
import sys
import types
from collections.abc import Iterator
from contextlib import contextmanager, suppress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# What a call gives in place of a reply.
FAILED = object()
# A difference that any evaluator's tolerance would see.
_TOLERANCE = 1e-4

text_of = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


class Overrun(BaseException):
    """No solution catches this by accident."""


class Call:
    def __init__(self, function: str, arguments: list[Any], reply: Any, doubt: float = -1) -> None:
        self.function, self.reply = function, reply
        # How unlike the existing inputs it is. One that the package shows is below 0.
        self.doubt = doubt
        # This version keeps no references, so an item that was repeated comes back as two.
        self._packed = marshal.dumps(arguments, 2)
        self.size = len(repr(arguments))

    def arguments(self) -> list[Any]:
        """A fresh copy, since a solution may change it."""
        return list(marshal.loads(self._packed))

    def is_answered_by(self, reply: Any) -> bool:
        with suppress(Exception):
            if type(reply) is type(self.reply) and reply == self.reply:
                return True
        return _is_same(as_sent(reply), self.reply)


class Loaded:
    def __init__(self, source: str, path: str) -> None:
        # The SDK refuses to register a name twice.
        for name in [name for name in sys.modules if name.startswith("noj_solution_sdk")]:
            del sys.modules[name]
        self.path = path
        self.module = sys.modules["user_solution"] = types.ModuleType("user_solution")
        self.module.__file__ = path
        exec(compile(source, path, "exec", dont_inherit=True), vars(self.module))
        self.sdk = sys.modules.get("noj_solution_sdk")
        self.steps = 0

    def reply(self, call: Call) -> Any:
        try:
            registered = self.sdk.get_registry() if self.sdk else {}
            return (registered.get(call.function) or vars(self.module)[call.function])(*call.arguments())
        except (Exception, SystemExit):
            return FAILED

    def reply_within(self, most_steps: int, call: Call) -> Any:
        """Counts lines, which unlike time is the same on every run."""
        limit = self.steps + most_steps

        def count(frame: types.FrameType, *_: object) -> Any:
            self.steps += 1
            if self.steps > limit:
                raise Overrun
            return count if frame.f_code.co_filename == self.path else None

        sys.settrace(count)
        try:
            return self.reply(call)
        except Overrun:
            return FAILED
        finally:
            sys.settrace(None)


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Of processor time, which a busy machine doesn't stretch. Without a timer, the judge ends a hang."""

    def overrun(*_: object) -> None:
        raise Overrun

    if sys.platform == "win32":
        yield
        return
    signal.signal(signal.SIGPROF, overrun)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def as_sent(reply: Any) -> Any:
    """As the evaluator would get it."""
    if reply is FAILED or type(reply) in (int, bool, str):
        return reply
    try:
        return json.loads(text_of(reply))
    except (TypeError, ValueError, RecursionError):
        return FAILED


def _is_same(a: Any, b: Any) -> bool:
    if a == b:
        return True
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(_is_same, a, b))
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(_is_same(a[key], b[key]) for key in a)
    is_inexact = {type(a), type(b)} in ({float}, {float, int}) and max(abs(a), abs(b)) < sys.float_info.max
    return is_inexact and math.isclose(a, b, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE)
