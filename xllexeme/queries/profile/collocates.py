"""The neighbouring words that tell one sense from the others."""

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

_REACH, _NAMED, _LEAST_RATIO, _COMMON = 5, 8, 3, 0.02
_PARTS_READ, _SENTENCES_READ = 4, 4000


class Collocates:
    def __init__(self, snapshot: Snapshot) -> None:
        """Reads a few thousand sentences, which is enough to know the words that are common everywhere."""
        self._sentences, parts = Parts(snapshot).sentences, parts_of(snapshot)
        some = [parts[number].sentences for number in spaced(len(parts), _PARTS_READ)]
        rows = [
            self._sentences.take(f.name, np.arange(min(f.rows, _SENTENCES_READ)), ["words"]) for f in some
        ]
        words = pc.list_flatten(pa.concat_tables(rows)["words"])
        self._chance = {
            row["values"]: 2 * _REACH * row["counts"] / len(words)
            for row in pc.value_counts(words).to_pylist()
        }

    def contexts(self, usages: pa.Table) -> list[set[str]]:
        """The words on both sides of each usage."""
        sentences = fetch(self._sentences, usages, "sentence_row", ["words", "starts"]).to_pydict()
        spans = (usages[name].to_pylist() for name in ("start", "end"))
        found = []
        for words, starts, start, end in zip(sentences["words"], sentences["starts"], *spans, strict=True):
            first, stop = bisect_left(starts, start), bisect_left(starts, end)
            found.append(
                {*words[max(first - _REACH, 0) : first], *words[stop : stop + _REACH]} - {*words[first:stop]}
            )
        return found

    def telling(self, by_sense: list[list[set[str]]]) -> list[list[str]]:
        """For each sense, the words that are far commoner near it than near the others or anywhere."""
        counts = [Counter(chain.from_iterable(contexts)) for contexts in by_sense]
        everywhere, total = sum(counts, Counter()), sum(map(len, by_sense))
        named = []
        for own, size in zip(counts, map(len, by_sense), strict=True):
            weights = {}
            for word in (word for word, count in own.items() if count > 1):
                elsewhere = (everywhere[word] - own[word]) / max(total - size, 1)
                chance = self._chance.get(word, 0)
                ratio = own[word] / size / max(elsewhere, chance, 0.005)
                # The commonest words follow a period's style, so they must stand out further.
                if ratio >= _LEAST_RATIO * (1 + (chance > _COMMON)):
                    weights[word] = own[word] * log(ratio)
            named.append(sorted(weights, key=lambda word: (-weights[word], word))[:_NAMED])
        return named
