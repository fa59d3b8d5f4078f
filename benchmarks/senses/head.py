"""Fits xllexeme/senses/head.safetensors to `small` on SemCor: python -m benchmarks.senses.head.

No test set is read. Run benchmarks.senses.thresholds afterwards.
"""

from collections import Counter

import numpy as np
import torch
from torch.nn.functional import cross_entropy, dropout

from benchmarks.common import WORK
from benchmarks.senses.data import load, save_head, semcor
from xllexeme.senses.matching import Entries, mix_entries, project_entries, project_usages

WIDTH, EPOCHS, BATCH, RATE, DROPOUT = 256, 2, 512, 2e-3, 0.15
# A lemma with more usages than this is thinned, or "be" and "say" would be most of the data.
COMMON = 60


def lay_out(tagger, words):
    """Each word's candidates in any part of speech, as padded rows of synset, log frequency and rightness."""
    in_document = Counter((word.document, word.sense) for word in words)
    rows = []
    for word in words:
        found = tagger.language.candidates(word.target._replace(lemma=None, pos=None))
        found = dict.fromkeys(tagger.language.candidates(word.target) + found)
        # WordNet's counts come from SemCor, so a word's own document is taken out of them.
        counts = [
            max(c.sense.tagged - in_document[word.document, c.sense], 0) + 1 / c.sense.number for c in found
        ]
        synsets = torch.tensor([candidate.sense.synset for candidate in found])
        rows.append((synsets, torch.tensor(counts).log(), synsets == word.sense.synset))
    return rows


def start(usages):
    """All projections begin as the usages' main axes, so that training begins at plain cosines."""
    axes = torch.linalg.svd(usages[::20], full_matrices=False)[2][:WIDTH]
    matrices = {
        "usage": axes.clone(),
        "entry": torch.cat([axes * share for share in (0.3, 0.5, 0.6, 0.2)], 1),
    }
    scalars = {
        "scale": torch.tensor(8.0),
        "mix": torch.tensor([0.0, 1, 3, 0]),
        "frequency": torch.tensor(0.8),
    }
    return matrices | {"field": torch.zeros(45, WIDTH)}, scalars


def loss(weights, usages, entries, synsets, rows):
    own, frequencies, is_right = map(torch.cat, zip(*rows, strict=True))
    sizes = torch.tensor([len(row[0]) for row in rows])
    owner = torch.repeat_interleave(sizes)
    used, columns = torch.searchsorted(synsets, own).unique(return_inverse=True)
    some = Entries(entries.vectors[used], entries.fields[used])
    with torch.autocast("cpu", torch.bfloat16):
        thinned = some._replace(vectors=some.vectors * dropout(torch.ones_like(some.vectors[0]), DROPOUT))
        fits = (
            project_usages(dropout(usages, DROPOUT), weights) @ project_entries(thinned, weights).T
        ).float()
    plain = (usages[owner] * mix_entries(some, weights)[columns]).sum(1)
    odds = (weights["scale"] * fits[owner, columns] + plain + weights["frequency"] * frequencies).exp()
    totals = [torch.zeros(len(rows)).index_add(0, owner, part).log() for part in (odds, odds * is_right)]
    right = torch.zeros_like(sizes).index_put((owner[is_right],), columns[is_right])
    # Other words' senses are wrong too, which gives a cosine a meaning of its own.
    return (totals[0] - totals[1]).mean() + cross_entropy(15 * fits, right) / 2


def fit(tagger, words):
    pairs = [(word, row) for word, row in zip(words, lay_out(tagger, words), strict=True) if len(row[0]) > 1]
    words, rows = zip(*pairs, strict=True)
    saved = WORK / f"semcor-{tagger.matcher.fingerprint}-{len(words)}.npy"
    if not saved.exists():
        np.save(saved, tagger.matcher.usages([word.target for word in words]).half().numpy())
    usages = torch.from_numpy(np.load(saved)).float()
    synsets = torch.cat([row[0] for row in rows]).unique()
    entries = Entries(*map(torch.cat, zip(*tagger.matcher.entries(synsets.tolist()), strict=True)))
    torch.manual_seed(0)
    counts = Counter(word.sense[:2] for word in words)
    chances = torch.tensor([(COMMON / counts[word.sense[:2]]) ** 0.7 for word in words])
    drawn = [(torch.rand(len(words)) < chances).nonzero()[:, 0] for _ in range(EPOCHS)]
    batches = torch.cat([epoch[torch.randperm(len(epoch))] for epoch in drawn]).split(BATCH)
    groups = start(usages)
    weights = {name: tensor.requires_grad_() for group in groups for name, tensor in group.items()}
    optimizer = torch.optim.Adam([{"params": group.values()} for group in groups])
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, [RATE, 0.05], len(batches), pct_start=0.1)
    for batch in batches:
        optimizer.zero_grad()
        loss(weights, usages[batch], entries, synsets, [rows[number] for number in batch]).backward()
        optimizer.step()
        schedule.step()
    return {name: tensor.detach() for name, tensor in weights.items()}


def main():
    tagger = load()
    words = semcor(tagger.wordnet)
    save_head(tagger, fit(tagger, [word for word in words if not word.is_held_out]))


if __name__ == "__main__":
    main()
