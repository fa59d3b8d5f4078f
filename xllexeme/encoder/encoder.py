"""The encoder that users call."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from xllexeme.common.checks import check_text
from xllexeme.common.errors import UserError
from xllexeme.encoder.checkpoint import DEFAULT_MAX_TOKENS, DEFAULT_MODEL, Checkpoint
from xllexeme.encoder.forward import build_forward, first_position
from xllexeme.encoder.kernels import PRECISIONS, Backend, choose_device, choose_precision
from xllexeme.encoder.loading import load_model, load_tokenizer
from xllexeme.encoder.pieces import Pieces, Usage, Window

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
        """Take over a transformers model and tokenizer. Most callers want `load`."""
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
        self, chunks: Iterable[list[Usage]], on_progress: Callable[[int], None] | None = None
    ) -> Iterator[np.ndarray]:
        """Yield each chunk's vectors. `on_progress` gets the number of usages in every batch."""
        # The next chunk is tokenised while the model works on this one.
        with ThreadPoolExecutor(1) as tokenising:
            ready = None
            for chunk in chunks:
                upcoming = tokenising.submit(self.pieces.windows, chunk)
                if ready:
                    yield self.encode_windows(ready.result(), on_progress)
                ready = upcoming
            if ready:
                yield self.encode_windows(ready.result(), on_progress)

    @torch.inference_mode()
    def encode_windows(
        self, windows: list[Window], on_progress: Callable[[int], None] | None = None
    ) -> np.ndarray:
        """Return the vectors of the windows' pools, in the order of their usage numbers."""
        windows = sorted(windows, key=lambda window: -len(window.ids))
        tokens_before = np.cumsum([0, *(len(window.ids) for window in windows)])
        pooled = []
        begin = 0
        while begin < len(windows):
            # A batch takes as many windows as fit, and at least one.
            limit = tokens_before[begin] + self.batch_tokens
            stop = int(np.searchsorted(tokens_before, limit, "right")) - 1
            stop = max(stop, begin + 1)
            try:
                # Results stay on the device, so that it never waits while the next batch is laid out.
                pooled.append(self._encode_batch(windows[begin:stop]))
            except torch.OutOfMemoryError:
                if stop == begin + 1:
                    raise
                self.batch_tokens //= 2
                continue
            begin = stop
            if on_progress:
                on_progress(len(pooled[-1]))
        self.tokens_encoded += int(tokens_before[-1])
        order = np.argsort([pool.usage for window in windows for pool in window.pools])
        vectors = torch.cat(pooled).cpu().numpy()[order]
        if not np.isfinite(vectors).all():
            raise UserError(
                f"the model gave a vector that is not finite in {self.precision}: its weights are damaged"
                + ("" if self.precision == "fp32" else ", or it needs --precision fp32")
            )
        return vectors

    def _encode_batch(self, windows: list[Window]) -> Tensor:
        lengths = [len(window.ids) for window in windows]
        ids = np.fromiter(chain.from_iterable(window.ids for window in windows), np.int64)
        rows, offsets = _pooled_rows(windows, np.cumsum([0, *lengths[:-1]]), self.device)
        hidden = self._forward(_to_device(ids, self.device), lengths, rows).float()
        return embedding_bag(torch.arange(len(rows), device=self.device), hidden, offsets, mode="mean")


def pool_tokens(hidden: Tensor, windows: list[Window], window_rows: np.ndarray) -> Tensor:
    """Return each pool's mean, window by window. `window_rows` says where in `hidden` each window begins."""
    rows, offsets = _pooled_rows(windows, window_rows, hidden.device)
    return embedding_bag(rows, hidden, offsets, mode="mean")


def _pooled_rows(
    windows: list[Window], window_rows: np.ndarray, device: torch.device
) -> tuple[Tensor, Tensor]:
    """Return the rows of all pools one after another, and where among them each pool begins."""
    pools = []
    for window, window_row in zip(windows, window_rows.tolist(), strict=True):
        for pool in window.pools:
            pools.append((window_row + pool.first, pool.stop - pool.first))
    first_rows, sizes = np.array(pools, np.int64).T
    offsets = np.cumsum(sizes) - sizes
    rows = np.arange(sizes.sum()) + np.repeat(first_rows - offsets, sizes)
    return _to_device(rows, device), _to_device(offsets, device)


def _to_device(array: np.ndarray, device: torch.device) -> Tensor:
    tensor = torch.from_numpy(array)
    # Only a copy from pinned memory lets the GPU go on working meanwhile.
    return tensor.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else tensor.to(device)
