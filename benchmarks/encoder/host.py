"""All of encoding but the layers: a task's speed on the demo's archive."""

import os
import time

import numpy as np
import psutil
import pyarrow as pa

from benchmarks.common import SOTU, SOTU_PERIODS, fresh, report, xllexeme
from xllexeme import Store
from xllexeme.common.columns import runs, sort_by
from xllexeme.encoder.batches import Layout, pool_means
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.encoder.pieces import Pieces
from xllexeme.encoder.tokenizer import load_tokenizer
from xllexeme.pipeline.encode.sentence_rows import sentence_rows
from xllexeme.pipeline.encode.worker import Worker
from xllexeme.store.folder import Folder
from xllexeme.store.parts import Parts
from xllexeme.store.samples import scored_usages
from xllexeme.store.tables import Table
from xllexeme.store.vectors import as_read

REPEATS = 3
OUTPUTS = 1024


class Layerless:
    """This stands for `small`. In place of the layers, a table gives each wanted token's vector."""

    marked = False
    dimension = 768
    batch_tokens = 2048

    def __init__(self):
        small = Checkpoint.find("small")
        self.pieces = Pieces(load_tokenizer(small), small.max_tokens)
        self.tokens_encoded = 0
        self._outputs = np.random.default_rng(0).standard_normal((OUTPUTS, self.dimension), np.float32)

    def encode_windows(self, windows, on_progress):
        """Return the vectors of the windows' pools."""
        vectors = np.empty((len(windows.owners), self.dimension), np.float32)
        for batch in Layout(windows).batches(self.batch_tokens):
            wanted = self._outputs[batch.ids[batch.rows] % OUTPUTS]
            vectors[batch.usages] = pool_means(wanted, batch.offsets)
            on_progress(len(batch.usages))
        self.tokens_encoded += len(windows.ids)
        return vectors


def stored_sentences(snapshot):
    """Read the sentences of all scored usages, as they reach a worker."""
    usages = scored_usages(snapshot.table("usages"), snapshot.table("samples").read())
    rows = as_read(usages).append_column("needed", [np.ones(len(usages), bool)])
    for name in ("part", "sentence_row"):
        rows = rows.append_column(name, usages[name])
    rows = sort_by(rows, "part")
    sentences = Parts(snapshot).sentences
    return pa.concat_tables(sentence_rows(sentences, rows[run]) for run in runs(rows["part"]))


def time_task(snapshot, cores):
    """Time one task, whose tokenizer has seen no word yet."""
    pa.set_cpu_count(cores)
    encoder = Layerless()
    vectors = Table(Folder.at(fresh("host-vectors")), "vectors-layerless-8")
    worker = Worker(None, vectors, base=0, report_prefix="progress/host")
    began = time.perf_counter()
    cpu_began = time.process_time()
    # Any batch but the first, which would also time the network for an estimate.
    work = worker.encode(encoder, 1, stored_sentences(snapshot), cores)
    return {
        "cores": cores,
        "usages": work.encoded,
        "tokens": work.tokens,
        "tokens/core-second": round(work.tokens / (time.process_time() - cpu_began)),
        "tokens/s": round(work.tokens / (time.perf_counter() - began)),
    }


def speed(store):
    """Report the median of a few tasks, with one core and with more."""
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    snapshot = Store.open(store).snapshot
    rows = []
    for cores in sorted({1, 2, min(psutil.cpu_count(), 8)}):
        tasks = sorted((time_task(snapshot, cores) for _ in range(REPEATS)), key=lambda row: row["tokens/s"])
        rows.append(tasks[REPEATS // 2])
    fresh("host-vectors")
    rows = [row | {"speed-up": row["tokens/s"] / rows[0]["tokens/s"]} for row in rows]
    report("from stored sentences to stored vectors, with no layers", rows)


if __name__ == "__main__":
    store = fresh("host")
    xllexeme("extract", SOTU, "--store", store, "--periods", SOTU_PERIODS)
    speed(store)
    fresh("host")
