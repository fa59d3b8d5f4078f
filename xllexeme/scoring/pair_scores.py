"""Rows of the scores table for chosen pairs of periods, tested now where the run did not."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import positions_in
from xllexeme.common.progress import log
from xllexeme.common.schemas import SCORES
from xllexeme.scoring.coverage import Coverage
from xllexeme.scoring.score_columns import SHOWN, with_q
from xllexeme.store.samples import Pair
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.tables import Table


def pair_scores(snapshot: Snapshot, coverage: Coverage, pair: Pair) -> pa.Table:
    """Return every word's scores for two periods. A pair that the run did not test is tested now."""
    a, b = pair
    table = snapshot.table("scores")
    rows = _by_first_period(table).get(a, table.with_files([])).read(SHOWN)
    rows = rows.filter(pc.equal(rows["period_b"], b))
    has_tests = rows["p"].null_count < len(rows)
    if has_tests or not coverage.lacks_test(rows).any():
        return rows
    log.info("testing %s against %s, which the run left untested", a, b)
    return with_q(tested_now(snapshot, rows))


def word_pair_scores(snapshot: Snapshot, coverage: Coverage, word_pairs: pa.Table) -> pa.Table:
    """Return each word's scores for the two periods that `word_pairs` gives it."""
    found = [SCORES.schema.empty_table().select(SHOWN)]
    for first, table in _by_first_period(snapshot.table("scores")).items():
        wanted = word_pairs.filter(pc.equal(word_pairs["period_a"], first))
        if len(wanted):
            rows = table.lookup(wanted["word"].to_pylist(), SHOWN)
            later = wanted["period_b"].take(positions_in(rows["word"], wanted["word"]))
            found.append(rows.filter(pc.equal(rows["period_b"], later)))
    rows = pa.concat_tables(found)
    # Beyond ten periods, another release or another night may have tested other pairs.
    should_be_tested = word_pairs["tested"].to_numpy()[positions_in(rows["word"], word_pairs["word"])]
    due = coverage.lacks_test(rows) & should_be_tested
    if not due.any():
        return rows
    log.info("testing %s words on pairs that the run left untested", f"{due.sum():,}")
    tested = with_q(tested_now(snapshot, rows.filter(due)))
    return pa.concat_tables([rows.filter(~due), tested])


def tested_now(snapshot: Snapshot, scores: pa.Table) -> pa.Table:
    """Return the same rows, which hold each word once, with a test but without q."""
    # Scoring needs SciPy, which a query that only reads scores does not wait for.
    from xllexeme.scoring.scorer import Scorer

    rows = scores.select(["word", "period_a", "period_b"]).to_pylist()
    wanted = {row["word"]: (row["period_a"], row["period_b"]) for row in rows}
    samples = snapshot.table("samples").read()
    scorer = Scorer.of(snapshot, samples, set(wanted.values()))
    return scorer.score_only(samples, wanted).select(SHOWN)


def _by_first_period(scores: Table) -> dict[str, Table]:
    """Split the table into its files, each of which holds one first period."""
    tables = {}
    for file in scores.files:
        if file.rows:
            [first_row] = scores.take(file.name, np.array([0]), ["period_a"]).to_pylist()
            tables[first_row["period_a"]] = scores.with_files([file])
    return tables
