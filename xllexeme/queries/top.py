"""The words that changed most."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.progress import log
from xllexeme.queries.arguments import Period, check_count, named_pair, period_names
from xllexeme.queries.omissions import NAMED, some_of
from xllexeme.queries.ranker import Ranker
from xllexeme.queries.ranking import Between, Ranking, ranking, ranking_since
from xllexeme.queries.since import Since, earlier_snapshot
from xllexeme.store.locks import pin
from xllexeme.store.snapshots import Snapshot


def top(
    snapshot: Snapshot,
    n: int | None = 20,
    between: Sequence[Period] | None = None,
    by: str = "change",
    all: bool = False,
    since: Since | None = None,
    keep_look_alikes: bool = False,
) -> pa.Table:
    """Return the first rows of the ranking, and log what it leaves out. `Store.top` has the arguments."""
    check_count(n)
    ranker = Ranker.of(snapshot, by, keep_look_alikes)
    if not all and since is None:
        ranker = replace(ranker, places=n)
    pairs = _read_between(snapshot, between)
    if since is not None:
        rows, notes = _since(ranker, pairs, since)
    elif all and pairs is None:
        rows = ranker.on_all_pairs()
        notes = []
    else:
        rows, notes = ranking(ranker, pairs)
    for note in notes:
        log.info("%s", note)
    if by == "change" and len(rows) and rows["change"].null_count == len(rows):
        log.warning("too few documents to test: p, q and change are null, and words are ranked by shift")
    if all or n is None:
        return rows
    if ranker.discounted:
        _log_lowered(rows, n)
    return rows.slice(0, n)


def _read_between(snapshot: Snapshot, between: Sequence[Period] | None) -> Between:
    if between and [name.lower() for name in period_names(between)] == ["any"]:
        return "any"
    return named_pair(snapshot, between)


def _since(ranker: Ranker, between: Between, since: Since) -> Ranking:
    earlier = earlier_snapshot(ranker.snapshot, since)
    with pin(earlier) or nullcontext():
        return ranking_since(ranker, between, earlier)


def _log_lowered(rows: pa.Table, n: int) -> None:
    """Say which look-alikes would have been among the first `n`."""
    if len(rows) <= n:
        return
    last_change = rows["change"][n - 1].as_py()
    if last_change is None:
        return
    rest = rows.select(["word", "flag", "change"])[n:]
    lowered = rest.filter(pc.and_(rest["flag"].is_valid(), pc.greater(rest["change"], last_change)))
    if len(lowered):
        names = [f"{row['word']} ({row['flag']})" for row in lowered[:NAMED].to_pylist()]
        log.info("ranked lower as look-alikes: %s", some_of(names, len(lowered)))
