"""Writes the one result of a run."""

from __future__ import annotations

import json
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn


class Result:
    def __init__(self) -> None:
        self.written = False

    def accept(self, score: float = 100.0, **extra: Any) -> None:
        self._write(score, extra.get("details"), extra.get("message"))

    def wrong_answer(self, score: float = 0.0, message: str | None = None, **extra: Any) -> None:
        self._write(score, extra.get("details"), message)

    def runtime_error(self, message: str, **_extra: Any) -> NoReturn:
        raise RuntimeError(message)

    def system_error(self, message: str, **_extra: Any) -> NoReturn:
        raise RuntimeError(message)

    def _write(self, points: float, details: Any, message: str | None) -> None:
        if self.written:
            raise RuntimeError("a result has already been written")
        details = {} if details is None else details
        if message is not None:
            details = {**details, "message": message}
        line = json.dumps({"score": round(points * 100), "details": details}, ensure_ascii=False, separators=(",", ":"))
        self.written = True
        sys.stdout.write(f"---RESULT---\n{line}\n")
        sys.stdout.flush()


result = Result()
