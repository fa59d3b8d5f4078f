"""How much text each period has, and how much of some words."""

from collections.abc import Collection

from xllexeme.store.snapshots import Snapshot


def running_words(snapshot: Snapshot) -> dict[str, int]:
    """Count each period's running words. A store of format 1 did not, and its counted words stand in."""
    sizes = snapshot.manifest.tokens
    if not sizes:
        sums = snapshot.table("frequencies").read().group_by("period").aggregate([("count", "sum")])
        sizes = {row["period"]: row["count_sum"] for row in sums.to_pylist()}
    return {period: sizes.get(period, 0) for period in snapshot.manifest.periods}


def counts_by_word(snapshot: Snapshot, words: Collection[str]) -> dict[str, dict[str, int]]:
    """Return each word's stored count in every period that has it."""
    counts: dict[str, dict[str, int]] = {word: {} for word in words}
    for row in snapshot.table("frequencies").lookup(words, ["word", "period", "count"]).to_pylist():
        counts[row["word"]][row["period"]] = row["count"]
    return counts
