"""Reads and scores the one data file that a contestant submits to a prediction problem.

It is no kinder than the platform's, or a file would score here and not there.
"""

from __future__ import annotations

import io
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
        file = _only_file_in(file)
    extension = os.path.splitext(file)[1].lower()
    if extension not in _READERS:
        raise ValueError(f"predictions cannot be read from a {extension or 'nameless'} file")
    rows = _READERS[extension](file)
    # As on the platform, a bare value where a row should be raises AttributeError.
    columns = dict.fromkeys(column for row in rows for column in row.keys())  # noqa: SIM118
    return PredictionBundle(file, list(columns), rows)


def assert_id_alignment(prediction: PredictionBundle, expected_ids: Iterable[Any]) -> None:
    from collections import Counter

    given = Counter(prediction.ids)
    expected = dict.fromkeys(map(str, expected_ids))
    faults = {
        "missing": [case for case in expected if case not in given],
        "unknown": [case for case in given if case not in expected],
        "repeated": [case for case, count in given.items() if count > 1],
    }
    if any(faults.values()):
        raise ValueError("; ".join(f"{fault} ids: {ids[:_IDS_NAMED]}" for fault, ids in faults.items() if ids))


def emit_case_scores(
    predictions: PredictionBundle,
    gold: Mapping[Any, Any],
    *,
    metric: str = "accuracy",
    score_scale: float = 100.0,
    on_missing: str = "error",
) -> None:
    """Write the result. With `on_missing="skip"` only the rows that were sent count, so one can earn full marks.

    Ids are text, and the keys of `gold` are not turned into text to meet them.
    """
    if metric != "accuracy":
        raise ValueError(f"cases cannot be scored by {metric}")
    rows = list(zip(predictions.ids, predictions.rows, strict=True))
    if on_missing == "skip":
        rows = [(case, row) for case, row in rows if case in gold]
    else:
        assert_id_alignment(predictions, gold)
    marks = [(case, case in gold and values_equal(row.get("value"), gold[case])) for case, row in rows]
    cases = [{"case_id": case, "status": "Accepted" if ok else "WrongAnswer", "hidden": True} for case, ok in marks]
    share = sum(ok for _, ok in marks) / len(marks) if marks else 0.0
    result.accept(share * score_scale, details={"cases": cases})


def _only_file_in(folder: str) -> str:
    names = os.listdir(folder)
    if len(names) != 1:
        raise ValueError(f"expected one prediction file, found {len(names)}")
    return os.path.join(folder, names[0])


def _text_of(file: str) -> io.StringIO:
    # A byte-order mark stays, as part of the first column's name.
    with open(file, encoding="utf-8", newline="") as stream:
        text = stream.read()
    if "\0" in text:
        raise ValueError("the predictions hold a NUL byte")
    return io.StringIO(text, newline="")


def _read_table(file: str) -> list[Row]:
    import csv

    return list(csv.DictReader(_text_of(file), delimiter="\t" if file.lower().endswith(".tsv") else ","))


def _read_json(file: str) -> list[Row]:
    document = json.load(_text_of(file))
    return document if isinstance(document, list) else [document]


def _read_json_lines(file: str) -> list[Row]:
    return [json.loads(line) for line in _text_of(file) if line.strip()]


def _read_arrays(file: str) -> list[Row]:
    try:
        import numpy
    except ImportError:
        raise ValueError("npy and npz files need numpy, which this Python lacks") from None
    loaded = numpy.load(file, allow_pickle=False)
    arrays = {"value": loaded} if isinstance(loaded, numpy.ndarray) else loaded
    columns = {name: array.tolist() for name, array in arrays.items()}
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


_READERS = {
    ".csv": _read_table,
    ".tsv": _read_table,
    ".txt": _read_table,
    ".json": _read_json,
    ".jsonl": _read_json_lines,
    ".npy": _read_arrays,
    ".npz": _read_arrays,
}
