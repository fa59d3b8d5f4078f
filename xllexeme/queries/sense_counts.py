"""How common each of a word's senses is in each period."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from xllexeme.queries.any_word import Sample
from xllexeme.scoring.words import Word


def described_senses(
    sample: Sample, counts: Mapping[str, int], sizes: Mapping[str, int]
) -> list[dict[str, Any]]:
    """Return each sense's id and name, and by period its share of the sample and its frequency.

    `counts` has the word's usages in each period, and `sizes` every period's running words. A frequency rests
    on all the usages that have a sense, which may be many more than the sample has.
    """
    shown = sample.shown
    in_sample = sense_counts(sample.word, sample.numbers, len(sample.ids))
    in_all = sense_counts(shown.word, np.searchsorted(sample.ids, shown.senses), len(sample.ids))
    shares = {period: (held / held.sum()).tolist() for period, held in in_sample.items()}
    parts = {period: held / sample.drawn[period] for period, held in in_all.items()}
    rates = {
        period: _per_million(parts.get(period), counts.get(period, 0), size, len(sample.ids))
        for period, size in sizes.items()
    }
    return [
        {
            "sense": sense,
            "name": shown.names.get(sense),
            "dismissed": sense in shown.dismissed,
            "shares": [shares[period][number] if period in shares else None for period in sizes],
            "per_million": [rates[period][number] for period in sizes],
        }
        for number, sense in enumerate(sample.ids.tolist())
    ]


def sense_counts(word: Word, numbers: np.ndarray, senses: int) -> dict[str, np.ndarray]:
    """Count, for each period that has usages, those of each of so many senses."""
    counts = np.bincount(word.change.periods * senses + numbers, minlength=len(word.held) * senses)
    return dict(zip(word.held, counts.reshape(-1, senses), strict=True))


def _per_million(parts: np.ndarray | None, count: int, size: int, senses: int) -> list[float | None]:
    if not size or (count and parts is None):
        return [None] * senses
    if parts is None:
        return [0.0] * senses
    return (parts * count * 1e6 / size).tolist()
