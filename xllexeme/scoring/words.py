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
from xllexeme.store.manifest import Model
from xllexeme.store.samples import by_model, samples_in, scored_usages
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.tables import Table
from xllexeme.store.vectors import load_vectors


class Word(NamedTuple):
    """`change` numbers the periods as they stand in `held`. `usages` are its rows of the usages table."""

    word: str
    held: list[str]
    change: WordChange
    usages: pa.Table

    def between(self, a: str, b: str) -> np.ndarray:
        """Which usages are of these two periods."""
        return np.isin(self.change.periods, [self.held.index(a), self.held.index(b)])


@dataclass
class Words:
    """What reading them needs from a snapshot, in a form that can be sent to executors."""

    usages: Table
    models: list[Model]
    vectors: dict[str, Table]
    periods: list[str]
    language: str

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Words":
        manifest = snapshot.manifest
        vectors = {model.fingerprint: snapshot.vectors(model) for model in manifest.models}
        language = language_code(manifest.settings.language)
        return cls(snapshot.table("usages"), manifest.models, vectors, list(manifest.periods), language)

    def each(self, samples: pa.Table, model: Model) -> Iterator[Word]:
        """The words of these rows of the samples table. Memory holds those of one usages file."""
        # One word's matrices are small, and a second thread only waits: for minutes on a busy machine.
        with threadpool_limits(1, "blas"):
            for file in self.usages.files:
                usages = scored_usages(self.usages.with_files([file]), samples_in(samples, file))
                if len(usages):
                    yield from self._split(usages, load_vectors(self.vectors[model.fingerprint], usages))

    def as_scored(self, samples: pa.Table) -> Iterator[Word]:
        """Each word under the model that gave its scores."""
        for model, share in by_model(samples, self.models):
            yield from self.each(share, model)

    def _split(self, usages: pa.Table, vectors: np.ndarray) -> Iterator[Word]:
        periods, units = positions_in(usages["period"], self.periods), usages["unit"].to_numpy()
        for own in runs(usages["word"]):
            held, numbers = np.unique(periods[own], return_inverse=True)
            labels, change = (
                [self.periods[period] for period in held],
                WordChange(vectors[own], numbers, units[own]),
            )
            yield Word(usages["word"][own.start].as_py(), labels, change, usages[own])
