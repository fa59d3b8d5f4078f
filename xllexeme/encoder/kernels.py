"""Devices, kinds of float and the simplest layers, in torch."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from xllexeme.common.errors import UserError, first_line
from xllexeme.encoder.devices import device_name
from xllexeme.encoder.network import Affine

FLOATS = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}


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

    def residual(self, array: np.ndarray) -> Tensor:
        """Return an array on the device, in the type of the sums between products."""
        return torch.tensor(array).to(self.device, self.residual_dtype)


class Dense:
    """A dense layer is a linear layer in the backend's precision."""

    def __init__(self, layer: Affine, backend: Backend) -> None:
        self._weight, self._bias = (torch.tensor(part).to(backend.device, backend.dtype) for part in layer)

    def __call__(self, rows: Tensor) -> Tensor:
        """Return the layer's output for each row."""
        return functional.linear(rows.to(self._weight.dtype), self._weight, self._bias)


class Norm:
    """A layer norm, in the type of the sums between products."""

    def __init__(self, layer: Affine, epsilon: float, backend: Backend) -> None:
        self._weight, self._bias = map(backend.residual, layer)
        self._epsilon = epsilon

    def __call__(self, rows: Tensor) -> Tensor:
        """Return each row normalised."""
        return functional.layer_norm(rows, self._weight.shape, self._weight, self._bias, self._epsilon)
