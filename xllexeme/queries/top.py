"""The ranking that `top` gives, alone or beside that of an earlier snapshot."""

from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import positions_in
from xllexeme.common.errors import UserError
from xllexeme.queries.comparability import check_comparable, shared_periods
from xllexeme.queries.omissions import default_notes, left_out
from xllexeme.queries.ranking import Ranker
from xllexeme.scoring.coverage import Coverage
from xllexeme.store.samples import Pair
from xllexeme.store.snapshots import Snapshot

# Two periods, each word's strongest pair, or None for the default.
Between = Pair | Literal["any"] | None


class Ranking(NamedTuple):
    """One row for each word, most changed first, and notes on what the rows leave out."""

    rows: pa.Table
    notes: list[str]


def main_pair(coverage: Coverage) -> Pair:
    """The labels of the two periods that most words are compared between."""
    if coverage.main_pair is None:
        raise UserError("no word is frequent enough in two periods: lower --min-count and run again")
    a, b = coverage.main_pair
    return coverage.periods[a], coverage.periods[b]


def ranking(ranker: Ranker, between: Between) -> Ranking:
    """The words in order. By default one that the main pair lacks is ranked on a pair of its own."""
    snapshot, coverage = ranker.snapshot, ranker.coverage
    if between is None:
        main = main_pair(coverage)
        rows = ranker.on_own_pairs()
        notes = default_notes(snapshot, coverage, rows, main)
        return Ranking(rows, [f"comparing {main[0]} with {main[1]}", *notes])
    if isinstance(between, str):
        rows = ranker.on_strongest_pairs()
        return Ranking(rows, left_out(snapshot, coverage, rows))
    rows = ranker.on_pair(between)
    return Ranking(rows, left_out(snapshot, coverage, rows, between))


def ranking_since(ranker: Ranker, between: Between, earlier: Snapshot) -> Ranking:
    """The ranking with `rank`, `rank_before` and the earlier score, within the periods that both have."""
    earlier.require("score")
    manifests = ranker.snapshot.manifest, earlier.manifest
    check_comparable(*manifests)
    now = replace(ranker, periods=shared_periods(*manifests, between if isinstance(between, tuple) else ()))
    then = replace(now, snapshot=earlier)
    rows, notes = ranking(now, between)
    if between is None:
        ours, theirs = now.coverage.word_pairs(), then.coverage.word_pairs()
        gone = theirs.filter(positions_in(theirs["word"], ours["word"]) < 0)
        before = then.on_own_pairs(pa.concat_tables([ours, gone]))
    else:
        before = ranking(then, between).rows
    places = positions_in(rows["word"], before["word"])
    kept = int((places >= 0).sum())
    if kept < max(len(rows), len(before)):
        notes.append(
            f"the ranks are among other words: {len(rows) - kept:,} have come and {len(before) - kept:,} gone"
        )
    ranks = pa.array(places + 1, pa.int64(), mask=places < 0)
    before = before.take(pa.array(places, mask=places < 0))
    # With --screen, a word may have been confirmed in only one of the snapshots.
    other_model = (places >= 0) & (_model_numbers(rows, now) != _model_numbers(before, then))
    if other_model.any():
        notes.append(f"words without an earlier score, since another model gave it: {other_model.sum():,}")
    rows = rows.append_column("rank", pa.array(range(1, len(rows) + 1), pa.int64()))
    rows = rows.append_column("rank_before", ranks)
    scores = pc.if_else(other_model, None, before[ranker.by])
    return Ranking(rows.append_column(f"{ranker.by}_before", scores), notes)


def _model_numbers(rows: pa.Table, ranker: Ranker) -> np.ndarray:
    return positions_in(rows["model"], [model.name for model in ranker.snapshot.manifest.models])
