"""The neighbouring words that tell one cluster of usages from the others."""

from bisect import bisect_left
from collections import Counter
from itertools import chain
from math import log

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.change.clusters import spaced
from xllexeme.store.citations import fetch
from xllexeme.store.parts import Parts, parts_of
from xllexeme.store.snapshots import Snapshot

# So many words on each side of a usage are near it.
_REACH = 5
_NAMED = 8
# A telling word is this many times as common near a cluster as elsewhere.
_LEAST_RATIO = 3
# A word is common if chance puts it near this share of usages.
_COMMON = 0.02
# No word counts as rarer than this elsewhere.
_LEAST_SHARE = 0.005
# A few thousand sentences are enough to know the words that are common everywhere.
_PARTS_READ = 4
_SENTENCES_READ = 4000


class Collocates:
    """This finds the words near usages, and knows how often chance would put each of them there."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._sentences = Parts(snapshot).sentences
        parts = parts_of(snapshot)
        tables = []
        for number in spaced(len(parts), _PARTS_READ):
            file = parts[number].sentences
            rows = np.arange(min(file.rows, _SENTENCES_READ))
            tables.append(self._sentences.take(file.name, rows, ["words"]))
        words = pc.list_flatten(pa.concat_tables(tables)["words"])
        counts = pc.value_counts(words).to_pylist()
        self._chance = {row["values"]: 2 * _REACH * row["counts"] / len(words) for row in counts}

    def contexts(self, usages: pa.Table) -> list[set[str]]:
        """Return the words on both sides of each usage, without those of the usage itself."""
        sentences = fetch(self._sentences, usages, "sentence_row", ["words", "starts"]).to_pydict()
        spans = zip(usages["start"].to_pylist(), usages["end"].to_pylist(), strict=True)
        contexts = []
        for words, starts, (start, end) in zip(sentences["words"], sentences["starts"], spans, strict=True):
            first = bisect_left(starts, start)
            stop = bisect_left(starts, end)
            near = words[max(first - _REACH, 0) : stop + _REACH]
            contexts.append(set(near) - set(words[first:stop]))
        return contexts

    def telling(self, by_cluster: list[list[set[str]]]) -> list[list[str]]:
        """Return for each cluster the words that are far commoner near it than near the rest, or anywhere."""
        counts = [Counter(chain.from_iterable(contexts)) for contexts in by_cluster]
        sizes = [len(contexts) for contexts in by_cluster]
        everywhere = sum(counts, Counter())
        return [
            self._telling(near, size, everywhere, sum(sizes))
            for near, size in zip(counts, sizes, strict=True)
        ]

    def _telling(self, near: Counter[str], size: int, everywhere: Counter[str], total: int) -> list[str]:
        """Weigh the words `near` a cluster of this `size` against those near the `total` of usages."""
        weights = {}
        for word, count in near.items():
            if count < 2:
                continue
            elsewhere = (everywhere[word] - count) / max(total - size, 1)
            chance = self._chance.get(word, 0)
            ratio = count / size / max(elsewhere, chance, _LEAST_SHARE)
            # The commonest words follow a period's style, so they must stand out further.
            needed = 2 * _LEAST_RATIO if chance > _COMMON else _LEAST_RATIO
            if ratio >= needed:
                weights[word] = count * log(ratio)
        return sorted(weights, key=lambda word: (-weights[word], word))[:_NAMED]
