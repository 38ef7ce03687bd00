"""Tells the judge the line behind each part of the result, as the result is turned into JSON.

Every SDK does that through `json`, and so does an evaluator that prints the result itself.

The note mirrors the result. A part is `[stored, built, inside]`: the line that put it there, the
line that built it, and its members or items. Inside text are `[start, end, line]` for the pieces
that other lines built, counted in bytes. A part with no more to say is just its `stored`.
"""

from __future__ import annotations

import json

from . import calls, notes, values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

# Shorter text turns up inside other text by chance.
_MIN_PIECE = 6
# Every piece is looked for in all the text of the result. This many characters take some 20 ms.
_MAX_SEARCHED = 50_000_000

#: A trial that is only compared with another needs no lines.
is_described = True


def watch() -> None:
    encode = json.JSONEncoder.iterencode

    def iterencode(self: json.JSONEncoder, o: Any, _one_shot: bool = False) -> Iterator[str]:
        if type(o) is dict:
            _notice(o)
        return encode(self, o, _one_shot)

    json.JSONEncoder.iterencode = iterencode  # type: ignore[method-assign]


def _notice(document: dict[Any, Any]) -> None:
    if "fn" in document and isinstance(document.get("args"), (list, tuple)):
        calls.notice(document.get("id"), document["args"])
        for argument in document["args"]:
            values.forget(argument)
    elif "details" in document and "score" in document:
        _describe(document)
    elif "cases" in document:
        # The evaluator may write the rest of the line by hand.
        _describe({"details": document})


def _describe(result: dict[Any, Any]) -> None:
    if not is_described:
        return
    try:
        description = _Description()
        members = description.members(result, "")
        description.add_pieces()
        # In a list, it is not itself taken for a result.
        notes.send("values", json.dumps([members], skipkeys=True, separators=(",", ":"))[1:-1])
    except RuntimeError:
        # It holds itself, or another thread is changing it. The encoder will say so.
        pass


class _Description:
    def __init__(self) -> None:
        self._pieces: dict[str, list[tuple[int, int, str]]] = {}

    def members(self, members: dict[Any, Any], outer: str) -> dict[Any, object]:
        return {
            key: self._part(value, values.line_of_member(members, key, value, position), outer)
            for position, (key, value) in enumerate(members.items())
        }

    def add_pieces(self) -> None:
        everything = "\0".join(self._pieces)
        latest = list(values.texts.items())[-1 - _MAX_SEARCHED // (len(everything) + 1) :]
        for piece, line in latest:
            if (
                isinstance(piece, str)
                and len(piece) >= _MIN_PIECE
                and piece not in self._pieces
                and piece in everything
            ):
                self._add_piece(piece, line)

    def _add_piece(self, piece: str, line: str) -> None:
        wanted = _utf8(piece)
        for whole, pieces in self._pieces.items():
            if piece not in whole:
                continue
            start = 0
            for gap in _utf8(whole).split(wanted)[:-1]:
                start += len(gap)
                pieces.append((start, start + len(wanted), line))
                start += len(wanted)

    def _items(self, items: Any, outer: str) -> list[object]:
        return [
            self._part(value, values.line_of_member(items, values.ITEM, value, position), outer)
            for position, value in enumerate(items)
        ]

    def _part(self, value: object, stored: str | None, outer: str) -> object:
        stored = outer if stored is None else stored
        if isinstance(value, dict):
            built = values.line_of_container(value)
            return stored, built or _line_of_first_member(value) or stored, self.members(value, built or stored)
        if isinstance(value, (list, tuple)):
            built = values.line_of_container(value) or stored
            return stored, built, self._items(value, built)
        if type(value) is not str:
            return stored
        built = values.line_of_text(value) or stored
        if len(value) <= 2 * _MIN_PIECE:
            return stored if built == stored else (stored, built, ())
        return stored, built, self._pieces.setdefault(value, [])


def _line_of_first_member(members: dict[Any, Any]) -> str | None:
    for key, value in members.items():
        return values.line_of_member(members, key, value, 0)
    return None


def _utf8(text: str) -> bytes:
    return text.encode(errors="surrogatepass")
