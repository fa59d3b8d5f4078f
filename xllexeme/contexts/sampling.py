"""The sample of a word in a period: its usages of lowest priority, found without gathering them all.

Priorities are spread evenly, so a word's count says under which limit enough of its usages will lie. Only
those are gathered, and the few samples that come out short are drawn again under a wider limit.
"""

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import run_lengths, run_starts, sort_by
from xllexeme.common.hashing import hash_text, mix

# The highest priority there is.
NO_LIMIT = (1 << 63) - 1
# A limit lets through the sample and so many standard deviations more.
_SPARE_DEVIATIONS = 5


def priorities(wordings: np.ndarray, seed: int) -> np.ndarray:
    """Return a random but repeatable number for each wording. The lowest are sampled first."""
    return (mix(wordings, hash_text("priority", seed)) >> np.uint64(1)).view(np.int64)


def levels(priority: np.ndarray) -> np.ndarray:
    """Return the number of leading zero bits of each priority. Each level is half as likely as the last."""
    # 53 bits are what a float holds exactly.
    return (53 - np.frexp((priority >> 10).astype(np.float64))[1]).astype(np.int8)


def limits(counts: np.ndarray, size: int | np.ndarray, widening: int = 1) -> np.ndarray:
    """Return for each count of usages a priority under which a sample of this size is likely to lie."""
    shares = widening * (size + _SPARE_DEVIATIONS * size**0.5) / counts
    found = np.full(len(counts), NO_LIMIT)
    found[shares < 1] = shares[shares < 1] * NO_LIMIT
    return found


def draw(candidates: pa.Table, size: int | np.ndarray) -> pa.Table:
    """Return the first `size` usages of each word and period, by priority and offset, with their `rank`.

    The size is one for all, or that of each candidate's cell. A usage that is given twice counts once.
    """
    order = ("word", "period", "priority", "start")
    ordered = sort_by(candidates.select(order).append_column("row", [np.arange(len(candidates))]), *order)
    ordered = ordered.take(run_starts(*(ordered[name] for name in order)))
    starts = run_starts(ordered["word"], ordered["period"])
    rank = np.arange(len(ordered)) - np.repeat(starts, run_lengths(starts, len(ordered)))
    rows = ordered["row"].to_numpy()
    is_drawn = rank < np.broadcast_to(size, len(candidates))[rows]
    return candidates.take(rows[is_drawn]).append_column("rank", [rank[is_drawn].astype(np.int32)])
