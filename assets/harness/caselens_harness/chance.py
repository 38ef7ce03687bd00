"""Makes random numbers the same in every trial. Hashes are fixed by `PYTHONHASHSEED`."""

from __future__ import annotations

import os
import random
import sys
from typing import Any

_entropy = random.Random(0)


def replace() -> None:
    """`secrets`, `uuid4` and numpy's seeds all come from these sources."""
    seed = random.Random.seed

    def seed_repeatably(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, _entropy.getrandbits(128) if a is None else a, version)

    random.Random.seed = seed_repeatably  # type: ignore[method-assign]
    vars(random).update(seed=vars(random)["_inst"].seed, _urandom=_entropy.randbytes)
    vars(os).update(urandom=_entropy.randbytes)


def restart() -> None:
    _entropy.seed(0)
    random.seed()
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(0)
