"""Loads a solution and answers calls to it: `python -m noj_solution_sdk.host --entry FILE`."""

from __future__ import annotations

import io
import os
import sys
import types

import noj_wire

from . import channel
from .registry import NotRegisteredError, get_registry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MAX_LOG_FRAME = 64 << 10
_MAX_LOG_TOTAL = 1 << 20


class _LogStream(io.RawIOBase):
    """Turns what the solution prints into `log` frames."""

    call_id = ""
    room = _MAX_LOG_TOTAL

    def __init__(self, stream: str) -> None:
        self._stream = stream

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        kept = bytes(data[: min(_MAX_LOG_FRAME, _LogStream.room)])
        _LogStream.room -= len(kept)
        if kept:
            extra = {"call_id": self.call_id, "truncated": len(kept) < len(data)}
            extra = {key: value for key, value in extra.items() if value}
            channel.send(type="log", stream=self._stream, data=kept.decode(errors="replace"), **extra)
        return len(data)


def _trace(error: BaseException) -> str:
    import re
    import traceback

    return re.sub(r'File "[^"]*[/\\]', 'File "', "".join(traceback.format_exception(error)))


def _load(entry: str) -> None:
    module = sys.modules["user_solution"] = types.ModuleType("user_solution")
    module.__file__ = entry
    sys.path.insert(0, os.path.dirname(entry))
    with open(entry, "rb") as source:
        exec(compile(source.read(), entry, "exec", dont_inherit=True), vars(module))
    for name, value in list(vars(module).items()):
        if callable(value) and not isinstance(value, type):
            get_registry().setdefault(name, value)


def _answer(call: dict[str, Any], load_error: BaseException | None) -> dict[str, Any]:
    if load_error:
        message = f"the solution could not be loaded: {type(load_error).__name__}: {load_error}"
        return {"type": "error", "code": "NotFound", "message": message, "reason": "entry_load_failed"}
    try:
        function = get_registry()[call["fn"]]
    except NotRegisteredError as error:
        return {"type": "error", "code": "NotFound", "message": str(error), "reason": "not_registered"}
    try:
        return {"type": "result", "value": function(*call["args"])}
    except Exception as error:
        return {"type": "error", "code": "Exception", "message": str(error), "trace": _trace(error)}


def main() -> None:
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout, sys.stderr = (
        io.TextIOWrapper(_LogStream(stream), "utf-8", "replace", write_through=True)  # type: ignore[type-var]
        for stream in ("stdout", "stderr")
    )
    channel.send(type="ready")
    load_error = None
    try:
        _load(sys.argv[sys.argv.index("--entry") + 1])
    except (Exception, SystemExit) as error:
        load_error = error
    while call := channel.receive("type", "call"):
        _LogStream.call_id = call["id"]
        reply = _answer(call, load_error)
        try:
            line = noj_wire.encode({"id": call["id"], **reply})
        except (TypeError, ValueError, RecursionError):
            # The platform sends nothing either, so the call times out.
            continue
        if noj_wire.is_too_large(line):
            channel.send(type="error", id=call["id"], code="Rejected", message="the reply is larger than 1 MiB")
        else:
            channel.send_line(line)
    channel.send(type="shutdown")


if __name__ == "__main__":
    main()
