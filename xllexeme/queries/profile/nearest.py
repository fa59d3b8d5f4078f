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
_MEANS_AT_ONCE = 20_000
_WORDS_AT_ONCE = 512
# Among fewer listed words, the nearest is not near.
_SHORT_LIST = 100


def nearest_words(snapshot: Snapshot, wanted: Collection[str]) -> NearestWords:
    """Find the words nearest to each wanted one, among the commonest."""
    found: NearestWords = {word: {} for word in wanted}
    samples = snapshot.table("samples").read(["word", "period", "count"], ordered=False)
    if not wanted or (snapshot.manifest.settings.words and len(samples["word"].unique()) < _SHORT_LIST):
        return found
    periods = samples["period"].filter(is_among(samples["word"], list(wanted))).unique()
    means = _means(snapshot, _candidates(samples, wanted), periods)
    # The order of the words decides ties and rounding, and must not depend on the table's layers.
    order = np.asarray(pc.sort_indices(means["word"]))
    numbers = positions_in(means["period"], periods)[order]
    for number, period in enumerate(periods.to_pylist()):
        rows = means.take(order[numbers == number])
        for word, nearest in _nearest_in_period(rows, wanted):
            found[word][period] = nearest
    return found


def _candidates(samples: pa.Table, wanted: Collection[str]) -> list[list[str]]:
    """Return in sorted batches the wanted words and those of the most frequent cells."""
    counts = samples["count"].to_numpy()
    least = np.partition(counts, -_MOST_CELLS)[-_MOST_CELLS] if len(counts) > _MOST_CELLS else 0
    frequent = samples["word"].filter((counts >= least) | is_among(samples["word"], list(wanted)))
    words = frequent.unique().sort().to_pylist()
    return list(batches(words, max(_MEANS_AT_ONCE * len(words) // max(len(frequent), 1), 1)))


def _means(snapshot: Snapshot, word_batches: list[list[str]], periods: pa.Array) -> pa.Table:
    means = Means.of(snapshot)
    tables = []
    for words in word_batches:
        rows = means.of_words(words).select(["word", "period", "vector"])
        tables.append(rows.filter(is_among(rows["period"], periods)))
    return pa.concat_tables(tables).combine_chunks()


def _nearest_in_period(means: pa.Table, wanted: Collection[str]) -> Iterator[tuple[str, list[str]]]:
    words = means["word"]
    if not len(words):
        return
    matrix = mean_vectors(means)
    # What all words have in common would otherwise make the blandest ones everybody's neighbours.
    matrix -= matrix.mean(axis=0)
    lengths = np.maximum(np.sqrt(np.einsum("ij,ij->i", matrix, matrix)), 1e-9)
    count = min(_NAMED, len(words) - 1)
    for batch in batches(np.flatnonzero(is_among(words, list(wanted))).tolist(), _WORDS_AT_ONCE):
        for row, distances in zip(batch, -matrix[batch] @ matrix.T / lengths, strict=True):
            distances[row] = np.inf
            best = np.argpartition(distances, count)[:count]
            yield words[row].as_py(), words.take(best[distances[best].argsort()]).to_pylist()
