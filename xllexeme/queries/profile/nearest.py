"""A word's nearest words in each period, by their mean vectors."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from threadpoolctl import threadpool_limits

from xllexeme.common.columns import batches, is_among, positions_in
from xllexeme.common.threads import side_by_side
from xllexeme.scoring.means import Means, mean_vectors
from xllexeme.scoring.words import Word
from xllexeme.store.codes import as_column
from xllexeme.store.snapshots import Snapshot

# By word and then by period, the nearest words.
NearestWords = dict[str, dict[str, list[str]]]

_NAMED = 8
# Only the words of the most frequent cells can be neighbours, so that the means fit in memory.
_MOST_CELLS = 100_000
# Means are held as bytes, and only so many at a time are read, or widened in the processor's cache.
_MEANS_READ = 4096
_MEANS_WIDENED = 512
_WORDS_AT_ONCE = 512
_BITS = 8
# Among fewer listed words, the nearest is not near.
_SHORT_LIST = 100


def nearest_words(snapshot: Snapshot, wanted: Collection[str], unscored: Sequence[Word] = ()) -> NearestWords:
    """Find the words nearest to each wanted one, among the commonest. The `unscored` bring their vectors."""
    found: NearestWords = {word: {} for word in wanted}
    samples = snapshot.table("samples").read(["word", "period", "count"], ordered=False)
    if not wanted or (snapshot.manifest.settings.words and len(samples["word"].unique()) < _SHORT_LIST):
        return found
    is_wanted = is_among(samples["word"], list(wanted))
    candidates = samples["word"].filter(is_wanted | _is_frequent(samples["count"].to_numpy()))
    periods = {*samples["period"].filter(is_wanted).unique().to_pylist()}
    periods.update(*(word.held for word in unscored))
    means = _means(snapshot, candidates, pa.array(sorted(periods), pa.string()))
    means = {period: _with_means_of(unscored, period, rows) for period, rows in means.items()}
    # The periods keep the cores busy, and a product's second thread would only wait.
    with threadpool_limits(1, "blas"):
        by_period = side_by_side(lambda rows: list(_nearest_in_period(rows, wanted)), means.values())
    for period, of_words in zip(means, by_period, strict=True):
        for word, nearest in of_words:
            found[word][period] = nearest
    return found


def _with_means_of(words: Sequence[Word], period: str, rows: pa.Table) -> pa.Table:
    """Add the means of those of the words that the period has, and its rows lack."""
    is_stored = is_among(pa.array([word.word for word in words], pa.string()), rows["word"])
    added = [
        word for word, stored in zip(words, is_stored, strict=True) if period in word.held and not stored
    ]
    if not added:
        return rows
    vectors = as_column(np.array([word.means()[period] for word in added]), _BITS)
    more = pa.table({"word": [word.word for word in added], "vector": vectors})
    return pa.concat_tables([rows, more.cast(rows.schema)])


def _is_frequent(counts: np.ndarray) -> np.ndarray:
    least = np.partition(counts, -_MOST_CELLS)[-_MOST_CELLS] if len(counts) > _MOST_CELLS else 0
    return counts >= least


def _means(snapshot: Snapshot, cells: pa.ChunkedArray, periods: pa.Array) -> dict[str, pa.Table]:
    """Return by period the means of the words of these cells, in the order of the words."""
    words = cells.unique().sort().to_pylist()
    means = Means.of(snapshot)

    def by_period(batch: list[str]) -> dict[str, pa.Table]:
        rows = means.of_words(batch)
        numbers = positions_in(rows["period"], periods)
        # The order decides ties and rounding, and must not depend on the table's layers.
        order = pc.sort_indices(rows["word"]).to_numpy()
        order = order[np.argsort(numbers[order], kind="stable")]
        bounds = np.searchsorted(numbers[order], np.arange(len(periods) + 1))
        rows = rows.select(["word", "vector"]).take(order)
        return {period: rows[slice(*bounds[at : at + 2])] for at, period in enumerate(periods.to_pylist())}

    read = side_by_side(by_period, batches(words, max(_MEANS_READ * len(words) // max(len(cells), 1), 1)))
    found = {period: pa.concat_tables(rows[period] for rows in read) for period in periods.to_pylist()}
    return {period: rows for period, rows in found.items() if len(rows)}


def _nearest_in_period(means: pa.Table, wanted: Collection[str]) -> Iterator[tuple[str, list[str]]]:
    words = means["word"].combine_chunks()
    blocks = [means.slice(first, _MEANS_WIDENED) for first in range(0, len(means), _MEANS_WIDENED)]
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
