"""Tags what the evaluator writes with who wrote it: a line of the package, or the SDK."""

from __future__ import annotations

import io
import os
import sys

from . import calls, notes, settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType

_UNTAGGED = notes.encode("writer", "")
_BY_SDK = notes.encode("sdk")
_tags: dict[tuple[str, int | None], str] = {}
_crash_tag = _UNTAGGED
#: For each pipe, the number of calls that the judge was last told of.
_calls_told = {1: 0, 2: 0}
#: The leak to plant when a file is opened, by its name.
planted_in: dict[str, str] = {}


def tag_streams() -> None:
    """Safe to repeat, which catches an evaluator that wraps a stream anew to set its encoding."""
    for stream in (sys.stdout, sys.stderr):
        if type(stream) is io.TextIOWrapper and "write" not in vars(stream):
            _tag(stream)


def attribute_the_rest(file: str, line: int | None) -> None:
    """What is written from outside the package from now on, such as a traceback, is this line's doing."""
    global _crash_tag
    _crash_tag = _line_tag(file, line)


def write_planted(text: str) -> None:
    """`plant.rs` knows the lines by their first word."""
    if text:
        lines = "".join(f"\nplanted {line}" for line in text.split("\n"))
        with notes.writing:
            os.write(notes.STDERR, f"{_calls_since(2)}{lines}\n".encode())


def _calls_since(pipe: int) -> str:
    """The two pipes are read apart, so only this places a trial's lines among its calls."""
    if settings.EPOCH is None or _calls_told[pipe] == calls.count:
        return ""
    _calls_told[pipe] = calls.count
    return notes.encode("calls", calls.count)


def _tag(stream: io.TextIOWrapper) -> None:
    pipe = _pipe_of(stream)
    if pipe not in (1, 2):
        return
    write = stream.write

    def tagged_write(text: str) -> int:
        if not isinstance(text, str):
            return write(text)
        # A traceback would otherwise name a folder that differs from one run to the next.
        shown = text.replace(settings.ROOT, "") if settings.ROOT and pipe == 2 else text
        with notes.writing:
            notes.send_held()
            write(_calls_since(pipe) + _writer(sys._getframe().f_back, is_stderr=pipe == 2) + shown + _UNTAGGED)
        return len(text)

    stream.write = tagged_write  # type: ignore[method-assign]


def _pipe_of(stream: io.TextIOWrapper) -> int | None:
    try:
        return stream.fileno()
    except (OSError, ValueError):
        return None


def _writer(frame: FrameType | None, is_stderr: bool) -> str:
    while frame:
        file = frame.f_code.co_filename
        if is_stderr and settings.is_sdk(file):
            # Its own hook for uncaught errors may stand between the crash and the traceback.
            return _BY_SDK if _crash_tag is _UNTAGGED else _crash_tag
        if settings.package_name(file):
            return _line_tag(file, frame.f_lineno)
        frame = frame.f_back
    return _crash_tag


def _line_tag(file: str, line: int | None) -> str:
    if (file, line) not in _tags:
        name = settings.package_name(file)
        _tags[file, line] = name and notes.encode("writer", f"{name}:{line}")
    return _tags[file, line]
