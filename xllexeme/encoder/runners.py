"""Choosing what runs a model: ONNX Runtime on a CPU, and torch for all that it cannot do."""

import os
import sys
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, Protocol

import numpy as np

from xllexeme.common.errors import UserError
from xllexeme.encoder.batches import Layout
from xllexeme.encoder.network import Network, Products
from xllexeme.encoder.pieces import Pieces
from xllexeme.encoder.precisions import choose_precision
from xllexeme.encoder.rounding_sample import Sample

# The least mean cosine between int8 and fp32 on the sample's tokens, measured from their mean.
_LEAST_AGREEMENT = 0.95


class Runner(Protocol):
    """A runner holds a model on a device."""

    batch_tokens: int

    def vectors(self, layout: Layout, on_batch: Callable[[int], None] | None = None) -> np.ndarray:
        """Return the vectors of a layout's usages, in their order. `on_batch` gets each batch's count."""


class Setup(NamedTuple):
    """A setup says where and how a model is to run."""

    device: str
    precision: str
    compiled: bool
    threads: int

    @property
    def is_plain_cpu(self) -> bool:
        """Only there does int8 multiply integers. Elsewhere the same rounded weights run as floats."""
        return self.device == "cpu" and not self.compiled


def usable_threads() -> int:
    """Return as many threads as torch has, or would have."""
    if torch := sys.modules.get("torch"):
        return torch.get_num_threads()
    stated = os.environ.get("OMP_NUM_THREADS", "")
    if stated.isdigit() and int(stated):
        return int(stated)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def build_runner(
    model: Network | Any, pieces: Pieces, setup: Setup, fingerprint: Callable[[], str]
) -> Runner:
    """Return a runner for a network or a transformers model. In int8 it is first checked against fp32."""
    if setup.precision != "int8":
        return _runner(model, model.products() if isinstance(model, Network) else (), setup)
    sample = Sample.of(pieces)
    if isinstance(model, Network):
        from xllexeme.encoder.cpu.fitting import fitted

        products, exact = fitted(model, sample, fingerprint())
    else:
        from xllexeme.encoder.rounding_modules import round_modules

        products = []
        exact = round_modules(model, sample, as_integers=setup.is_plain_cpu)
    runner = _runner(model, products, setup)
    _check_agreement(runner, sample, exact)
    return runner


def _runner(model: Network | Any, products: Iterable[Products], setup: Setup) -> Runner:
    if isinstance(model, Network) and setup.is_plain_cpu and setup.precision in ("fp32", "int8"):
        from xllexeme.encoder.cpu.runner import CpuRunner

        return CpuRunner(model, products, setup.threads)
    import torch

    from xllexeme.encoder.forward import ModelForward, PackedForward
    from xllexeme.encoder.kernels import FLOATS, Backend, choose_device
    from xllexeme.encoder.torch_runner import TorchRunner

    torch.set_num_threads(setup.threads)
    floats = setup.precision if setup.precision in FLOATS else choose_precision(None, setup.device)
    backend = Backend(choose_device(setup.device), FLOATS[floats], setup.compiled)
    if isinstance(model, Network):
        return TorchRunner(PackedForward(model, products, backend), backend.device)
    return TorchRunner(ModelForward(model, backend), backend.device)


def _check_agreement(runner: Runner, sample: Sample, exact: np.ndarray) -> None:
    # Some models give all tokens nearly one direction, which would hide any error.
    common = exact.mean(axis=0)
    exact = exact - common
    found = runner.vectors(Layout(sample.checked_tokens())) - common
    cosines = (found * exact).sum(axis=1) / np.linalg.norm(found, axis=1) / np.linalg.norm(exact, axis=1)
    if not cosines.mean() >= _LEAST_AGREEMENT:
        raise UserError(
            f"in int8 the model's vectors have a mean cosine of {cosines.mean():.3f} with those in fp32, "
            f"and {_LEAST_AGREEMENT} is the least: pass --precision fp32"
        )
