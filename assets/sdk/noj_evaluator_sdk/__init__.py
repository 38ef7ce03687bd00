"""The evaluator's side of a Neuro OJ run, as caselens provides it."""

from . import llm
from .capability import register_capability
from .errors import ConnectionError, NotFoundError, RejectedError, SolutionTimeoutError, SystemError
from .logging_config import configure_logging
from .prediction import (
    PredictionBundle,
    accuracy,
    assert_id_alignment,
    emit_case_scores,
    f1_score,
    load_predictions,
    mae,
    rmse,
    roc_auc,
    values_equal,
)
from .result import Result, result
from .runner import SolutionRunner

__all__ = [
    "ConnectionError",
    "NotFoundError",
    "PredictionBundle",
    "RejectedError",
    "Result",
    "SolutionRunner",
    "SolutionTimeoutError",
    "SystemError",
    "accuracy",
    "assert_id_alignment",
    "configure_logging",
    "emit_case_scores",
    "f1_score",
    "llm",
    "load_predictions",
    "mae",
    "register_capability",
    "result",
    "rmse",
    "roc_auc",
    "values_equal",
]
