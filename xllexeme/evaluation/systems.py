"""The models under test: those that give each usage a vector, and cross-encoders."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from xllexeme.common.columns import batches
from xllexeme.common.progress import progress
from xllexeme.datasets.examples import Usage
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.evaluation.tasks import Protocol, Scores, Task

if TYPE_CHECKING:
    from xllexeme.encoder.encoder import Encoder
    from xllexeme.training.cross_encoder import CrossEncoder

UsagePairs = Sequence[tuple[Usage, Usage]]
_USAGES_AT_ONCE = 4096
_MARGIN = 0.5


class VectorModel:
    def __init__(self, checkpoint: Checkpoint, device: str, precision: str) -> None:
        self.checkpoint, self.name, self.device, self.precision = (
            checkpoint,
            checkpoint.name,
            device,
            precision,
        )
        # The contrastive loss is indifferent between the two labels at half of its margin.
        self.threshold: float = checkpoint.recipe.get("margin", _MARGIN) / 2

    @cached_property
    def encoder(self) -> "Encoder":
        from xllexeme.encoder.encoder import Encoder

        return Encoder.load(self.name, self.device, self.precision)

    def vectors(self, usages: Iterable[Usage]) -> dict[Usage, np.ndarray]:
        """Each distinct usage is encoded once."""
        distinct = sorted(set(usages))
        chunks = batches(distinct, _USAGES_AT_ONCE)
        rows: list[np.ndarray] = []
        with progress(f"encoding with {self.name}", len(distinct)) as advance:
            for vectors in self.encoder.stream(chunks):
                rows.extend(vectors)
                advance(len(rows))
        return dict(zip(distinct, rows, strict=True))

    def distances(self, pairs: UsagePairs) -> np.ndarray:
        vectors = self.vectors(usage for pair in pairs for usage in pair)
        units = np.array([[vectors[usage] for usage in pair] for pair in pairs])
        units /= np.linalg.norm(units, axis=2, keepdims=True)
        return 1 - (units[:, 0] * units[:, 1]).sum(1)

    def score(self, task: Task, protocol: Protocol) -> list[Scores]:
        return task.score(self, protocol)


class CrossModel:
    threshold = 0.5

    def __init__(self, checkpoint: Checkpoint, device: str, precision: str) -> None:
        self.checkpoint, self.name, self._machine = checkpoint, checkpoint.name, (device, precision)

    @cached_property
    def network(self) -> "CrossEncoder":
        from xllexeme.training.cross_encoder import CrossEncoder

        return CrossEncoder(self.checkpoint, *self._machine)

    def distances(self, pairs: UsagePairs) -> np.ndarray:
        found: list[float] = []
        with progress(f"comparing with {self.name}", len(pairs)) as advance:
            while len(found) < len(pairs):
                found.extend(self.network.distances(pairs[len(found) : len(found) + _USAGES_AT_ONCE // 4]))
                advance(len(found))
        return np.array(found)

    def score(self, task: Task, protocol: Protocol) -> list[Scores]:
        """All pairs would take a pass each, so every drawn usage is paired with one of the other period."""
        repeats = []
        for seed in protocol.seeds:
            pairs = {word: _matched(*periods) for word, periods in task.draw(protocol.sample, seed).items()}
            distances = iter(self.distances([pair for own in pairs.values() for pair in own]))
            means = {word: float(np.mean([next(distances) for _ in own])) for word, own in pairs.items()}
            repeats.append({"apd": means})
        return repeats


Model = VectorModel | CrossModel


def find_model(name: str, device: str = "auto", precision: str = "auto") -> Model:
    checkpoint = Checkpoint.find(name, allow_cross_encoder=True)
    return (CrossModel if checkpoint.is_cross_encoder else VectorModel)(checkpoint, device, precision)


def _matched(earlier: list[Usage], later: list[Usage]) -> UsagePairs:
    return [(earlier[n % len(earlier)], later[n % len(later)]) for n in range(max(len(earlier), len(later)))]
