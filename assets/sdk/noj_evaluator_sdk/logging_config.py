"""Sends log records to stderr. `print` still goes to stdout."""

import sys

_INFO = 20


def configure_logging(level: int = _INFO) -> None:
    import logging

    logging.basicConfig(level=level, stream=sys.stderr, format="%(levelname)s %(name)s: %(message)s", force=True)
