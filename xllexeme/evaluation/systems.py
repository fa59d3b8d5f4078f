"""The models under test: those that give each usage a vector, and cross-encoders."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import TYPE_CHECKING

import numpy as np

from xllexeme.common.columns import batches
from xllexeme.common.progress import progress
from xllexeme.datasets.examples import Usage
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.evaluation.tasks import Periods, Sampling, Scores, Task

if TYPE_CHECKING:
    from xllexeme.encoder.encoder import Encoder
    from xllexeme.training.cross_encoder import CrossEncoder

UsagePairs = Sequence[tuple[Usage, Usage]]
_USAGES_AT_ONCE = 4096
_PAIRS_AT_ONCE = 1024
_USUAL_MARGIN = 0.5


class VectorModel:
    """A bi-encoder. Two usages count as one meaning if their cosine distance is below `threshold`."""

    def __init__(self, checkpoint: Checkpoint, device: str, precision: str) -> None:
        self.checkpoint = checkpoint
        self.name = checkpoint.name
        self.device = device
        self.precision = precision
        # The contrastive loss is indifferent between the two labels at half of its margin.
        self.threshold: float = checkpoint.recipe.get("margin", _USUAL_MARGIN) / 2

    @cached_property
    def encoder(self) -> "Encoder":
        """The encoder, which is loaded when it is first needed."""
        from xllexeme.encoder.encoder import Encoder

        return Encoder.load(self.name, self.device, self.precision)

    def vectors(self, usages: Iterable[Usage]) -> dict[Usage, np.ndarray]:
        """Return the vector of each usage, encoding one that is repeated only once."""
        distinct = sorted(set(usages))
        rows: list[np.ndarray] = []
        with progress(f"encoding with {self.name}", len(distinct)) as advance:
            for vectors in self.encoder.stream(batches(distinct, _USAGES_AT_ONCE)):
                rows.extend(vectors)
                advance(len(rows))
        return dict(zip(distinct, rows, strict=True))

    def distances(self, pairs: UsagePairs) -> np.ndarray:
        """Return the cosine distance of each pair."""
        vectors = self.vectors(chain.from_iterable(pairs))
        normalised = np.array([[vectors[first], vectors[second]] for first, second in pairs])
        normalised /= np.linalg.norm(normalised, axis=2, keepdims=True)
        return 1 - (normalised[:, 0] * normalised[:, 1]).sum(1)

    def score(self, task: Task, protocol: Sampling) -> list[Scores]:
        """Return every kind of change score of the task's words, for each repeat."""
        return task.score(self, protocol)


class CrossModel:
    """A cross-encoder, whose distance is the probability that two usages differ in meaning."""

    threshold = 0.5

    def __init__(self, checkpoint: Checkpoint, device: str, precision: str) -> None:
        self.checkpoint = checkpoint
        self.name = checkpoint.name
        self.device = device
        self.precision = precision

    @cached_property
    def network(self) -> "CrossEncoder":
        """The network, which is loaded when it is first needed."""
        from xllexeme.training.cross_encoder import CrossEncoder

        return CrossEncoder(self.checkpoint, self.device, self.precision)

    def distances(self, pairs: UsagePairs) -> np.ndarray:
        """Return for each pair the probability that its meanings differ."""
        found: list[float] = []
        with progress(f"comparing with {self.name}", len(pairs)) as advance:
            for batch in batches(list(pairs), _PAIRS_AT_ONCE):
                found.extend(self.network.distances(batch))
                advance(len(found))
        return np.array(found)

    def score(self, task: Task, protocol: Sampling) -> list[Scores]:
        """Return each word's mean distance across the periods, for each repeat."""
        repeats = []
        for seed in protocol.seeds:
            drawn = task.draw(protocol.sample, seed)
            pairs_by_word = {word: _matched(periods) for word, periods in drawn.items()}
            distances = iter(self.distances(list(chain.from_iterable(pairs_by_word.values()))))
            means = {}
            for word, pairs in pairs_by_word.items():
                means[word] = float(np.mean(list(islice(distances, len(pairs)))))
            repeats.append({"apd": means})
        return repeats


Model = VectorModel | CrossModel


def find_model(name: str, device: str = "auto", precision: str = "auto") -> Model:
    """Return the model of that name as the kind of system that its files show it to be."""
    checkpoint = Checkpoint.find(name, allow_cross_encoder=True)
    if checkpoint.is_cross_encoder:
        return CrossModel(checkpoint, device, precision)
    return VectorModel(checkpoint, device, precision)


def _matched(periods: Periods) -> UsagePairs:
    """Pair every usage with one of the other period, since all pairs would take a pass each."""
    earlier, later = periods
    count = max(len(earlier), len(later))
    return [(earlier[number % len(earlier)], later[number % len(later)]) for number in range(count)]
