"""Words that appear or disappear. They have no score, since one period holds too few usages to compare."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.change.presence import Presence
from xllexeme.change.thresholds import MIN_UNITS
from xllexeme.common.columns import positions_in
from xllexeme.common.progress import log
from xllexeme.contexts.periods import parse_period, place
from xllexeme.queries.arguments import Period, check_count, chosen_pair
from xllexeme.queries.concordance import Concordance
from xllexeme.queries.omissions import on_other_pairs
from xllexeme.queries.period_sizes import running_words
from xllexeme.store.samples import Pair
from xllexeme.store.snapshots import Snapshot

_SCHEMA = pa.schema(
    {
        "word": pa.string(),
        "trend": pa.string(),
        "period_a": pa.string(),
        "period_b": pa.string(),
        "count_a": pa.int64(),
        "count_b": pa.int64(),
        "units": pa.int64(),
        "flag": pa.string(),
    }
)
_TRENDS = ("appears", "disappears")


class _Row(NamedTuple):
    word: str
    trend: str
    period_a: str
    period_b: str
    count_a: int
    count_b: int
    units: int = 0
    flag: str | None = None


@dataclass
class _Tally:
    """A tally sums up one word's usages in its two periods."""

    units: set[int] = field(default_factory=set)
    usages: int = 0
    capitalised: int = 0


def turnover(snapshot: Snapshot, n: int | None = 20, between: Sequence[Period] | None = None) -> pa.Table:
    """Return the `n` words that appear, then the `n` that disappear, and log those on other periods."""
    check_count(n)
    pair = chosen_pair(snapshot, between)
    rows = all_turnover(snapshot, pair, other_pairs=not between)
    for note in on_other_pairs(rows, pair):
        log.info("%s", note)
    return first_of_each_trend(rows, n)


def all_turnover(snapshot: Snapshot, pair: Pair, other_pairs: bool) -> pa.Table:
    """Return every word that appears, then every word that disappears.

    With `other_pairs`, a word about which the pair can say nothing is judged on the outermost that can.
    """
    rows = _missing_words(snapshot, pair, other_pairs)
    tallies = _tallies(snapshot, rows) if rows else {}
    rows = [_with_tally(snapshot, row, tallies[row.word]) for row in rows]
    rows.sort(key=lambda row: _order(row, pair))
    return pa.Table.from_pylist([row._asdict() for row in rows], _SCHEMA)


def first_of_each_trend(rows: pa.Table, n: int | None) -> pa.Table:
    """Keep the first `n` words that appear, then the first `n` that disappear."""
    return pa.concat_tables(rows.filter(pc.equal(rows["trend"], trend)).slice(0, n) for trend in _TRENDS)


def _missing_words(snapshot: Snapshot, pair: Pair, other_pairs: bool) -> list[_Row]:
    periods = list(snapshot.manifest.periods)
    words, presence = _presence(snapshot)
    pairs = np.tile([periods.index(period) for period in pair], (len(words), 1))
    if other_pairs:
        unclear = presence.is_unclear(pairs)
        pairs[unclear] = presence.outermost_clear()[unclear]
    earlier, later = pairs.T
    trends = {
        "appears": presence.is_missing(full=later, empty=earlier),
        "disappears": presence.is_missing(full=earlier, empty=later),
    }
    rows = []
    for trend, has_trend in trends.items():
        for number in np.flatnonzero(has_trend):
            a, b = pairs[number]
            counts = presence.counts[number].tolist()
            rows.append(_Row(words[number].as_py(), trend, periods[a], periods[b], counts[a], counts[b]))
    return rows


def _presence(snapshot: Snapshot) -> tuple[pa.Array, Presence]:
    """Return the words that are frequent in some period, and their presence in each."""
    periods = list(snapshot.manifest.periods)
    min_count = snapshot.manifest.settings.min_count
    rows = snapshot.table("frequencies").read()
    words = pc.unique(rows.filter(pc.field("count") >= min_count)["word"])
    rows = rows.filter(positions_in(rows["word"], words) >= 0)
    counts = np.zeros((len(words), len(periods)), np.int64)
    counts[positions_in(rows["word"], words), positions_in(rows["period"], periods)] = rows["count"]
    sizes = np.array(list(running_words(snapshot).values()))
    return words, Presence(counts, sizes, min_count)


def _tallies(snapshot: Snapshot, rows: list[_Row]) -> dict[str, _Tally]:
    labels = list(snapshot.manifest.periods)
    periods = [parse_period(label) for label in labels]
    pairs = np.array([[labels.index(row.period_a), labels.index(row.period_b)] for row in rows])
    words = pa.array([row.word for row in rows])
    tallies = {row.word: _Tally() for row in rows}
    for usages in Concordance(snapshot).occurrences(list(tallies)):
        placed = place(usages["first_year"].to_numpy(), usages["last_year"].to_numpy(), periods)
        in_pair = (pairs[positions_in(usages["word"], words)] == placed[:, None]).any(axis=1)
        by_word = usages.filter(in_pair).group_by("word")
        summed = by_word.aggregate([("unit", "distinct"), ("capital", "sum"), ("capital", "count")])
        for sums in summed.to_pylist():
            tally = tallies[sums["word"]]
            tally.units.update(sums["unit_distinct"])
            tally.usages += sums["capital_count"]
            tally.capitalised += sums["capital_sum"]
    return tallies


def _with_tally(snapshot: Snapshot, row: _Row, tally: _Tally) -> _Row:
    documents = snapshot.manifest.periods
    has_many_documents = min(documents[row.period_a], documents[row.period_b]) >= MIN_UNITS
    flag = None
    if tally.capitalised > tally.usages / 2:
        flag = "name"
    elif has_many_documents and len(tally.units) < MIN_UNITS:
        flag = "document"
    return row._replace(units=len(tally.units), flag=flag)


def _order(row: _Row, pair: Pair) -> tuple[str, bool, bool, float, str]:
    """Put first the pair's words of many documents and no stray usage, and last those with a flag."""
    strays = min(row.count_a, row.count_b)
    is_elsewhere = (row.period_a, row.period_b) != pair
    return row.trend, row.flag is not None, is_elsewhere, -row.units / (1 + strays), row.word
