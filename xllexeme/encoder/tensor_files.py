"""A file of weights as NumPy arrays that are mapped, so that all processes share one copy of them."""

import json
import zipfile
from pathlib import Path

import numpy as np
from safetensors import safe_open

# NumPy has no bfloat16, which is the upper half of a float32.
_TYPES = {"F64": np.float64, "F32": np.float32, "F16": np.float16, "BF16": np.uint16}


def read_tensors(file: Path) -> dict[str, np.ndarray]:
    """Return the real-valued tensors of a safetensors or torch file. Only the pages in use are read."""
    if file.suffix != ".safetensors":
        return _read_torch_file(file)
    # The library checks the header against the file, but would copy every tensor that it gives.
    with safe_open(file, "numpy"):
        content = np.asarray(np.memmap(file, mode="c"))
    header_end = 8 + int.from_bytes(content[:8].tobytes(), "little")
    tensors = {}
    for name, entry in json.loads(content[8:header_end].tobytes()).items():
        if entry.get("dtype") not in _TYPES:
            continue
        first, stop = entry["data_offsets"]
        tensor = content[header_end + first : header_end + stop].view(_TYPES[entry["dtype"]])
        if entry["dtype"] == "BF16":
            tensor = (tensor.astype(np.uint32) << 16).view(np.float32)
        tensors[name] = tensor.reshape(entry["shape"])
    return tensors


def _read_torch_file(file: Path) -> dict[str, np.ndarray]:
    import torch

    stored = torch.load(file, "cpu", weights_only=True, mmap=zipfile.is_zipfile(file))
    return {
        name: value.detach().float().numpy() for name, value in stored.items() if value.is_floating_point()
    }
