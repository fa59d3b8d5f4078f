"""Batches through a forward pass in torch, on any device."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from xllexeme.encoder.batches import Batch, Layout
from xllexeme.encoder.forward import Forward
from xllexeme.encoder.kernels import to_device

# A CPU is fastest while a batch stays in its cache; a GPU needs far more to be kept busy.
_CPU_BATCH_TOKENS = 1024
_GPU_BATCH_TOKENS = 32768


class TorchRunner:
    """This runner keeps a device busy, and halves its batches if they do not fit."""

    def __init__(self, forward: Forward, device: torch.device) -> None:
        self.batch_tokens = _CPU_BATCH_TOKENS if device.type == "cpu" else _GPU_BATCH_TOKENS
        self.forward = forward
        self._device = device

    @torch.inference_mode()
    def vectors(self, layout: Layout, on_batch: Callable[[int], None] | None = None) -> np.ndarray:
        """Return the vectors of a layout's usages, in their order. `on_batch` gets each batch's count."""
        pooled = []
        begin = 0
        while begin < layout.windows:
            batch = layout.batch(begin, self.batch_tokens)
            try:
                # Results stay on the device, so that it never waits while the next batch is laid out.
                pooled.append(self.pooled(batch))
            except torch.OutOfMemoryError:
                if len(batch.lengths) == 1:
                    raise
                self.batch_tokens //= 2
                continue
            begin += len(batch.lengths)
            if on_batch:
                on_batch(len(batch.usages))
        order = to_device(np.argsort(layout.usages), self._device)
        return torch.cat(pooled).index_select(0, order).cpu().numpy()

    def pooled(self, batch: Batch) -> Tensor:
        """Return the vectors of a batch's pools, on the device."""
        ids = to_device(batch.ids, self._device)
        rows = to_device(batch.rows, self._device)
        offsets = to_device(batch.offsets, self._device)
        hidden = self.forward(ids, batch.lengths, rows).float()
        return embedding_bag(torch.arange(len(rows), device=self._device), hidden, offsets, mode="mean")
