"""The index stage. Each period has its own shards, so a refresh rebuilds only the periods that it touched.

A period's scored usages are numbered by word and rank, and a shard holds a run of those numbers.
"""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import positions_in
from xllexeme.common.hashing import hash_data, hash_text
from xllexeme.common.versions import version_of
from xllexeme.pipeline.encode.new_vectors import shares
from xllexeme.pipeline.encode.placement import gpu_for
from xllexeme.pipeline.job import Job, Work
from xllexeme.pipeline.spark.session import runs_here
from xllexeme.pipeline.spark.tasks import Addressed, collect, regroup
from xllexeme.store import shards as faiss_index
from xllexeme.store.manifest import Index, Quantiser, Shard
from xllexeme.store.samples import scored_usages, with_first_numbers
from xllexeme.store.vectors import as_column, as_matrix, load_vectors

# Lists that were trained on a much smaller store no longer divide it well.
_GROWTH_BEFORE_TRAINING = 4


def index(job: Job) -> Work:
    """Build the shards of the periods whose scored usages have changed."""
    manifest = job.snapshot.manifest
    version = version_of("index")
    key = hash_text(version, manifest.stages["encode"])
    if manifest.stages.get("index") == key:
        return Work()
    samples = with_first_numbers(job.snapshot.table("samples").read())
    quantiser = _quantiser_for(job, samples, version)
    trained = quantiser.file if quantiser else None
    digests = {}
    for period in pc.unique(samples["period"]).to_pylist():
        in_period = samples.filter(pc.equal(samples["period"], period))
        cells = [in_period[name].to_pylist() for name in ("word", "digest", "depth")]
        digests[period] = hash_data(version, manifest.models[0].fingerprint, trained, cells)
    kept = [shard for shard in manifest.shards if digests.get(shard.period) == shard.digest]
    stale = samples.filter(positions_in(samples["period"], [shard.period for shard in kept]) < 0)
    built = _build(job, stale, trained, digests) if len(stale) else []
    shards = kept + built
    recall = sum(shard.recall * shard.vectors for shard in shards) / sum(shard.vectors for shard in shards)
    manifest.index = Index(recall, quantiser, shards)
    manifest.stages["index"] = key
    return Work(shards_built=len(built))


def _quantiser_for(job: Job, samples: pa.Table, version: int) -> Quantiser | None:
    """Return the stored quantiser if it still fits, a new one if not, or None for a small store."""
    manifest = job.snapshot.manifest
    total = pc.sum(samples["depth"]).as_py()
    if total <= faiss_index.FLAT_UP_TO:
        return None
    fingerprint = manifest.models[0].fingerprint
    stored = manifest.index.quantiser if manifest.index else None
    is_same_kind = stored and (stored.model, stored.version) == (fingerprint, version)
    if stored and is_same_kind and total <= _GROWTH_BEFORE_TRAINING * stored.vectors:
        return stored
    return Quantiser(_train(job, samples, total), fingerprint, total, version)


def _train(job: Job, samples: pa.Table, total: int) -> str:
    usages, vectors = job.snapshot.table("usages"), job.snapshot.vectors(job.snapshot.manifest.models[0])
    step, folder = max(total // faiss_index.training_size(total), 1), job.snapshot.folder
    name, gpu = faiss_index.new_name(), _gpu_chooser(job)

    def pick(share: pa.Table) -> Addressed:
        # Evenly through every word and period.
        rows = scored_usages(usages, share)
        picked = load_vectors(vectors, rows.take(np.arange(0, len(rows), step)))
        return pa.table({"vector": as_column(picked)}), np.zeros(len(picked), np.int32)

    def train(sample: pa.Table) -> None:
        faiss_index.save(folder, name, faiss_index.train(as_matrix(sample["vector"]), total, gpu(0)))

    collect("training the index", regroup(shares(job, samples).map(pick), 1).values().map(train))
    return name


def _build(job: Job, samples: pa.Table, quantiser: str | None, digests: dict[str, int]) -> list[Shard]:
    usages, vectors = job.snapshot.table("usages"), job.snapshot.vectors(job.snapshot.manifest.models[0])
    folder, size, gpu = job.snapshot.folder, faiss_index.SHARD_VECTORS, _gpu_chooser(job)
    totals = samples.group_by("period", use_threads=False).aggregate([("depth", "sum")]).to_pydict()
    periods = totals["period"]
    shards = [
        (p, first)
        for p, total in zip(periods, totals["depth_sum"], strict=True)
        for first in range(0, total, size)
    ]
    first_shard = np.array([shards.index((period, 0)) for period in periods])
    tasks = len(shards) if quantiser else min(len(shards), job.slots)

    def address(share: pa.Table) -> Addressed:
        rows = scored_usages(usages, share)
        number = np.repeat(share["first"], share["depth"]) + rows["rank"].to_numpy()
        shard = first_shard[positions_in(rows["period"], periods)] + number // size
        column = as_column(load_vectors(vectors, rows))
        return pa.table({"shard": shard, "number": number, "vector": column}), shard % tasks

    def fill(item: tuple[int, pa.Table]) -> list[Shard]:
        task, rows = item
        built = []
        for shard in np.unique(rows["shard"]):
            own = np.flatnonzero(rows["shard"].to_numpy() == shard)
            matrix = as_matrix(rows["vector"].take(own[np.argsort(rows["number"].to_numpy()[own])]))
            trained = faiss_index.load(folder, quantiser) if quantiser else None
            filled, recall = faiss_index.fill(trained, matrix, gpu(task))
            checksum = faiss_index.save(folder, name := faiss_index.new_name(), filled)
            period, first = shards[shard]
            built.append(Shard(period, first, len(own), name, checksum, recall, digests[period]))
        return built

    return collect("indexing", regroup(shares(job, samples).map(address), tasks).flatMap(fill))


def _gpu_chooser(job: Job) -> Callable[[int], int | None]:
    """A function for tasks, from their number to a GPU. It gives None under faiss-cpu."""
    allowed, here = job.settings.device in ("auto", "cuda"), runs_here(job.spark)

    def choose(task: int) -> int | None:
        count = faiss_index.gpu_count() if allowed else 0
        gpu = gpu_for(task, count if here else 0) if count else None
        return gpu if gpu is None or gpu < count else 0

    return choose
