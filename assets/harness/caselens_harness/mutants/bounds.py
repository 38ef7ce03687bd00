"""What the existing inputs have in common, which a new one must keep if it is to be legal."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise, permutations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Something that held in all the data is a rule if it would so hold by chance less often than this.
_CHANCE = 0.05
# A list of this many items or fewer, and always as many, is a record such as a point or an edge.
_MOST_FIELDS = 3
_SAYS_DISTINCT = re.compile(r"\b(distinct|unique|no two|no duplicates?)\b|[互各两]不相[同等]|不重复|不会重复", re.I)
# An input that may be empty, and not one that never is, or an answer that is.
_SAYS_EMPTY = re.compile(r"\b(is|are|be|for an?|on an?|possibly) empty\b|为空|可能是空", re.I)
_DENIES = re.compile(r"(not|never|n't) be empty|[不会]为空", re.I)


class Slot:
    """The values at one place in the arguments, such as the items of the second."""

    def __init__(self, values: list[Any], statement: str, is_record: bool = False) -> None:
        self.values = values
        self.kinds = {type(value) for value in values}
        self.numbers = [value for value in values if is_number(value)]
        self.low, self.high = min(self.numbers, default=0), max(self.numbers, default=0)
        self.texts = [value for value in values if isinstance(value, str)]
        self.lists = [value for value in values if isinstance(value, list)]
        self.lengths = {len(value) for value in values if isinstance(value, (str, list, dict))}
        self.is_fixed = len(self.lengths) == 1 and (len(values) > 2 or is_record)
        self.may_be_empty = 0 in self.lengths or bool(_SAYS_EMPTY.search(_DENIES.sub("", statement)))
        self.words = set(self.texts)
        self.is_vocabulary = 2 * len(self.words) <= len(self.texts)
        self.neighbours = {pair for text in self.words for pair in pairwise(_classes(text))}
        self.is_record = is_record or (self.is_fixed and _holds_fields(self.lists))
        self.parts = self._parts(statement)
        self.rules = [rule for rule in self._likely_rules(statement) if all(map(rule, values))]
        self.has_ties = any(map(_has_ties, self.lists))

    def part(self, key: int | str) -> Slot:
        return self.parts.get(key) or self.parts["*"]

    def doubt(self, value: Any) -> float:
        """0 if the value is like the others, more if it has ties or is shorter than any, and infinite if illegal."""
        if type(value) not in self.kinds or not all(rule(value) for rule in self.rules):
            return math.inf
        if is_number(value):
            return 0 if self.low <= value <= self.high else math.inf
        if not isinstance(value, (str, list, dict)):
            return 0
        doubt = self._doubt_of_length(len(value))
        if isinstance(value, str):
            is_known = value in self.words or not value
            is_alike = not self.is_vocabulary and self.neighbours.issuperset(pairwise(_classes(value)))
            return doubt if is_known or is_alike else math.inf
        if doubt == math.inf:
            return doubt
        is_first_tie = isinstance(value, list) and not self.is_record and not self.has_ties and _has_ties(value)
        return max(doubt, is_first_tie, *(self.part(key).doubt(part) for key, part in entries(value)))

    def _doubt_of_length(self, length: int) -> float:
        if min(self.lengths) <= length <= max(self.lengths):
            return 0
        is_shorter = length < min(self.lengths) and not self.is_fixed and (length > 0 or self.may_be_empty)
        return 2 if is_shorter else math.inf

    def _parts(self, statement: str) -> dict[int | str, Slot]:
        tables = [value for value in self.values if isinstance(value, dict)]
        has_fields = self.is_record or (bool(tables) and all(table.keys() == tables[0].keys() for table in tables))
        grouped: dict[int | str, list[Any]] = {}
        for value in self.lists + tables:
            for key, part in entries(value):
                grouped.setdefault(key if has_fields else "*", []).append(part)
        return {key: Slot(parts, statement) for key, parts in grouped.items()}

    def _likely_rules(self, statement: str) -> Iterator[Callable[[Any], bool]]:
        if self.kinds == {list}:
            if sum(math.lgamma(len(items) + 1) for items in self.lists) > -math.log(_CHANCE):
                yield from (_is_rising, lambda items: _is_rising(items[::-1]))
            if _SAYS_DISTINCT.search(statement) or self._ties_by_chance() > -math.log(_CHANCE):
                yield lambda items: not _has_ties(items)
            yield lambda rows: len({len(row) for row in rows if isinstance(row, list)}) <= 1
            if sum(map(len, self.lists)) > 4 * len(self.lists):
                yield lambda rows: len({len(row) for row in rows if isinstance(row, str)}) <= 1
        elif self.kinds == {str}:
            yield _is_balanced
            for mark, count in Counter(re.sub(r"\w", "", self.texts[0])).items():
                yield lambda text, mark=mark, count=count: text.count(mark) == count  # type: ignore[misc]
            numbers = [len(digits) for text in self.words for digits in re.findall(r"\d+", text)]
            yield lambda text: all(len(digits) <= max(numbers, default=0) for digits in re.findall(r"\d+", text))
            yield lambda text: not re.search(r"(?<![\d.])0\d", text)
        elif self.kinds == {int} and 0.5 ** len(set(self.numbers)) < _CHANCE:
            yield lambda number: number % 2 == self.numbers[0] % 2

    def _ties_by_chance(self) -> float:
        items = [item for value in self.lists for item in value]
        is_whole = bool(items) and all(type(item) is int for item in items)
        # Values that never recur, even in other cases, come from a range too wide to tell.
        recurring = sum(math.comb(count, 2) for count in Counter(map(repr, items)).values())
        chance = 1 / (max(items) - min(items) + 1) if is_whole else recurring / max(1, math.comb(len(items), 2))
        return float(chance * sum(math.comb(len(value), 2) for value in self.lists))


class Bounds:
    """What is legal as the arguments of one function."""

    def __init__(self, inputs: list[list[Any]], statement: str) -> None:
        self.slot = Slot(inputs, statement, is_record=True)
        self.slot.rules = []
        sizes = [dict(_sizes(arguments)) for arguments in inputs]
        # The least by which one size exceeds another, if that may be a rule: `k <= len(xs)`, or `index < n`.
        self.margins = {}
        for small, large in permutations(dict.fromkeys(name for size in sizes for name in size), 2):
            margins = [size[large] - size[small] for size in sizes if small in size and large in size]
            if len(margins) > 2 and min(margins) >= 0 and not small[-1] == large[-1] == "max":
                is_index = min(margins) == 1 and (large[-1] == "len" or small[-1] == "max")
                self.margins[small, large] = int(is_index)

    def doubt(self, arguments: list[Any]) -> float:
        size = dict(_sizes(arguments)) if self.margins else {}
        for (small, large), margin in self.margins.items():
            if small in size and large in size and size[large] - size[small] < margin:
                return math.inf
        return self.slot.doubt(arguments)


def is_number(value: object) -> bool:
    return type(value) in (int, float)


def entries(value: Any) -> list[tuple[Any, Any]]:
    if isinstance(value, dict):
        return list(value.items())
    return list(enumerate(value)) if isinstance(value, list) else []


def leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, (list, dict)):
        for part in value.values() if isinstance(value, dict) else value:
            if isinstance(part, (list, dict)):
                yield from leaves(part)
            else:
                yield part
    else:
        yield value


def _sizes(record: Any, path: tuple[Any, ...] = ()) -> Iterator[tuple[tuple[Any, ...], int]]:
    for key, value in entries(record):
        here = (*path, key)
        if type(value) is int:
            yield (*here, "value"), value
        elif isinstance(value, dict) and not path:
            yield from _sizes(value, here)
        elif isinstance(value, (str, list)):
            yield (*here, "len"), len(value)
            if value and isinstance(value[0], list):
                yield (*here, 0, "len"), len(value[0])
            if whole := [leaf for leaf in leaves(value) if type(leaf) is int]:
                yield (*here, "max"), max(whole)


def _holds_fields(lists: list[list[Any]]) -> bool:
    return bool(lists) and (len(lists[0]) <= _MOST_FIELDS or len(set(map(type, lists[0]))) > 1)


def _has_ties(items: list[Any]) -> bool:
    return len(set(map(repr, items))) < len(items)


def _is_rising(items: list[Any]) -> bool:
    try:
        return all(a <= b for a, b in pairwise(items))
    except TypeError:
        return False


def _is_balanced(text: str) -> bool:
    brackets, before = re.sub(r"[^][(){}]", "", text), None
    while brackets != before:
        brackets, before = re.sub(r"\(\)|\[]|{}", "", brackets), brackets
    return not brackets


def _classes(text: str) -> list[str]:
    """Letters and digits stand for their kind, between marks for the start and the end."""
    kinds = ("0" if it.isdigit() else "A" if it.isupper() else "a" if it.isalpha() else it for it in text)
    return ["start", *kinds, "end"]
