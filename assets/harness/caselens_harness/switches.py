"""One switch for each traced piece of code. Once it is off, that code runs as it was written.

A switch is a builtin, whose name no program can spell. Testing it costs about as much as `pass`.
"""

from __future__ import annotations

import builtins

from . import calls, notes, output, settings

# Enough for code that runs a few times a case, while an inner loop soon has its full speed again. Generated cases are
# in no file, so the calls to the solution count too.
_TURNS_TO_SPARE = 256
_TURNS_A_CASE = 4

_turns: dict[str, int] = {}
_lines: dict[str, tuple[str, int, int]] = {}


def add(lines: tuple[str, int, int] | None) -> str:
    """A new switch, which is on. The file's lines, first to last, have run once it is passed."""
    name = f"<switch {len(_turns)}>"
    _turns[name] = 0
    if lines:
        _lines[name] = lines
    setattr(builtins, name, True)
    return name


def passed_once(name: str) -> None:
    _report(name)
    setattr(builtins, name, False)


def passed(name: str) -> bool:
    turns = _turns[name] = _turns[name] + 1
    if turns == 1:
        _report(name)
    elif turns > _TURNS_TO_SPARE and turns > _TURNS_TO_SPARE + _TURNS_A_CASE * max(settings.CASES, calls.count):
        setattr(builtins, name, False)
    return True


def _report(name: str) -> None:
    if name in _lines:
        notes.hold("ran", _lines[name])
    output.tag_streams()
