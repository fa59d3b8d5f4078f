"""A word's nearest words in each period, by their mean vectors."""

from collections import defaultdict
from collections.abc import Collection

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import batches, positions_in
from xllexeme.scoring.words import Words
from xllexeme.store.samples import shallow
from xllexeme.store.snapshots import Snapshot

_NAMED, _DEPTH = 8, 100
# Only the most frequent words can be neighbours, so that the means fit in memory.
_MOST_CELLS = 100_000
_AT_ONCE = 512
# Among fewer listed words, the nearest is not near.
_SHORT_LIST = 100


def nearest_words(snapshot: Snapshot, wanted: Collection[str]) -> dict[str, dict[str, list[str]]]:
    """By word and period. It reads the vectors of the whole vocabulary."""
    words, samples = Words.of(snapshot), snapshot.table("samples").read()
    found: dict[str, dict[str, list[str]]] = {word: {} for word in wanted}
    if snapshot.manifest.settings.words and len(samples["word"].unique()) < _SHORT_LIST:
        return found
    frequent = samples.sort_by([("count", "descending"), ("word", "ascending")])["word"][:_MOST_CELLS]
    kept = samples.filter(positions_in(samples["word"], pa.array({*frequent.to_pylist(), *wanted})) >= 0)
    means: dict[str, dict[str, np.ndarray]] = defaultdict(dict)
    for word, held, change, _ in words.each(shallow(kept, _DEPTH), words.models[0]):
        for period, mean in zip(held, change.means.astype(np.float16), strict=True):
            means[period][word] = mean
    for period, own in means.items():
        names, matrix = list(own), np.array(list(own.values()), np.float32)
        # What all words share would otherwise make the blandest ones everybody's neighbours.
        matrix -= matrix.mean(0)
        matrix /= np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-9)
        rows, count = [row for row, name in enumerate(names) if name in found], min(_NAMED, len(names) - 1)
        for some in batches(rows, _AT_ONCE):
            for row, distances in zip(some, -matrix[some] @ matrix.T, strict=True):
                distances[row] = np.inf
                best = np.argpartition(distances, count)[:count]
                found[names[row]][period] = [names[other] for other in best[distances[best].argsort()]]
    return found
