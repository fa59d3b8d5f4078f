"""The cells that are sampled only for the senses' sake: those of rare words, and the deeper ones."""

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import is_among, positions_in
from xllexeme.common.schemas import SAMPLES
from xllexeme.pipeline.job import Job
from xllexeme.store.cells import cell_positions, in_order

CELL_COLUMNS = ["word", "period", "count"]
# A deepened word has so many times --sample in its promising period, and in the earlier ones together.
_DEEPER_THEN = 3
_DEEPER_BEFORE = 5
# A sample is deepened only if that makes it this many times as large.
_LEAST_GAIN = 1.5
# A word with fewer usages in each period has no room to hide a sense that a test could find.
_FEWEST_USAGES = 100


def rare_cells(job: Job, scored: pa.Table, left_out: set[str]) -> pa.Table:
    """Return each word's unscored cells up to its last frequent period, unless that is the store's first."""
    settings = job.settings
    cells = job.snapshot.table("vocabulary").read(CELL_COLUMNS, ordered=False)
    cells = cells.filter(~is_among(cells["word"], list(left_out)))
    if settings.max_words:
        cells = cells.filter(is_among(cells["word"], scored["word"]))
    words = positions_in(cells["word"], cells["word"].unique())
    periods = positions_in(cells["period"], list(job.snapshot.manifest.periods))
    last_frequent = np.zeros(len(cells), np.int64)
    np.maximum.at(last_frequent, words, np.where(cells["count"].to_numpy() >= settings.min_count, periods, 0))
    is_needed = (last_frequent[words] > 0) & (periods <= last_frequent[words])
    return cells.filter(is_needed & (cell_positions(cells, scored) < 0))


def extra_cells(job: Job, rare: pa.Table, scored: pa.Table, promises: pa.Table) -> pa.Table:
    """Return in order the `rare` cells and those `scored` ones that are to be deepened, with their sizes."""
    settings = job.settings
    # However many periods there are, a word's rare ones together cost about one sample.
    shared_size = max(settings.sample // len(job.snapshot.manifest.periods), 1)
    sizes = np.where(rare["count"].to_numpy() >= settings.min_count, settings.sample, shared_size)
    rare = rare.select(CELL_COLUMNS).append_column("size", [sizes])
    return in_order(pa.concat_tables([rare, _deep_cells(job, scored, promises)]), SAMPLES)


def can_be_deepened(job: Job, scored: pa.Table) -> np.ndarray:
    """Mark the cells of the words that have many more usages than their samples."""
    has_more = scored["count"].to_numpy() >= max(_LEAST_GAIN * job.settings.sample, _FEWEST_USAGES)
    return is_among(scored["word"], scored["word"].filter(has_more))


def _deep_cells(job: Job, scored: pa.Table, promises: pa.Table) -> pa.Table:
    """Return the cells of the most promising words that gain by being deepened."""
    sample = job.settings.sample
    labels = list(job.snapshot.manifest.periods)
    promises = promises.filter((promises["promise"].to_numpy() > 0) & is_among(promises["period"], labels))
    promises = promises.sort_by([("promise", "descending"), ("word", "ascending")])
    cells = scored.select(CELL_COLUMNS).filter(is_among(scored["word"], promises["word"]))
    words = positions_in(cells["word"], promises["word"])
    periods = positions_in(cells["period"], labels)
    promising = positions_in(promises["period"], labels)[words]
    earlier_cells = np.bincount(words[periods < promising], minlength=len(promises))[words]
    earlier_sizes = _DEEPER_BEFORE * sample // np.maximum(earlier_cells, 1)
    sizes = np.where(periods < promising, earlier_sizes, _DEEPER_THEN * sample)
    gains = (periods <= promising) & (np.minimum(sizes, cells["count"].to_numpy()) >= _LEAST_GAIN * sample)
    chosen = np.unique(words[gains])[: job.settings.deepen]
    return cells.append_column("size", [sizes]).filter(gains & np.isin(words, chosen))
