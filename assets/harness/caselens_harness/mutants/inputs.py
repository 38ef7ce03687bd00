"""New inputs, made by editing the existing ones. The same inputs always give the same new ones."""

from __future__ import annotations

import ast
import json
import random
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from .bounds import Slot, entries, is_number, leaves

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeVar

    Option = TypeVar("Option")

_EDITS = (1, 1, 2, 3)


def in_statement(function: str, statement: str) -> Iterator[list[Any]]:
    """The arguments of the calls that the statement shows."""
    for call in re.finditer(rf"\b{re.escape(function)}(\(.*)", statement):
        for end in re.finditer(r"\)", call[1]):
            with suppress(SyntaxError, ValueError, TypeError):
                yield json.loads(json.dumps(ast.literal_eval(f"[{call[1][1 : end.start()]}]")))
                break


class Editor:
    def __init__(self, source: str) -> None:
        self.chance = random.Random(0).random
        # A boundary is usually at a number or a letter that the solution spells out.
        constants = [node.value for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Constant)]
        self.numbers: list[Any] = [0, 1, *filter(is_number, constants)]
        self.letters = [it for text in constants if isinstance(text, str) and "\n" not in text for it in text]
        self.nearby: list[Any] = []

    def choose(self, options: Sequence[Option]) -> Option:
        """`random.choice` spends longer on being exactly even than the edit takes."""
        return options[int(self.chance() * len(options))]

    def edited(self, arguments: list[Any], slot: Slot) -> list[Any]:
        self.nearby = [leaf for leaf in leaves(arguments) if is_number(leaf)] or [0]
        for _ in range(self.choose(_EDITS)):
            if len(arguments) > 1 and self.chance() < 0.2:
                arguments = self.choose((self._with_parts_swapped, self._cut_together))(arguments)
            else:
                arguments = self._with_a_part_edited(arguments, slot)
        return arguments

    def _cut_together(self, arguments: list[Any]) -> list[Any]:
        """Lists of one length, and a number that is that length, usually have to stay so."""
        lengths = [len(argument) for argument in arguments if isinstance(argument, (list, str))]
        whole = self.choose(lengths or [0])
        start, end = sorted(self.choose(range(whole + 1)) for _ in range(2))

        def cut(value: Any) -> Any:
            if isinstance(value, (list, str)) and len(value) == whole:
                return value[start:end]
            return end - start if type(value) is int and value == whole else value

        return [cut(argument) for argument in arguments]

    def _with_parts_swapped(self, items: list[Any]) -> list[Any]:
        a, b = self.choose(range(len(items))), self.choose(range(len(items)))
        copy = items.copy()
        if type(items[a]) is type(items[b]):
            copy[a], copy[b] = items[b], items[a]
        return copy

    def _edited(self, value: Any, slot: Slot) -> Any:
        if self.chance() < 0.1 or type(value) not in slot.kinds or value is None:
            return self.choose(slot.values)
        if isinstance(value, bool):
            return not value
        if isinstance(value, (int, float)):
            return self._number(value, slot)
        if isinstance(value, str):
            return self._text(value, slot)
        if isinstance(value, list) and not slot.is_record and "*" in slot.parts and self.chance() < 0.6:
            return self._rearranged(value, slot.part("*").values, slot.is_fixed)
        return self._with_a_part_edited(value, slot)

    def _with_a_part_edited(self, value: Any, slot: Slot) -> Any:
        if not value or not slot.parts:
            return value
        key, part = self.choose(entries(value))
        copy = value.copy()
        copy[key] = self._edited(part, slot.part(key))
        return copy

    def _number(self, value: float, slot: Slot) -> float:
        choose = self.choose
        other, another = choose(self.nearby), choose(self.nearby)
        step = choose((-1, 0, 0, 1))
        anywhere = slot.low + self.chance() * (slot.high - slot.low)
        options = (value + step, other, other + step, choose(self.numbers) + step, abs(other - another), -value)
        number: float = choose((*options, other, other, other + another, value / 2, anywhere, choose(slot.numbers)))
        return round(number) if isinstance(value, int) else float(round(number, 6))

    def _text(self, text: str, slot: Slot) -> str:
        other = self.choose(slot.texts)
        if slot.is_vocabulary:
            return other
        # The first of several lines often counts what follows.
        head = text[: text.rstrip().find("\n") + 1]
        gap = " " if " " in text and self.chance() < 0.5 else ""
        items, stock = ((it.split(gap) if gap else list(it)) for it in (text[len(head) :], other))
        if not gap:
            stock += [letter for letter in self.letters if letter.isalpha() and any(letter in it for it in slot.words)]
        return head + gap.join(self._rearranged(items, stock, slot.is_fixed or bool(head)))

    def _rearranged(self, items: list[Any], stock: list[Any], keeps_length: bool) -> list[Any]:
        new = self.choose(stock or items or [""])
        if not items:
            return [new]
        a, b = sorted(self.choose(range(len(items))) for _ in range(2))
        options = [
            [*items[:a], new, *items[a + 1 :]],
            [*items[:a], items[b], *items[a + 1 :]],
            [*items[:b], items[b - 1], *items[b + 1 :]],
            self._with_parts_swapped(items),
            items[::-1],
            [new] * len(items),
        ]
        if not keeps_length:
            options += [items[a : b + 1], items[:a], items[b:], items[:a] + items[a + 1 :]]
            options += [[*items[:b], new, *items[b:]], [*items, new]]
        return self.choose(options)
