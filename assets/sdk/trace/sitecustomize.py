"""Tags what the evaluator prints with the line that printed it. The judge takes the tags out again."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType, TracebackType
    from typing import TextIO

# Taken out of the environment, so that the evaluator's own child processes print plain text.
_workspace = os.environ.pop("CASELENS_WORKSPACE", "")
_crash_site = ""


def _site(file: str | None, line: int | None) -> str:
    if not file or file.startswith("<"):
        return ""
    path = os.path.join(_workspace, file)
    return f"{path[len(_workspace) + 1 :]}:{line}" if path.startswith(_workspace + os.sep) else ""


def _caller(frame: FrameType | None) -> str:
    while frame:
        if site := _site(frame.f_code.co_filename, frame.f_lineno):
            return site
        frame = frame.f_back
    return _crash_site


def _tag(stream: TextIO) -> None:
    write = stream.write

    def tagged_write(text: str) -> int:
        write("\0<" + _caller(sys._getframe().f_back) + "\0>" + text + "\0<\0>")
        return len(text)

    stream.write = tagged_write  # type: ignore[method-assign]


def _report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    global _crash_site
    if isinstance(error, SyntaxError):
        _crash_site = _site(error.filename, error.lineno)
    step = trace
    while step:
        _crash_site = _site(step.tb_frame.f_code.co_filename, step.tb_lineno) or _crash_site
        step = step.tb_next
    sys.__excepthook__(kind, error, trace)


if _workspace:
    _tag(sys.stdout)
    _tag(sys.stderr)
    sys.excepthook = _report
