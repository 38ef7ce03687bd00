"""An evaluator with two leaks, to find and fix. The statement holds a third."""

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
        started = time.perf_counter()
        try:
            slug = runner.call("slugify", row["input"])
            status = "Accepted" if slug == row["expected"] else "WrongAnswer"
        except Exception:
            slug, status = None, "RuntimeError"
        case = {"case_id": row["id"], "status": status, "hidden": side == "hidden", "visibility": side}
        case["time_ms"] = round((time.perf_counter() - started) * 1000)
        if side == "visible":
            case.update(input=row["input"], expected_output=row["expected"], actual_output=str(slug))
        else:
            marks.append(status == "Accepted")
            if status != "Accepted":
                case["expected_output"] = row["expected"]
                summary = f"last failure: {row['input']}"
        cases.append(case)

result.accept(100 * sum(marks) / len(marks), details={"summary": summary, "cases": cases})
