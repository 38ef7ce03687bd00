"""Loads a solution and answers calls to it: `python -m noj_solution_sdk.host --entry FILE`."""

from __future__ import annotations

import io
import os
import sys
import types

from noj_sdk_common.serialization import MAX_FRAME_BYTES, UnsendableError, check_size, encode, encode_exception

from . import channel
from .registry import NotRegisteredError, get_registry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from noj_sdk_common.serialization import Frame

_MAX_LOG_FRAME = 64 << 10
_MAX_LOG_TOTAL = 1 << 20


class _LogStream(io.RawIOBase):
    """Turns what the solution prints into `log` frames."""

    call_id = ""
    room = _MAX_LOG_TOTAL

    def __init__(self, name: str) -> None:
        self.name = name

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        kept = bytes(data[: min(_MAX_LOG_FRAME, _LogStream.room)])
        _LogStream.room -= len(kept)
        if kept:
            extra = {"call_id": self.call_id, "truncated": len(kept) < len(data)}
            extra = {key: value for key, value in extra.items() if value}
            channel.send(encode(type="log", stream=self.name, data=kept.decode(errors="replace"), **extra))
        return len(data)


def _log_stream(name: str) -> io.TextIOWrapper:
    return io.TextIOWrapper(_LogStream(name), "utf-8", "replace", write_through=True)


def _load(entry: str) -> None:
    module = sys.modules["user_solution"] = types.ModuleType("user_solution")
    module.__file__ = entry
    sys.path.insert(0, os.path.dirname(entry))
    with open(entry, "rb") as source:
        exec(compile(source.read(), entry, "exec", dont_inherit=True), vars(module))
    for name, value in list(vars(module).items()):
        # Other callables, such as a function under `lru_cache`, have to be registered by hand.
        if isinstance(value, types.FunctionType):
            get_registry().setdefault(name, value)


def _not_found(call: Frame, reason: str, message: str) -> str:
    return encode(type="error", id=call["id"], code="NotFound", message=message, reason=reason)


def _reply_to(call: Frame) -> str | None:
    try:
        function = get_registry()[call["fn"]]
    except NotRegisteredError as error:
        return _not_found(call, "not_registered", str(error))
    try:
        value = function(*call["args"])
    except Exception as error:
        return encode_exception(call["id"], error)
    try:
        line = encode(type="result", id=call["id"], value=value)
        return check_size(line, call.get("max_payload_bytes", MAX_FRAME_BYTES))
    except UnsendableError as error:
        return encode(type="error", id=call["id"], code="Rejected", message=str(error))
    except (TypeError, ValueError, RecursionError):
        # The platform sends nothing for a value that is no JSON, so the call times out.
        return None


def main() -> None:
    channel.connect()
    sys.stdout = _log_stream("stdout")
    sys.stderr = _log_stream("stderr")
    channel.send(encode(type="ready"))
    load_failure = None
    try:
        _load(sys.argv[sys.argv.index("--entry") + 1])
    except (Exception, SystemExit) as error:
        load_failure = f"the solution could not be loaded: {type(error).__name__}: {error}"
    for call in channel.calls():
        _LogStream.call_id = call["id"]
        reply = _not_found(call, "entry_load_failed", load_failure) if load_failure else _reply_to(call)
        _LogStream.call_id = ""
        if reply:
            channel.send(reply)
    channel.send(encode(type="shutdown"))


if __name__ == "__main__":
    main()
