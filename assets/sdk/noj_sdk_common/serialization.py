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
_PLAIN_TYPES = (str, int, float, type(None), bytes, bytearray, memoryview)


class UnsendableError(TypeError):
    """A value is of the wrong type, or too large, to be sent."""

    def __init__(self, kind: str = "", limit: int = 0) -> None:
        super().__init__(f"a {kind} cannot be sent" if kind else f"a frame may hold at most {limit} bytes")
        self.kind = kind
        self.limit = limit


def new_id() -> str:
    return os.urandom(16).hex()


def validate_type(value: object) -> None:
    """Raise unless the value would arrive as it was sent."""
    if isinstance(value, dict):
        for key in value:
            if not isinstance(key, str):
                raise UnsendableError(f"dict[{type(key).__name__}, ...]")
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            validate_type(item)
    elif not isinstance(value, _PLAIN_TYPES):
        raise UnsendableError(type(value).__name__)


def estimate_frame_size(value: object) -> int:
    return len(_encoder.encode(value).encode(errors="replace"))


def check_size(line: str, limit: int = MAX_FRAME_BYTES) -> str:
    if len(line.encode(errors="replace")) > limit:
        raise UnsendableError(limit=limit)
    return line


def encode(**frame: Any) -> str:
    return _encoder.encode(frame)


def encode_exception(request_id: str, error: BaseException) -> str:
    """The reply to a request whose function raised. Its trace starts in that function, and names no folders."""
    import re
    import traceback

    below_caller = error.__traceback__ and error.__traceback__.tb_next
    trace = "".join(traceback.format_exception(type(error), error, below_caller))
    trace = re.sub(r'File "[^"]*[/\\]', 'File "', trace)
    return encode(type="error", id=request_id, code="Exception", message=str(error), trace=trace)


def decode(line: bytes) -> Frame:
    frame: Frame = _decoder.decode(line.decode(errors="replace"))
    return frame


def _encode_bytes(value: object) -> dict[str, str]:
    if not isinstance(value, (bytes, bytearray, memoryview)):
        raise UnsendableError(type(value).__name__)
    return {_BYTES_KEY: binascii.b2a_base64(value, newline=False).decode()}


def _decode_bytes(fields: dict[str, Any]) -> object:
    is_bytes = len(fields) == 1 and isinstance(fields.get(_BYTES_KEY), str)
    return binascii.a2b_base64(fields[_BYTES_KEY]) if is_bytes else fields


_encoder = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_encode_bytes)
_decoder = json.JSONDecoder(object_hook=_decode_bytes)
