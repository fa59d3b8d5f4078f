"""Which arithmetic a model runs in."""

import os
from pathlib import Path

from xllexeme.common.errors import UserError

PRECISIONS = ("fp32", "bf16", "fp16", "int8")


def choose_precision(name: str | None, device: str, holds_in_bf16: bool = False) -> str:
    """Return the named precision, or else the kind of float that is the device's default.

    On a CPU, that is bf16 only for a model whose word rankings were shown to survive it.
    """
    if name is None or name == "auto":
        if device == "cpu":
            return "bf16" if holds_in_bf16 and _processor_has_bf16() else "fp32"
        return "fp16" if device.startswith("cuda") else "fp32"
    if name not in PRECISIONS:
        raise UserError(f"unknown precision {name}: use auto, {', '.join(PRECISIONS)}")
    return name


def _processor_has_bf16() -> bool:
    # torch's products of bf16 are oneDNN's, which this variable can hold to older instructions.
    if os.environ.get("ONEDNN_MAX_CPU_ISA", "").upper().startswith(("SSE", "AVX2")):
        return False
    description = Path("/proc/cpuinfo")
    return description.exists() and "avx512_bf16" in description.read_text()
