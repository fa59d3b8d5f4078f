"""A word's nearest words in each period, by their mean vectors."""

from collections.abc import Collection, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import batches, is_among, positions_in
from xllexeme.scoring.means import Means, mean_vectors
from xllexeme.store.snapshots import Snapshot

# By word and then by period, the nearest words.
NearestWords = dict[str, dict[str, list[str]]]

_NAMED = 8
# Only the words of the most frequent cells can be neighbours, so that the means fit in memory.
_MOST_CELLS = 100_000
# Means are held as bytes, and only so many at a time are read or widened.
_MEANS_AT_ONCE = 8192
_WORDS_AT_ONCE = 512
# Among fewer listed words, the nearest is not near.
_SHORT_LIST = 100


def nearest_words(snapshot: Snapshot, wanted: Collection[str]) -> NearestWords:
    """Find the words nearest to each wanted one, among the commonest."""
    found: NearestWords = {word: {} for word in wanted}
    samples = snapshot.table("samples").read(["word", "period", "count"], ordered=False)
    if not wanted or (snapshot.manifest.settings.words and len(samples["word"].unique()) < _SHORT_LIST):
        return found
    is_wanted = is_among(samples["word"], list(wanted))
    candidates = samples["word"].filter(is_wanted | _is_frequent(samples["count"].to_numpy()))
    for period, blocks in _means(snapshot, candidates, samples["period"].filter(is_wanted).unique()).items():
        for word, nearest in _nearest_in_period(blocks, wanted):
            found[word][period] = nearest
    return found


def _is_frequent(counts: np.ndarray) -> np.ndarray:
    least = np.partition(counts, -_MOST_CELLS)[-_MOST_CELLS] if len(counts) > _MOST_CELLS else 0
    return counts >= least


def _means(snapshot: Snapshot, cells: pa.ChunkedArray, periods: pa.Array) -> dict[str, list[pa.Table]]:
    """Return by period the means of the words of these cells, in blocks and in the order of the words."""
    words = cells.unique().sort().to_pylist()
    means = Means.of(snapshot)
    found: dict[str, list[pa.Table]] = {}
    for batch in batches(words, max(_MEANS_AT_ONCE * len(words) // max(len(cells), 1), 1)):
        rows = means.of_words(batch)
        # The order decides ties and rounding, and must not depend on the table's layers.
        order = pc.sort_indices(rows["word"]).to_numpy()
        numbers = positions_in(rows["period"], periods)[order]
        rows = rows.select(["word", "vector"]).combine_chunks()
        for number in np.unique(numbers[numbers >= 0]).tolist():
            found.setdefault(periods[number].as_py(), []).append(rows.take(order[numbers == number]))
    return found


def _nearest_in_period(blocks: list[pa.Table], wanted: Collection[str]) -> Iterator[tuple[str, list[str]]]:
    means = pa.concat_tables(blocks)
    words = means["word"]
    # What all words have in common would otherwise make the blandest ones everybody's neighbours.
    centre = np.sum([mean_vectors(block).sum(axis=0) for block in blocks], axis=0) / len(means)
    count = min(_NAMED, len(words) - 1)
    for batch in batches(np.flatnonzero(is_among(words, list(wanted))).tolist(), _WORDS_AT_ONCE):
        asked = mean_vectors(pa.concat_tables(means.slice(row, 1) for row in batch)) - centre
        closeness = np.hstack([_closeness(asked, block, centre) for block in blocks])
        for row, distances in zip(batch, -closeness, strict=True):
            distances[row] = np.inf
            best = np.argpartition(distances, count)[:count]
            yield words[row].as_py(), [words[other].as_py() for other in best[distances[best].argsort()]]


def _closeness(asked: np.ndarray, block: pa.Table, centre: np.ndarray) -> np.ndarray:
    """Return the cosines of the asked vectors with a block's, each times the length of the asked one."""
    vectors = mean_vectors(block)
    vectors -= centre
    return asked @ vectors.T / np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1e-9)
