"""Words with the usages that have senses, and what a word's senses depend on."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from threadpoolctl import threadpool_limits

from xllexeme.common.columns import positions_in, run_starts
from xllexeme.common.hashing import hash_text, mix
from xllexeme.common.versions import version_of
from xllexeme.scoring.tag_filter import TagFilter, filter_digest
from xllexeme.scoring.words import StoredWords, Word
from xllexeme.store.extra_samples import UsageTables
from xllexeme.store.samples import by_model, in_portions, scored_digests
from xllexeme.store.snapshots import Snapshot


class SenseWords(NamedTuple):
    """This reads words from scored and extra samples alike. It can be sent to executors."""

    words: StoredWords
    usages: UsageTables

    @classmethod
    def of(cls, snapshot: Snapshot) -> "SenseWords":
        """Return the reader of a snapshot, without reading any file yet."""
        return cls(StoredWords.of(snapshot), UsageTables.of(snapshot))

    def each(self, samples: pa.Table) -> Iterator[Word]:
        """Yield the words of these samples, each under the model that gave its scores."""
        with threadpool_limits(1, "blas"):
            for model, its_samples in by_model(samples, self.words.models):
                for portion in in_portions(its_samples):
                    usages = self.usages.rows(portion)
                    if len(usages):
                        yield from self.words.split(usages, self.words.vectors[model.fingerprint])


def word_digests(snapshot: Snapshot, samples: pa.Table) -> pa.Table:
    """Return each `word` of these sorted samples with a `digest` of them, their models and the method."""
    manifest = snapshot.manifest
    method = hash_text(version_of("senses"), filter_digest(TagFilter.of(snapshot)))
    period_keys = np.array([hash_text(method, period) for period in manifest.periods])
    model_keys = np.array([hash_text(model.table) for model in manifest.models])
    digests = mix(
        scored_digests(samples), period_keys[positions_in(samples["period"], list(manifest.periods))]
    )
    digests = mix(digests, model_keys[samples["confirmed"].to_numpy().astype(int)])
    if "chance" in samples.column_names:
        digests = mix(digests, np.nan_to_num(samples["chance"].to_numpy()).view(np.int64))
    starts = run_starts(samples["word"])
    sums = np.add.reduceat(digests, starts) if len(starts) else digests
    return pa.table({"word": samples["word"].take(starts), "digest": sums.view(np.int64)})
