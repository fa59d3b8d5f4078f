"""Words that appear or disappear. They have no score, since one period holds too few usages to compare."""

from collections import defaultdict
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.change.presence import Presence
from xllexeme.change.scores import MIN_UNITS
from xllexeme.common.columns import positions_in
from xllexeme.contexts.periods import parse_period, place
from xllexeme.queries.concordance import Concordance
from xllexeme.store.samples import Pair
from xllexeme.store.snapshots import Snapshot

_TEXT, _COUNT = pa.string(), pa.int64()
TURNOVER = pa.schema(
    {
        "word": _TEXT,
        "trend": _TEXT,
        "period_a": _TEXT,
        "period_b": _TEXT,
        "count_a": _COUNT,
        "count_b": _COUNT,
    }
    | {"units": _COUNT, "flag": _TEXT}
)
_TRENDS = ("appears", "disappears")


def turnover(snapshot: Snapshot, pair: Pair, own_pairs: bool) -> pa.Table:
    """Every word that appears, then every word that disappears.

    With `own_pairs`, a word about which the pair can say nothing is judged on the outermost periods that can.
    """
    periods, least = list(snapshot.manifest.periods), snapshot.manifest.settings.min_count
    words, counts = _counts(snapshot, least)
    presence = Presence(counts, np.array(list(running_words(snapshot).values())), least)
    pairs = np.tile([periods.index(period) for period in pair], (len(words), 1))
    if own_pairs:
        unclear = presence.is_unclear(pairs)
        pairs[unclear] = presence.outermost_clear()[unclear]
    found = []
    for trend, (full, empty) in zip(_TRENDS, (pairs.T[::-1], pairs.T), strict=True):
        for row in np.flatnonzero(presence.is_missing(full, empty)):
            a, b = pairs[row]
            sides = {"period_a": periods[a], "period_b": periods[b]}
            sides |= {"count_a": counts[row, a].item(), "count_b": counts[row, b].item()}
            found.append({"word": words[row].as_py(), "trend": trend} | sides)
    judged_on = {row["word"]: (row["period_a"], row["period_b"]) for row in found}
    spread = _spread(snapshot, judged_on) if found else {}
    found = [row | spread[row["word"]] for row in found]
    return pa.Table.from_pylist(sorted(found, key=lambda row: _order(row, pair)), TURNOVER)


def first_of_each_trend(rows: pa.Table, n: int | None) -> pa.Table:
    """The first `n` words that appear, then the first `n` that disappear."""
    return pa.concat_tables(rows.filter(pc.equal(rows["trend"], trend)).slice(0, n) for trend in _TRENDS)


def _counts(snapshot: Snapshot, least: int) -> tuple[pa.Array, np.ndarray]:
    """The words that are frequent in some period, and their counts by period."""
    rows, periods = snapshot.table("frequencies").read(), list(snapshot.manifest.periods)
    words = pc.unique(rows.filter(pc.field("count") >= least)["word"])
    rows = rows.filter(positions_in(rows["word"], words) >= 0)
    counts = np.zeros((len(words), len(periods)), np.int64)
    counts[positions_in(rows["word"], words), positions_in(rows["period"], periods)] = rows["count"]
    return words, counts


def _order(row: dict[str, Any], pair: Pair) -> tuple[str, bool, bool, float, str]:
    """First the pair's words of many documents and no stray usage, and last those with a flag."""
    strays = min(row["count_a"], row["count_b"])
    is_elsewhere = (row["period_a"], row["period_b"]) != pair
    return row["trend"], row["flag"] is not None, is_elsewhere, -row["units"] / (1 + strays), row["word"]


def running_words(snapshot: Snapshot) -> dict[str, int]:
    """The size of each period. A store of format 1 did not record it, and its counted words stand in."""
    sizes = snapshot.manifest.tokens
    if not sizes:
        sums = snapshot.table("frequencies").read().group_by("period").aggregate([("count", "sum")])
        sizes = dict(zip(*sums.select(["period", "count_sum"]).to_pydict().values(), strict=True))
    return {period: sizes.get(period, 0) for period in snapshot.manifest.periods}


def _spread(snapshot: Snapshot, pairs: dict[str, Pair]) -> dict[str, dict[str, Any]]:
    """Each word's `units` and `flag` within its pair of periods."""
    documents = snapshot.manifest.periods
    numbers = {label: number for number, label in enumerate(documents)}
    periods = [parse_period(label) for label in documents]
    words = pa.array(list(pairs))
    sides = np.array([[numbers[a], numbers[b]] for a, b in pairs.values()])
    units = defaultdict(set)
    capitals: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(2))
    for rows in Concordance(snapshot).occurrences(list(pairs)):
        placed = place(rows["first_year"].to_numpy(), rows["last_year"].to_numpy(), periods)
        rows = rows.filter((sides[positions_in(rows["word"], words)] == placed[:, None]).any(1))
        sums = rows.group_by("word").aggregate(
            [("unit", "distinct"), ("capital", "sum"), ("capital", "count")]
        )
        for row in sums.to_pylist():
            units[row["word"]].update(row["unit_distinct"])
            capitals[row["word"]] += row["capital_sum"], row["capital_count"]

    def flag(word: str) -> str | None:
        if capitals[word][0] > capitals[word][1] / 2:
            return "name"
        roomy = min(documents[period] for period in pairs[word]) >= MIN_UNITS
        return "document" if roomy and len(units[word]) < MIN_UNITS else None

    return {word: {"units": len(units[word]), "flag": flag(word)} for word in pairs}
