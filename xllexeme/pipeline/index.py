"""The index stage. Each period has its own shards, so a refresh rebuilds only the periods that it touched.

A period's scored usages are numbered by word and rank, and a shard holds a run of those numbers.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.columns import positions_in
from xllexeme.hashing import hash_data, hash_text
from xllexeme.pipeline.job import Job
from xllexeme.pipeline.missing import shares
from xllexeme.pipeline.placement import gpu_for
from xllexeme.pipeline.spark import runs_here
from xllexeme.pipeline.tasks import Addressed, collect, regroup
from xllexeme.store import index as faiss_index
from xllexeme.store.samples import scored_usages, with_first_numbers
from xllexeme.store.vectors import as_column, as_matrix, load_vectors
from xllexeme.versions import version_of

# Lists that were trained on a much smaller store no longer divide it well.
_GROWTH_BEFORE_TRAINING = 4


def index(job: Job) -> None:
    manifest = job.snapshot.manifest
    job.snapshot.require("encode")
    version = version_of("index")
    inputs = hash_text(version, manifest.stages["encode"])
    if job.is_current("index", inputs):
        return
    samples = with_first_numbers(job.snapshot.table("samples").read())
    total, fingerprint = pc.sum(samples["depth"]).as_py(), manifest.models[0]["fingerprint"]
    quantiser = manifest.index.get("quantiser")
    if total <= faiss_index.FLAT_UP_TO:
        quantiser = None
    elif (
        not quantiser
        or (quantiser["model"], quantiser.get("version")) != (fingerprint, version)
        or total > _GROWTH_BEFORE_TRAINING * quantiser["for"]
    ):
        quantiser = {
            "file": _train(job, samples, total),
            "model": fingerprint,
            "version": version,
            "for": total,
        }
    digests = {}
    for period in pc.unique(samples["period"]).to_pylist():
        own = samples.filter(pc.equal(samples["period"], period))
        cells = [own[name].to_pylist() for name in ("word", "digest", "depth")]
        digests[period] = hash_data(version, fingerprint, quantiser and quantiser["file"], cells)
    kept = [
        shard for shard in manifest.index.get("shards", []) if digests.get(shard["period"]) == shard["digest"]
    ]
    stale = samples.filter(positions_in(samples["period"], [shard["period"] for shard in kept]) < 0)
    built = _build(job, stale, quantiser["file"] if quantiser else None) if len(stale) else []
    shards = kept + [shard | {"digest": digests[shard["period"]]} for shard in built]
    recall = sum(shard["recall"] * shard["vectors"] for shard in shards) / total
    kind = "IVF,SQ8" if quantiser else "flat"
    manifest.index = {
        "kind": kind,
        "vectors": total,
        "recall": recall,
        "quantiser": quantiser,
        "shards": shards,
    }
    job.shards_built = len(built)
    job.finish("index", inputs)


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


def _build(job: Job, samples: pa.Table, quantiser: str | None) -> list[dict[str, Any]]:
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

    def fill(item: tuple[int, pa.Table]) -> list[dict[str, Any]]:
        task, rows = item
        built = []
        for shard in np.unique(rows["shard"]):
            own = np.flatnonzero(rows["shard"].to_numpy() == shard)
            matrix = as_matrix(rows["vector"].take(own[np.argsort(rows["number"].to_numpy()[own])]))
            trained = faiss_index.load(folder, quantiser) if quantiser else None
            filled, recall = faiss_index.fill(trained, matrix, gpu(task))
            checksum = faiss_index.save(folder, name := faiss_index.new_name(), filled)
            period, first = shards[shard]
            place = {"period": period, "first": first, "vectors": len(own)}
            built.append(place | {"file": name, "checksum": checksum, "recall": recall})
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
