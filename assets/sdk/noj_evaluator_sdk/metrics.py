"""Compares predictions with gold values."""

from __future__ import annotations

import math

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable
    from typing import Any


def values_equal(pred: Any, gold: Any) -> bool:
    if isinstance(pred, bool) or isinstance(gold, bool):
        return pred is gold
    try:
        return math.isclose(float(pred), float(gold), rel_tol=1e-9, abs_tol=1e-12)
    except (TypeError, ValueError, OverflowError):
        return bool(pred == gold)


def accuracy(pred: Collection[Any], gold: Collection[Any]) -> float:
    return _mean([values_equal(guess, truth) for guess, truth in _paired(pred, gold)])


def rmse(pred: Collection[Any], gold: Collection[Any]) -> float:
    return math.sqrt(_mean([(float(guess) - float(truth)) ** 2 for guess, truth in _paired(pred, gold)]))


def mae(pred: Collection[Any], gold: Collection[Any]) -> float:
    return _mean([abs(float(guess) - float(truth)) for guess, truth in _paired(pred, gold)])


def f1_score(pred: Collection[Any], gold: Collection[Any], positive: Any = 1) -> float:
    marks = [(bool(guess == positive), bool(truth == positive)) for guess, truth in _paired(pred, gold)]
    hits = marks.count((True, True))
    return 2 * hits / sum(guess + truth for guess, truth in marks) if hits else 0.0


def roc_auc(labels: Iterable[Any], scores: Iterable[Any]) -> float:
    """The chance that a positive outranks a negative, with ties as half. With one class it is 0.

    As on the platform, only the number 1 is positive: the text "1" is not. Scores that are text rank as text.
    """
    from bisect import bisect_left, bisect_right

    scored = [(score, label == 1) for score, label in _paired(list(scores), list(labels))]
    negatives = sorted(score for score, is_positive in scored if not is_positive)
    positives = [score for score, is_positive in scored if is_positive]
    half_wins = sum(bisect_left(negatives, score) + bisect_right(negatives, score) for score in positives)
    return half_wins / (2 * len(positives) * len(negatives)) if positives and negatives else 0.0


def _paired(pred: Collection[Any], gold: Collection[Any]) -> list[tuple[Any, Any]]:
    # As on the platform, this raises ValueError for a numpy array.
    if not gold:
        return []
    if len(pred) != len(gold):
        raise ValueError(f"{len(pred)} predictions for {len(gold)} gold values")
    return list(zip(pred, gold, strict=True))


def _mean(values: list[float]) -> float:
    return sum(values) / len(values) if values else 0.0
