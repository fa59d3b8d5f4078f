"""Where a model runs: how many copies, on which device, and how it gets there."""

import gc
import os
import tarfile
import tempfile
from dataclasses import dataclass
from importlib.metadata import version
from math import ceil
from typing import TYPE_CHECKING, Any

from xllexeme.common.errors import UserError
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.pipeline.job import Job
from xllexeme.pipeline.spark.session import runs_here

if TYPE_CHECKING:
    from xllexeme.encoder.encoder import Encoder

_USAGES_IN_CLUSTER_TASK = 500_000
_WORKER_BYTES = 1 << 30
# A Python worker outlives its task, and so does the one model in here.
_loaded: dict[tuple[str, str, str, bool], "Encoder"] = {}


@dataclass(frozen=True)
class Placement:
    """`model` is a name, a folder, or the archive in which it was sent to the executors."""

    model: str
    shipped: bool
    fingerprint: str
    tasks: int
    # On one machine: threads for each copy of the model, and the GPUs. On a cluster Spark assigns both.
    threads: int | None
    gpus: int
    device: str
    precision: str
    compiled: bool

    def encoder(self, task: int) -> "Encoder":
        """Called in a task."""
        import torch
        from pyspark import SparkFiles, TaskContext

        from xllexeme.encoder.encoder import Encoder

        context: Any = TaskContext.get()
        torch.set_num_threads(self.threads or (int(context.cpus()) if context else 1))
        key = (self.fingerprint, self._device(task), self.precision, self.compiled)
        if key not in _loaded:
            _unload()
            checkpoint = Checkpoint.find(SparkFiles.get(self.model) if self.shipped else self.model)
            if checkpoint.fingerprint() != self.fingerprint:
                raise UserError(f"the model {self.model} changed during the run, or differs on an executor")
            _loaded[key] = Encoder.load(checkpoint.name, *key[1:])
            # PySpark collects garbage after every task, and torch's objects would add 0.2 s to each.
            gc.collect()
            gc.freeze()
        return _loaded[key]

    def release(self) -> None:
        """With fewer copies than workers, the next task may go to another worker and load one more."""
        if self.threads and self.threads > 1:
            _unload()

    def _device(self, task: int) -> str:
        if self.device in ("cpu", "mps"):
            return self.device
        gpu = gpu_for(task, self.gpus)
        if gpu is None:
            return "cuda" if self.device == "cuda" else "cpu"
        import torch

        if not torch.cuda.is_available():
            raise UserError(
                "Spark assigned a GPU that torch cannot use: install its CUDA build or pass --device cpu"
            )
        return f"cuda:{gpu if gpu < torch.cuda.device_count() else 0}"


def _unload() -> None:
    _loaded.clear()
    gc.unfreeze()


def gpu_for(task: int, local_gpus: int) -> int | None:
    """The GPU that Spark assigned to the running task, or else its share of this machine's."""
    from pyspark import TaskContext

    context = TaskContext.get()
    if assigned := context and context.resources().get("gpu"):
        # An address that is no number names the only GPU that the container can see.
        return int(assigned.addresses[0]) if assigned.addresses[0].isdigit() else 0
    return task % local_gpus if local_gpus else None


def place(job: Job, checkpoint: Checkpoint, fingerprint: str, usages: int) -> Placement:
    device = job.settings.device
    how = (device, job.settings.precision, job.settings.kernels == "compiled")
    if not runs_here(job.spark):
        tasks = max(job.slots, usages // _USAGES_IN_CLUSTER_TASK)
        return Placement(_ship(job, checkpoint, fingerprint), True, fingerprint, tasks, None, 0, *how)
    gpus = 0 if device in ("cpu", "mps") else _gpu_count()
    # One copy on each core is fastest, as far as memory allows.
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") * 0.7
    fitting = int(memory // (1.6 * _weight_bytes(checkpoint) + _WORKER_BYTES))
    tasks = max(min(job.slots, gpus or (1 if device == "mps" else fitting)), 1)
    if not gpus:
        # Copies with equally many threads finish together.
        tasks = job.slots // ceil(job.slots / tasks)
    return Placement(checkpoint.name, False, fingerprint, tasks, job.slots // tasks, gpus, *how)


def _weight_bytes(checkpoint: Checkpoint) -> int:
    own = sum(file.stat().st_size for file in checkpoint.weight_files())
    return own + (_weight_bytes(checkpoint.base) if checkpoint.base else 0)


def _gpu_count() -> int:
    # The driver has no other use for torch, which takes over a second to import.
    if version("torch").endswith("+cpu"):
        return 0
    import torch

    return torch.cuda.device_count()


def _ship(job: Job, checkpoint: Checkpoint, fingerprint: str) -> str:
    """Executors then need no shared folder. They fetch an adapter's base model by its name."""
    name = f"model-{fingerprint}.tar"
    if not any(archive.endswith(name) for archive in job.spark.listArchives):
        bundle = os.path.join(tempfile.mkdtemp(dir=job.spark._temp_dir), name)
        with tarfile.open(bundle, "w", dereference=True) as archive:
            for file in checkpoint.folder.iterdir():
                if file.is_file():
                    archive.add(file, file.name)
        job.spark.addArchive(bundle)
    return name
