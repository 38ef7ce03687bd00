"""Runs the evaluator's script as `python SCRIPT` would, while watching it."""

from __future__ import annotations

import atexit
import builtins
import io
import os
import sys
from importlib.machinery import SourceFileLoader

from . import crash, notes, output, result, runners, settings, statements

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_opened: set[str] = set()


def run_once() -> None:
    watch()
    begin()
    sys.exit(run())


def watch() -> None:
    """The part of the setup that a server does once for all its trials."""
    for stream in (sys.stdout, sys.stderr):
        if sys.platform == "win32" and isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(newline="\n")
    statements.watch_imports()
    result.watch()
    runners.watch()
    output.tag_streams()
    sys.excepthook = crash.print_traceback
    if settings.EPOCH is not None:
        from . import trial

        trial.prepare()


def begin() -> None:
    """The part that each run does for itself."""
    if settings.EPOCH is not None:
        from . import trial

        trial.begin()
    if settings.HAS_GATEWAY:
        from . import gateway

        gateway.start()
    sys.addaudithook(_notice)
    atexit.register(notes.send_held)


def run() -> int:
    """Returns the exit code, unless the script exits by itself."""
    path = os.path.abspath(sys.argv[0])
    sys.path.insert(0, os.path.dirname(path))
    main = type(sys)("__main__")
    vars(main).update(__file__=path, __builtins__=builtins, __loader__=SourceFileLoader("__main__", path))
    sys.modules["__main__"] = main
    try:
        with open(path, "rb") as file:
            source = file.read()
        exec(statements.compile_traced(source, path), vars(main))
    except SystemExit:
        raise
    except BaseException as error:
        # The evaluator may have a hook of its own.
        crash.notice(error)
        sys.excepthook(type(error), error, error.__traceback__)
        return 1
    return 0


def _notice(event: str, arguments: tuple[Any, ...]) -> None:
    if event in _NOTICES:
        _NOTICES[event](event, arguments)


def _notice_file(event: str, arguments: tuple[Any, ...]) -> None:
    if not isinstance(arguments[0], (str, bytes, os.PathLike)):
        return
    path = os.fsdecode(arguments[0])
    if event == "sqlite3.connect":
        path = path.removeprefix("file:").partition("?")[0]
    try:
        name = settings.name_in_workspace(os.path.abspath(path))
    except OSError:
        # The working folder is gone, which the evaluator is about to find out for itself.
        return
    if name and name not in _opened:
        _opened.add(name)
        notes.hold("opened", name)
        output.write_planted(output.planted_in.pop(name, ""))


_NOTICES = dict.fromkeys(["open", "sqlite3.connect"], _notice_file) | dict.fromkeys(runners.EVENTS, runners.notice)
