"""Tells the judge what goes wrong inside the evaluator's SDK, and so is in no frame."""

from __future__ import annotations

import functools
import io
import json
import os
import sys
from importlib.machinery import PathFinder

from . import notes, settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import FrameType, ModuleType
    from typing import Any

EVENTS = ("caselens.hang", "caselens.redirected", "caselens.unsent")
# Arguments are sent only so that their case can be found, and a note has to be held whole.
_MAX_ARGUMENT_CHARACTERS = 8 << 20

_open_runners: list[object] = []


class _SdkFinder:
    """Watches the runners of any SDK, once the evaluator imports it."""

    @staticmethod
    def find_spec(name: str, path: Any = None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == "noj_evaluator_sdk" else None
        if spec and spec.loader:
            load = spec.loader.exec_module

            def load_and_watch(module: ModuleType) -> None:
                load(module)
                if hasattr(module, "SolutionRunner"):
                    _count_instances(module.SolutionRunner)

            vars(spec.loader)["exec_module"] = load_and_watch
        return spec


def watch() -> None:
    sys.meta_path.insert(0, _SdkFinder)


def notice(event: str, arguments: tuple[Any, ...]) -> None:
    """Takes the audit events of the built-in SDK."""
    if event == "caselens.hang":
        _tell_of_hang(*arguments)
    elif event == "caselens.redirected" and _leads_elsewhere(*arguments):
        _tell_of_hang("redirected_call")
    elif event == "caselens.unsent":
        function, args, fault = arguments
        notes.send("runner", {"unsent": {"function": str(function), "args": _nearest_json(args), "fault": fault}})


def _count_instances(runner: Any) -> None:
    start, close = runner.__init__, getattr(runner, "close", None)

    @functools.wraps(start)
    def counted_start(self: object, *args: Any, **keywords: Any) -> None:
        start(self, *args, **keywords)
        _open_runners.append(self)
        if len(_open_runners) > 1:
            _tell_of_hang("second_runner")

    def counted_close(self: object, *args: Any, **keywords: Any) -> Any:
        _open_runners[:] = [other for other in _open_runners if other is not self]
        return close and close(self, *args, **keywords)

    runner.__init__ = counted_start
    if close:
        runner.close = counted_close


def _tell_of_hang(hang: str) -> None:
    frame: FrameType | None = sys._getframe()
    while frame and not settings.package_name(frame.f_code.co_filename):
        frame = frame.f_back
    file, line = (settings.package_name(frame.f_code.co_filename), frame.f_lineno) if frame else ("", 0)
    notes.send_held()
    notes.send("runner", {"hang": {"hang": hang, "file": file, "line": line}})


def _leads_elsewhere(stream: object) -> bool:
    """A stream of the evaluator's own making may well pass the text on."""
    if type(stream) is not io.TextIOWrapper:
        return type(stream) is io.StringIO
    try:
        return os.name == "posix" and not os.path.sameopenfile(stream.fileno(), notes.STDOUT)
    except (OSError, ValueError):
        return False


def _nearest_json(args: object) -> str:
    if settings.EPOCH is not None:
        return ""
    try:
        text = json.dumps(args, ensure_ascii=False, default=lambda it: it.tolist() if hasattr(it, "tolist") else [*it])
    except Exception:
        return ""
    return text if len(text) <= _MAX_ARGUMENT_CHARACTERS else ""
