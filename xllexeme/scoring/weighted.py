"""The column `change` of rows of scores. Like q, it depends on the other words, so a query derives it."""

import numpy as np
import pyarrow as pa

from xllexeme.change.weighing import bar_of, credence, size_of_change
from xllexeme.common.columns import with_column
from xllexeme.scoring.score_columns import nullable, rows_by_pair


def with_change(scores: pa.Table, bars: np.ndarray | float) -> pa.Table:
    """Return the rows with the `change` that they have under one bar for p, or under one each."""
    shift, apd, n_a, n_b, p = (scores[name].to_numpy() for name in ("shift", "apd", "n_a", "n_b", "p"))
    return with_column(scores, "change", nullable(size_of_change(shift, apd, n_a, n_b) * credence(p, bars)))


def with_change_by_pair(scores: pa.Table) -> pa.Table:
    """Return the rows with the `change` that each has among those of its pair of periods."""
    p = scores["p"].to_numpy()
    bars = np.empty(len(scores))
    for rows in rows_by_pair(scores).values():
        bars[rows] = bar_of(p[rows])
    return with_change(scores, bars)
