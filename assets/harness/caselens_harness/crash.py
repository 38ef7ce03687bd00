"""Tells the judge of an exception that the evaluator did not catch.

The traceback is no source for this: a solution's message is a part of it, and can imitate any other.
"""

from __future__ import annotations

import errno
import sys

from . import notes, output, settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType

_SDK_MISHAPS = {
    "SolutionTimeoutError": "no_reply",
    "NotFoundError": "no_reply",
    "SystemError": "bad_reply",
    "RejectedError": "bad_reply",
    "LLMError": "gateway",
}


def print_traceback(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    notice(error)
    sys.__excepthook__(kind, error, error.__traceback__)


def notice(error: BaseException) -> None:
    """Also leaves the traceback as plain Python would have it."""
    error.__traceback__ = _without_harness(error.__traceback__)
    places: list[tuple[str, int | None]] = [
        (step.tb_frame.f_code.co_filename, step.tb_lineno) for step in _steps(error.__traceback__)
    ]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "<unknown>", error.lineno))
    site = ""
    for file, line in places:
        if settings.package_name(file):
            site = f"{settings.package_name(file)}:{line}"
            output.attribute_the_rest(file, line)
    notes.send("crash", {"class": type(error).__name__, "mishap": _mishap(error), "site": site})


def _mishap(error: BaseException) -> object:
    if type(error).__module__.startswith("noj_"):
        return _SDK_MISHAPS.get(type(error).__name__, "other")
    if isinstance(error, SyntaxError) and settings.package_name(error.filename or "<unknown>"):
        return "syntax"
    if isinstance(error, ModuleNotFoundError):
        return {"missing_module": error.name or ""}
    if isinstance(error, FileNotFoundError):
        return "missing_file"
    if isinstance(error, OSError) and error.errno == errno.EFBIG:
        return "no_room"
    return "no_memory" if isinstance(error, MemoryError) else "other"


def _steps(trace: TracebackType | None) -> list[TracebackType]:
    steps = []
    while trace:
        steps.append(trace)
        trace = trace.tb_next
    return steps


def _without_harness(trace: TracebackType | None) -> TracebackType | None:
    rest = None
    for step in reversed(_steps(trace)):
        # Python hides its import machinery too, but not once the harness has stood inside it.
        if not step.tb_frame.f_code.co_filename.startswith((settings.HARNESS, "<frozen importlib")):
            step.tb_next = rest
            rest = step
    return rest
