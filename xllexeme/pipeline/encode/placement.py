"""Where a model runs: how many copies, on which device, and how it gets there."""

import gc
import os
from dataclasses import dataclass
from math import ceil
from typing import TYPE_CHECKING

from xllexeme.common.errors import UserError
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.encoder.devices import free_card_memory, require_card
from xllexeme.encoder.sizes import layer_bytes
from xllexeme.pipeline.job import Job
from xllexeme.pipeline.spark.cards import working_cards
from xllexeme.pipeline.spark.gpus import gpu_for
from xllexeme.pipeline.spark.session import runs_here
from xllexeme.pipeline.spark.shipping import ship
from xllexeme.pipeline.spark.tasks import task_cores
from xllexeme.store.manifest import Model

if TYPE_CHECKING:
    from xllexeme.encoder.encoder import Encoder

_USAGES_IN_CLUSTER_TASK = 500_000
_USABLE_SHARE_OF_MEMORY = 0.7
# A copy of a model needs so many times its private weights, and this much besides.
_MEMORY_PER_WEIGHT_BYTE = 1.6
_WORKER_BYTES = 600 << 20
# A Python worker outlives its task, and so does the one model in here.
_loaded: dict[tuple[str, str, str, bool, int], "Encoder"] = {}


@dataclass(frozen=True, kw_only=True)
class Placement:
    """A placement is sent to the executors, and loads the model there."""

    # A name or a folder, or if the model was `shipped`, the name under which Spark has it.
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
        """Return the encoder for the running task, loading it unless an earlier task has left it."""
        from pyspark import SparkFiles

        from xllexeme.encoder.encoder import Encoder

        threads = self.threads or task_cores()
        device = self._device(task)
        key = (self.fingerprint, device, self.precision, self.compiled, threads)
        if key not in _loaded:
            _unload()
            found = Checkpoint.find(SparkFiles.get(self.model) if self.shipped else self.model)
            checkpoint = found.as_known_by([self.fingerprint])
            if checkpoint.fingerprint() != self.fingerprint:
                raise UserError(f"the model {self.model} changed during the run, or differs on an executor")
            _loaded[key] = Encoder.load(checkpoint, device, self.precision, self.compiled, threads)
            # PySpark collects garbage after every task, and torch's objects would add 0.2 s to each.
            gc.collect()
            gc.freeze()
        return _loaded[key]

    def release(self) -> None:
        """Unload the model if there are fewer copies than workers: the next task may load one in another."""
        if self.gpus or (self.threads and self.threads > 1):
            _unload()
        free_card_memory()

    def _device(self, task: int) -> str:
        if self.device in ("cpu", "mps"):
            return self.device
        gpu = gpu_for(task, self.gpus)
        if gpu is None:
            return "cuda" if self.device == "cuda" else "cpu"
        import torch

        number = gpu if gpu < torch.cuda.device_count() else 0
        device = f"cuda:{number}"
        require_card(device)
        # Otherwise torch may also take memory on the first card.
        torch.cuda.set_device(device)
        return device


def _unload() -> None:
    if not _loaded:
        return
    for encoder in _loaded.values():
        # The task that releases an encoder still refers to it, which would keep the weights.
        del encoder.runner
    _loaded.clear()
    gc.unfreeze()
    gc.collect()
    free_card_memory()


def place(job: Job, checkpoint: Checkpoint, model: Model, usages: int) -> Placement:
    """Decide how many tasks are to encode so many usages, and send the model to a cluster if there is one."""
    settings = job.settings
    is_here = runs_here(job.spark)
    may_use_gpus = is_here and settings.device not in ("cpu", "mps")
    gpus = working_cards(required=settings.device == "cuda") if may_use_gpus else 0
    if is_here:
        tasks = _copies_here(job, checkpoint, gpus)
    else:
        tasks = max(job.slots, usages // _USAGES_IN_CLUSTER_TASK)
    return Placement(
        model=checkpoint.name if is_here else _ship(job, checkpoint, model.fingerprint),
        shipped=not is_here,
        fingerprint=model.fingerprint,
        tasks=tasks,
        threads=job.slots // tasks if is_here else None,
        gpus=gpus,
        device=settings.device,
        precision=model.precision(settings.precision),
        compiled=settings.kernels == "compiled",
    )


def _copies_here(job: Job, checkpoint: Checkpoint, gpus: int) -> int:
    if gpus:
        return min(job.slots, gpus)
    if job.settings.device == "mps":
        return 1
    # One copy on each core is fastest, as far as memory allows.
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") * _USABLE_SHARE_OF_MEMORY
    fitting = int(memory // (_MEMORY_PER_WEIGHT_BYTE * layer_bytes(checkpoint) + _WORKER_BYTES))
    # Copies with equally many threads finish together.
    threads = ceil(job.slots / max(fitting, 1))
    return job.slots // threads


def _ship(job: Job, checkpoint: Checkpoint, fingerprint: str) -> str:
    """Send a model to the executors, which then need no shared folder. They fetch a base model by name."""
    name = f"model-{fingerprint}"
    ship(job.spark, name, checkpoint.folder, checkpoint.files())
    return name
