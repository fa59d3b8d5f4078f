"""A word's nearest words in each period, by their mean vectors."""

from collections import defaultdict
from collections.abc import Collection, Iterator

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import batches, positions_in
from xllexeme.scoring.words import StoredWords
from xllexeme.store.samples import no_deeper_than
from xllexeme.store.snapshots import Snapshot

# By word and then by period, the nearest words.
NearestWords = dict[str, dict[str, list[str]]]

_NAMED = 8
# A mean is taken over at most so many usages.
_DEPTH = 100
# Only the most frequent words can be neighbours, so that the means fit in memory.
_MOST_MEANS = 100_000
_WORDS_AT_ONCE = 512
# Among fewer listed words, the nearest is not near.
_SHORT_LIST = 100


def nearest_words(snapshot: Snapshot, wanted: Collection[str]) -> NearestWords:
    """Find the words nearest to each wanted one. This reads the vectors of the whole vocabulary."""
    found: NearestWords = {word: {} for word in wanted}
    samples = snapshot.table("samples").read()
    if snapshot.manifest.settings.words and len(samples["word"].unique()) < _SHORT_LIST:
        return found
    for period, means in _means_by_period(snapshot, samples, wanted).items():
        for word, nearest in _nearest_in_period(means, found.keys()):
            found[word][period] = nearest
    return found


def _means_by_period(
    snapshot: Snapshot, samples: pa.Table, wanted: Collection[str]
) -> dict[str, dict[str, np.ndarray]]:
    frequent = samples.sort_by([("count", "descending"), ("word", "ascending")])["word"][:_MOST_MEANS]
    candidates = pa.array({*frequent.to_pylist(), *wanted})
    samples = no_deeper_than(samples.filter(positions_in(samples["word"], candidates) >= 0), _DEPTH)
    words = StoredWords.of(snapshot)
    means: dict[str, dict[str, np.ndarray]] = defaultdict(dict)
    for word in words.each(samples, words.models[0]):
        for period, mean in word.means().items():
            means[period][word.word] = mean.astype(np.float16)
    return means


def _nearest_in_period(
    means: dict[str, np.ndarray], wanted: Collection[str]
) -> Iterator[tuple[str, list[str]]]:
    words = list(means)
    matrix = np.array(list(means.values()), np.float32)
    # What all words have in common would otherwise make the blandest ones everybody's neighbours.
    matrix -= matrix.mean(axis=0)
    matrix /= np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-9)
    count = min(_NAMED, len(words) - 1)
    rows = [row for row, word in enumerate(words) if word in wanted]
    for batch in batches(rows, _WORDS_AT_ONCE):
        for row, distances in zip(batch, -matrix[batch] @ matrix.T, strict=True):
            distances[row] = np.inf
            best = np.argpartition(distances, count)[:count]
            nearest_first = best[distances[best].argsort()]
            yield words[row], [words[other] for other in nearest_first]
