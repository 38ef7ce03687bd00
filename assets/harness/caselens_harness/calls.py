"""Counts the calls to the solution, which is how a trial's output and conditions are placed in time."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

count = 0
#: Each is given the arguments of every call.
listeners: list[Callable[[object], None]] = []
_last_id: object = None


def notice(call_id: object, arguments: object) -> None:
    """An SDK may encode a frame twice, the first time to measure it."""
    global count, _last_id
    if call_id is None or call_id != _last_id:
        count += 1
        _last_id = call_id
        for listener in listeners:
            listener(arguments)
