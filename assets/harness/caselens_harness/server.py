"""Starts Python once, and forks for each trial.

A request on stdin is a zero byte, ten digits for the size of a JSON header, the header, and the
contents of the files that it lists. The trial then has stdin and both outputs to itself. An `end`
note on each output closes it.
"""

from __future__ import annotations

import atexit
import contextlib
import gc
import json
import os
import signal
import sys
import threading
from typing import NoReturn

from . import notes, script, settings
from .preload import preload
from .workspace import Workspace

_SIZE_DIGITS = 10


def serve() -> None:
    script.watch()
    workspace = Workspace()
    workspace.restore()
    preload(sys.argv[0])
    if threading.active_count() > 1:
        # A fork would lose the thread that a library has started.
        os._exit(0)
    # The collector would touch every object, and so copy every page, in each trial.
    gc.freeze()
    _tell_both("ready")
    while _await_request():
        header = json.loads(_read(int(_read(_SIZE_DIGITS))))
        for name, size in header["files"]:
            workspace.change(name, _read(size))
        code = _fork_trial(header["variables"])
        is_reusable = _end_strays() and _try_restoring(workspace)
        _tell_both("end", {"code": code, "is_reusable": is_reusable})


def _tell_both(kind: str, content: object = None) -> None:
    notes.send(kind, content, notes.STDERR)
    notes.send(kind, content, notes.STDOUT)


def _await_request() -> bool:
    """Skip the replies that the last trial left unread. What follows the request must stay in the pipe."""
    while (byte := os.read(0, 1)) != b"\0":
        if not byte:
            return False
    return True


def _read(size: int) -> bytes:
    content = bytearray()
    while len(content) < size:
        chunk = os.read(0, size - len(content))
        if not chunk:
            sys.exit()
        content += chunk
    return bytes(content)


def _fork_trial(variables: list[tuple[str, str]]) -> int | None:
    trial = os.fork()
    if trial == 0:
        os.environ.update(variables)
        _be_trial()
    _, status = os.waitpid(trial, 0)
    return os.WEXITSTATUS(status) if os.WIFEXITED(status) else None


def _be_trial() -> NoReturn:
    """End as Python does, but for freeing every object, which takes longer than the trial."""
    code = 1
    try:
        script.begin()
        code = _run_script()
        vars(threading)["_shutdown"]()
        atexit._run_exitfuncs()
        for stream in (sys.stdout, sys.stderr):
            with contextlib.suppress(OSError, ValueError):
                stream.flush()
    finally:
        os._exit(code)


def _run_script() -> int:
    try:
        return script.run()
    except SystemExit as exit:
        if exit.code is None or isinstance(exit.code, int):
            return (exit.code or 0) & 0xFF
        print(exit.code, file=sys.stderr)
        return 1


def _end_strays() -> bool:
    """Whether no process of the trial is left. If one is, the judge ends this server with all its children."""
    if not settings.ROOT:
        # The sandbox shows only its own processes: its init, and this one.
        return sum(name.isdigit() for name in os.listdir("/proc")) <= 2
    # The judge made this process the leader of a group, which holds only what it has started.
    handler = signal.signal(signal.SIGTERM, signal.SIG_IGN)
    os.killpg(os.getpid(), signal.SIGTERM)
    signal.signal(signal.SIGTERM, handler)
    return True


def _try_restoring(workspace: Workspace) -> bool:
    try:
        workspace.restore()
    except (OSError, RecursionError):
        return False
    return True
