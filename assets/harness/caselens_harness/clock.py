"""Makes the clocks the same in every trial. They move when the judge says so, or the evaluator sleeps.

Libraries keep the real monotonic clock, since their timeouts wait for real threads and processes.
"""

from __future__ import annotations

import datetime
import gc
import io
import os
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

from . import settings

# Each reading takes this long, so that no duration is zero. As a power of two it adds up exactly.
_TICK = 2.0**-20
# What the monotonic clocks read at the start. Zero would be taken for "not set".
_UPTIME = 1024.0
_PEAK_MEMORY_KB = 16384

_real_sleep = time.sleep
_passed = 0.0
#: How much faster the libraries' stopwatches run, so that a control shows up what they measure.
_pace = 1
#: The judge adds a line of milliseconds for each slow reply, before it sends that reply.
_delays: io.BufferedReader | None = None


def replace() -> None:
    replaced: dict[str, Callable[..., object]] = {"time": _now, "time_ns": lambda: int(_now() * 1e9), "sleep": _sleep}
    for name in ("monotonic", "perf_counter", "process_time", "thread_time"):
        is_paced = name != "monotonic"
        replaced[name] = _stopwatch(getattr(time, name), float, is_paced)
        replaced[f"{name}_ns"] = _stopwatch(getattr(time, f"{name}_ns"), lambda seconds: int(seconds * 1e9), is_paced)
    for name in ("localtime", "gmtime", "ctime"):
        replaced[name] = _now_by_default(getattr(time, name))
    strftime = time.strftime
    replaced["strftime"] = lambda format, moment=None: strftime(format, moment or time.localtime())
    # Like the builtins, these must not become methods when a class holds them, as `logging` does.
    vars(time).update({name: staticmethod(function) for name, function in replaced.items()})
    _replace_datetime()
    if sys.platform != "win32":
        _replace_usage()


def restart(disturbance: int) -> None:
    global _passed, _delays, _pace
    _passed = 0.0
    _pace = 1 + 7 * disturbance
    _delays = open(os.path.join(settings.JUDGE, "delays"), "rb")  # noqa: SIM115


def _elapsed() -> float:
    global _passed
    _passed += _TICK
    for line in _delays or ():
        _passed += round(int(line) / 1000 / _TICK) * _TICK
    return _passed


def _now() -> float:
    return (settings.EPOCH or 0) + _elapsed()


def _caller() -> str:
    return sys._getframe(2).f_code.co_filename


def _stopwatch(real: Callable[[], float], unit: Callable[[float], float], is_paced: bool) -> Callable[[], float]:
    def read() -> float:
        if settings.package_name(_caller()):
            return unit(_UPTIME + _elapsed())
        return real() * _pace if is_paced else real()

    return read


def _now_by_default(convert: Callable[[float], object]) -> Callable[..., object]:
    return lambda seconds=None: convert(_now() if seconds is None else seconds)


def _sleep(seconds: float) -> None:
    global _passed
    caller = _caller()
    if seconds < 0 or not (settings.package_name(caller) or settings.is_sdk(caller)):
        return _real_sleep(seconds)
    _passed += round(seconds / _TICK) * _TICK
    if settings.package_name(caller) and _may_wait_for_others():
        _real_sleep(seconds)
    return None


def _may_wait_for_others() -> bool:
    if sum(not _is_sdk_reader(thread) for thread in threading.enumerate()) > 1:
        return True
    if sys.platform != "linux":
        return "subprocess" in sys.modules
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return False
    return True


def _is_sdk_reader(thread: threading.Thread) -> bool:
    target = getattr(thread, "_target", None)
    return str(getattr(target, "__module__", "")).startswith("noj_")


def _replace_datetime() -> None:
    """The class is changed in place: a subclass in its stead would break `pickle` and compiled libraries."""

    def now(cls: type[datetime.datetime], tz: datetime.tzinfo | None = None) -> datetime.datetime:
        return cls.fromtimestamp(_now(), tz)

    def utcnow(cls: type[datetime.datetime]) -> datetime.datetime:
        return now(cls, datetime.timezone.utc).replace(tzinfo=None)

    (attributes,) = gc.get_referents(vars(datetime.datetime))
    attributes.update(now=classmethod(now), utcnow=classmethod(utcnow))
    sys._clear_type_cache()


def _replace_usage() -> None:
    import resource

    def getrusage(_who: int) -> Any:
        return resource.struct_rusage((_elapsed(), 0.0, _PEAK_MEMORY_KB, *[0] * 13))

    vars(resource).update(getrusage=getrusage)
