"""Reads a job on stdin, and writes a line of JSON for each step and one for the outcome."""

from __future__ import annotations

import json
import math
import os
import sys
import time
import tokenize
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from .bounds import Bounds, leaves
from .inputs import Editor, in_statement
from .mistakes import Mutant, mutants
from .replay import FAILED, Loaded, Overrun, is_same, time_limit

# The search for inputs is bounded by counts and not by time, so that it repeats.
_EDITS = 2000
_STEPS = 400_000
_STEPS_A_CALL = 10_000
_BYTES = 400_000
# A mutant hangs if it takes this many times as long as the solution, and a moment more.
_SLOWDOWN, _MOMENT = 10, 0.05

_text = json.JSONEncoder(ensure_ascii=False).encode


@dataclass
class Call:
    function: str
    arguments: str
    reply: Any
    # How unlike the existing inputs it is. A sample's is below 0.
    doubt: float = -1


class Search:
    def __init__(self, job: dict[str, Any]) -> None:
        self.path, self.statement = os.path.abspath(job["entry"]), job["statement"]
        with tokenize.open(self.path) as file:
            self.source = file.read()
        calls = [(Call(it["function"], it["arguments"], json.loads(it["reply"])), it["hidden"]) for it in job["calls"]]
        self.calls = [call for call, _ in calls]
        self.hidden = [call for call, is_hidden in calls if is_hidden]
        self.samples = [call for call, is_hidden in calls if not is_hidden]
        self.seconds = 0.0

    def obstacle(self) -> str | None:
        started = time.process_time()
        if not self._repeats(self.source, self.calls):
            return "unrepeatable"
        self.seconds = time.process_time() - started
        return None if self._repeats(self.source, self.calls[::-1]) else "state"

    def survives(self, mutant: Mutant) -> bool:
        with suppress(Overrun, Exception, SystemExit), time_limit(_MOMENT + _SLOWDOWN * self.seconds):
            return self._repeats(mutant.source, self.hidden)
        return False

    def new_calls(self) -> list[Call]:
        """The likeliest to be legal first, and then the shortest. The solution has a reply to each."""
        started = time.process_time()
        solution = Loaded(self.source, self.path)
        functions = sorted({call.function for call in self.hidden})
        made = [call for function in functions for call in self._new_calls(solution, function, len(functions))]
        self.seconds += time.process_time() - started
        return sorted(self.samples + made, key=lambda call: (call.doubt, len(call.arguments)))

    def witnesses(self, mutant: Mutant, calls: list[Call]) -> list[int]:
        """The calls that show the mistake, of those that are likeliest to be legal."""
        found: list[int] = []
        at = 0
        try:
            with time_limit(_MOMENT + self.seconds * 2):
                loaded = Loaded(mutant.source, self.path)
                for at, call in enumerate(calls):
                    if found and call.doubt > calls[found[0]].doubt:
                        break
                    if not is_same(loaded.reply(call.function, call.arguments), call.reply):
                        found.append(at)
        except Overrun:
            return found or ([at] if calls and self._hangs(mutant, calls[at]) else [])
        return found

    def only_reorders(self, mutant: Mutant, call: Call) -> bool:
        reply = Loaded(mutant.source, self.path).reply_within(_STEPS_A_CALL, call.function, call.arguments)
        return Counter(map(repr, leaves(reply))) == Counter(map(repr, leaves(call.reply)))

    def _hangs(self, mutant: Mutant, call: Call) -> bool:
        loaded = Loaded(mutant.source, self.path)
        return loaded.reply_within(_STEPS, call.function, call.arguments) is FAILED

    def _repeats(self, source: str, calls: list[Call]) -> bool:
        loaded = Loaded(source, self.path)
        return all(is_same(loaded.reply(call.function, call.arguments), call.reply) for call in calls)

    def _new_calls(self, solution: Loaded, function: str, share: int) -> Iterator[Call]:
        known = [json.loads(call.arguments) for call in self.calls if call.function == function]
        shown = [it for it in in_statement(function, self.statement) if len(it) == len(known[0])]
        alike = [it for it in known + shown if len(it) == len(known[0])]
        bounds, editor = Bounds(alike, self.statement), Editor(self.source)
        # Small inputs are quick to try, and easy to check.
        seeds = sorted(alike, key=lambda it: len(_text(it)))[:100]
        seen, size, steps = set(map(_text, known)), 0, solution.steps + _STEPS // share
        for attempt in range(_EDITS // share):
            is_shown = attempt < len(shown)
            arguments = shown[attempt] if is_shown else editor.edited(editor.choose(seeds), bounds.slot)
            text = _text(arguments)
            size += len(text)
            if (size > _BYTES and attempt > _EDITS // 10) or solution.steps > steps:
                return
            if text in seen:
                continue
            seen.add(text)
            doubt = -1 if is_shown else bounds.doubt(arguments)
            reply = FAILED if doubt == math.inf else solution.reply_within(_STEPS_A_CALL, function, text)
            if reply is not FAILED and (reply is not None or any(call.reply is None for call in self.calls)):
                seeds.append(arguments)
                yield Call(function, text, reply, doubt)


def _fewest_cases(search: Search, shown: list[tuple[Mutant, list[int]]], calls: list[Call]) -> Iterator[dict[str, Any]]:
    """Takes the call that catches most, until all are caught."""
    while counts := Counter(at for _, witnesses in shown for at in witnesses):
        best = min(counts, key=lambda at: (-counts[at], at))
        call = calls[best]
        yield {
            "function": call.function,
            "arguments": [_text(argument) for argument in json.loads(call.arguments)],
            "answer": _text(call.reply),
            "mutants": [
                {**vars(mutant), "only_reorders": search.only_reorders(mutant, call)}
                for mutant, witnesses in shown
                if best in witnesses
            ],
        }
        shown = [(mutant, witnesses) for mutant, witnesses in shown if best not in witnesses]


def run(job: dict[str, Any], tell: Callable[[object], None]) -> None:
    sys.path.insert(0, os.path.dirname(os.path.abspath(job["entry"])))
    search = Search(job)
    if obstacle := search.obstacle():
        return tell({"found": {"unfit": obstacle}})
    everyone = mutants(search.source, any(isinstance(call.reply, list) for call in search.hidden))
    calls: list[Call] | None = None
    shown = []
    for position, mutant in enumerate(everyone):
        tell({"trying": [position, len(everyone)]})
        if position in job["fatal"] or not search.survives(mutant):
            continue
        if calls is None:
            tell({})
            calls = search.new_calls()
            tell({"trying": [position, len(everyone)]})
        shown.append((mutant, search.witnesses(mutant, calls)))
    cases = list(_fewest_cases(search, shown, calls or []))
    tell({"found": {"done": {"mutants": len(everyone), "survivors": len(shown), "cases": cases}}})


def main() -> None:
    job = json.load(sys.stdin)
    with open(os.dup(1), "w", buffering=1) as channel:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        run(job, lambda step: print(json.dumps(step), file=channel))


main()
