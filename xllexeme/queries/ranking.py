"""A ranking with its notes, alone or beside that of an earlier snapshot."""

from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import positions_in
from xllexeme.queries.arguments import main_pair
from xllexeme.queries.comparability import check_comparable, common_periods
from xllexeme.queries.omissions import default_notes, left_out
from xllexeme.queries.ranker import Ranker, model_numbers
from xllexeme.store.samples import Pair
from xllexeme.store.snapshots import Snapshot

# Two periods, each word's strongest pair, or None for the default.
Between = Pair | Literal["any"] | None


class Ranking(NamedTuple):
    """A ranking has one row for each word, the most changed first, and notes on what the rows leave out."""

    rows: pa.Table
    notes: list[str]


def ranking(ranker: Ranker, between: Between) -> Ranking:
    """Rank the words. By default one that the main pair lacks is ranked on a pair that suits it."""
    snapshot = ranker.snapshot
    coverage = ranker.coverage
    if between is None:
        a, b = main_pair(coverage)
        rows = ranker.on_word_pairs(coverage.word_pairs())
        return Ranking(rows, [f"comparing {a} with {b}", *default_notes(snapshot, coverage, rows, (a, b))])
    if between == "any":
        rows = ranker.on_strongest_pairs()
        return Ranking(rows, left_out(snapshot, coverage, rows))
    rows = ranker.on_pair(between)
    return Ranking(rows, left_out(snapshot, coverage, rows, between))


def ranking_since(ranker: Ranker, between: Between, earlier: Snapshot) -> Ranking:
    """Rank within the periods that both snapshots have, and add `rank`, `rank_before` and the old score."""
    earlier.require("score")
    check_comparable(ranker.snapshot.manifest, earlier.manifest)
    needed = between if isinstance(between, tuple) else ()
    now = replace(ranker, periods=common_periods(ranker.snapshot.manifest, earlier.manifest, needed))
    then = replace(now, snapshot=earlier)
    rows, notes = ranking(now, between)
    before = _rows_before(now, then, between)

    places = positions_in(rows["word"], before["word"])
    is_new = places < 0
    come = int(is_new.sum())
    gone = len(before) - (len(rows) - come)
    if come or gone:
        notes.append(f"the ranks are among other words: {come:,} have come and {gone:,} gone")

    before = before.take(pa.array(places, mask=is_new))
    # With --screen, a word may have been confirmed in only one of the snapshots.
    other_model = ~is_new & (model_numbers(now.snapshot, rows) != model_numbers(earlier, before))
    if other_model.any():
        notes.append(f"words without an earlier score, since another model gave it: {other_model.sum():,}")

    rows = rows.append_column("rank", pa.array(np.arange(1, len(rows) + 1), pa.int64()))
    rows = rows.append_column("rank_before", pa.array(places + 1, pa.int64(), mask=is_new))
    rows = rows.append_column(f"{ranker.by}_before", pc.if_else(other_model, None, before[ranker.by]))
    return Ranking(rows, notes)


def _rows_before(now: Ranker, then: Ranker, between: Between) -> pa.Table:
    """Rank the earlier snapshot. By default each word takes the pair on which it is ranked now."""
    if between is not None:
        return ranking(then, between).rows
    pairs_now = now.coverage.word_pairs()
    pairs_then = then.coverage.word_pairs()
    gone = pairs_then.filter(positions_in(pairs_then["word"], pairs_now["word"]) < 0)
    return then.on_word_pairs(pa.concat_tables([pairs_now, gone]))
