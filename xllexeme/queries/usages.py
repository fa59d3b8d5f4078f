"""One word's sampled usages, and how many there are in all."""

from collections.abc import Iterable

import pyarrow as pa

from xllexeme.common.checks import checked_texts
from xllexeme.common.columns import positions_in
from xllexeme.queries.arguments import Period, chosen_periods
from xllexeme.queries.word_lookup import find_word
from xllexeme.store.citations import cite, matching
from xllexeme.store.parts import Parts
from xllexeme.store.samples import scored_usages
from xllexeme.store.snapshots import Snapshot


def usages(
    snapshot: Snapshot, word: str, period: Period | None = None, where: Iterable[str] | str = ()
) -> pa.Table:
    """Return the word's scored sample with its sentences and documents, by period and priority."""
    samples = snapshot.table("samples").lookup([find_word(snapshot, word)])
    rows = scored_usages(snapshot.table("usages"), samples)
    rows = rows.filter(positions_in(rows["period"], chosen_periods(snapshot, period)) >= 0)
    parts = Parts(snapshot)
    rows = rows.filter(matching(parts, rows, checked_texts("--where", where)))
    return cite(parts, rows)


def frequencies(snapshot: Snapshot, word: str) -> dict[str, int]:
    """Count a sampled word's usages in each period, before sampling."""
    counts = dict.fromkeys(snapshot.manifest.periods, 0)
    for row in snapshot.table("frequencies").lookup([find_word(snapshot, word)]).to_pylist():
        counts[row["period"]] = row["count"]
    return counts
