"""How much text each period has."""

from xllexeme.store.snapshots import Snapshot


def running_words(snapshot: Snapshot) -> dict[str, int]:
    """Count each period's running words. A store of format 1 did not, and its counted words stand in."""
    sizes = snapshot.manifest.tokens
    if not sizes:
        sums = snapshot.table("frequencies").read().group_by("period").aggregate([("count", "sum")])
        sizes = {row["period"]: row["count_sum"] for row in sums.to_pylist()}
    return {period: sizes.get(period, 0) for period in snapshot.manifest.periods}
