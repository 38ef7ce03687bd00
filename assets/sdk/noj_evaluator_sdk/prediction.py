"""Reads and scores the one data file that a contestant submits to a prediction problem."""

from __future__ import annotations

import json
import os

from .metrics import accuracy, f1_score, mae, rmse, roc_auc, values_equal
from .result import result

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import Any

    Row = dict[str, Any]

__all__ = [
    "PredictionBundle",
    "accuracy",
    "assert_id_alignment",
    "emit_case_scores",
    "f1_score",
    "load_predictions",
    "mae",
    "rmse",
    "roc_auc",
    "values_equal",
]

_IDS_NAMED = 5


class PredictionBundle:
    def __init__(self, path: str, columns: list[str], rows: list[Row], ids: list[str] | None = None) -> None:
        self.path = path
        self.columns = columns
        self.rows = rows
        self.ids = [str(row.get("id", number)) for number, row in enumerate(rows)] if ids is None else ids


def load_predictions(path: str | os.PathLike[str] | None = None) -> PredictionBundle:
    file = os.fspath(path or os.environ.get("NOJ_PREDICTION_DIR", "/workspace/prediction"))
    if os.path.isdir(file):
        names = os.listdir(file)
        if len(names) != 1:
            raise ValueError(f"expected one prediction file, found {len(names)}")
        file = os.path.join(file, names[0])
    rows = [item if isinstance(item, dict) else {"value": item} for item in _read(file)]
    return PredictionBundle(file, list(dict.fromkeys(column for row in rows for column in row)), rows)


def assert_id_alignment(prediction: PredictionBundle, expected_ids: Iterable[Any]) -> None:
    from collections import Counter

    given, expected = Counter(prediction.ids), dict.fromkeys(map(str, expected_ids))
    faults = {
        "missing": [case for case in expected if case not in given],
        "unknown": [case for case in given if case not in expected],
        "repeated": [case for case, count in given.items() if count > 1],
    }
    if any(faults.values()):
        raise ValueError("; ".join(f"{fault} ids: {ids[:_IDS_NAMED]}" for fault, ids in faults.items() if ids))


def emit_case_scores(
    predictions: PredictionBundle, gold: Mapping[Any, Any], *, metric: str = "accuracy", score_scale: float = 100.0
) -> None:
    """Score the rows that were submitted. Call `assert_id_alignment` first, or one right row gets full marks."""
    if metric != "accuracy":
        raise ValueError(f"cases cannot be scored by {metric}")
    truths = {str(case): truth for case, truth in gold.items()}
    rows = zip(predictions.ids, predictions.rows, strict=True)
    marks = [(case, case in truths and values_equal(row.get("value"), truths[case])) for case, row in rows]
    cases = [{"case_id": case, "status": "Accepted" if ok else "WrongAnswer", "hidden": True} for case, ok in marks]
    share = sum(ok for _, ok in marks) / len(marks) if marks else 0.0
    result.accept(share * score_scale, details={"cases": cases})


def _read(file: str) -> list[Any]:
    kind = os.path.splitext(file)[1].lower()
    if kind in (".npy", ".npz"):
        return _read_arrays(file)
    if kind not in (".csv", ".tsv", ".txt", ".json", ".jsonl"):
        raise ValueError(f"predictions cannot be read from a {kind or 'nameless'} file")
    with open(file, encoding="utf-8-sig", newline="") as text:
        if kind == ".jsonl":
            return [json.loads(line) for line in text if line.strip()]
        if kind == ".json":
            document = json.load(text)
            if isinstance(document, dict):
                return [{"id": case, "value": value} for case, value in document.items()]
            return list(document)
        import csv

        return list(csv.DictReader(text, delimiter="\t" if kind == ".tsv" else ","))


def _read_arrays(file: str) -> list[Any]:
    try:
        import numpy
    except ImportError:
        raise ValueError("npy and npz files need numpy, which this Python lacks") from None
    loaded = numpy.load(file, allow_pickle=False)
    if isinstance(loaded, numpy.ndarray):
        return list(loaded.tolist())
    columns = {name: loaded[name].tolist() for name in loaded.files}
    if len(columns) == 1:
        return list(*columns.values())
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
