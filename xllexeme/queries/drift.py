"""One word's scores between every two periods."""

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import positions_in
from xllexeme.queries.measuring import check_measure, with_measure
from xllexeme.queries.stored_model import StoredModels
from xllexeme.queries.word_lookup import find_any_word, is_sampled
from xllexeme.scoring.stored_scores import scores_of
from xllexeme.store.snapshots import Snapshot


def drift(models: StoredModels, word: str, by: str = "change") -> pa.Table:
    """Return the word's rows of scores in the order of their periods, with a column for the measure."""
    snapshot = models.snapshot
    snapshot.require("score")
    word = find_any_word(snapshot, word)
    check_measure(by)
    if not is_sampled(snapshot, word):
        # This needs SciPy, which reading stored scores does not wait for.
        from xllexeme.queries.unscored import unscored_drift

        return unscored_drift(models, word, by)
    stored = scores_of(snapshot)
    rows = stored.with_flags(stored.of_words([word]))
    return in_period_order(snapshot, with_measure(snapshot, rows, by))


def in_period_order(snapshot: Snapshot, rows: pa.Table) -> pa.Table:
    """Sort rows of scores by their earlier period, and then by their later one."""
    periods = list(snapshot.manifest.periods)
    earlier = positions_in(rows["period_a"], periods)
    later = positions_in(rows["period_b"], periods)
    return rows.take(np.lexsort([later, earlier]))
