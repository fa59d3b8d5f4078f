"""One word's scores between every two periods."""

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import positions_in
from xllexeme.queries.measuring import with_measure
from xllexeme.queries.word_lookup import find_word
from xllexeme.scoring.stored_scores import scores_of
from xllexeme.store.snapshots import Snapshot


def drift(snapshot: Snapshot, word: str, by: str = "change") -> pa.Table:
    """Return the word's rows of scores in the order of their periods, with a column for the measure."""
    snapshot.require("score")
    stored = scores_of(snapshot)
    rows = stored.with_flags(stored.of_words([find_word(snapshot, word)]))
    return in_period_order(snapshot, with_measure(snapshot, rows, by))


def in_period_order(snapshot: Snapshot, rows: pa.Table) -> pa.Table:
    """Sort rows of scores by their earlier period, and then by their later one."""
    periods = list(snapshot.manifest.periods)
    earlier = positions_in(rows["period_a"], periods)
    later = positions_in(rows["period_b"], periods)
    return rows.take(np.lexsort([later, earlier]))
