"""What both SDKs send over a pipe: one JSON frame a line, with bytes in base64."""

from __future__ import annotations

import binascii
import json
import os

# Importing `typing` would add a tenth to the start-up time of every run.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Frame = dict[str, Any]

MAX_FRAME_BYTES = 1 << 20
_BYTES_KEY = "__bytes__"


class UnsendableError(TypeError):
    """A value is of the wrong type, or too large, to be sent."""


def new_id() -> str:
    return os.urandom(16).hex()


def check_type(value: object) -> None:
    """Raise unless the value would arrive as it was sent."""
    if isinstance(value, dict):
        if not all(isinstance(key, str) for key in value):
            raise UnsendableError("the keys of a dict must be str")
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            check_type(item)
    elif not (value is None or isinstance(value, (bool, int, float, str, bytes, bytearray, memoryview))):
        raise UnsendableError(f"a {type(value).__name__} cannot be sent")


def check_size(line: str, limit: int = MAX_FRAME_BYTES) -> str:
    if len(line.encode(errors="replace")) > limit:
        raise UnsendableError(f"a frame may hold at most {limit} bytes")
    return line


def encode(**frame: Any) -> str:
    return json.dumps(frame, ensure_ascii=False, separators=(",", ":"), default=_encode_bytes)


def encode_exception(request_id: str, error: BaseException) -> str:
    """The reply to a request whose function raised. Its trace starts in that function, and names no folders."""
    import re
    import traceback

    below_caller = error.__traceback__ and error.__traceback__.tb_next
    trace = "".join(traceback.format_exception(type(error), error, below_caller))
    trace = re.sub(r'File "[^"]*[/\\]', 'File "', trace)
    return encode(type="error", id=request_id, code="Exception", message=str(error), trace=trace)


def decode(line: bytes) -> Frame:
    frame: Frame = json.loads(line, object_hook=_decode_bytes)
    return frame


def _encode_bytes(value: object) -> dict[str, str]:
    if not isinstance(value, (bytes, bytearray, memoryview)):
        raise TypeError(f"a {type(value).__name__} cannot be sent")
    return {_BYTES_KEY: binascii.b2a_base64(value, newline=False).decode()}


def _decode_bytes(fields: dict[str, Any]) -> object:
    is_bytes = len(fields) == 1 and isinstance(fields.get(_BYTES_KEY), str)
    return binascii.a2b_base64(fields[_BYTES_KEY]) if is_bytes else fields
