"""The index stage. Each period has its own shards, so a refresh rebuilds only the periods that it touched.

A period's scored usages are numbered by word and rank, and a shard holds a run of those numbers.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import positions_in
from xllexeme.common.hashing import hash_data, hash_text
from xllexeme.common.versions import version_of
from xllexeme.pipeline.job import Job, Work
from xllexeme.pipeline.portions import portions
from xllexeme.pipeline.spark.gpus import gpu_for
from xllexeme.pipeline.spark.session import runs_here
from xllexeme.pipeline.spark.tasks import Addressed, collect, regroup
from xllexeme.store import shards as faiss_index
from xllexeme.store.codes import as_column, as_matrix
from xllexeme.store.manifest import Index, Quantiser, Shard
from xllexeme.store.samples import scored_usages, with_first_numbers
from xllexeme.store.vectors import load_vectors

# Lists that were trained on a much smaller store no longer divide it well.
_GROWTH_BEFORE_TRAINING = 4


class _Start(NamedTuple):
    """A shard starts at this number among the scored usages of a period."""

    period: str
    first: int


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
    manifest.index = Index(_mean_recall(shards), quantiser, shards)
    manifest.stages["index"] = key
    return Work(shards_built=len(built))


def _mean_recall(shards: list[Shard]) -> float:
    """Return the recall over all usages. An index that `forget` has left without any misses none."""
    if not shards:
        return 1.0
    return sum(shard.recall * shard.vectors for shard in shards) / sum(shard.vectors for shard in shards)


def _quantiser_for(job: Job, samples: pa.Table, version: int) -> Quantiser | None:
    """Return the stored quantiser if it still fits, a new one if not, or None for a small store."""
    manifest = job.snapshot.manifest
    total = pc.sum(samples["depth"], min_count=0).as_py()
    if total <= faiss_index.FLAT_UP_TO:
        return None
    fingerprint = manifest.models[0].fingerprint
    stored = manifest.index.quantiser if manifest.index else None
    is_same_kind = stored and stored.model == fingerprint and stored.version == version
    if stored and is_same_kind and total <= _GROWTH_BEFORE_TRAINING * stored.vectors:
        return stored
    return Quantiser(_train(job, samples, total), fingerprint, total, version)


def _train(job: Job, samples: pa.Table, total: int) -> str:
    """Train a quantiser for so many vectors, and return the name of its file."""
    folder = job.snapshot.folder
    usages = job.snapshot.table("usages")
    vectors = job.snapshot.vectors(job.snapshot.manifest.models[0])
    stride = max(total // faiss_index.training_size(total), 1)
    name = faiss_index.new_name()
    gpu = _gpu_chooser(job)

    def pick(portion: pa.Table) -> Addressed:
        # Evenly through every word and period.
        rows = scored_usages(usages, portion)
        picked = load_vectors(vectors, rows.take(np.arange(0, len(rows), stride)))
        return pa.table({"vector": as_column(picked)}), np.zeros(len(picked), np.int32)

    def train(picked: pa.Table) -> None:
        faiss_index.save(folder, name, faiss_index.train(as_matrix(picked["vector"]), total, gpu(0)))

    collect("training the index", regroup(portions(job, samples).map(pick), 1).values().map(train))
    return name


def _build(job: Job, samples: pa.Table, quantiser: str | None, digests: dict[str, int]) -> list[Shard]:
    folder = job.snapshot.folder
    usages = job.snapshot.table("usages")
    vectors = job.snapshot.vectors(job.snapshot.manifest.models[0])
    gpu = _gpu_chooser(job)
    shard_size = faiss_index.SHARD_VECTORS
    starts = _shard_starts(samples, shard_size)
    periods = [start.period for start in starts]
    tasks = len(starts) if quantiser else min(len(starts), job.slots)

    def address(portion: pa.Table) -> Addressed:
        rows = scored_usages(usages, portion)
        number = np.repeat(portion["first"], portion["depth"]) + rows["rank"].to_numpy()
        first_shard_of_period = positions_in(rows["period"], periods)
        shard = first_shard_of_period + number // shard_size
        column = as_column(load_vectors(vectors, rows))
        return pa.table({"shard": shard, "number": number, "vector": column}), shard % tasks

    def fill(item: tuple[int, pa.Table]) -> list[Shard]:
        task, rows = item
        built = []
        for shard in np.unique(rows["shard"]):
            members = np.flatnonzero(rows["shard"].to_numpy() == shard)
            in_order = members[np.argsort(rows["number"].to_numpy()[members])]
            trained = faiss_index.load(folder, quantiser) if quantiser else None
            filled, recall = faiss_index.fill(trained, as_matrix(rows["vector"].take(in_order)), gpu(task))
            name = faiss_index.new_name()
            checksum = faiss_index.save(folder, name, filled)
            period, first = starts[shard]
            built.append(Shard(period, first, len(members), name, checksum, recall, digests[period]))
        return built

    return collect("indexing", regroup(portions(job, samples).map(address), tasks).flatMap(fill))


def _shard_starts(samples: pa.Table, shard_size: int) -> list[_Start]:
    totals = samples.group_by("period", use_threads=False).aggregate([("depth", "sum")])
    starts = []
    for total in totals.to_pylist():
        starts += [_Start(total["period"], first) for first in range(0, total["depth_sum"], shard_size)]
    return starts


def _gpu_chooser(job: Job) -> Callable[[int], int | None]:
    """Return a function for tasks, from their number to a GPU. It gives None under faiss-cpu."""
    is_allowed = job.settings.device in ("auto", "cuda")
    is_here = runs_here(job.spark)

    def choose(task: int) -> int | None:
        count = faiss_index.gpu_count() if is_allowed else 0
        if not count:
            return None
        gpu = gpu_for(task, count if is_here else 0)
        return gpu if gpu is None or gpu < count else 0

    return choose
