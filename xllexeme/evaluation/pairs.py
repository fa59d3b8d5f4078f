"""Word-in-context benchmarks: how well each model tells pairs of one meaning from the others."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from xllexeme.common.errors import UserError
from xllexeme.datasets.examples import Pair
from xllexeme.datasets.sources import read_annotations, read_sources
from xllexeme.evaluation.systems import Model
from xllexeme.training.metrics import accuracy, area_under_curve, best_threshold


def classify_pairs(
    paths: list[Path], models: list[Model], development: Sequence[str]
) -> list[dict[str, Any]]:
    """Return a row for each path and model. Only the `development` pairs, if any, set the thresholds."""
    tuning = [pair for file in read_sources(development) for pair in file.pairs]
    thresholds = [_threshold(model, tuning) for model in models]
    rows = []
    for path in paths:
        pairs = [pair for file in read_annotations(path) for pair in file.pairs]
        if not pairs:
            raise UserError(f"{path}: holds tagged words, and no judged pairs to evaluate on")
        for model, threshold in zip(models, thresholds, strict=True):
            distances, same = _distances_and_labels(model, pairs)
            rows.append(
                {
                    "dataset": f"{path.resolve().parent.name}/{path.name}",
                    "system": model.name,
                    "pairs": len(pairs),
                    "threshold": threshold,
                    "accuracy": accuracy(distances, same, threshold),
                    "auc": area_under_curve(distances, same),
                }
            )
    return rows


def _threshold(model: Model, tuning: list[Pair]) -> float:
    if not tuning:
        return model.threshold
    distances, same = _distances_and_labels(model, tuning)
    return best_threshold(distances, same)


def _distances_and_labels(model: Model, pairs: list[Pair]) -> tuple[np.ndarray, np.ndarray]:
    distances = model.distances([(pair.first, pair.second) for pair in pairs])
    return distances, np.array([pair.same for pair in pairs])
