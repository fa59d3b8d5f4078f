"""Rows of scores for chosen pairs of periods, tested now where the run did not."""

import pyarrow as pa

from xllexeme.common.columns import positions_in
from xllexeme.common.progress import log
from xllexeme.scoring.coverage import Coverage
from xllexeme.scoring.score_columns import rows_by_pair, with_q
from xllexeme.scoring.stored_scores import scores_of
from xllexeme.scoring.style import with_style_flags
from xllexeme.scoring.weighted import with_change_by_pair
from xllexeme.store.samples import Pair
from xllexeme.store.snapshots import Snapshot


def pair_scores(snapshot: Snapshot, coverage: Coverage, pair: Pair) -> pa.Table:
    """Return every word's scores for two periods. A pair that the run did not test is tested now."""
    stored = scores_of(snapshot)
    if stored.has_tests(pair) or not coverage.is_testable(pair):
        return stored.on_pairs(coverage.words_in(pair))
    log.info("testing %s against %s, which the run left untested", *pair)
    return with_change_by_pair(with_q(tested_now(snapshot, coverage.words_in(pair))))


def word_pair_scores(snapshot: Snapshot, coverage: Coverage, word_pairs: pa.Table) -> pa.Table:
    """Return each word's scores for the two periods that `word_pairs` gives it."""
    rows = scores_of(snapshot).on_pairs(word_pairs)
    untested = rows.filter(rows["p"].is_null())
    # Beyond ten periods, another release or another night may have tested other pairs.
    should_be_tested = word_pairs["tested"].to_numpy()[positions_in(untested["word"], word_pairs["word"])]
    due = untested.filter(coverage.lacks_test(untested) & should_be_tested)
    if not len(due):
        return rows
    log.info("testing %s words on pairs that the run left untested", f"{len(due):,}")
    tested = with_change_by_pair(with_q(tested_now(snapshot, due)))
    if snapshot.has("scores"):
        # One ranking must not mix an earlier release's `change` with today's.
        rows = with_change_by_pair(rows)
    return pa.concat_tables([rows.filter(positions_in(rows["word"], due["word"]) < 0), tested])


def tested_now(snapshot: Snapshot, word_pairs: pa.Table) -> pa.Table:
    """Return a row with a test and its flag, as if it were alone, for the one pair of each word."""
    # Scoring needs SciPy, which a query that only reads scores does not wait for.
    from xllexeme.scoring.scorer import Scorer

    samples = snapshot.table("samples").read()
    scorer = Scorer.of(snapshot, samples, rows_by_pair(word_pairs).keys())
    rows = scorer.on_pairs(samples, word_pairs.select(["word", "period_a", "period_b"]))
    return with_style_flags(snapshot, rows, tested_by_run=False)
