"""Brings the harness into a Python that an unusual command starts, such as a shell script."""

import os
import sys

_HARNESS = os.path.dirname(os.path.dirname(__file__))
_START = os.path.join(_HARNESS, "start.py")


def _enter() -> None:
    if sys.argv[0].endswith(".py") and os.name == "posix":
        # Only a script that the harness compiles itself can be traced.
        options = sys.orig_argv[1 : -len(sys.argv)]
        os.execv(sys.executable, [sys.executable, *options, _START, "once", *sys.argv])
    sys.path.append(_HARNESS)
    from caselens_harness import script

    script.watch()
    script.begin()


if "CASELENS_SETTINGS" in os.environ and sys.argv[0] != _START:
    _enter()
