"""A word's core: the usages in which its senses are sought, which are few however many periods it has."""

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import positions_in, run_lengths, run_starts, with_column
from xllexeme.store.manifest import Manifest

# The search takes time with the square of its usages.
_MOST_USAGES = 1600
# The newest period may have this share of them, since that is where a nightly run finds its news.
_NEWEST_SHARE = 0.375
# With fewer usages in all earlier periods, a sense is judged by its frequency in the text.
_RARE_BEFORE = 50
# Odds are rounded up to such steps of their logarithm, so that a night's few documents seldom change them.
_ODDS_STEP = 0.25


def core_samples(samples: pa.Table) -> pa.Table:
    """Return some words' sorted samples with the depths of their cores."""
    depths = samples["depth"].to_numpy().copy()
    starts = run_starts(samples["word"])
    if not len(starts):
        return samples
    stops = np.append(starts[1:], len(samples))
    for word in np.flatnonzero(np.add.reduceat(depths, starts) > _MOST_USAGES):
        cells = depths[starts[word] : stops[word]]
        newest = min(cells[-1], int(_NEWEST_SHARE * _MOST_USAGES))
        cells[:-1] = _evenly_cut(cells[:-1], _MOST_USAGES - newest)
        cells[-1] = min(cells[-1], _MOST_USAGES - cells[:-1].sum())
    return with_column(samples, "depth", depths)


def with_chances(samples: pa.Table, manifest: Manifest) -> pa.Table:
    """Add the column `chance` to some words' sorted samples. It is NaN unless the word was rare before.

    It is how likely a sampled usage up to that period is to lie in it, if nothing has changed.
    """
    labels = list(manifest.periods)
    periods = positions_in(samples["period"], labels)
    depths = samples["depth"].to_numpy()
    unsampled = 1 - depths / np.maximum(samples["count"].to_numpy(), depths)
    odds = np.zeros(len(samples))
    # Usages come with running words, and units with documents. The less telling of the two counts.
    for by_period in (manifest.tokens, manifest.periods):
        sizes = np.array([by_period.get(label, 0) for label in labels], float)
        before = (sizes.cumsum() - sizes)[periods] - _sums_before(samples, sizes[periods] * unsampled)
        odds = np.maximum(odds, sizes[periods] / np.maximum(before, 1e-9))
    odds = np.exp(np.ceil(np.log(np.maximum(odds, 1e-9)) / _ODDS_STEP) * _ODDS_STEP)
    was_rare = (_sums_before(samples, depths) < _RARE_BEFORE) & (periods > 0)
    # Without the extra samples, a word would seem to be absent wherever it is too rare to be scored.
    was_rare &= manifest.settings.uses_extra_samples and "extra_samples" in manifest.files
    return samples.append_column("chance", [np.where(was_rare, odds / (1 + odds), np.nan)])


def _evenly_cut(depths: np.ndarray, total: int) -> np.ndarray:
    """Cut the deepest samples to one depth, so that all together have at most `total` usages."""
    limits = np.arange(1, depths.max(initial=1) + 1)
    fits = np.minimum(depths[:, None], limits).sum(axis=0) <= total
    return np.minimum(depths, max(fits.sum(), 1))


def _sums_before(samples: pa.Table, values: np.ndarray) -> np.ndarray:
    """Return for each row the sum of the values of its word's earlier rows."""
    starts = run_starts(samples["word"])
    # Whole numbers keep a word's sums the same whichever words stand before it.
    whole = np.round(values).astype(np.int64)
    sums = np.cumsum(whole) - whole
    return sums - np.repeat(sums[starts], run_lengths(starts, len(samples)))
