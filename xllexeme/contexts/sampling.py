"""The sample of a word in a period: its usages of lowest priority, found without gathering them all.

A priority's level is its number of leading zero bits, so each level holds half as many usages as the one
before. Counts by level add up across partitions and give the exact level from which the sample is drawn.
Partitions then pass on only the usages at or past that level: about one and a half samples per word.
"""

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import run_lengths, run_starts, sort_by
from xllexeme.common.hashing import hash_text, mix

LEVELS = 64


def priorities(wordings: np.ndarray, seed: int) -> np.ndarray:
    """Return a random but repeatable number for each wording. The lowest are sampled first."""
    return mix(wordings, hash_text("priority", seed))


def levels(priority: np.ndarray) -> np.ndarray:
    """Return the number of leading zero bits of each priority."""
    # 53 bits are what a float holds exactly.
    return 53 - np.frexp((priority >> np.uint64(11)).astype(np.float64))[1]


def count_by_level(names: pa.Array, codes: np.ndarray, periods: np.ndarray, level: np.ndarray) -> pa.Table:
    """Return rows of word, period, level and count, from one entry per usage."""
    period_count = int(periods.max(initial=0)) + 1
    # Word, period and level are packed into one number, so that one sort counts them.
    packed = (codes.astype(np.int64) * period_count + periods) * LEVELS + level
    keys, counts = np.unique(packed, return_counts=True)
    cells = keys // LEVELS
    return pa.table(
        {
            "word": names.take(cells // period_count),
            "period": (cells % period_count).astype(np.int16),
            "level": (keys % LEVELS).astype(np.int8),
            "count": counts,
        }
    )


def cutoffs(counts: pa.Table, size: int) -> pa.Table:
    """Return rows of word, period, count and the highest level that leaves `size` usages."""
    summed = counts.group_by(["word", "period", "level"]).aggregate([("count", "sum")])
    summed = summed.sort_by([("word", "ascending"), ("period", "ascending"), ("level", "descending")])
    starts = run_starts(summed["word"], summed["period"])
    count = summed["count_sum"].to_numpy()
    before = np.cumsum(count) - count
    at_higher_levels = before - np.repeat(before[starts], run_lengths(starts, len(count)))
    needed = at_higher_levels < size
    level = np.minimum.reduceat(np.where(needed, summed["level"].to_numpy(), LEVELS), starts)
    cells = summed.select(["word", "period"]).take(starts)
    return cells.append_column("count", [np.add.reduceat(count, starts)]).append_column("level", [level])


def draw(candidates: pa.Table, size: int) -> pa.Table:
    """Return the first `size` usages of each word and period, by priority and offset, with their `rank`."""
    ordered = sort_by(candidates, "word", "period", "priority", "start")
    starts = run_starts(ordered["word"], ordered["period"])
    rank = np.arange(len(ordered)) - np.repeat(starts, run_lengths(starts, len(ordered)))
    return ordered.append_column("rank", [rank.astype(np.int32)]).filter(rank < size)


def repeats(sentences: pa.Table) -> pa.Table:
    """Return, of the sentences with one wording in a period, all but that of the lowest date and id."""
    keys = mix(sentences["wording"].to_numpy(), sentences["period"].to_numpy())
    _, inverse, counts = np.unique(keys, return_inverse=True, return_counts=True)
    order = ("wording", "period", "year", "date", "id", "document", "file", "offset")
    repeated = sort_by(sentences.filter(counts[inverse] > 1), *order)
    later = np.ones(len(repeated), bool)
    later[run_starts(repeated["wording"], repeated["period"])] = False
    return repeated.filter(later)
