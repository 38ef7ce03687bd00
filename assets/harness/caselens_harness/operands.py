"""Logs what the package's conditions compare, and forces those that the trial names. `watched.rs` reads the log."""

from __future__ import annotations

import builtins
import json
import math
import zlib
from itertools import islice
from numbers import Integral, Real
from typing import Any

from . import calls

# Enough calls to get past the samples, and enough of a value to tell it from another.
_CALLS = 12
_ITEMS = 16
_CHARACTERS = 200
_OPERANDS = 4
#: A condition that has come out both ways has no more to show after this many uses, and gets its full speed back.
_USES = 256
#: The numbers that a probe replies with to learn what they are compared with. `door/overhear.rs` makes them.
_MARKERS = range(700_000_000_000, 800_000_000_000)
_VARIES = object()


class _Condition:
    def __init__(self, file: str, line: int, extent: str) -> None:
        self.file, self.line = file, line
        self.name = f"{file}:{line}:{extent}"
        self.outcomes: set[bool] = set()
        self.uses = 0
        #: By the number of calls so far and the operand's position.
        self.digests: dict[int, int] = {}
        self.constants: dict[int, object] = {}
        self.latest: dict[int, object] = {}


_conditions: dict[str, _Condition] = {}
_forced: dict[str, bool] = {}
_overheard: list[tuple[int, str]] | None = None


def add(switch: str, file: str, line: int, extent: str) -> None:
    _conditions[switch] = _Condition(file, line, extent)


def begin(is_watching: bool, is_overhearing: bool, forced: dict[str, bool]) -> None:
    global _forced, _overheard
    _forced = forced
    _overheard = [] if is_overhearing else None
    for switch, condition in _conditions.items():
        setattr(builtins, switch, is_watching or condition.name in forced)


def log() -> dict[str, object]:
    conditions = [
        {
            "name": condition.name,
            "file": condition.file,
            "line": condition.line,
            "outcomes": sorted(condition.outcomes),
            "uses": condition.uses,
            "digests": list(condition.digests.items()),
            "constants": [value for value in condition.constants.values() if value is not _VARIES],
        }
        for condition in list(_conditions.values())
        if condition.digests
    ]
    return {"conditions": conditions, "overheard": _overheard or []}


def shown(switch: str, position: int, value: Any) -> Any:
    condition = _conditions[switch]
    if _overheard is not None:
        condition.latest[position] = value
    moment = calls.count * _OPERANDS + position
    is_early = len(condition.digests) < _CALLS * _OPERANDS and moment not in condition.digests
    if position < _OPERANDS and (is_early or condition.constants.get(position) is not _VARIES):
        brief = _brief(value)
        if is_early:
            condition.digests[moment] = zlib.crc32(repr(brief).encode())
        if condition.constants.setdefault(position, brief) != brief:
            condition.constants[position] = _VARIES
    return value


def matched(switch: str, subject: Any, values: tuple[object, ...]) -> Any:
    _conditions[switch].uses += 1
    shown(switch, 1, values)
    return shown(switch, 0, subject)


def decided(switch: str, value: Any, is_test: bool, when_equal: bool | None) -> Any:
    condition = _conditions[switch]
    condition.uses += 1
    if not is_test and type(value) is not bool:
        return value
    if when_equal is not None and _overhear(condition):
        # The comparisons of a reply's other fields come only after this one has held.
        return when_equal
    outcome = bool(value)
    condition.outcomes.add(outcome)
    if condition.uses > _USES and len(condition.outcomes) == 2 and _overheard is None and not _forced:
        setattr(builtins, switch, False)
    return _forced.get(condition.name, outcome)


def _overhear(condition: _Condition) -> bool:
    """Whether a marker was compared with something else, which is then the reply that was wanted."""
    if _overheard is None:
        return False
    first, second = condition.latest[0], condition.latest[1]
    for marker, wanted in ((_marker(first), second), (_marker(second), first)):
        if marker and not _marker(wanted) and not isinstance(wanted, type):
            try:
                _overheard.append((marker, json.dumps(wanted, default=str)))
            except (TypeError, ValueError):
                return False
            return True
    return False


def _marker(value: object) -> int | None:
    if isinstance(value, str) and len(value) < _CHARACTERS and value.isascii() and value.isdigit():
        value = int(value)
    return int(value) if isinstance(value, (int, float)) and _MARKERS.start <= value < _MARKERS.stop else None


def _brief(value: Any, depth: int = 2) -> object:
    """The start of a value, as JSON that any parser takes. An object stands for what is no plain data."""
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, str):
        return value[:_CHARACTERS].encode(errors="replace").decode()
    if isinstance(value, Real) and -math.ldexp(1, 63) < value < math.ldexp(1, 63):  # type: ignore[operator]
        return int(value) if isinstance(value, Integral) else float(value)
    if depth and isinstance(value, (list, tuple, set, frozenset, dict)):
        return [_brief(item, depth - 1) for item in islice(value, _ITEMS)]
    return {"type": type(value).__name__}
