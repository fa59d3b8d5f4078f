"""The part of a word's profile that follows from its vectors."""

from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from xllexeme.change.clustered_pair import ClusteredPair
from xllexeme.change.clusters import cluster_counts, find_clusters, gained, jensen_shannon, spaced
from xllexeme.change.intervals import intervals
from xllexeme.change.measures import STORED, compute_measures
from xllexeme.change.thresholds import SIGNIFICANT
from xllexeme.change.turning import turning_point
from xllexeme.common.hashing import hash_text
from xllexeme.queries.profile.showcase import plane, typical_usages
from xllexeme.queries.profile.verdict import Finding
from xllexeme.scoring.words import Word

# A profile is plain data, as `profile --format json` prints it. It calls a cluster a sense, counted from 1.
Profile = dict[str, Any]
# This is a row of the scores table, by its columns.
ScoreRow = dict[str, Any]

# What a portrait needs of the rows that it does not judge.
MATRIX_COLUMNS = ["word", "period_a", "period_b", *STORED, "q"]
_MAPPED = 240
_READ_FOR_NEIGHBOURS = 40
_POINTERS = ["word", "period", "start", "end", "part", "document_row", "sentence_row"]


class Portrait(NamedTuple):
    """A portrait is a profile that lacks its sentences, with the usages whose sentences it needs.

    `examples` are to be quoted, each at a `point` of the map, and `surveyed` are to be searched for
    neighbours. Both have the `cluster` of each usage.
    """

    profile: Profile
    examples: pa.Table
    surveyed: pa.Table


def portray(word: Word, shown: ScoreRow, scores: list[ScoreRow], periods: list[str], seed: int) -> Portrait:
    """Cluster a word's usages and describe them. `scores` are all its rows, and `shown` the one to judge."""
    clusters = find_clusters(word.change.directions)
    numbers = range(clusters.max() + 1)
    counts = dict(zip(word.held, cluster_counts(clusters, word.change.periods), strict=True))
    examples = np.concatenate([typical_usages(word.change, clusters == number) for number in numbers])
    surveyed = np.concatenate([_surveyed(clusters == number) for number in numbers])
    mapped = np.union1d(spaced(len(clusters), _MAPPED), examples)
    profile = {
        "word": word.word,
        "periods": [_period(period, counts) for period in periods],
        "scores": _judged(word, clusters, shown, counts, seed),
        "turned": _turned(word, [*scores, shown]),
        "matrices": _matrices(scores, counts, periods),
        "senses": [_sense(number, counts, periods) for number in numbers],
        "map": _map(word, clusters, mapped, periods),
    }
    pointers = word.usages.select(_POINTERS).append_column("cluster", [clusters])
    quoted = pointers.take(examples).append_column("point", [np.searchsorted(mapped, examples)])
    return Portrait(profile, quoted, pointers.take(surveyed))


def _surveyed(members: np.ndarray) -> np.ndarray:
    usages = np.flatnonzero(members)
    return usages[spaced(len(usages), _READ_FOR_NEIGHBOURS)]


def _period(period: str, counts: dict[str, np.ndarray]) -> dict[str, Any]:
    return {"period": period, "n": int(counts[period].sum()) if period in counts else 0}


def _sense(cluster: int, counts: dict[str, np.ndarray], periods: list[str]) -> dict[str, Any]:
    shares = {period: float(sizes[cluster] / sizes.sum()) for period, sizes in counts.items()}
    return {"sense": cluster + 1, "shares": [shares.get(period) for period in periods], "examples": []}


def _judged(
    word: Word, clusters: np.ndarray, shown: ScoreRow, counts: dict[str, np.ndarray], seed: int
) -> dict[str, Any]:
    """Return the row with the computed measures, the intervals and the verdict for its two periods."""
    a, b = shown["period_a"], shown["period_b"]
    in_pair = word.usages_in((a, b))
    pair = ClusteredPair(word.change.only(in_pair), clusters[in_pair])
    bounds = intervals(pair.change, pair.clusters, hash_text(seed, word.word))
    if bounds and shown["change"] is not None:
        low, high = (bound - shown["shift"] + shown["change"] for bound in bounds["shift"])
        bounds["change"] = (low, high)
    finding = Finding(
        pair=(a, b),
        change=pair.change,
        q=shown["q"],
        gained=[cluster + 1 for cluster in gained(counts[a], counts[b])],
        lost=[cluster + 1 for cluster in gained(counts[b], counts[a])],
    )
    return {
        **shown,
        **compute_measures(pair),
        "intervals": bounds,
        "gained": finding.gained,
        "lost": finding.lost,
        "changed": finding.changed,
        "verdict": finding.verdict,
        "summary": finding.summary,
    }


def _turned(word: Word, scores: list[ScoreRow]) -> str | None:
    """Return the period in which the word turned, if any of its shifts is significant."""
    if not any(row["q"] is not None and row["q"] < SIGNIFICANT for row in scores):
        return None
    first = turning_point(word.change.shift)
    return None if first is None else word.held[first]


def _matrices(
    scores: list[ScoreRow], counts: dict[str, np.ndarray], periods: list[str]
) -> dict[str, list[list[float | None]]]:
    """Return the measures that are cheap for every pair of periods, and q, each as a symmetric matrix."""
    numbers = {period: number for number, period in enumerate(periods)}
    a, b = (np.array([numbers[row[side]] for row in scores], int) for side in ("period_a", "period_b"))
    # A period that `forget` has emptied keeps its NaN.
    sizes = np.full((len(periods), len(next(iter(counts.values())))), np.nan)
    sizes[[numbers[period] for period in counts]] = list(counts.values())
    matrices = {}
    for name in (*STORED, "jsd", "q"):
        values = jensen_shannon(sizes[a], sizes[b]) if name == "jsd" else [row[name] for row in scores]
        matrix = np.full((len(periods), len(periods)), np.nan)
        matrix[a, b] = matrix[b, a] = np.array(values, float)
        matrices[name] = np.ma.masked_invalid(matrix).tolist()
    return matrices


def _map(word: Word, clusters: np.ndarray, mapped: np.ndarray, periods: list[str]) -> list[list[int]]:
    """Return for each mapped usage its x and y, its sense, and the place of its period among all."""
    places = np.array([periods.index(period) for period in word.held])
    points = plane(word.change.directions[mapped])
    return np.column_stack([points, clusters[mapped] + 1, places[word.change.periods[mapped]]]).tolist()
