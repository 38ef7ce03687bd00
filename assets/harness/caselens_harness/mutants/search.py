"""Finds the mutants that survive the hidden calls, and the fewest new calls that show them."""

from __future__ import annotations

import json
import math
import os
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib.util import decode_source
from itertools import islice

from .bounds import Bounds, leaves
from .inputs import Editor, in_statement
from .mistakes import Mutant, mutants
from .replay import FAILED, Call, Loaded, Overrun, as_sent, text_of, time_limit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Shown = list[tuple[Mutant, list[int]]]

# The search is bounded by counts and not by time, so that it repeats. Most mistakes show in the first round of edits.
_ROUNDS = (400, 1100)
_STEPS, _STEPS_A_CALL = 400_000, 10_000
_BYTES = 2_000_000
# Small inputs are quick to try, and easy to check.
_SEEDS = 100
# A mutant hangs if it takes this many times as long as the solution, and a moment more.
_SLOWDOWN, _MOMENT = 10, 0.05


class Search:
    def __init__(self, job: dict[str, Any], tell: Callable[..., None]) -> None:
        self.tell = tell
        self.path, self.statement = os.path.abspath(job["entry"]), job["statement"]
        # The mutants that took an earlier process down.
        self.fatal = job["fatal"]
        with open(self.path, "rb") as file:
            self.source = decode_source(file.read())
        self.calls = [Call(it["function"], json.loads(it["arguments"]), json.loads(it["reply"])) for it in job["calls"]]
        self.hidden = [call for call, it in zip(self.calls, job["calls"], strict=True) if it["hidden"]]
        self.seconds = 0.0
        self.mutants: list[Mutant] = []

    def run(self) -> dict[str, Any]:
        started = time.process_time()
        if not self._repeats(self.source, self.calls):
            return {"unfit": "unrepeatable"}
        self.seconds = time.process_time() - started
        if not self._repeats(self.source, self.calls[::-1]):
            return {"unfit": "state"}
        self.mutants = mutants(self.source, any(isinstance(call.reply, list) for call in self.hidden))
        survivors = [mutant for mutant in self._in_turn(self.mutants) if self._survives(mutant)]
        return {"done": {"mutants": len(self.mutants), "survivors": len(survivors), "cases": [*self._cases(survivors)]}}

    def _in_turn(self, wanted: list[Mutant]) -> Iterator[Mutant]:
        for position, mutant in enumerate(self.mutants):
            if mutant in wanted and position not in self.fatal:
                self.tell(trying=[position, len(self.mutants)])
                yield mutant
        self.tell()

    def _repeats(self, source: str, calls: list[Call]) -> bool:
        loaded = Loaded(source, self.path)
        return all(call.is_answered_by(loaded.reply(call)) for call in calls)

    def _survives(self, mutant: Mutant) -> bool:
        with suppress(Overrun, Exception, SystemExit), time_limit(_MOMENT + _SLOWDOWN * self.seconds):
            return self._repeats(mutant.source, self.hidden)
        return False

    def _cases(self, survivors: list[Mutant]) -> Iterator[dict[str, Any]]:
        solution = Loaded(self.source, self.path)
        functions = sorted({call.function for call in self.hidden})
        streams = [self._attempts(solution, function) for function in functions]
        hidden = set(self.hidden)
        samples = [call for call in self.calls if call not in hidden]
        for edits in _ROUNDS:
            if not survivors:
                return
            started = time.process_time()
            made = [call for stream in streams for call in islice(stream, edits // len(streams)) if call]
            self.seconds += time.process_time() - started
            calls = sorted(samples + made, key=lambda call: (call.doubt, call.size))
            shown = [(mutant, self._witnesses(mutant, calls)) for mutant in self._in_turn(survivors)]
            yield from self._fewest(shown, calls)
            survivors = [mutant for mutant, witnesses in shown if not witnesses]

    def _attempts(self, solution: Loaded, function: str) -> Iterator[Call | None]:
        """One for each edit: the call, if it is new and legal."""
        known = [call.arguments() for call in self.calls if call.function == function]
        shown = [it for it in in_statement(function, self.statement) if len(it) == len(known[0])]
        alike = [it for it in known + shown if len(it) == len(known[0])]
        bounds, editor = Bounds(alike, self.statement), Editor(self.source)
        seeds = sorted(alike, key=lambda it: len(repr(it)))[:_SEEDS]
        may_be_none = any(call.reply is None for call in self.calls)
        seen, size = set(map(repr, known)), 0
        while size < _BYTES and solution.steps < _STEPS:
            is_shown = bool(shown)
            arguments = shown.pop() if is_shown else editor.edited(editor.choose(seeds), bounds.slot)
            text = repr(arguments)
            size += len(text)
            doubt = math.inf if text in seen else -1 if is_shown else bounds.doubt(arguments)
            seen.add(text)
            call = Call(function, arguments, FAILED, doubt)
            if doubt < math.inf:
                call.reply = as_sent(solution.reply_within(_STEPS_A_CALL, call))
            is_legal = call.reply is not FAILED and (may_be_none or call.reply is not None)
            if is_legal:
                seeds.append(arguments)
            yield call if is_legal else None

    def _witnesses(self, mutant: Mutant, calls: list[Call]) -> list[int]:
        """The calls that show the mistake, of those that are likeliest to be legal."""
        found: list[int] = []
        at = 0
        try:
            with time_limit(_MOMENT + 2 * self.seconds):
                loaded = Loaded(mutant.source, self.path)
                for at, call in enumerate(calls):
                    if found and call.doubt > calls[found[0]].doubt:
                        break
                    if not call.is_answered_by(loaded.reply(call)):
                        found.append(at)
        except Overrun:
            if calls and not found and Loaded(mutant.source, self.path).reply_within(_STEPS, calls[at]) is FAILED:
                return [at]
        return found

    def _fewest(self, shown: Shown, calls: list[Call]) -> Iterator[dict[str, Any]]:
        """Takes the call that catches most, until all are caught."""
        while counts := Counter(at for _, witnesses in shown for at in witnesses):
            best = min(counts, key=lambda at: (-counts[at], at))
            call = calls[best]
            yield {
                "function": call.function,
                "arguments": [text_of(argument) for argument in call.arguments()],
                "answer": text_of(call.reply),
                "mutants": [
                    {**vars(mutant), "only_reorders": self._only_reorders(mutant, call)}
                    for mutant, witnesses in shown
                    if best in witnesses
                ],
            }
            shown = [(mutant, witnesses) for mutant, witnesses in shown if best not in witnesses]

    def _only_reorders(self, mutant: Mutant, call: Call) -> bool:
        reply = as_sent(Loaded(mutant.source, self.path).reply_within(_STEPS_A_CALL, call))
        return Counter(map(repr, leaves(reply))) == Counter(map(repr, leaves(call.reply)))
