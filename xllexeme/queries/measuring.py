"""The measure that --by names."""

import pyarrow as pa

from xllexeme.change.measures import MEASURES, STORED
from xllexeme.common.checks import check_text
from xllexeme.common.errors import UserError, did_you_mean
from xllexeme.store.snapshots import Snapshot


def check_measure(measure: str) -> None:
    """Refuse what is not the name of a measure."""
    check_text("--by", measure)
    if measure not in MEASURES:
        hint = did_you_mean(measure, MEASURES)
        raise UserError(f"cannot rank by {measure!r}{hint}: use {', '.join(MEASURES)}")


def with_measure(snapshot: Snapshot, scores: pa.Table, measure: str) -> pa.Table:
    """Return the rows with a column for the measure, which is computed if a run does not store it."""
    check_measure(measure)
    if measure in STORED:
        return scores
    # Computing needs SciPy, which reading a stored measure does not wait for.
    from xllexeme.queries.computed_measures import with_computed_measures

    return with_computed_measures(snapshot, scores)
