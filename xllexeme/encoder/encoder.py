"""The encoder that users call."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from xllexeme.common.checks import check_text
from xllexeme.common.errors import UserError
from xllexeme.common.memory import give_back_freed_memory
from xllexeme.encoder.ahead import map_ahead
from xllexeme.encoder.batches import Layout
from xllexeme.encoder.checkpoint import DEFAULT_MODEL, Checkpoint
from xllexeme.encoder.devices import device_name
from xllexeme.encoder.network import Network, most_positions
from xllexeme.encoder.network_files import load_network
from xllexeme.encoder.pieces import Pieces
from xllexeme.encoder.precisions import choose_precision
from xllexeme.encoder.runners import Setup, build_runner, usable_threads
from xllexeme.encoder.tokenizer import load_tokenizer
from xllexeme.encoder.usages import Usage, Usages
from xllexeme.encoder.windows import Windows

_USAGES_AT_ONCE = 32768


class Encoder:
    """An encoder turns usages, given as (text, start, end) in code points, into vectors."""

    def __init__(self, checkpoint: Checkpoint, setup: Setup) -> None:
        """Load a checkpoint. Most callers want `load`, which has defaults."""
        model = _load_weights(checkpoint)
        longest = most_positions(checkpoint.root.settings("config.json")) or checkpoint.max_tokens
        self.pieces = Pieces(load_tokenizer(checkpoint), min(checkpoint.max_tokens, longest))
        self.device = setup.device
        self.precision = setup.precision
        self.tokens_encoded = 0
        with checkpoint.loading():
            self.dimension: int = model.dimension if isinstance(model, Network) else model.config.hidden_size
            self.runner = build_runner(model, self.pieces, setup, checkpoint.fingerprint)
        give_back_freed_memory()

    @classmethod
    def load(
        cls,
        model: str | os.PathLike[str] = DEFAULT_MODEL,
        device: str | None = None,
        precision: str | None = None,
        compiled: bool = False,
        threads: int | None = None,
    ) -> "Encoder":
        """Load a packaged model, a Hugging Face model or a folder. `compiled` uses torch.compile."""
        checkpoint = Checkpoint.find(model)
        device = device_name(device)
        precision = choose_precision(precision, device, checkpoint.holds_in("bf16"))
        return cls(checkpoint, Setup(device, precision, compiled, threads or usable_threads()))

    @property
    def marked(self) -> bool:
        """The model is marked if each usage takes a pass of its own, as in XL-LEXEME."""
        return self.pieces.marked

    @property
    def batch_tokens(self) -> int:
        """The tokens that it takes to keep the device busy once."""
        return self.runner.batch_tokens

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

    def encode_windows(
        self, windows: Windows, on_progress: Callable[[int], None] | None = None
    ) -> np.ndarray:
        """Return the vectors of the windows' pools, in the order of their usages."""
        vectors = self.runner.vectors(Layout(windows), on_progress)
        self.tokens_encoded += len(windows.ids)
        if not np.isfinite(vectors).all():
            raise UserError(
                f"the model gave a vector that is not finite in {self.precision}: its weights are damaged"
                + ("" if self.precision == "fp32" else ", or it needs --precision fp32")
            )
        return vectors


def _load_weights(checkpoint: Checkpoint) -> Network | Any:
    """Return a network, or transformers' model if the architecture is another."""
    if network := load_network(checkpoint):
        return network
    from xllexeme.encoder.loading import load_model

    return load_model(checkpoint)
