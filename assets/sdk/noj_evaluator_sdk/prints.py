"""What the solution prints. It is kept for the evaluator to ask for, and copied to stderr."""

from __future__ import annotations

import sys

from . import channel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from noj_sdk_common.serialization import Frame

_MAX_BYTES = 8 << 10

# By call. One byte past the cap is kept, to show that there was more.
_printed: dict[str, bytes] = {}


def text_of(call_id: str) -> str:
    return _printed.get(call_id, b"")[:_MAX_BYTES].decode(errors="ignore")


def is_truncated(call_id: str) -> bool:
    return len(_printed.get(call_id, b"")) > _MAX_BYTES


def forget(call_id: str) -> None:
    _printed.pop(call_id, None)


def _take(frame: Frame) -> None:
    text = str(frame.get("data", ""))
    sys.stderr.write(text)
    call_id = str(frame.get("call_id") or "")
    kept = _printed.get(call_id, b"") + text.encode(errors="replace")
    _printed[call_id] = kept[: _MAX_BYTES + 1]


channel.handlers["log"] = _take
