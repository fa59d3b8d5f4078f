"""An executor's portion of encoding: sentences with spans in, saved vectors out."""

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.encoder.estimate import SAMPLE_SENTENCES, estimate
from xllexeme.encoder.windows import Windows
from xllexeme.pipeline.encode.chunking import in_chunks
from xllexeme.pipeline.encode.helpers import Helpers
from xllexeme.pipeline.encode.placement import Placement
from xllexeme.pipeline.encode.sentence_rows import usages_of
from xllexeme.pipeline.encode.unsaved import Keyed, gathered
from xllexeme.pipeline.encode.watching import Reporter
from xllexeme.pipeline.job import Work
from xllexeme.pipeline.spark.tasks import task_cores, task_number
from xllexeme.store.codes import coded
from xllexeme.store.tables import Table
from xllexeme.store.vectors import bits_of, save_codes

if TYPE_CHECKING:
    from xllexeme.encoder.encoder import Encoder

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
        # The tokenizer would take every core of the machine, and the task has threads of its own.
        os.environ["TOKENIZERS_PARALLELISM"] = "false"
        encoder = self.placement.encoder(task_number())
        # Arrow keeps what earlier tasks have freed, which NumPy cannot use.
        pa.default_memory_pool().release_unused()
        work = self.encode(encoder, batch, sentences, self.placement.threads or task_cores())
        self.placement.release()
        return work

    def encode(self, encoder: "Encoder", batch: int, sentences: pa.Table, cores: int) -> Work:
        """Run the network in this thread. Given more cores, others tokenise, code and save meanwhile."""
        sentences = sentences.combine_chunks()
        reporter = self._reporter(batch, sentences, encoder)
        tokens_before = encoder.tokens_encoded

        def tokenise(rows: np.ndarray) -> tuple[pa.Table, Windows]:
            # In one pass, a sentence's other usages come at no cost.
            keys, usages = usages_of(sentences.take(rows), only_needed=encoder.marked)
            return keys, encoder.pieces.windows(usages)

        def run_network(chunk: tuple[pa.Table, Windows]) -> Keyed:
            keys, windows = chunk
            return Keyed(keys, encoder.encode_windows(windows, reporter.advance))

        reporter.advance(0)
        with Helpers(cores) as helpers:
            chunks = helpers.ahead(tokenise, in_chunks(sentences, encoder, reporter.share_per_second))
            codes = helpers.behind(self._coded, map(run_network, chunks))
            encoded = sum(helpers.behind(self._save, gathered(codes)))
        return Work(encoded=encoded, tokens=encoder.tokens_encoded - tokens_before)

    def _coded(self, vectors: Keyed) -> Keyed:
        return Keyed(vectors.keys, coded(vectors.rows, bits_of(self.vectors)))

    def _save(self, codes: Keyed) -> int:
        return save_codes(self.vectors, codes.keys, codes.rows, self.base).rows

    def _reporter(self, batch: int, sentences: pa.Table, encoder: "Encoder") -> Reporter:
        total = pc.sum(pc.list_flatten(sentences["needed"])).as_py()
        expected = None
        # Only the first estimate is shown.
        if total >= _USAGES_WORTH_AN_ESTIMATE and batch == 0:
            # The sentences' keys are hashes, so the lowest are a fair sample.
            sample = np.argsort(sentences["sentence"].to_numpy())[:SAMPLE_SENTENCES]
            _, timed = usages_of(sentences.take(sample))
            expected = estimate(encoder, timed, total, bits_of(self.vectors))
        return Reporter(self.vectors.folder, f"{self.report_prefix}-{batch}.json", total, expected)
