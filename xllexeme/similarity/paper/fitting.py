"""Fit the paper's CNN, and then the logistic fusion on pairs that the CNN has not seen."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from xllexeme.common.errors import UserError
from xllexeme.common.progress import progress
from xllexeme.similarity.paper.baselines import greedy
from xllexeme.similarity.paper.batches import Sentences
from xllexeme.similarity.paper.decomposition import DecompositionNetwork
from xllexeme.similarity.paper.fusion import LabelledPair, fit_fusion, log_loss
from xllexeme.similarity.paper.words import WordReader
from xllexeme.similarity.scorer import numbered

FEWEST_PAIRS = 10
_BATCH = 64
_LEARNING_RATE = 3e-3
_RIVALS = 20
# A translation's rivals are sought among this many neighbouring pairs, so the cost stays linear.
_POOL = 400


class Fitted(NamedTuple):
    """Fitting gives both models, the number of pairs that it could use, and the CNN's loss on unseen ones."""

    network: DecompositionNetwork
    fusion: dict[str, list[float]]
    pairs: int
    held_out_loss: float


class _Examples(NamedTuple):
    """Examples are sentence numbers with a label from 0 to 1. A translation's `rivals` are near misses."""

    firsts: np.ndarray
    seconds: np.ndarray
    labels: np.ndarray
    rivals: np.ndarray | None = None

    def with_wrong_matches(self, chance: np.random.Generator) -> "_Examples":
        """Add three wrong matches for each translation: two rivals, and one by chance."""
        if self.rivals is None:
            return self
        count, choices = self.rivals.shape
        rows = np.arange(count)
        wrong = [self.rivals[rows, chance.integers(choices, size=count)] for _ in range(2)]
        other_rows = (rows + chance.integers(1, count, count)) % count
        wrong.append(self.seconds[other_rows])

        copies = 1 + len(wrong)
        seconds = np.concatenate([self.seconds, *wrong])
        is_right = seconds == np.tile(self.seconds, copies)
        return _Examples(np.tile(self.firsts, copies), seconds, is_right.astype(float))


def fit(
    pairs: Sequence[tuple[str, str]],
    labels: np.ndarray | None,
    reader: WordReader,
    epochs: int,
    chance: np.random.Generator,
) -> Fitted:
    """Learn from pairs with labels from 0 to 1, or from translations if there are no labels."""
    texts, firsts, seconds = numbered([pair[0] for pair in pairs], [pair[1] for pair in pairs])
    content = reader.read(texts).content
    has_words = content.lengths > 0
    usable = chance.permutation(np.flatnonzero(has_words[firsts] & has_words[seconds]))
    if len(usable) < FEWEST_PAIRS:
        raise UserError(f"training needs {FEWEST_PAIRS} pairs whose words have vectors, not {len(usable)}")

    def examples(rows: np.ndarray) -> _Examples:
        if labels is None:
            rivals = _rivals(firsts[rows], seconds[rows], content)
            return _Examples(firsts[rows], seconds[rows], np.ones(len(rows)), rivals)
        return _Examples(firsts[rows], seconds[rows], labels[rows])

    held_rows, seen_rows = np.split(usable, [len(usable) // 5])
    network = _fit_network(examples(seen_rows), content, epochs, chance)

    held = examples(held_rows).with_wrong_matches(chance)
    loss = log_loss(content.paired(network, held.firsts, held.seconds), held.labels)
    unseen = [
        LabelledPair(texts[first], texts[second], label)
        for first, second, label in zip(held.firsts, held.seconds, held.labels, strict=True)
    ]
    return Fitted(network, fit_fusion(network, reader, unseen, chance), len(usable), loss)


def _rivals(firsts: np.ndarray, seconds: np.ndarray, sentences: Sentences) -> np.ndarray:
    """Return for each first sentence the other pairs' second sentences that are most like it."""
    rivals = []
    for pool in np.array_split(np.arange(len(firsts)), len(firsts) // _POOL + 1):
        scores = sentences.crossed(greedy, firsts[pool], seconds[pool])
        np.fill_diagonal(scores, -np.inf)
        closest = np.argsort(-scores)[:, : min(_RIVALS, len(pool) - 1)]
        rivals.append(seconds[pool][closest])
    return np.concatenate(rivals)


def _fit_network(
    examples: _Examples, sentences: Sentences, epochs: int, chance: np.random.Generator
) -> DecompositionNetwork:
    network = DecompositionNetwork(sentences.table.shape[1])
    optimiser = torch.optim.AdamW(network.parameters(), _LEARNING_RATE, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, epochs)
    with progress("training", epochs) as update:
        for epoch in range(1, epochs + 1):
            drawn = examples.with_wrong_matches(chance)
            for rows in _shuffled_batches(sentences.lengths[drawn.firsts], chance):
                logits = network(sentences.pad(drawn.firsts[rows]), sentences.pad(drawn.seconds[rows]))
                labels = torch.from_numpy(drawn.labels[rows]).float()
                optimiser.zero_grad()
                binary_cross_entropy_with_logits(logits, labels).backward()
                optimiser.step()
            schedule.step()
            update(epoch)
    return network.eval()


def _shuffled_batches(lengths: np.ndarray, chance: np.random.Generator) -> Iterator[np.ndarray]:
    """Yield batches of rows in random order. Each has like lengths, and so holds little padding."""
    order = np.argsort(lengths + 4 * chance.random(len(lengths)))
    batches = np.array_split(order, len(order) // _BATCH + 1)
    for number in chance.permutation(len(batches)):
        yield batches[number]
