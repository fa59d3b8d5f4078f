"""The tables that a snapshot can do without. They are dropped where clearing them would cost as much."""

from xllexeme.store.snapshots import Snapshot

# Only a refresh needs the first two, and a query that lacks the postings reads the sentences.
LOOKUPS = ("wordings", "remarks", "postings")
SUMMARIES = ("vocabulary", "means", "styles")
SCORE_TABLES = ("scores", "matrices", "means", "styles", "novelties")


def drop_lookups(snapshot: Snapshot) -> None:
    """Leave a snapshot without the tables that a refresh builds on, so that the next one counts afresh."""
    for name in LOOKUPS:
        snapshot.drop(name)
    snapshot.manifest.bases.pop("extract", None)


def drop_outdated_scores(snapshot: Snapshot) -> None:
    """Drop the scores and means if they are of an earlier sample, and were only kept to spare work."""
    if "score" not in snapshot.manifest.stages:
        for name in SCORE_TABLES:
            snapshot.drop(name)
