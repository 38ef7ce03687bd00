"""Reads a job on stdin, and writes a line of JSON for each step and one for what was found."""

from __future__ import annotations

import json
import os
import sys

from .search import Search


def main() -> None:
    job = json.load(sys.stdin)
    sys.path.insert(0, os.path.dirname(os.path.abspath(job["entry"])))
    with open(os.dup(1), "w", buffering=1) as channel:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)

        def tell(**step: object) -> None:
            print(json.dumps(step), file=channel)

        tell(found=Search(job, tell).run())


main()
