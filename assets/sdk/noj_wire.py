"""What both SDKs send over a pipe: one JSON frame a line, with bytes in base64."""

from __future__ import annotations

import binascii
import json
import os

# Importing `typing` would add a tenth to the start-up time of every run.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_FRAME_BYTES = 1 << 20
_BYTES_KEY = "__bytes__"


def new_id() -> str:
    return os.urandom(16).hex()


def check_argument(value: object) -> None:
    """Raise TypeError unless the value arrives as it was sent."""
    if isinstance(value, dict):
        if not all(isinstance(key, str) for key in value):
            raise TypeError("the keys of a dict must be str")
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            check_argument(item)
    elif not (value is None or isinstance(value, (bool, int, float, str, bytes, bytearray, memoryview))):
        raise TypeError(f"a {type(value).__name__} cannot be sent")


def encode(frame: dict[str, Any]) -> str:
    return json.dumps(frame, ensure_ascii=False, separators=(",", ":"), default=_encode_bytes)


def decode(line: bytes) -> dict[str, Any]:
    frame: dict[str, Any] = json.loads(line, object_hook=_decode_bytes)
    return frame


def is_too_large(line: str) -> bool:
    return len(line.encode(errors="replace")) > MAX_FRAME_BYTES


def _encode_bytes(value: object) -> dict[str, str]:
    if not isinstance(value, (bytes, bytearray, memoryview)):
        raise TypeError(f"a {type(value).__name__} cannot be sent")
    return {_BYTES_KEY: binascii.b2a_base64(value, newline=False).decode()}


def _decode_bytes(fields: dict[str, Any]) -> object:
    is_bytes = len(fields) == 1 and isinstance(fields.get(_BYTES_KEY), str)
    return binascii.a2b_base64(fields[_BYTES_KEY]) if is_bytes else fields
