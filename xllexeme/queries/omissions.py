"""What a ranking leaves out, in sentences for the terminal and the report."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import positions_in
from xllexeme.scoring.coverage import Coverage
from xllexeme.store.samples import Pair
from xllexeme.store.snapshots import Snapshot

NAMED = 10


def some_of(names: Sequence[str], total: int) -> str:
    """The first few names, and how many more of the `total` there are."""
    shown = ", ".join(names[:NAMED])
    return f"{shown} and {total - NAMED:,} more" if total > NAMED else shown


def default_notes(snapshot: Snapshot, coverage: Coverage, rows: pa.Table, main: Pair) -> list[str]:
    """Notes on a ranking that has each word on the main pair or else on its own."""
    periods = coverage.periods
    outer = periods[: periods.index(main[0])] + periods[periods.index(main[1]) + 1 :]
    outer = [period for period in outer if snapshot.manifest.periods[period]]
    notes = []
    if outer:
        notes.append(
            f"passed over for too few words or documents: {some_of(outer, len(outer))} "
            "(`top --between any` looks at every pair)"
        )
    notes += on_other_pairs(rows, main)
    untested = rows["word"].filter(coverage.lacks_test(rows))
    notes += _naming(untested, "ranked last, on a pair that the run did not test")
    return notes + left_out(snapshot, coverage, rows)


def on_other_pairs(rows: pa.Table, main: Pair) -> list[str]:
    """A note on the rows that are not about the main pair, if there are any."""
    others = rows.filter((pc.field("period_a") != main[0]) | (pc.field("period_b") != main[1]))
    return _naming(others["word"], f"compared between other periods, being too rare in {' or '.join(main)}")


def left_out(snapshot: Snapshot, coverage: Coverage, rows: pa.Table, pair: Pair | None = None) -> list[str]:
    """A note on the sampled or listed words that have no row, if there are any."""
    words = coverage.words
    if snapshot.manifest.settings.words:
        words = pc.unique(snapshot.table("frequencies").read(["word"])["word"]).sort()
    missing = words.filter(positions_in(words, rows["word"]) < 0)
    where = f"between {' and '.join(pair)}" if pair else "in two periods"
    return _naming(missing, f"left out, for want of a score {where}")


def _naming(words: pa.Array | pa.ChunkedArray, fate: str) -> list[str]:
    if not len(words):
        return []
    subject = "1 word is" if len(words) == 1 else f"{len(words):,} words are"
    return [f"{subject} {fate}: {some_of(words[:NAMED].to_pylist(), len(words))}"]
