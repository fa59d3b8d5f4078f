"""Devices, precisions, and the fastest matrix product on each."""

import platform
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from xllexeme.common.errors import UserError, first_line
from xllexeme.encoder.devices import device_name

PRECISIONS = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}


def choose_device(name: str | None) -> torch.device:
    """Return the named device, or else the GPU if there is one that works."""
    name = device_name(name)
    try:
        return torch.empty(0, device=name).device
    except (AssertionError, RuntimeError) as error:
        raise UserError(f"cannot use the device {name}: {first_line(error)}") from error


def to_device(array: np.ndarray, device: torch.device) -> Tensor:
    """Return an array as a tensor on the device, without waiting for the device's earlier work."""
    tensor = torch.from_numpy(array)
    # Only a copy from pinned memory lets the GPU go on working meanwhile.
    return tensor.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else tensor.to(device)


def choose_precision(name: str | None, device: torch.device, holds_in_bf16: bool = False) -> str:
    """Return the named precision, or else the device's default.

    On a CPU, that is bf16 only for a model whose word rankings were shown to survive it.
    """
    if name in (None, "auto"):
        if device.type == "cpu":
            native = torch.cpu._is_avx512_bf16_supported() and _onednn_supports(torch.bfloat16)
            return "bf16" if holds_in_bf16 and native else "fp32"
        return "fp16" if device.type == "cuda" else "fp32"
    if name not in PRECISIONS:
        raise UserError(f"unknown precision {name}: use auto, {', '.join(PRECISIONS)}")
    return name


class Backend(NamedTuple):
    """A backend says where and how the layers run."""

    device: torch.device
    dtype: torch.dtype
    compiled: bool

    @property
    def pads(self) -> bool:
        """A GPU is faster with a little padding than with a kernel for each length. A CPU is not."""
        return self.device.type != "cpu"

    @property
    def residual_dtype(self) -> torch.dtype:
        """The type of the sums between products. On a CPU they cost little, and keep full precision."""
        return torch.float32 if self.device.type == "cpu" else self.dtype


class Dense:
    """A dense layer is a linear layer, or several side by side, with an optional GELU."""

    def __init__(self, layers: list[torch.nn.Linear], backend: Backend, gelu: bool = False) -> None:
        device = backend.device
        self._dtype = backend.dtype
        self._weight = torch.cat([layer.weight.detach() for layer in layers]).to(device, self._dtype)
        self._bias = torch.cat([layer.bias.detach() for layer in layers]).to(device, self._dtype)
        self._gelu = gelu
        # torch's default on x86 is MKL, which runs at under half of oneDNN's speed on AMD processors.
        self._onednn = device.type == "cpu" and not backend.compiled and _onednn_supports(self._dtype)
        if self._onednn:
            self._weight = torch.ops.mkldnn._reorder_linear_weight(self._weight, 1024)

    def __call__(self, rows: Tensor) -> Tensor:
        """Return the layer's output for each row, in the backend's precision."""
        rows = rows.to(self._dtype)
        if self._onednn:
            activation, approximation = ("gelu", "none") if self._gelu else ("none", "")
            return torch.ops.mkldnn._linear_pointwise(
                rows, self._weight, self._bias, activation, [], approximation
            )
        rows = functional.linear(rows, self._weight, self._bias)
        return functional.gelu(rows) if self._gelu else rows


def _onednn_supports(dtype: torch.dtype) -> bool:
    if platform.machine().lower() not in ("x86_64", "amd64") or not torch.backends.mkldnn.is_available():
        return False
    return dtype == torch.float32 or (
        dtype == torch.bfloat16 and torch.ops.mkldnn._is_mkldnn_bf16_supported()
    )
