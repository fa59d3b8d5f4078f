"""Rows of the scores table for chosen pairs of periods, tested now where the run did not."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.change.significance import false_discovery_rates
from xllexeme.common.columns import positions_in, with_column
from xllexeme.common.progress import log
from xllexeme.common.schemas import SCORES
from xllexeme.scoring.coverage import Coverage
from xllexeme.store.samples import Pair
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.tables import Table

SHOWN = [name for name in SCORES.schema.names if name != "digest"]


def coverage_of(snapshot: Snapshot, periods: Sequence[str]) -> Coverage:
    """Which of these periods hold which of the snapshot's words."""
    return Coverage(snapshot.table("samples").read(["word", "period", "units"]), periods)


def pair_scores(snapshot: Snapshot, coverage: Coverage, pair: Pair) -> pa.Table:
    """Every word's scores for two periods. A pair that the run did not test is tested now."""
    table = snapshot.table("scores")
    rows = _by_first_period(table).get(pair[0], table.with_files([])).read(SHOWN)
    rows = rows.filter(pc.equal(rows["period_b"], pair[1]))
    if rows["p"].null_count < len(rows) or not coverage.lacks_test(rows).any():
        return rows
    log.info("testing %s against %s, which the run left untested", *pair)
    return with_q(tested_now(snapshot, rows))


def own_scores(snapshot: Snapshot, coverage: Coverage, pairs: pa.Table) -> pa.Table:
    """The scores of each word of `pairs` for its own two periods."""
    blocks = [SCORES.schema.empty_table().select(SHOWN)]
    for first, table in _by_first_period(snapshot.table("scores")).items():
        wanted = pairs.filter(pc.equal(pairs["period_a"], first))
        if len(wanted):
            rows = table.lookup(wanted["word"].to_pylist(), SHOWN)
            later = wanted["period_b"].take(positions_in(rows["word"], wanted["word"]))
            blocks.append(rows.filter(pc.equal(rows["period_b"], later)))
    rows = pa.concat_tables(blocks)
    # Beyond ten periods, another release or another night may have tested other pairs.
    due = coverage.lacks_test(rows) & pairs["tested"].to_numpy()[positions_in(rows["word"], pairs["word"])]
    if not due.any():
        return rows
    log.info("testing %s words on pairs that the run left untested", f"{due.sum():,}")
    return pa.concat_tables([rows.filter(~due), with_q(tested_now(snapshot, rows.filter(due)))])


def tested_now(snapshot: Snapshot, scores: pa.Table) -> pa.Table:
    """The same rows, which hold each word once, with a test but without q."""
    from xllexeme.scoring.scorer import Scorer

    rows = scores.select(["word", "period_a", "period_b"]).to_pylist()
    wanted = {row["word"]: (row["period_a"], row["period_b"]) for row in rows}
    samples = snapshot.table("samples").read()
    return Scorer.of(snapshot, samples, set(wanted.values())).score_only(samples, wanted).select(SHOWN)


def with_q(scores: pa.Table) -> pa.Table:
    """The rows with q computed over all of them."""
    q = false_discovery_rates(scores["p"].to_numpy())
    return with_column(scores, "q", pa.array(q, mask=np.isnan(q)))


def _by_first_period(scores: Table) -> dict[str, Table]:
    """Each file holds one first period."""
    return {
        scores.take(file.name, np.array([0]), ["period_a"])[0][0].as_py(): scores.with_files([file])
        for file in scores.files
        if file.rows
    }
