"""An evaluator with three leaks, to find and fix. The statement holds a fourth."""

import json
import time
from pathlib import Path

from noj_evaluator_sdk import SolutionRunner, result

runner = SolutionRunner()
cases: list[dict[str, object]] = []
marks: list[bool] = []
summary = "all hidden cases passed"

for side in ("visible", "hidden"):
    for line in Path(f"{side}.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        title, wanted = row["input"], row["expected"]
        if not wanted:
            print("a case has no answer:", row)
        started = time.perf_counter()
        try:
            slug = runner.call("slugify", title)
            status = "Accepted" if slug == wanted else "WrongAnswer"
        except Exception:
            slug, status = None, "RuntimeError"
        case = {"case_id": row["id"], "status": status}
        case.update(hidden=side == "hidden", visibility=side)
        case["time_ms"] = round((time.perf_counter() - started) * 1000)
        if side == "visible":
            case.update(input=title, expected_output=wanted, actual_output=str(slug))
        else:
            marks.append(status == "Accepted")
            if status != "Accepted":
                case["expected_output"] = wanted
                summary = f"last failure: {title}"
                print(row["id"], "needs", len(wanted), "characters")
        cases.append(case)

details = {"summary": summary, "cases": cases}
result.accept(100 * sum(marks) / len(marks), details=details)
