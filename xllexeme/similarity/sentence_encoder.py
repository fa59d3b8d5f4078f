"""Turn whole sentences into normalised vectors, through the padding-free forward pass."""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np
import xxhash

from xllexeme.common.columns import batches
from xllexeme.datasets.word_vectors import normalised
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.encoder.devices import device_name
from xllexeme.encoder.encoder import Encoder
from xllexeme.encoder.precisions import choose_precision
from xllexeme.encoder.windows import Windows
from xllexeme.similarity.heads import read_head
from xllexeme.similarity.options import DEFAULT_MIX, TRANSLATION_MODEL

_TEXTS_AT_ONCE = 16384


class SentenceEncoder:
    """This encoder runs a sentence-transformers model, or any other with its tokens' mean."""

    def __init__(
        self, model: str | os.PathLike[str] = TRANSLATION_MODEL, device: str = "auto", precision: str = "auto"
    ) -> None:
        self._checkpoint = Checkpoint.find(model)
        self._head = read_head(self._checkpoint)
        self._device = device
        self.name = self._checkpoint.name
        # benchmarks/similarity/speed.py shows that the default models' scores survive bf16.
        self.precision = choose_precision(precision, device_name(device), self.name in DEFAULT_MIX)

    @cached_property
    def encoder(self) -> Encoder:
        """The transformer's weights are loaded when they are first needed."""
        return Encoder.load(self.name, self._device, self.precision)

    def fingerprint(self) -> str:
        """Hash all that decides a vector. The hash differs from that of the same model's word vectors."""
        description = f"sentences 1 {self._checkpoint.fingerprint()} {self._head.pooling}"
        if self.precision == "int8":
            description += " int8"
        digest = xxhash.xxh3_128(description.encode())
        for layer in self._head.layers:
            digest.update(layer.weight.tobytes() + layer.bias.tobytes() + bytes([layer.tanh]))
        return digest.hexdigest()

    def encode(self, texts: Sequence[str], on_progress: Callable[[int], None] | None = None) -> np.ndarray:
        """Return a normalised float32 row for each text. `on_progress` gets each batch's count of windows."""
        if not texts:
            return self._head(np.empty((0, self.encoder.dimension), np.float32))
        parts = [self._encode(batch, on_progress) for batch in batches(list(texts), _TEXTS_AT_ONCE)]
        return np.concatenate(parts)

    def _encode(self, texts: list[str], on_progress: Callable[[int], None] | None) -> np.ndarray:
        pieces = self.encoder.pieces
        inputs: list[list[int]] = []
        first_windows = []
        for ids in pieces.ids(texts):
            first_windows.append(len(inputs))
            # Cropping would score two long texts as equal if they only begin alike, so all of a text is read.
            for part in _equal_parts(ids, pieces.room):
                inputs.append([*pieces.opening, *part, *pieces.closing])
        windows = Windows.of_lists(inputs, first_token_only=self._head.pooling == "cls")
        vectors = normalised(self._head(self.encoder.encode_windows(windows, on_progress)))
        if len(windows) == len(texts):
            return vectors
        return normalised(np.add.reduceat(vectors, first_windows))


def _equal_parts(ids: Sequence[int], room: int) -> Iterator[Sequence[int]]:
    """Cut a text's tokens into the fewest parts of equal length that each fit the room."""
    count = max(math.ceil(len(ids) / room), 1)
    for part in range(count):
        yield ids[len(ids) * part // count : len(ids) * (part + 1) // count]
