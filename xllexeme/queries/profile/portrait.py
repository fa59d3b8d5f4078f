"""The part of a word's profile that follows from its vectors."""

from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from xllexeme.change import clusters as sense_math
from xllexeme.change.measures import STORED
from xllexeme.change.scores import WordChange
from xllexeme.change.usage_measures import further_scores, intervals, turning_point
from xllexeme.common.hashing import hash_text
from xllexeme.queries.profile.verdict import SIGNIFICANT, in_words, verdict
from xllexeme.scoring.words import Word

_MAPPED, _READ_FOR_NEIGHBOURS, _EXAMPLES, _TYPICAL_FROM = 240, 40, 6, 7
_POINTERS = ["word", "period", "start", "end", "part", "document_row", "sentence_row"]


class Portrait(NamedTuple):
    """`examples` are usages to quote and `sampled` those to find neighbours in, each with its `sense`."""

    profile: dict[str, Any]
    examples: pa.Table
    sampled: pa.Table


def portray(
    word: Word, shown: dict[str, Any], scores: list[dict[str, Any]], periods: list[str], seed: int
) -> Portrait:
    change, labels = word.change, sense_math.find_senses(word.change.directions)
    counts = sense_math.sense_counts(labels, change.periods)
    by_period = dict(zip(word.held, counts, strict=True))
    examples = np.concatenate([_typical(change, labels == sense) for sense in range(counts.shape[1])])
    mapped = np.union1d(sense_math.spaced(len(labels), _MAPPED), examples)
    places = np.array([periods.index(period) for period in word.held])[change.periods[mapped]]
    tested = [row["q"] for row in (*scores, shown) if row["q"] is not None]
    turned = turning_point(change.shift) if min(tested, default=1) < SIGNIFICANT else None
    profile = {
        "word": word.word,
        "periods": [{"period": p, "n": int(by_period[p].sum()) if p in by_period else 0} for p in periods],
        "scores": _judged(word, labels, shown, by_period, seed),
        "turned": turned and word.held[turned],
        "matrices": _matrices(scores, by_period, periods),
        "senses": [
            {
                "sense": sense + 1,
                "shares": [
                    float(by_period[p][sense] / by_period[p].sum()) if p in by_period else None
                    for p in periods
                ],
                "examples": [],
            }
            for sense in range(counts.shape[1])
        ],
        "map": np.column_stack([_plane(change.directions[mapped]), labels[mapped] + 1, places]).tolist(),
    }
    members = (np.flatnonzero(labels == sense) for sense in range(counts.shape[1]))
    sampled = np.concatenate([own[sense_math.spaced(len(own), _READ_FOR_NEIGHBOURS)] for own in members])
    pointers = word.usages.select(_POINTERS).append_column("sense", [labels])
    quoted = pointers.take(examples).append_column("point", [np.searchsorted(mapped, examples)])
    return Portrait(profile, quoted, pointers.take(sampled))


def _judged(
    word: Word, labels: np.ndarray, shown: dict[str, Any], counts: dict[str, np.ndarray], seed: int
) -> dict[str, Any]:
    a, b = shown["period_a"], shown["period_b"]
    both = word.between(a, b)
    pair = word.change.only(both)
    ranges = intervals(pair, labels[both], hash_text(seed, word.word))
    if ranges and shown["change"] is not None:
        low, high = (bound - shown["shift"] + shown["change"] for bound in ranges["shift"])
        ranges["change"] = low, high
    gained, lost = sense_math.gained(counts[a], counts[b]), sense_math.gained(counts[b], counts[a])
    scores = {
        **shown,
        **further_scores(pair, labels[both], 0, 1),
        "intervals": ranges,
        "gained": [sense + 1 for sense in gained],
        "lost": [sense + 1 for sense in lost],
        **verdict(shown["q"], bool(gained or lost), pair),
    }
    return scores | {"summary": in_words(scores)}


def _matrices(
    scores: list[dict[str, Any]], counts: dict[str, np.ndarray], periods: list[str]
) -> dict[str, list[list[float | None]]]:
    cells = {}
    for row in scores:
        a, b = row["period_a"], row["period_b"]
        jsd = float(sense_math.jensen_shannon(counts[a], counts[b])) if {a, b} <= set(counts) else None
        cells[a, b] = cells[b, a] = row | {"jsd": jsd}
    return {
        name: [[cells.get((a, b), {}).get(name) for b in periods] for a in periods]
        for name in (*STORED, "jsd", "q")
    }


def _typical(change: WordChange, members: np.ndarray) -> np.ndarray:
    """The usages nearest to a sense's centre in its fullest, first and last period, one from a unit."""
    rows = np.flatnonzero(members)
    directions = change.directions[rows]
    rows = rows[np.argsort(-(directions @ directions.mean(0)), kind="stable")]
    periods = change.periods[rows]
    counts = np.bincount(periods, minlength=len(change.counts))
    shares = counts / change.counts
    # Where a sense has only a few usages, they are too often strays of another to be shown as typical.
    held = np.flatnonzero((shares >= min(sense_math.PRESENT, shares.max() / 2)) & (counts >= _TYPICAL_FROM))
    chosen, wanted = [], dict.fromkeys([shares.argmax(), *held[:1], *held[-1:]])
    for own in (rows[periods == period] for period in wanted):
        firsts = np.sort(np.unique(change.units[own], return_index=True)[1])
        chosen.append(own[firsts[: _EXAMPLES // max(len(wanted), 2)]])
    return np.concatenate(chosen)


def _plane(directions: np.ndarray) -> np.ndarray:
    """The first two principal components, as whole numbers from -100 to 100."""
    centred = directions - directions.mean(0)
    axes = np.random.default_rng(0).standard_normal((centred.shape[1], 4), np.float32)
    # A few rounds of subspace iteration cost a tenth of a full decomposition.
    for _ in range(4):
        axes = np.linalg.qr(centred.T @ (centred @ axes))[0]
    projected = centred @ axes
    points = projected @ np.linalg.eigh(projected.T @ projected)[1][:, :-3:-1]
    return np.round(100 * points / max(np.abs(points).max(), 1e-9)).astype(np.int64)
