"""Makes random numbers the same in every trial, unless it asks for others. Hashes are fixed by `PYTHONHASHSEED`.

Each line of the package that draws on the system has a stream of its own. So a line that makes a request's id can be
given other numbers while the line that makes the cases keeps its own.
"""

from __future__ import annotations

import _random
import os
import random
import sys
import zlib
from collections.abc import Callable
from typing import Any

from . import settings

_SHARED = "random"
_NUMPY = "numpy"

#: By the line that draws from it, or the module whose shared generator it seeds.
streams: dict[str, _random.Random] = {}
_salts: dict[str, int] = {}
_usual_salt = 0
_changes_seeds = False


def replace() -> None:
    """`secrets`, `uuid4` and numpy's seeds all come from these sources."""
    seed = random.Random.seed

    def seed_repeatably(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, _stream(_line()).getrandbits(128) if a is None else _changed(a), version)

    random.Random.seed = seed_repeatably  # type: ignore[method-assign]
    vars(random).update(seed=vars(random)["_inst"].seed, _urandom=_urandom)
    vars(os).update(urandom=_urandom)


def restart(reseeding: dict[str, Any]) -> None:
    """`Reseeding` in `conditions.rs` describes the argument."""
    global _salts, _usual_salt, _changes_seeds
    _salts = {reseeding["stream"]: 1} if "stream" in reseeding else {}
    _changes_seeds = "everything" in reseeding
    _usual_salt = reseeding.get("unseeded", int(_changes_seeds))
    streams.clear()
    random.seed(_stream(_SHARED).getrandbits(128))
    if numpy := sys.modules.get("numpy.random"):
        numpy.seed(_stream(_NUMPY).getrandbits(32))
        if _changes_seeds:
            vars(numpy).update({name: _reseeded(getattr(numpy, name)) for name in ("seed", "default_rng")})


def _changed(seed: Any) -> Any:
    return zlib.crc32(repr(seed).encode()) if _changes_seeds and seed is not None else seed


def _reseeded(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def with_another_seed(seed: Any = None) -> Any:
        return function(_changed(seed))

    return with_another_seed


def _urandom(size: int) -> bytes:
    return _stream(_line()).getrandbits(8 * size).to_bytes(size, "little")


def _stream(name: str) -> _random.Random:
    if name not in streams:
        streams[name] = _random.Random(zlib.crc32(name.encode(), _salts.get(name, _usual_salt)))
    return streams[name]


def _line() -> str:
    frame = sys._getframe().f_back
    while frame and not settings.is_sdk(frame.f_code.co_filename):
        if file := settings.package_name(frame.f_code.co_filename):
            return f"{file}:{frame.f_lineno}"
        frame = frame.f_back
    return ""
