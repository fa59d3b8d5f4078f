"""The index stage. A refresh writes new shards for the cells that changed, and their old codes lie dead."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pyarrow as pa

from xllexeme.common.hashing import hash_text
from xllexeme.common.versions import version_of
from xllexeme.pipeline.job import Job, Work
from xllexeme.pipeline.spark.gpus import gpu_for
from xllexeme.pipeline.spark.session import runs_here
from xllexeme.pipeline.spark.tasks import collect, regroup, spread
from xllexeme.store import shards
from xllexeme.store.codes import as_column, as_matrix
from xllexeme.store.index.building import Source, build_shard
from xllexeme.store.index.cells import Cells
from xllexeme.store.index.changes import changes
from xllexeme.store.index.quantiser import gpu_count, train, training_size
from xllexeme.store.index.recall import QUERIES, Neighbours, least_effort
from xllexeme.store.index.searching import Searcher, scopes
from xllexeme.store.manifest import Index, Quantiser, Shard
from xllexeme.store.vectors import load_vectors

# Lists that were trained on a much smaller store no longer divide it well.
_GROWTH_BEFORE_TRAINING = 4


def index(job: Job) -> Work:
    """Index the cells whose scored usages have changed, or all if the stored index no longer fits."""
    snapshot = job.snapshot
    manifest = snapshot.manifest
    version = version_of("index")
    key = hash_text(version, manifest.stages["encode"])
    if manifest.stages.get("index") == key and snapshot.has("indexed"):
        return Work()
    samples = snapshot.table("samples").read(["word", "period", "group", "drawn", "digest", "depth"])
    total = int(samples["depth"].to_numpy().sum())
    basis = hash_text(version, manifest.models[0].table)
    stored = manifest.index
    if not (stored and stored.basis == basis and snapshot.has("indexed") and _fits(stored, total)):
        stored = manifest.index = Index(basis=basis)
        snapshot.put(snapshot.table("indexed").with_files([]))

    due = changes(samples, Cells.of(snapshot))
    portions = due.portions(job.slots) if len(due.due) else []
    if total > shards.FLAT_UP_TO and not stored.quantiser:
        stored = _trained(job, stored, portions, total)
    elif portions:
        built = [shard for shard, _ in _build(job, portions, stored.quantiser)]
        stored = replace(stored, shards=due.kept + built)
    else:
        stored = replace(stored, shards=due.kept)
    table = snapshot.table("indexed")
    snapshot.put(
        table.updated(due.due, due.gone) if due.kept else table.with_files(table.write_cells(due.due))
    )
    manifest.index = replace(stored, vectors=total)
    manifest.stages["index"] = key
    return Work(shards_built=len(portions))


def _fits(stored: Index, total: int) -> bool:
    if not stored.quantiser:
        return total <= shards.FLAT_UP_TO
    return shards.FLAT_UP_TO < total <= _GROWTH_BEFORE_TRAINING * stored.quantiser.vectors


def _trained(job: Job, empty: Index, portions: list[pa.Table], total: int) -> Index:
    """Train a quantiser, index all cells with it, and measure how far a query has to look."""
    folder = job.snapshot.folder
    quantiser = Quantiser(shards.new_name(), total)
    queries, checksum = _train(job, portions, quantiser)
    quantiser = quantiser._replace(checksum=checksum)
    exact = Neighbours(queries)
    built = []
    for shard, nearest in _build(job, portions, quantiser, queries):
        built.append(shard)
        exact.include(nearest)

    def measure(neighbours: Neighbours) -> Index:
        searcher = Searcher(folder, quantiser.file, keeps_shards=False)
        effort = least_effort(searcher, scopes(built), neighbours)
        return replace(empty, quantiser=quantiser, shards=built, **effort._asdict())

    [measured] = collect("measuring the index", spread(job.spark, [exact]).map(measure))
    return measured


def _train(job: Job, portions: list[pa.Table], quantiser: Quantiser) -> tuple[np.ndarray, str]:
    """Write the quantiser's file. Return some normalised vectors that it has not seen, and its checksum."""
    folder = job.snapshot.folder
    source = _source(job)
    share = (training_size(quantiser.vectors) + QUERIES) / quantiser.vectors
    gpu = _gpu_chooser(job)

    def pick(cells: pa.Table) -> list[tuple[pa.Table, np.ndarray]]:
        random = np.random.default_rng(cells["first"][0].as_py())
        picked = []
        for usages in source.scored(cells):
            rows = random.permutation(len(usages))[: int(len(usages) * share) + 1]
            vectors = as_column(load_vectors(source.vectors, usages.take(rows)))
            picked.append((pa.table({"vector": vectors}), np.zeros(len(rows), np.int32)))
        return picked

    def fit(picked: pa.Table) -> tuple[np.ndarray, str]:
        vectors = np.random.default_rng(0).permutation(as_matrix(picked["vector"]))
        queries, sample = np.split(vectors, [min(QUERIES, len(vectors) // 2)])
        checksum = shards.save(folder, quantiser.file, train(sample, quantiser.vectors, gpu(0)))
        return shards.normalised_rows(queries), checksum

    picked = regroup(spread(job.spark, portions).flatMap(pick), 1)
    [trained] = collect("training the index", picked.values().map(fit))
    return trained


def _build(
    job: Job, portions: list[pa.Table], quantiser: Quantiser | None, queries: np.ndarray | None = None
) -> list:
    """Return a shard for each portion, and its exact neighbours to the queries if there are any."""
    source = _source(job)
    file = quantiser.file if quantiser else None
    gpu = _gpu_chooser(job)

    def build(item: tuple[int, pa.Table]) -> tuple[Shard, Neighbours | None]:
        task, cells = item
        exact = None if queries is None else Neighbours(queries)
        return build_shard(source, cells, file, gpu(task), exact), exact

    return collect("indexing", spread(job.spark, list(enumerate(portions))).map(build))


def _source(job: Job) -> Source:
    return Source(job.snapshot.table("usages"), job.snapshot.vectors(job.snapshot.manifest.models[0]))


def _gpu_chooser(job: Job) -> Callable[[int], int | None]:
    """Return a function for tasks, from their number to a GPU. It gives None under faiss-cpu."""
    is_allowed = job.settings.device in ("auto", "cuda")
    is_here = runs_here(job.spark)

    def choose(task: int) -> int | None:
        count = gpu_count() if is_allowed else 0
        if not count:
            return None
        gpu = gpu_for(task, count if is_here else 0)
        return gpu if gpu is None or gpu < count else 0

    return choose
