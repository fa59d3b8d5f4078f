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
    return mix(wordings, hash_text("priority", seed))


def levels(priority: np.ndarray) -> np.ndarray:
    # 53 bits are what a float holds exactly.
    return 53 - np.frexp((priority >> np.uint64(11)).astype(np.float64))[1]


def count_by_level(names: pa.Array, codes: np.ndarray, periods: np.ndarray, level: np.ndarray) -> pa.Table:
    """Rows of word, period, level and count, from one entry per usage."""
    span = int(periods.max(initial=0)) + 1
    keys, counts = np.unique((codes.astype(np.int64) * span + periods) * LEVELS + level, return_counts=True)
    cells = keys // LEVELS
    columns = {"period": (cells % span).astype(np.int16), "level": (keys % LEVELS).astype(np.int8)}
    return pa.table({"word": names.take(cells // span), **columns, "count": counts})


def cutoffs(counts: pa.Table, size: int) -> pa.Table:
    """Rows of word, period, count and the highest level that leaves `size` usages."""
    summed = counts.group_by(["word", "period", "level"]).aggregate([("count", "sum")])
    summed = summed.sort_by([("word", "ascending"), ("period", "ascending"), ("level", "descending")])
    starts, count = run_starts(summed["word"], summed["period"]), summed["count_sum"].to_numpy()
    before = np.cumsum(count) - count
    needed = before - np.repeat(before[starts], run_lengths(starts, len(count))) < size
    level = np.minimum.reduceat(np.where(needed, summed["level"].to_numpy(), LEVELS), starts)
    cells = summed.select(["word", "period"]).take(starts)
    return cells.append_column("count", [np.add.reduceat(count, starts)]).append_column("level", [level])


def draw(candidates: pa.Table, size: int) -> pa.Table:
    """The first `size` usages of each word and period, by priority and then offset, with their `rank`."""
    ordered = sort_by(candidates, "word", "period", "priority", "start")
    starts = run_starts(ordered["word"], ordered["period"])
    rank = np.arange(len(ordered)) - np.repeat(starts, run_lengths(starts, len(ordered)))
    return ordered.append_column("rank", [rank.astype(np.int32)]).filter(rank < size)


def repeats(sentences: pa.Table) -> pa.Table:
    """Of the sentences with one wording in a period, all but that of the lowest date and id."""
    keys = mix(sentences["wording"].to_numpy(), sentences["period"].to_numpy())
    _, inverse, counts = np.unique(keys, return_inverse=True, return_counts=True)
    order = ("wording", "period", "year", "date", "id", "document", "file", "offset")
    shared = sort_by(sentences.filter(counts[inverse] > 1), *order)
    later = np.ones(len(shared), bool)
    later[run_starts(shared["wording"], shared["period"])] = False
    return shared.filter(later)
