"""What an encoding job will cost, from a short measurement."""

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from xllexeme.encoder.encoder import Encoder
    from xllexeme.encoder.usages import Usage, Usages

SAMPLE_SENTENCES = 500
_SECONDS_TIMED = 0.5


class Estimate(NamedTuple):
    """An estimate gives a job's tokens, its time on a kind of device, and its vectors' size in bytes."""

    tokens: int
    seconds: float
    size: int
    device: str


def estimate(encoder: "Encoder", sample: "Sequence[Usage] | Usages", usages: int, bits: int = 8) -> Estimate:
    """Return the cost of so many usages, from a sample that holds all usages of some of their sentences."""
    began = time.perf_counter()
    windows = encoder.pieces.windows(sample)
    tokenising_seconds = time.perf_counter() - began
    lengths = windows.lengths

    tokens_encoded = encoder.tokens_encoded
    encoder.encode_windows(windows.part(0, 1))  # The first call is slow, and is not timed.
    step = max(int(encoder.batch_tokens // lengths.mean()), 1)
    timed = 0
    began = time.perf_counter()
    while timed < len(windows) and time.perf_counter() - began < _SECONDS_TIMED:
        encoder.encode_windows(windows.part(timed, timed + step))
        timed += step
    encoding_seconds = (time.perf_counter() - began) * lengths.sum() / lengths[:timed].sum()
    # The trial is no part of the job's count.
    encoder.tokens_encoded = tokens_encoded

    scale = usages / len(sample)
    return Estimate(
        tokens=round(lengths.sum() * scale),
        seconds=(tokenising_seconds + encoding_seconds) * scale,
        size=usages * encoder.dimension * bits // 8,
        device=encoder.device.partition(":")[0],
    )
