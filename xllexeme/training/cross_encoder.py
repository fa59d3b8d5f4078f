"""The cross-encoder baseline: both usages in one input, and a score read from its first token."""

from collections.abc import Sequence

import numpy as np
import torch
from safetensors.torch import load_file

from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.encoder.encoder import Encoder
from xllexeme.encoder.model_files import CROSS_ENCODER_HEAD
from xllexeme.encoder.pieces import Pieces
from xllexeme.encoder.usages import Usage
from xllexeme.encoder.windows import Windows


def joint_windows(pieces: Pieces, pairs: Sequence[tuple[Usage, Usage]]) -> Windows:
    """Return two windows for each pair, one in each order. Each usage has half of the room."""
    room = (pieces.room - len(pieces.closing)) // 2
    marked = pieces.marked_ids([usage for pair in pairs for usage in pair], room)
    inputs = []
    for one, other in zip(marked[::2], marked[1::2], strict=True):
        for first, second in ((one, other), (other, one)):
            inputs.append([*pieces.opening, *first, *pieces.closing, *second, *pieces.closing])
    return Windows.of_lists(inputs, first_token_only=True)


class CrossEncoder:
    """A trained cross-encoder, which compares two usages and gives neither a vector."""

    def __init__(self, checkpoint: Checkpoint, device: str | None, precision: str | None) -> None:
        self.encoder = Encoder.load(checkpoint, device, precision)
        self._head = load_file(checkpoint.folder / CROSS_ENCODER_HEAD)

    def distances(self, pairs: Sequence[tuple[Usage, Usage]]) -> np.ndarray:
        """Return for each pair the probability that its meanings differ, averaged over both orders."""
        windows = joint_windows(self.encoder.pieces, pairs)
        vectors = torch.from_numpy(self.encoder.encode_windows(windows))
        logits = torch.nn.functional.linear(vectors, self._head["weight"], self._head["bias"])
        return 1 - logits.sigmoid().view(-1, 2).mean(1).numpy()
