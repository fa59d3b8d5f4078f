"""The rows of scores that users see, one for each word and pair of periods, and q among them."""

import numpy as np
import pyarrow as pa

from xllexeme.change.significance import false_discovery_rates
from xllexeme.common.columns import completed, positions_in, run_starts, with_column
from xllexeme.common.schemas import SCORES
from xllexeme.store.samples import Pair

SHOWN = [name for name in SCORES.schema.names if name != "digest"]
_SHOWN_SCHEMA = pa.schema(map(SCORES.schema.field, SHOWN))


def nullable(values: np.ndarray) -> pa.Array:
    """Return the numbers as a column in which NaN has become null."""
    return pa.array(values, mask=np.isnan(values))


def as_shown(columns: dict[str, object]) -> pa.Table:
    """Return rows of scores that have these columns, and null in all others."""
    return completed(pa.table(columns), _SHOWN_SCHEMA).cast(_SHOWN_SCHEMA)


def with_q(scores: pa.Table) -> pa.Table:
    """Return the rows with q computed over all of them."""
    return with_column(scores, "q", nullable(false_discovery_rates(scores["p"].to_numpy())))


def rows_by_pair(scores: pa.Table) -> dict[Pair, np.ndarray]:
    """Return the numbers of the rows of each pair of periods."""
    earlier = scores["period_a"].unique()
    later = scores["period_b"].unique()
    codes = positions_in(scores["period_a"], earlier) * len(later) + positions_in(scores["period_b"], later)
    # There are at most 250 periods, and NumPy sorts so small a type in linear time.
    order = np.argsort(codes.astype(np.uint16), kind="stable")
    found = {}
    for rows in np.split(order, run_starts(codes[order])[1:]) if len(order) else ():
        a, b = divmod(int(codes[rows[0]]), len(later))
        found[earlier[a].as_py(), later[b].as_py()] = rows
    return found
