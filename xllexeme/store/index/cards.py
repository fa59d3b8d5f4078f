"""FAISS on a GPU: whether it can use one, and how an index gets there."""

import subprocess
import sys
from functools import cache
from importlib.metadata import distributions
from typing import Any

import faiss
import numpy as np

from xllexeme.common.progress import log
from xllexeme.encoder.devices import driver_works

# FAISS would reserve up to 1.5 GiB. It allocates what does not fit in here as it goes.
_SCRATCH_BYTES = 128 << 20


@cache
def gpu_count() -> int:
    """Return how many GPUs FAISS sees, which is none under faiss-cpu."""
    if hasattr(faiss, "StandardGpuResources"):
        # Under a broken driver, FAISS aborts the process that counts.
        return faiss.get_num_gpus() if driver_works() else 0
    if any(distributions(name="faiss-gpu")):
        log.warning(
            "indexing on the CPU, because faiss-cpu has been written over faiss-gpu: "
            "run pip install --force-reinstall --no-deps faiss-gpu"
        )
    return 0


@cache
def can_use(gpu: int) -> bool:
    """Try a search on a card, and warn if it fails."""
    # In a process of its own, since FAISS aborts on a card that it has no kernels for.
    trial = subprocess.run([sys.executable, "-m", __name__, str(gpu)], capture_output=True, text=True)
    if trial.returncode:
        fault = trial.stderr.strip().rpartition("\n")[2].rpartition("details: ")[2] or "it crashed"
        log.warning("indexing on the CPU, because faiss-gpu cannot use the GPU (%s)", fault)
    return not trial.returncode


def on_card(index: Any, gpu: int | None) -> Any:
    """Return a copy of an index on a GPU, or the index itself if there is none that works."""
    return _copy_to(index, gpu) if gpu is not None and can_use(gpu) else index


def off_card(index: Any, gpu: int | None) -> Any:
    """Return what `on_card` gave as an index in main memory."""
    library: Any = faiss
    return library.index_gpu_to_cpu(index) if gpu is not None and can_use(gpu) else index


def _copy_to(index: Any, gpu: int) -> Any:
    library: Any = faiss
    # Only the copy keeps these, so an idle worker holds none.
    resources = library.StandardGpuResources()
    resources.setTempMemory(_SCRATCH_BYTES)
    resources.setPinnedMemory(0)
    return library.index_cpu_to_gpu(resources, gpu, index)


def _try_card(gpu: int) -> None:
    rows = np.eye(8, dtype=np.float32)
    index = _copy_to(faiss.IndexFlatL2(len(rows)), gpu)
    index.add(rows)
    index.search(rows, 1)


if __name__ == "__main__":
    _try_card(int(sys.argv[1]))
