"""What the model sees at each step. It depends on the seed and the step alone, so a run can resume."""

import os
from collections import defaultdict
from collections.abc import Sequence
from math import ceil
from random import Random
from typing import NamedTuple

from xllexeme.common.errors import UserError
from xllexeme.datasets.examples import Batch, Pair, TaggedWord
from xllexeme.datasets.sources import Annotations, read_sources
from xllexeme.training.augmentation import misspelled, planted
from xllexeme.training.recipe import ONE_PASS, Recipe
from xllexeme.training.sense_corpus import SenseCorpus


class _Epoch(NamedTuple):
    """The order of one epoch. Each step has a slot: the low slots take pairs, and the rest tagged words."""

    number: int
    slots: list[int]
    pairs: list[Pair]


class Curriculum:
    """The training and tuning data of a recipe, and the batch of each step."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        pairs: list[Pair] = []
        self.words: list[TaggedWord] = []
        for file in self._read(recipe.data):
            pairs += file.pairs
            pairs += planted(file.pairs, recipe.plant, Random(recipe.seed))
            self.words += file.words
        added, self.tuning = split_by_word(self._development_pairs(), recipe.development_share, recipe.seed)
        # Training on a tuning pair would flatter every epoch.
        self.pairs = sorted({*pairs, *added} - set(self.tuning))
        self._corpus = SenseCorpus(self.words)
        self._pair_batches = ceil(len(self.pairs) / recipe.batch_size)
        self.epoch_steps = self._pair_batches + self._sense_batches()
        if not self.epoch_steps:
            raise UserError("there is nothing to train on: no pair, and no word tagged with two senses")
        self.steps = self.epoch_steps * recipe.epochs
        if recipe.max_steps:
            self.steps = min(self.steps, recipe.max_steps)
        self._current_epoch: _Epoch | None = None

    def batch(self, step: int) -> Batch:
        """Return the batch of a step, which is counted from 0 through all epochs."""
        recipe = self._recipe
        epoch_number, place = divmod(step, self.epoch_steps)
        epoch = self._epoch(epoch_number)
        slot = epoch.slots[place]
        random = Random(f"{recipe.seed} step {step}")
        if slot < self._pair_batches:
            pairs = epoch.pairs[slot * recipe.batch_size : (slot + 1) * recipe.batch_size]
        elif recipe.kind == ONE_PASS:
            return self._corpus.draw(random, recipe.batch_size)
        else:
            pairs = self._corpus.draw_pairs(random, recipe.batch_size)
        batch = Batch.of(pairs)
        for position, usage in enumerate(batch.usages):
            if random.random() < recipe.misspell:
                batch.usages[position] = misspelled(usage, random)
        return batch

    def _epoch(self, number: int) -> _Epoch:
        if self._current_epoch is None or self._current_epoch.number != number:
            random = Random(f"{self._recipe.seed} epoch {number}")
            slots = random.sample(range(self.epoch_steps), self.epoch_steps)
            pairs = random.sample(self.pairs, len(self.pairs))
            self._current_epoch = _Epoch(number, slots, pairs)
        return self._current_epoch

    def _read(self, patterns: Sequence[str]) -> list[Annotations]:
        folder = self._recipe.data_folder or ""
        return read_sources(os.path.join(folder, os.path.expanduser(pattern)) for pattern in patterns)

    def _development_pairs(self) -> list[Pair]:
        files = self._read(self._recipe.development)
        if any(file.words for file in files):
            raise UserError("--development takes judged pairs; SemCor belongs with the training data")
        # One file may be named twice.
        return list(dict.fromkeys(pair for file in files for pair in file.pairs))

    def _sense_batches(self) -> int:
        if not self._corpus.lemmas:
            return 0
        if self._recipe.sense_batches is not None:
            return self._recipe.sense_batches
        # A batch has about two sentences for each pair, so this is one pass over the corpus.
        return ceil(self._corpus.sentence_count / (2 * self._recipe.batch_size))


def split_by_word(pairs: list[Pair], share: float, seed: int) -> tuple[list[Pair], list[Pair]]:
    """Return about `share` of the pairs, and the rest.

    The pairs of one word have sentences in common, so they stay together.
    """
    by_word = defaultdict(list)
    for pair in pairs:
        by_word[pair.word].append(pair)
    taken: list[Pair] = []
    rest: list[Pair] = []
    for group in Random(seed).sample(list(by_word.values()), len(by_word)):
        if len(taken) + len(group) / 2 <= share * len(pairs):
            taken += group
        else:
            rest += group
    return taken, rest
