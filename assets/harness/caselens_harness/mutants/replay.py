"""Loads a solution's text and calls it, so that no mutant can hang the search."""

from __future__ import annotations

import json
import math
import signal
import sys
import types
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

# What a call gives in place of a reply.
FAILED = object()
# A difference that any evaluator's tolerance would see.
_TOLERANCE = 1e-4

_encode = json.JSONEncoder(allow_nan=False).encode


class Overrun(BaseException):
    """No solution catches this by accident."""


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

    def reply(self, function: str, arguments: str) -> Any:
        """As the evaluator would get it."""
        try:
            registered = self.sdk.get_registry() if self.sdk else {}
            call = registered.get(function) or vars(self.module)[function]
            return json.loads(_encode(call(*json.loads(arguments))))
        except (Exception, SystemExit):
            return FAILED

    def reply_within(self, most_steps: int, function: str, arguments: str) -> Any:
        """Counts lines, which unlike time is the same on every run."""
        limit = self.steps + most_steps

        def count(frame: types.FrameType, *_: object) -> Any:
            self.steps += 1
            if self.steps > limit:
                raise Overrun
            return count if frame.f_code.co_filename == self.path else None

        sys.settrace(count)
        try:
            return self.reply(function, arguments)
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


def is_same(a: Any, b: Any) -> bool:
    if a == b:
        return True
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(is_same, a, b))
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(is_same(a[key], b[key]) for key in a)
    is_inexact = {type(a), type(b)} in ({float}, {float, int}) and max(abs(a), abs(b)) < sys.float_info.max
    return is_inexact and math.isclose(a, b, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE)
