"""An executor's portion of encoding: sentences with spans in, saved vectors out."""

import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import sort_by
from xllexeme.encoder.estimate import SAMPLE_SENTENCES, estimate
from xllexeme.pipeline.encode.placement import Placement
from xllexeme.pipeline.encode.sentence_rows import usages_of
from xllexeme.pipeline.encode.watching import Reporter
from xllexeme.pipeline.job import Work
from xllexeme.pipeline.spark.tasks import task_number
from xllexeme.store.tables import Table
from xllexeme.store.vectors import bits_of, save_vectors

if TYPE_CHECKING:
    from xllexeme.encoder.encoder import Encoder
    from xllexeme.encoder.usages import Usage

# This is what an interruption can lose.
_SECONDS_BETWEEN_SAVES = 90.0
# In single precision. Saving them takes twice as much again.
_MOST_UNSAVED_BYTES = 256 << 20
_SECONDS_IN_CHUNK = 5
_LEAST_SENTENCES_IN_CHUNK = 32
_MOST_SENTENCES_IN_CHUNK = 16384
_USAGES_WORTH_AN_ESTIMATE = 2000


@dataclass
class Worker:
    """A worker is sent to the executors. It saves into `vectors`, for a run on snapshot `base`."""

    placement: Placement
    vectors: Table
    base: int
    report_prefix: str

    def __call__(self, item: tuple[int, pa.Table]) -> Work:
        """Encode the sentences of one batch, and save their vectors as they come."""
        batch, sentences = item
        sentences = sort_by(sentences, "sentence")
        encoder = self.placement.encoder(task_number())
        reporter = self._reporter(batch, sentences, encoder)
        tokens_before = encoder.tokens_encoded
        unsaved = _Unsaved(self.vectors, self.base)
        # The keys of the chunks that the encoder has taken and not yet given back.
        waiting: deque[pa.Table] = deque()

        def usage_chunks() -> Iterator[list["Usage"]]:
            for chunk in _chunks(sentences, reporter):
                # In one pass, a sentence's other usages come at no cost.
                keys, usages = usages_of(chunk, only_needed=encoder.marked)
                waiting.append(keys)
                yield usages

        encoded = 0
        reporter.advance(0)
        for vectors in encoder.stream(usage_chunks(), reporter.advance):
            unsaved.add(waiting.popleft(), vectors)
            encoded += len(vectors)
            if not waiting or unsaved.is_due():
                unsaved.save()
        self.placement.release()
        return Work(encoded=encoded, tokens=encoder.tokens_encoded - tokens_before)

    def _reporter(self, batch: int, sentences: pa.Table, encoder: "Encoder") -> Reporter:
        total = pc.sum(pc.list_flatten(sentences["needed"])).as_py()
        expected = None
        if total >= _USAGES_WORTH_AN_ESTIMATE:
            _, timed = usages_of(sentences[:SAMPLE_SENTENCES])
            expected = estimate(encoder, timed, total, bits_of(self.vectors))
        return Reporter(self.vectors.folder, f"{self.report_prefix}-{batch}.json", total, expected)


def _chunks(sentences: pa.Table, reporter: Reporter) -> Iterator[pa.Table]:
    """Yield the sentences in chunks that take a few seconds at the pace so far."""
    keys = sentences["sentence"]
    start = 0
    while start < len(sentences):
        fitting = len(sentences) * reporter.share_per_second() * _SECONDS_IN_CHUNK
        size = int(np.clip(fitting, _LEAST_SENTENCES_IN_CHUNK, _MOST_SENTENCES_IN_CHUNK))
        stop = min(start + size, len(sentences))
        # The copies of a sentence in several periods stay together, to be encoded once.
        while stop < len(sentences) and keys[stop] == keys[stop - 1]:
            stop += 1
        yield sentences[start:stop]
        start = stop


class _Unsaved:
    """The unsaved vectors are gathered, so that they make few files."""

    def __init__(self, table: Table, base: int) -> None:
        self._table = table
        self._base = base
        self._keys: list[pa.Table] = []
        self._blocks: list[np.ndarray] = []
        self._last_saved = time.monotonic()

    def add(self, keys: pa.Table, vectors: np.ndarray) -> None:
        self._keys.append(keys)
        self._blocks.append(vectors)

    def is_due(self) -> bool:
        is_large = sum(block.nbytes for block in self._blocks) > _MOST_UNSAVED_BYTES
        return is_large or time.monotonic() - self._last_saved > _SECONDS_BETWEEN_SAVES

    def save(self) -> None:
        save_vectors(self._table, pa.concat_tables(self._keys), np.concatenate(self._blocks), self._base)
        self._keys = []
        self._blocks = []
        self._last_saved = time.monotonic()
