"""What a ranking leaves out, in sentences for the terminal and the report."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import positions_in
from xllexeme.scoring.coverage import Coverage
from xllexeme.store.samples import Pair
from xllexeme.store.snapshots import Snapshot

# A message names at most so many things.
NAMED = 10


def some_of(names: Sequence[str], total: int | None = None) -> str:
    """List the first few names, and say how many more there are. Give the `total` if `names` lacks some."""
    if total is None:
        total = len(names)
    shown = ", ".join(names[:NAMED])
    return f"{shown} and {total - NAMED:,} more" if total > NAMED else shown


def default_notes(snapshot: Snapshot, coverage: Coverage, rows: pa.Table, main: Pair) -> list[str]:
    """Return the notes on a ranking that has each word on the main pair, or else on one that suits it."""
    untested = rows["word"].filter(coverage.lacks_test(rows))
    return [
        *_passed_over(snapshot, coverage.periods, main),
        *on_other_pairs(rows, main),
        *_note(untested, "ranked last, on a pair that the run did not test"),
        *left_out(snapshot, coverage, rows),
    ]


def on_other_pairs(rows: pa.Table, main: Pair) -> list[str]:
    """Return a note on the rows that are not about the main pair, if there are any."""
    a, b = main
    others = rows["word"].filter(is_on_other_pair(rows, main))
    return _note(others, f"compared between other periods, being too rare in {a} or {b}")


def is_on_other_pair(rows: pa.Table, main: Pair) -> np.ndarray:
    """Mark the rows that are not about the main pair."""
    a, b = main
    # An expression with `pc.field` would load Arrow's query engine, which `top` does not otherwise need.
    return pc.or_(pc.not_equal(rows["period_a"], a), pc.not_equal(rows["period_b"], b)).to_numpy()


def left_out(snapshot: Snapshot, coverage: Coverage, rows: pa.Table, pair: Pair | None = None) -> list[str]:
    """Return a note on the sampled or listed words that have no row, if there are any."""
    words = coverage.words
    if snapshot.manifest.settings.words:
        words = pc.unique(snapshot.table("frequencies").read(["word"], ordered=False)["word"])
    missing = words.filter(positions_in(words, rows["word"]) < 0).sort()
    where = f"between {' and '.join(pair)}" if pair else "in two periods"
    return _note(missing, f"left out, for want of a score {where}")


def _passed_over(snapshot: Snapshot, periods: list[str], main: Pair) -> list[str]:
    """Return a note on the periods with documents that lie outside the main pair, if there are any."""
    a, b = main
    outer = periods[: periods.index(a)] + periods[periods.index(b) + 1 :]
    outer = [period for period in outer if snapshot.manifest.periods[period]]
    if not outer:
        return []
    hint = "`top --between any` looks at every pair"
    return [f"passed over for too few words or documents: {some_of(outer)} ({hint})"]


def _note(words: pa.Array | pa.ChunkedArray, fate: str) -> list[str]:
    if not len(words):
        return []
    subject = "1 word is" if len(words) == 1 else f"{len(words):,} words are"
    return [f"{subject} {fate}: {some_of(words[:NAMED].to_pylist(), len(words))}"]
