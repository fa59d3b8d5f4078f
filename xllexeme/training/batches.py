"""What the model sees at each step. It depends on the seed and the step alone, so a run can resume."""

import os
from collections import defaultdict
from collections.abc import Sequence
from math import ceil
from random import Random

from xllexeme.common.errors import UserError
from xllexeme.datasets.examples import Batch, Pair, TaggedWord, Usage
from xllexeme.datasets.sources import read_sources
from xllexeme.training.recipe import ONE_PASS, Recipe
from xllexeme.training.senses import SenseCorpus


class Curriculum:
    """The training and tuning data of a recipe."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self.pairs: list[Pair] = []
        self.words: list[TaggedWord] = []
        self.tuning: list[Pair] = []
        for file in read_sources(self._located(recipe.data)):
            self.pairs += file.pairs + planted(file.pairs, recipe.plant, Random(recipe.seed))
            self.words += file.words
        development = read_sources(self._located(recipe.development))
        if any(file.words for file in development):
            raise UserError("--development takes judged pairs; SemCor belongs with the training data")
        # Training on a tuning pair would flatter every epoch, and one file may be named twice.
        judged = list(dict.fromkeys(pair for file in development for pair in file.pairs))
        added, self.tuning = split_by_word(judged, recipe.development_share, recipe.seed)
        self.pairs = sorted({*self.pairs, *added} - set(self.tuning))
        self._senses = SenseCorpus(self.words)
        self._pair_batches = ceil(len(self.pairs) / recipe.batch_size)
        self.epoch_steps = self._pair_batches + self._sense_batches()
        if not self.epoch_steps:
            raise UserError("there is nothing to train on: no pair, and no word tagged with two senses")
        self.steps = min(
            self.epoch_steps * recipe.epochs, recipe.max_steps or self.epoch_steps * recipe.epochs
        )
        self._epoch, self._slots, self._shuffled = -1, [0], self.pairs

    def batch(self, step: int) -> Batch:
        recipe, (epoch, place) = self._recipe, divmod(step, self.epoch_steps)
        if epoch != self._epoch:
            shuffler = Random(f"{recipe.seed} epoch {epoch}")
            self._epoch, self._slots = epoch, shuffler.sample(range(self.epoch_steps), self.epoch_steps)
            self._shuffled = shuffler.sample(self.pairs, len(self.pairs))
        slot, random = self._slots[place], Random(f"{recipe.seed} step {step}")
        if slot < self._pair_batches:
            pairs = self._shuffled[slot * recipe.batch_size : (slot + 1) * recipe.batch_size]
        elif recipe.kind == ONE_PASS:
            return self._senses.draw(random, recipe.batch_size)
        else:
            pairs = self._senses.draw_pairs(random, recipe.batch_size)
        batch = Batch.of(pairs)
        usages = [misspelled(u, random) if random.random() < recipe.misspell else u for u in batch.usages]
        return batch._replace(usages=usages)

    def _located(self, patterns: Sequence[str]) -> list[str]:
        return [os.path.join(self._recipe.data_folder or "", os.path.expanduser(path)) for path in patterns]

    def _sense_batches(self) -> int:
        if not self._senses.lemmas:
            return 0
        one_pass = ceil(self._senses.sentence_count / (2 * self._recipe.batch_size))
        return one_pass if self._recipe.sense_batches is None else self._recipe.sense_batches


def split_by_word(pairs: list[Pair], share: float, seed: int) -> tuple[list[Pair], list[Pair]]:
    """About `share` of the pairs, and the rest. Pairs of one word share sentences, so they stay together."""
    by_word = defaultdict(list)
    for pair in pairs:
        by_word[pair.word].append(pair)
    taken: list[Pair] = []
    rest: list[Pair] = []
    for group in Random(seed).sample(list(by_word.values()), len(by_word)):
        (taken if len(taken) + len(group) / 2 <= share * len(pairs) else rest).extend(group)
    return taken, rest


def planted(pairs: list[Pair], share: float, random: Random) -> list[Pair]:
    """Pairs of two meanings, made by writing a pair's word over the target of another pair in its file.

    Annotated pairs hold only senses that the base model knows, and a new sense is one that it does not.
    """
    # The same word before the target mostly means the same part of speech.
    by_opening = defaultdict(list)
    for pair in pairs:
        by_opening[_word_before(pair.second)].append(pair)
    made = []
    for host in random.sample(pairs, round(share * len(pairs))):
        donor = random.choice(by_opening[_word_before(host.second)])
        donor = random.choice(pairs) if donor.word == host.word else donor
        (text, start, end), word = donor.second, host.second[0][host.second[1] : host.second[2]]
        if donor.word != host.word:
            usage = text[:start] + word + text[end:], start, start + len(word)
            made.append(Pair(host.word, host.first, usage, 0.0))
    return made


def _word_before(usage: Usage) -> str:
    return "".join(usage[0][: usage[1]].lower().split()[-1:])


def misspelled(usage: Usage, random: Random) -> Usage:
    """The target with one letter changed, as old spelling, OCR and inflection change it."""
    text, start, end = usage
    word, letters = text[start:end], [letter for letter in text if letter.isalpha()]
    if len(word) < 3 or not letters:
        return usage
    at, letter = random.randrange(1, len(word)), random.choice(letters).lower()
    word = random.choice(
        [
            word[:at] + letter + word[at:],
            word[:at] + letter + word[at + 1 :],
            word[:at] + word[at] + word[at:],
            word + letter,
            word[0].swapcase() + word[1:],
        ]
    )
    return text[:start] + word + text[end:], start, start + len(word)
