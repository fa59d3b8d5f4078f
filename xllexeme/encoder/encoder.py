"""The encoder that users call."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from xllexeme.common.checks import check_text
from xllexeme.common.errors import UserError
from xllexeme.encoder.ahead import map_ahead
from xllexeme.encoder.batches import Batch, Layout
from xllexeme.encoder.checkpoint import DEFAULT_MAX_TOKENS, DEFAULT_MODEL, Checkpoint
from xllexeme.encoder.forward import build_forward, first_position
from xllexeme.encoder.kernels import PRECISIONS, Backend, choose_device, choose_precision
from xllexeme.encoder.loading import load_model
from xllexeme.encoder.pieces import Pieces
from xllexeme.encoder.tokenizer import load_tokenizer
from xllexeme.encoder.usages import Usage, Usages
from xllexeme.encoder.windows import Windows

# A CPU is fastest while a batch stays in its cache; a GPU needs far more to be kept busy.
_CPU_BATCH_TOKENS = 1024
_GPU_BATCH_TOKENS = 32768
_USAGES_AT_ONCE = 32768


class Encoder:
    """An encoder turns usages, given as (text, start, end) in code points, into vectors."""

    def __init__(
        self,
        model: Any,
        tokenizer: Any,
        max_tokens: int = DEFAULT_MAX_TOKENS,
        device: str | None = None,
        precision: str | None = None,
        compiled: bool = False,
    ) -> None:
        """Take over a transformers model and what `load_tokenizer` gives. Most callers want `load`."""
        config = model.config
        positions = getattr(config, "max_position_embeddings", max_tokens) - first_position(config)
        self.pieces = Pieces(tokenizer, min(max_tokens, positions))
        self.device = choose_device(device)
        self.precision = choose_precision(precision, self.device)
        self.dimension: int = config.hidden_size
        self.batch_tokens = _CPU_BATCH_TOKENS if self.device.type == "cpu" else _GPU_BATCH_TOKENS
        self.tokens_encoded = 0
        self._forward = build_forward(model, Backend(self.device, PRECISIONS[self.precision], compiled))

    @classmethod
    def load(
        cls,
        model: str | os.PathLike[str] = DEFAULT_MODEL,
        device: str | None = None,
        precision: str | None = None,
        compiled: bool = False,
    ) -> "Encoder":
        """Load `small`, a Hugging Face model or a folder. `compiled` fuses kernels with torch.compile."""
        checkpoint = Checkpoint.find(model)
        holds_in_bf16 = checkpoint.settings("precision.json").get("bf16", False)
        precision = choose_precision(precision, choose_device(device), holds_in_bf16)
        return cls(
            load_model(checkpoint),
            load_tokenizer(checkpoint),
            checkpoint.max_tokens,
            device,
            precision,
            compiled,
        )

    @property
    def marked(self) -> bool:
        """The model is marked if each usage takes a pass of its own, as in XL-LEXEME."""
        return self.pieces.marked

    def encode(self, usages: Iterable[Usage]) -> np.ndarray:
        """Return one float32 row per usage, in order, not normalised."""
        usages = list(usages)
        for text, _, _ in usages:
            check_text("a usage", text)
        chunks = (usages[begin : begin + _USAGES_AT_ONCE] for begin in range(0, len(usages), _USAGES_AT_ONCE))
        return np.concatenate([np.empty((0, self.dimension), np.float32), *self.stream(chunks)])

    def stream(
        self,
        chunks: Iterable[Sequence[Usage] | Usages],
        on_progress: Callable[[int], None] | None = None,
        helpers: int = 1,
    ) -> Iterator[np.ndarray]:
        """Yield each chunk's vectors, while `helpers` threads tokenise the next chunks.

        `on_progress` gets the number of usages in every batch.
        """
        for windows in map_ahead(self.pieces.windows, chunks, helpers):
            yield self.encode_windows(windows, on_progress)

    @torch.inference_mode()
    def encode_windows(
        self, windows: Windows, on_progress: Callable[[int], None] | None = None
    ) -> np.ndarray:
        """Return the vectors of the windows' pools, in the order of their usages."""
        layout = Layout(windows)
        pooled = []
        begin = 0
        while begin < len(windows):
            batch = layout.batch(begin, self.batch_tokens)
            try:
                # Results stay on the device, so that it never waits while the next batch is laid out.
                pooled.append(self._encode_batch(batch))
            except torch.OutOfMemoryError:
                if len(batch.lengths) == 1:
                    raise
                self.batch_tokens //= 2
                continue
            begin += len(batch.lengths)
            if on_progress:
                on_progress(len(batch.usages))
        self.tokens_encoded += len(windows.ids)
        order = _to_device(np.argsort(layout.usages), self.device)
        vectors = torch.cat(pooled).index_select(0, order).cpu().numpy()
        if not np.isfinite(vectors).all():
            raise UserError(
                f"the model gave a vector that is not finite in {self.precision}: its weights are damaged"
                + ("" if self.precision == "fp32" else ", or it needs --precision fp32")
            )
        return vectors

    def _encode_batch(self, batch: Batch) -> Tensor:
        ids = _to_device(batch.ids, self.device)
        rows = _to_device(batch.rows, self.device)
        offsets = _to_device(batch.offsets, self.device)
        hidden = self._forward(ids, batch.lengths.tolist(), rows).float()
        return embedding_bag(torch.arange(len(rows), device=self.device), hidden, offsets, mode="mean")


def _to_device(array: np.ndarray, device: torch.device) -> Tensor:
    tensor = torch.from_numpy(array)
    # Only a copy from pinned memory lets the GPU go on working meanwhile.
    return tensor.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else tensor.to(device)
