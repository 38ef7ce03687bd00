"""What the judge says about this run, and where things are."""

from __future__ import annotations

import json
import os

# Taken out of the environment, so that the evaluator's own child processes are left alone.
_given = json.loads(os.environ.pop("CASELENS_SETTINGS"))

#: The folder that stands for `/` when there is no sandbox.
ROOT: str = _given["root"]
CASES: int = _given["cases"]
#: When the clocks of a trial start. A real run has none.
EPOCH: int | None = _given["epoch"]
HAS_GATEWAY: bool = _given["has_gateway"]

WORKSPACE = os.path.join(ROOT or "/", "workspace")
SCRATCH = os.path.join(ROOT or "/", "tmp")
#: The judge writes here, and the evaluator can only read.
JUDGE = os.path.join(ROOT or "/", "judge")
HARNESS = os.path.dirname(os.path.dirname(__file__))

_names: dict[str, str] = {}


def package_name(path: str) -> str:
    """The name in the package of a file of code, or nothing if it lies elsewhere."""
    if path not in _names:
        _names[path] = "" if path.startswith("<") else name_in_workspace(os.path.join(WORKSPACE, path))
    return _names[path]


def name_in_workspace(absolute: str) -> str:
    before, _, name = os.path.normpath(absolute).partition(WORKSPACE + os.sep)
    return "" if before else name.replace(os.sep, "/")


def is_sdk(path: str) -> bool:
    return f"{os.sep}noj_evaluator_sdk{os.sep}" in path
