"""Training the paper's CNN, and then the logistic fusion on pairs that the CNN has not seen."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from xllexeme.common.errors import UserError
from xllexeme.common.output_files import new_folder
from xllexeme.common.progress import progress
from xllexeme.similarity.baselines import greedy
from xllexeme.similarity.batches import Sentences
from xllexeme.similarity.decomposition import DecompositionNetwork
from xllexeme.similarity.fusion import fit_fusion, log_loss
from xllexeme.similarity.loading import Setup
from xllexeme.similarity.options import EPOCHS
from xllexeme.similarity.paper import Trained
from xllexeme.similarity.scorer import numbered

FEWEST_PAIRS = 10
_BATCH, _LEARNING_RATE = 64, 3e-3
# A translation's rivals are sought among this many neighbouring pairs, so the cost stays linear.
_POOL, _RIVALS = 400, 20


class Examples(NamedTuple):
    """Sentence numbers, with a target from 0 to 1. A translation's `rivals` are near misses."""

    firsts: np.ndarray
    seconds: np.ndarray
    targets: np.ndarray
    rivals: np.ndarray | None = None

    def drawn(self, chance: np.random.Generator) -> "Examples":
        """With three wrong matches for each translation: two rivals, and one by chance."""
        if self.rivals is None:
            return self
        count, rows = len(self.firsts), np.arange(len(self.firsts))
        wrong = [self.rivals[rows, chance.integers(self.rivals.shape[1], size=count)] for _ in range(2)]
        wrong.append(self.seconds[(rows + chance.integers(1, count, count)) % count])
        firsts, seconds = np.tile(self.firsts, 4), np.concatenate([self.seconds, *wrong])
        return Examples(firsts, seconds, (seconds == np.tile(self.seconds, 4)).astype(float))


def train(
    pairs: Sequence[tuple[str, str]],
    out: str | os.PathLike[str],
    ratings: Sequence[float] | None = None,
    *,
    epochs: int = EPOCHS,
    seed: int = 0,
    **options: Any,
) -> dict[str, Any]:
    """Without `ratings`, which may be on any scale, the pairs are translations. Options are as for `load`."""
    targets = np.ones(len(pairs)) if ratings is None else _scaled(ratings)
    with new_folder(Path(out)) as folder, torch.random.fork_rng([]):
        torch.manual_seed(seed)
        chance, setup = np.random.default_rng(seed), Setup(**options)
        texts, firsts, seconds = numbered([pair[0] for pair in pairs], [pair[1] for pair in pairs])
        content = setup.reader.read(texts).content
        usable = chance.permutation(np.flatnonzero(content.lengths[firsts] * content.lengths[seconds]))
        if len(usable) < FEWEST_PAIRS:
            raise UserError(
                f"training needs {FEWEST_PAIRS} pairs whose words have vectors, not {len(usable)}"
            )
        held, seen = (
            Examples(firsts[r], seconds[r], targets[r]) for r in np.split(usable, [len(usable) // 5])
        )
        if ratings is None:
            held, seen = _with_rivals(held, content), _with_rivals(seen, content)
        network, held = _fit_network(seen, content, epochs, chance), held.drawn(chance)
        logits = content.paired(network, held.firsts, held.seconds)
        unseen = [
            (texts[first], texts[second], target) for first, second, target in zip(*held[:3], strict=True)
        ]
        fusion = fit_fusion(network, setup.reader, unseen, chance)
        space, width = setup.reader.space.record(), content.table.shape[1]
        Trained(network, fusion, space, width, setup.keep_function_words, setup.senses).save(folder)
    return {"pairs": len(usable), "held_out_loss": log_loss(logits, held.targets), "fusion": fusion}


def _scaled(ratings: Sequence[float]) -> np.ndarray:
    if len(set(ratings)) < 2:
        raise UserError("all ratings are the same: leave them out if the pairs are translations")
    return (np.array(ratings) - min(ratings)) / (max(ratings) - min(ratings))


def _with_rivals(examples: Examples, sentences: Sentences) -> Examples:
    pools, rivals = np.array_split(np.arange(len(examples.firsts)), len(examples.firsts) // _POOL + 1), []
    for pool in pools:
        scores = sentences.crossed(greedy, examples.firsts[pool], examples.seconds[pool])
        np.fill_diagonal(scores, -np.inf)
        rivals.append(examples.seconds[pool][np.argsort(-scores)[:, : min(_RIVALS, len(pool) - 1)]])
    return examples._replace(rivals=np.concatenate(rivals))


def _fit_network(
    examples: Examples, sentences: Sentences, epochs: int, chance: np.random.Generator
) -> DecompositionNetwork:
    network = DecompositionNetwork(sentences.table.shape[1])
    optimiser = torch.optim.AdamW(network.parameters(), _LEARNING_RATE, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, epochs)
    with progress("training", epochs) as update:
        for epoch in range(epochs):
            firsts, seconds, targets, _ = examples.drawn(chance)
            # Batches of like lengths hold little padding.
            order = np.argsort(sentences.lengths[firsts] + 4 * chance.random(len(firsts)))
            batches = np.array_split(order, len(order) // _BATCH + 1)
            for rows in (batches[number] for number in chance.permutation(len(batches))):
                logits = network(sentences.pad(firsts[rows]), sentences.pad(seconds[rows]))
                optimiser.zero_grad()
                binary_cross_entropy_with_logits(logits, torch.from_numpy(targets[rows]).float()).backward()
                optimiser.step()
            schedule.step()
            update(epoch + 1)
    return network.eval()
