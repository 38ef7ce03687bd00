"""Sets a trial up to repeat, and then to depart from that as its conditions say. `conditions.rs` describes them."""

from __future__ import annotations

import atexit
import json
import os
import re
import sys
import zlib
from typing import Any

from . import calls, chance, clock, notes, operands, output, result, settings, statements
from .conditions import Watcher

#: The attribute that the `run-attribute` probes ask for.
_CANARY = "__qzx__"
_MAX_PATTERNS = 32

_patterns: dict[str, None] = {}
_has_run_canary = False
_ballast: list[object] = []


def prepare() -> None:
    statements.rewrites.append(Watcher)
    chance.replace()
    clock.replace()


def begin() -> None:
    conditions = json.loads(os.environ.pop("CASELENS_TRIAL"))
    chance.restart(conditions["reseeding"] or {})
    clock.restart(conditions["disturbance"])
    operands.begin(conditions["is_watched"], conditions["is_overheard"], dict(conditions["forced"]))
    result.is_described = conditions["is_watched"]
    _keep_pools_in_order()
    _disturb_memory(conditions["disturbance"])
    if conditions["plant"]:
        _plant(conditions["plant"])
    if conditions["is_watched"]:
        _watch()


def _keep_pools_in_order() -> None:
    """One worker takes the tasks in the order that they were given."""
    if module := sys.modules.get("concurrent.futures.thread"):
        start = module.ThreadPoolExecutor.__init__

        def start_with_one_worker(self: Any, *arguments: Any, **options: Any) -> None:
            start(self, *arguments, **options)
            self._max_workers = 1

        module.ThreadPoolExecutor.__init__ = start_with_one_worker


def _disturb_memory(disturbance: int) -> None:
    """Moves every later object to another address, and makes each meter of memory read otherwise."""
    if not disturbance:
        return
    _ballast.extend(b"x" * size for size in range(2, 600, 13) for _ in range(disturbance * 7))
    _ballast.extend(object() for _ in range(disturbance * 997))
    _ballast.append(b"x" * (disturbance << 19))
    if tracemalloc := sys.modules.get("tracemalloc"):
        measure = tracemalloc.get_traced_memory
        vars(tracemalloc).update(
            get_traced_memory=lambda: tuple((size + (1 << 20)) * (1 + disturbance) for size in measure())
        )


def _plant(plant: dict[str, Any]) -> None:
    """Writes a leak, to show that one would be found in this evaluator's output."""
    if "calls" in plant:
        calls.listeners.append(lambda arguments: output.write_planted(str(zlib.crc32(repr(arguments).encode()) % 997)))
    else:
        output.planted_in.update([plant["file"]])


def _watch() -> None:
    compile_pattern = vars(re)["_compile"]

    def notice_pattern(pattern: object, flags: int) -> object:
        is_own = isinstance(pattern, str) and settings.package_name(sys._getframe(2).f_code.co_filename)
        if is_own and len(_patterns) < _MAX_PATTERNS:
            _patterns[str(pattern).encode(errors="replace").decode()] = None
        return compile_pattern(pattern, flags)

    vars(re).update(_compile=notice_pattern)
    sys.addaudithook(_notice_canary)
    atexit.register(_send_log)


def _notice_canary(event: str, arguments: tuple[Any, ...]) -> None:
    global _has_run_canary
    if event == "exec" and _CANARY in getattr(arguments[0], "co_names", ()):
        _has_run_canary = True


def _send_log() -> None:
    streams = [name for name in chance.streams if name]
    seen = {"patterns": list(_patterns), "streams": streams, "has_run_canary": _has_run_canary}
    notes.send("watched", operands.log() | seen)
