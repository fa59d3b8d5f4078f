"""Fits xllexeme/senses/head.safetensors to `small` on SemCor: python -m benchmarks.senses.head.

No test set is read. Run benchmarks.senses.thresholds afterwards.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, dropout

from benchmarks.common import WORK
from benchmarks.senses.data import load, save_head, semcor
from xllexeme.senses.matching.head import Entries, mix_entries, project_entries, project_usages

WIDTH = 256
EPOCHS = 2
BATCH = 512
RATE = 2e-3
SCALAR_RATE = 0.05
DROPOUT = 0.15
# A lemma with more usages than this is thinned, or "be" and "say" would be most of the data.
COMMON = 60


class Candidates(NamedTuple):
    """A word's candidates in any part of speech."""

    synsets: Tensor
    log_frequencies: Tensor
    is_right: Tensor


def candidates_of(tagger, words):
    """Yield each word's candidates."""
    in_document = Counter((word.document, word.sense) for word in words)
    for word in words:
        stated = tagger.language.candidates(word.target)
        unstated = tagger.language.candidates(word.target._replace(lemma=None, pos=None))
        senses = [candidate.sense for candidate in dict.fromkeys(stated + unstated)]
        # WordNet's counts come from SemCor, so a word's own document is taken out of them.
        counts = [
            max(sense.tagged - in_document[word.document, sense], 0) + 1 / sense.number for sense in senses
        ]
        synsets = torch.tensor([sense.synset for sense in senses])
        yield Candidates(synsets, torch.tensor(counts).log(), synsets == word.sense.synset)


def first_weights(usages):
    """Return the matrices and the scalars. Projections on the usages' main axes begin at plain cosines."""
    axes = torch.linalg.svd(usages[::20], full_matrices=False).Vh[:WIDTH]
    matrices = {
        "usage": axes.clone(),
        "entry": torch.cat([axes * weight for weight in (0.3, 0.5, 0.6, 0.2)], 1),
        "field": torch.zeros(45, WIDTH),
    }
    scalars = {
        "scale": torch.tensor(8.0),
        "mix": torch.tensor([0.0, 1, 3, 0]),
        "frequency": torch.tensor(0.8),
    }
    return matrices, scalars


def loss(weights, usages, entries, synsets, by_word):
    """Return the loss of a batch of usages. `entries` has a row for each of the sorted `synsets`."""
    candidates = Candidates(*map(torch.cat, zip(*by_word, strict=True)))
    sizes = torch.tensor([len(of_word.synsets) for of_word in by_word])
    owner = torch.repeat_interleave(sizes)
    used, columns = torch.searchsorted(synsets, candidates.synsets).unique(return_inverse=True)
    batch = Entries(entries.vectors[used], entries.fields[used])
    with torch.autocast("cpu", torch.bfloat16):
        thinned = batch._replace(vectors=batch.vectors * dropout(torch.ones_like(batch.vectors[0]), DROPOUT))
        projected = project_usages(dropout(usages, DROPOUT), weights)
        fits = (projected @ project_entries(thinned, weights).T).float()
    plain = (usages[owner] * mix_entries(batch, weights)[columns]).sum(1)
    prior = weights["frequency"] * candidates.log_frequencies
    odds = (weights["scale"] * fits[owner, columns] + plain + prior).exp()
    is_right = candidates.is_right
    of_all = torch.zeros(len(by_word)).index_add(0, owner, odds).log()
    of_right = torch.zeros(len(by_word)).index_add(0, owner, torch.where(is_right, odds, 0.0)).log()
    right_columns = torch.zeros_like(sizes).index_put((owner[is_right],), columns[is_right])
    # Other words' senses are wrong too, which gives a cosine a meaning of its own.
    return (of_all - of_right).mean() + cross_entropy(15 * fits, right_columns) / 2


def usage_vectors(matcher, words):
    """Return the words' vectors, which are kept on disk for the next run."""
    saved = WORK / f"semcor-{matcher.fingerprint}-{len(words)}.npy"
    if not saved.exists():
        np.save(saved, matcher.usages([word.target for word in words]).half().numpy())
    return torch.from_numpy(np.load(saved)).float()


def draw_batches(words):
    """Return the words' numbers for each step of all epochs."""
    lemmas = [(word.sense.lemma, word.sense.pos) for word in words]
    counts = Counter(lemmas)
    chances = torch.tensor([(COMMON / counts[lemma]) ** 0.7 for lemma in lemmas])
    epochs = [(torch.rand(len(words)) < chances).nonzero()[:, 0] for _ in range(EPOCHS)]
    return torch.cat([epoch[torch.randperm(len(epoch))] for epoch in epochs]).split(BATCH)


def fit(tagger, all_words):
    """Return a head that is fitted to those of the words that have several candidates."""
    words = []
    by_word = []
    for word, candidates in zip(all_words, candidates_of(tagger, all_words), strict=True):
        if len(candidates.synsets) > 1:
            words.append(word)
            by_word.append(candidates)
    matcher = tagger.scoring.matcher
    usages = usage_vectors(matcher, words)
    synsets = torch.cat([candidates.synsets for candidates in by_word]).unique()
    entries = Entries(*map(torch.cat, zip(*matcher.entries(synsets.tolist()), strict=True)))
    torch.manual_seed(0)
    batches = draw_batches(words)
    matrices, scalars = first_weights(usages)
    weights = {name: tensor.requires_grad_() for name, tensor in (matrices | scalars).items()}
    optimizer = torch.optim.Adam([{"params": matrices.values()}, {"params": scalars.values()}])
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, [RATE, SCALAR_RATE], len(batches), pct_start=0.1
    )
    for batch in batches:
        optimizer.zero_grad()
        loss(weights, usages[batch], entries, synsets, [by_word[number] for number in batch]).backward()
        optimizer.step()
        schedule.step()
    return {name: tensor.detach() for name, tensor in weights.items()}


def main():
    """Fit the head to all but the held-out documents, and save it in the package."""
    tagger = load()
    words = semcor(tagger.wordnet)
    save_head(tagger, fit(tagger, [word for word in words if not word.is_held_out]))


if __name__ == "__main__":
    main()
