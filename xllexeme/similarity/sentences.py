"""Whole sentences to unit vectors, through the padding-free forward pass."""

import os
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
import xxhash

from xllexeme.common.columns import batches
from xllexeme.datasets.word_vectors import unit
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.encoder.encoder import Encoder
from xllexeme.encoder.kernels import choose_device, choose_precision
from xllexeme.encoder.pieces import Pool, Window
from xllexeme.similarity.heads import read_head
from xllexeme.similarity.options import DEFAULT_MIX, TRANSLATION_MODEL

_TEXTS_AT_ONCE = 16384


class SentenceEncoder:
    """A sentence-transformers model or any other encoder. Its weights are loaded when first needed."""

    def __init__(
        self, model: str | os.PathLike[str] = TRANSLATION_MODEL, device: str = "auto", precision: str = "auto"
    ) -> None:
        self._checkpoint = Checkpoint.find(model)
        self._head = read_head(self._checkpoint)
        self.name, self._device = self._checkpoint.name, device
        # benchmarks/similarity/speed.py shows that the default models' scores survive bf16.
        self.precision = choose_precision(precision, choose_device(device), self.name in DEFAULT_MIX)

    @cached_property
    def encoder(self) -> Encoder:
        return Encoder.load(self.name, self._device, self.precision)

    def fingerprint(self) -> str:
        """A hash of all that decides a vector. It differs from that of the same model's word vectors."""
        digest = xxhash.xxh3_128(
            f"sentences 1 {self._checkpoint.fingerprint()} {self._head.pooling}".encode()
        )
        for weight, bias, tanh in self._head.layers:
            digest.update(weight.tobytes() + bias.tobytes() + bytes([tanh]))
        return digest.hexdigest()

    def encode(self, texts: Sequence[str], on_progress: Callable[[int], None] | None = None) -> np.ndarray:
        """One float32 row of length one per text. `on_progress` gets the number of windows in every batch."""
        if not texts:
            return self._head(np.empty((0, self.encoder.dimension), np.float32))
        chunks = batches(list(texts), _TEXTS_AT_ONCE)
        return np.concatenate([self._encode(chunk, on_progress) for chunk in chunks])

    def _encode(self, texts: list[str], on_progress: Callable[[int], None] | None) -> np.ndarray:
        pieces, firsts = self.encoder.pieces, []
        windows: list[Window] = []
        for ids in pieces.ids(texts):
            firsts.append(len(windows))
            # Cropping would score two long texts as equal if they only begin alike, so all of a text is read.
            count = max(-(-len(ids) // pieces.room), 1)
            for part in range(count):
                own = ids[len(ids) * part // count : len(ids) * (part + 1) // count]
                own = [*pieces.opening, *own, *pieces.closing]
                stop = 1 if self._head.pooling == "cls" else len(own)
                windows.append(Window(own, [Pool(len(windows), 0, stop)]))
        vectors = unit(self._head(self.encoder.encode_windows(windows, on_progress)))
        return vectors if len(windows) == len(texts) else unit(np.add.reduceat(vectors, firsts))
