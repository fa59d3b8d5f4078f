"""Stored usages with their vectors, word by word."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from threadpoolctl import threadpool_limits

from xllexeme.change.scores import WordChange
from xllexeme.common.columns import positions_in, runs
from xllexeme.contexts.languages import language_code
from xllexeme.scoring.tag_filter import TagFilter, scored_with_vectors
from xllexeme.store.codes import decoded
from xllexeme.store.manifest import Model
from xllexeme.store.samples import Pair, by_model, in_portions, scored_usages
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.tables import Table
from xllexeme.store.vectors import bits_of, load_raw_vectors


class Word(NamedTuple):
    """A word comes with its rows of the usages table, and with their vectors in `change`.

    `held` names the periods that have usages of it, in the order in which `change` numbers them.
    """

    word: str
    held: list[str]
    change: WordChange
    usages: pa.Table

    def is_in(self, pair: Pair) -> bool:
        """Say whether both periods have usages of the word. `forget` can take away all of a period's."""
        return set(pair) <= set(self.held)

    def numbers_of(self, pair: Pair) -> tuple[int, int]:
        """Return the numbers by which `change` knows these two periods."""
        a, b = pair
        return self.held.index(a), self.held.index(b)

    def usages_in(self, pair: Pair) -> np.ndarray:
        """Mark the usages that belong to either of the two periods."""
        return np.isin(self.change.periods, self.numbers_of(pair))

    def means(self) -> dict[str, np.ndarray]:
        """Return the mean of the normalised vectors in each period that has any."""
        return dict(zip(self.held, self.change.means, strict=True))


@dataclass
class StoredWords:
    """This reads a snapshot's words. It holds only what that needs, so it can be sent to executors.

    Under a run's --pos, a word has only the usages with a wanted tag.
    """

    usages: Table
    models: list[Model]
    vectors: dict[str, Table]
    periods: list[str]
    language: str
    tag_filter: TagFilter | None = None

    @classmethod
    def of(cls, snapshot: Snapshot) -> "StoredWords":
        """Return the reader of a snapshot, without reading any file yet."""
        manifest = snapshot.manifest
        return cls(
            usages=snapshot.table("usages"),
            models=manifest.models,
            vectors={model.fingerprint: snapshot.vectors(model) for model in manifest.models},
            periods=list(manifest.periods),
            language=language_code(manifest.settings.language),
            tag_filter=TagFilter.of(snapshot),
        )

    def each(self, samples: pa.Table, model: Model) -> Iterator[Word]:
        """Yield the words of these rows of the samples table. Memory holds those of one portion."""
        # One word's matrices are small, and a second thread only waits: for minutes on a busy machine.
        with threadpool_limits(1, "blas"):
            for portion in in_portions(samples):
                usages = scored_usages(self.usages, portion)
                if len(usages):
                    table = self.vectors[model.fingerprint]
                    yield from self._words(*scored_with_vectors(usages, table, self.tag_filter), table)

    def as_scored(self, samples: pa.Table) -> Iterator[Word]:
        """Yield each word under the model that gave its scores."""
        for model, its_samples in by_model(samples, self.models):
            yield from self.each(its_samples, model)

    def usages_scored(self, samples: pa.Table) -> pa.Table:
        """Return the scored usages of these samples by word. Only a run's --pos makes it read vectors."""
        if self.tag_filter is None:
            return scored_usages(self.usages, samples)
        words = sorted(self.as_scored(samples), key=lambda word: word.word)
        return pa.concat_tables([word.usages for word in words] or [self.usages.empty()])

    def split(self, usages: pa.Table, table: Table) -> Iterator[Word]:
        """Yield the words of any usages. Unlike `each`, it keeps a period of which --pos leaves few."""
        raw_vectors = load_raw_vectors(table, usages)
        if self.tag_filter:
            is_wanted = self.tag_filter.wanted_usages(usages, raw_vectors, table)
            return self._words(usages.filter(is_wanted), raw_vectors[is_wanted], table)
        return self._words(usages, raw_vectors, table)

    def _words(self, usages: pa.Table, raw_vectors: np.ndarray, table: Table) -> Iterator[Word]:
        if not len(usages):
            return
        periods = positions_in(usages["period"], self.periods)
        units = usages["unit"].to_numpy()
        for rows in runs(usages["word"]):
            held, numbers = np.unique(periods[rows], return_inverse=True)
            yield Word(
                word=usages["word"][rows.start].as_py(),
                held=[self.periods[period] for period in held],
                change=WordChange(decoded(raw_vectors[rows], bits_of(table)), numbers, units[rows]),
                usages=usages[rows],
            )
