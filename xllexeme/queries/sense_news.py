"""Which novelties are news: those that new text has brought, and not a new draw of the same usages."""

import numpy as np
import pyarrow as pa

from xllexeme.change.thresholds import SIGNIFICANT
from xllexeme.common.columns import is_among
from xllexeme.queries.typical_usages import typical_usages
from xllexeme.scoring.senses.novelties import novelties
from xllexeme.store.cells import cell_names
from xllexeme.store.extra_samples import short_keys
from xllexeme.store.parts import parts_of
from xllexeme.store.snapshots import Snapshot

_SENSE = ("word", "sense")
# With this share of its typical usages in new text, a sense is news whatever else its word had.
_MUCH_NEW = 0.25


def news_among(rows: pa.Table, snapshot: Snapshot, earlier: Snapshot) -> pa.Table:
    """Keep the novelties that the earlier snapshot lacked or doubted, if text that came since supports them.

    Any change of a sample can move a group's edges, so a row's absence back then is not enough.
    """
    then = novelties(earlier)
    sure_then = then.filter(then["q"].to_numpy() < SIGNIFICANT)
    senses = cell_names(rows, _SENSE)
    is_sure = rows["q"].to_numpy() < SIGNIFICANT
    is_newly_sure = is_sure & ~is_among(senses, cell_names(sure_then, _SENSE))
    is_candidate = is_newly_sure | ~is_among(senses, cell_names(then, _SENSE))
    rows = rows.filter(is_candidate)
    if not len(rows):
        return rows
    shares = _new_shares(rows, snapshot, earlier)
    # A sense may also creep in, a usage a night, until it is sure.
    is_first_sure = is_sure[is_candidate] & ~is_among(cell_names(rows), cell_names(sure_then))
    return rows.filter((shares >= _MUCH_NEW) | (is_first_sure & (shares > 0)))


def _new_shares(rows: pa.Table, snapshot: Snapshot, earlier: Snapshot) -> np.ndarray:
    """Return the share of each row's typical usages that were read since, and were not sampled before."""
    old_parts = pa.array([part.name for part in parts_of(earlier)], pa.string())
    shares = []
    for now, before in zip(typical_usages(snapshot, rows), typical_usages(earlier, rows), strict=True):
        is_new = ~is_among(now["part"], old_parts) & ~np.isin(short_keys(now), short_keys(before))
        shares.append(is_new.sum() / max(len(now), 1))
    return np.array(shares)
