"""A task's sentences in chunks, which bound its memory and what it does between two looks at the clock."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

if TYPE_CHECKING:
    from xllexeme.encoder.encoder import Encoder

_SECONDS_IN_CHUNK = 5
_LEAST_SENTENCES = 32
_MOST_VECTOR_BYTES = 24 << 20
_MOST_TEXT_BYTES = 512 << 10
# A device that takes larger batches than this gets chunks that are as many times larger.
_USUAL_BATCH_TOKENS = 8192


def in_chunks(
    sentences: pa.Table, encoder: "Encoder", share_per_second: Callable[[], float]
) -> Iterator[np.ndarray]:
    """Yield the numbers of the rows in each chunk, which takes at most a few seconds at the pace so far."""
    keys = sentences["sentence"].to_numpy()
    sizes = pc.binary_length(sentences["text"]).to_numpy().astype(np.int64)
    usages = pc.list_value_length(sentences["start"]).to_numpy()
    # A chunk's sentences are about equally long, so that they fill batches of one length.
    order = np.lexsort([keys, sizes])
    keys = keys[order]
    text_bytes = sizes * usages if encoder.marked else sizes
    vector_bytes = usages * float(encoder.dimension * np.float32().itemsize)
    loads = np.maximum(text_bytes / _MOST_TEXT_BYTES, vector_bytes / _MOST_VECTOR_BYTES)
    load_before = np.append(0, np.cumsum(loads[order]))
    most = max(encoder.batch_tokens / _USUAL_BATCH_TOKENS, 1)
    start = 0
    while start < len(order):
        timely = load_before[-1] * share_per_second() * _SECONDS_IN_CHUNK
        limits = load_before[start] + np.array([timely, most])
        timely_stop, last_stop = np.searchsorted(load_before, limits, "right") - 1
        stop = max(min(max(timely_stop, start + _LEAST_SENTENCES), last_stop), start + 1)
        # The copies of a sentence in several periods stay together, to be encoded once.
        while stop < len(order) and keys[stop] == keys[stop - 1]:
            stop += 1
        yield order[start:stop]
        start = stop
