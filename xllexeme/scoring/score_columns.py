"""The columns of the scores table that users see, and q among them."""

import numpy as np
import pyarrow as pa

from xllexeme.change.significance import false_discovery_rates
from xllexeme.common.columns import with_column
from xllexeme.common.schemas import SCORES

SHOWN = [name for name in SCORES.schema.names if name != "digest"]


def nullable(values: np.ndarray) -> pa.Array:
    """Return the numbers as a column in which NaN has become null."""
    return pa.array(values, mask=np.isnan(values))


def with_q(scores: pa.Table) -> pa.Table:
    """Return the rows with q computed over all of them."""
    return with_column(scores, "q", nullable(false_discovery_rates(scores["p"].to_numpy())))
