"""Loads a solution and answers calls to it: `python -m noj_solution_sdk.host --entry FILE`."""

from __future__ import annotations

import io
import os
import sys
import threading
import types

from noj_sdk_common.serialization import MAX_FRAME_BYTES, UnsendableError, check_size, encode, encode_exception

from . import channel
from .registry import NotRegisteredError, get_registry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from noj_sdk_common.serialization import Frame

_MODULE = "user_solution"
_FORKS_PER_CALL = bool(os.environ.pop("CASELENS_FORK_PER_CALL", "")) and hasattr(os, "fork")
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


def _load(entry: str) -> str | None:
    """Returns why it failed, if it did."""
    module = sys.modules[_MODULE] = types.ModuleType(_MODULE)
    module.__file__ = entry
    sys.path.insert(0, os.path.dirname(entry))
    try:
        with open(entry, "rb") as source:
            exec(compile(source.read(), entry, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        channel.send(encode_exception("", error))
        return f"the solution could not be loaded: {type(error).__name__}: {error}"
    for name, value in list(vars(module).items()):
        if isinstance(value, types.FunctionType) and value.__module__ == _MODULE:
            get_registry().setdefault(name, value)
    return None


def _explain(call: Frame, fault: object) -> None:
    """This frame is for caselens alone. The platform leaves a setter to guess."""
    channel.send(encode(type="fault", id=call["id"], fault=fault))


def _not_found(call: Frame, reason: str, message: str) -> str:
    return encode(type="error", id=call["id"], code="NotFound", message=message, reason=reason)


def _reply_to(call: Frame) -> str | None:
    try:
        function = get_registry()[call["fn"]]
    except NotRegisteredError as error:
        unregistered = vars(sys.modules[_MODULE]).get(call["fn"])
        if callable(unregistered):
            _explain(call, "only_imported" if isinstance(unregistered, types.FunctionType) else "not_plain_function")
        return _not_found(call, "not_registered", str(error))
    try:
        value = function(*call["args"])
    except Exception as error:
        return encode_exception(call["id"], error)
    try:
        line = encode(type="result", id=call["id"], value=value)
    except (TypeError, ValueError, RecursionError) as error:
        # The platform sends nothing for a value that is no JSON, so the call times out.
        _explain(call, {"unsendable_reply": _unsendable_type(value, error)})
        return None
    try:
        return check_size(line, call.get("max_payload_bytes", MAX_FRAME_BYTES))
    except UnsendableError as error:
        return encode(type="error", id=call["id"], code="Rejected", message=str(error))


def _unsendable_type(value: object, error: Exception) -> str:
    if isinstance(error, UnsendableError):
        return error.kind
    # The encoder's only other TypeError is about a key, and ends with its type.
    return f"dict[{str(error).split()[-1]}, ...]" if isinstance(error, TypeError) else type(value).__name__


def _answer(call: Frame, load_failure: str | None) -> None:
    _LogStream.call_id = call["id"]
    reply = _not_found(call, "entry_load_failed", load_failure) if load_failure else _reply_to(call)
    _LogStream.call_id = ""
    if reply:
        channel.send(reply)


def _answer_calls(load_failure: str | None) -> None:
    for call in channel.calls():
        if _FORKS_PER_CALL:
            channel.in_child(_answer, call, load_failure)
        else:
            _answer(call, load_failure)


def main() -> None:
    channel.connect()
    sys.stdout = _log_stream("stdout")
    sys.stderr = _log_stream("stderr")
    channel.send(encode(type="ready"))
    load_failure = _load(sys.argv[sys.argv.index("--entry") + 1])
    # As on the platform, the file loads on the main thread, and its functions run on another.
    worker = threading.Thread(target=_answer_calls, args=[load_failure], daemon=True)
    worker.start()
    worker.join()
    channel.send(encode(type="shutdown"))


if __name__ == "__main__":
    main()
