"""A snapshot's novelties with q. Reading stored ones needs neither vectors nor SciPy."""

import pyarrow as pa

from xllexeme.change.significance import false_discovery_rates
from xllexeme.common.progress import log, progress
from xllexeme.common.schemas import NOVELTIES
from xllexeme.scoring.score_columns import nullable
from xllexeme.store.extra_samples import has_senses, sense_samples
from xllexeme.store.snapshots import Snapshot


def novelties(snapshot: Snapshot) -> pa.Table:
    """Return the rows of the senses that are new or have grown, with q among all words that were searched."""
    rows = snapshot.table("novelties").read(ordered=False) if has_senses(snapshot) else _found_now(snapshot)
    rows = rows.append_column("q", nullable(false_discovery_rates(rows["p"].to_numpy())))
    return rows.filter(rows["sense"].is_valid())


def _found_now(snapshot: Snapshot) -> pa.Table:
    # Finding senses needs SciPy, which a query that only reads them does not wait for.
    from xllexeme.scoring.senses.reading import found_now

    log.info("this snapshot stores no senses, so they are found now: `xllexeme migrate` would keep them")
    samples = sense_samples(snapshot)
    rows = []
    with progress("finding senses", len(samples["word"].unique())) as update:
        for done, found in enumerate(found_now(snapshot, samples)):
            rows += found.novelties
            update(done)
    return pa.Table.from_pylist(rows, NOVELTIES.schema)
