"""Remembers which line built or stored each value. The traced code calls these, and gets its value back.

A line is `file:number`. No container is kept alive for this: each is known by its address, and
what is remembered of it counts only while it still holds the same value.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    #: A key, the line that gives it, and the variable that the value came from, if that line is better.
    Member = tuple[object, str, str]

#: The key of any item in a list.
ITEM = ("item",)
DETAILS_KEYS = ("cases", "summary")
_SCALARS = frozenset((str, int, float, bool, type(None)))
# Longer text is remembered by its hash, and so is not found as a part of other text.
_MAX_KEPT_TEXT = 4096
# More than this is a table of data, and no part of one case's report.
_MAX_MERGED = 64

#: By container, key and value. The first two are None where they are not known.
_stores: dict[tuple[int | None, object, int], str] = {}
#: By container: the line, the first thing in it, and how many members that line gave it unnamed.
_containers: dict[int, tuple[str, int, int]] = {}
_variables: dict[tuple[str, int], str] = {}
texts: dict[str | int, str] = {}


def text(value: Any, line: str) -> Any:
    if type(value) is str:
        texts[_text_key(value)] = line
    return value


def assigned(value: object, variable: str, line: str) -> None:
    _variables[variable, _token(value)] = line


def stored(value: Any, container: object, key: object, line: str, variable: str = "") -> Any:
    token = _token(value)
    if variable:
        line = _variables.get((variable, token), line)
    if key is not ITEM and type(key) not in _SCALARS:
        key = None
    _stores[None, key, token] = line
    if container is not None:
        _stores[id(container), key, token] = line
    return value


def appended(value: Any, container: object, line: str) -> Any:
    return stored(value, container, ITEM, line)


def merged(source: Any, container: object, line: str | None) -> Any:
    """With no line, the source is written on the spot, and each member keeps its own."""
    if type(source) is dict and len(source) <= _MAX_MERGED:
        for key, value in list(source.items()):
            stored(value, container, key, line or line_of_member(source, key, value, 0) or "")
    elif type(source) is list and len(source) <= _MAX_MERGED:
        for value in source:
            stored(value, container, ITEM, line or line_of_container(source) or "")
    return source


def made(container: Any, line: str, members: tuple[Member, ...] = ()) -> Any:
    if (type(container) is dict or type(container) is list) and container:
        # A copy of the details is made to add to them, and is not what filled them.
        is_details = type(container) is dict and not container.keys().isdisjoint(DETAILS_KEYS)
        unnamed = 0 if is_details or len(members) == len(container) else len(container)
        _containers[id(container)] = line, _token(next(iter(container))), unnamed
    if type(container) is dict:
        for key, own_line, variable in members:
            stored(container.get(key), container, key, own_line, variable)
    return container


def forget(data: object) -> None:
    """What the solution is called with is test data. The line to fix is the one that reports it."""
    if type(data) is str:
        texts.pop(_text_key(data), None)
    elif type(data) is dict or type(data) is list:
        _containers.pop(id(data), None)


def line_of_text(value: str) -> str | None:
    return texts.get(_text_key(value))


def line_of_container(container: Any) -> str | None:
    return _making_of(container)[0]


def line_of_member(container: Any, key: object, value: object, position: int) -> str | None:
    """The line is empty if it is known that there is none to name."""
    token = _token(value)
    line = _line_of_store(id(container), key, token)
    if line is not None:
        return line
    line, unnamed = _making_of(container)
    # Failing that it is a copy, or was reached by a longer path than a variable.
    return line if position < unnamed else _line_of_store(None, key, token)


def _line_of_store(address: int | None, key: object, token: int) -> str | None:
    line = _stores.get((address, key, token))
    return _stores.get((address, None, token)) if line is None else line


def _making_of(container: Any) -> tuple[str | None, int]:
    line, first, unnamed = _containers.get(id(container), (None, 0, 0))
    is_the_same = line is not None and container and first == _token(next(iter(container)))
    return (line, unnamed) if is_the_same else (None, 0)


def _token(value: object) -> int:
    return hash(value) if type(value) in _SCALARS else id(value)


def _text_key(value: str) -> str | int:
    return value if len(value) <= _MAX_KEPT_TEXT else hash(value)
