"""Writes each problem of HumanEval (OpenAI, MIT licence) as a package, and as a project for cosmic-ray.

Both get the same solution and the same cases: the calls that the problem's own test makes.
"""

import contextlib
import gzip
import importlib.resources
import io
import json
import random
import sys
from pathlib import Path

COMPARE = """import json, math
def agree(a, b):
    if isinstance(a, (list, tuple)) and isinstance(b, list):
        return len(a) == len(b) and all(map(agree, a, b))
    return a == b or (isinstance(a, float) and isinstance(b, float) and math.isclose(a, b, abs_tol=1e-6))
cases = [json.loads(line) for line in open("hidden.jsonl")]
"""
EVALUATOR = """from noj_evaluator_sdk import SolutionRunner, result
runner = SolutionRunner()
def passes(case):
    try:
        return agree(runner.call("{name}", *case["input"]), case["expected"])
    except Exception:
        return False
result.accept(100 * sum(map(passes, cases)) / len(cases))
"""
TEST = """from solution import {name}
assert all(agree({name}(*case["input"]), case["expected"]) for case in cases)
"""
# A second is ample for tests that take milliseconds, and keeps endless loops from flattering caselens.
COSMIC_RAY = """[cosmic-ray]
module-path = "solution.py"
timeout = 1.0
excluded-modules = []
test-command = "{python} -B test.py"
distributor.name = "local"
"""


def rows_of(source, test, name):
    scope, rows = {}, []
    exec(source + test, scope)

    def spy(*arguments):
        given = json.loads(json.dumps(arguments))
        answer = scope[name](*arguments)
        rows.append(json.dumps({"id": f"h{len(rows) + 1}", "input": given, "expected": answer}) + "\n")
        return answer

    random.seed(1)
    with contextlib.redirect_stdout(io.StringIO()):
        scope["check"](spy)
    return "".join(rows)


data = importlib.resources.files("human_eval") / "data" / "HumanEval.jsonl.gz"
for number, problem in enumerate(map(json.loads, gzip.decompress(data.read_bytes()).splitlines())):
    name, source = problem["entry_point"], problem["prompt"] + problem["canonical_solution"]
    shared = {"solution.py": source, "hidden.jsonl": rows_of(source, problem["test"], name)}
    own = {
        "packages": {"evaluate.py": COMPARE + EVALUATOR.format(name=name), "statement.md": problem["prompt"]},
        "cosmic-ray": {
            "test.py": COMPARE + TEST.format(name=name),
            "config.toml": COSMIC_RAY.format(python=sys.executable),
        },
    }
    for tool, files in own.items():
        folder = Path(sys.argv[1], tool, str(number))
        folder.mkdir(parents=True)
        for file, text in (shared | files).items():
            (folder / file).write_text(text, encoding="utf-8")
