"""A head for parts of speech, fitted to the vectors of tagged words."""

import random
from collections import defaultdict
from collections.abc import Sequence
from math import ceil, sqrt
from string import capwords

import numpy as np
import torch
from torch import nn

from xllexeme.datasets.treebanks import Sentence, Tagged
from xllexeme.encoder.tag_head import TagHead

# A spelling with one tag keeps all of so many usages, and past that as many as their square root allows.
_WHOLLY_KEPT = 16
# So many of the sentences are rewritten as headings are, since a capital must not make a name.
_HEADING_SHARE = 0.04
_HIDDEN = 128
_DROPOUT = 0.2
_BATCH = 256
_EPOCHS = 5
_LEAST_STEPS = 300
_LEARNING_RATE = 3e-3
_WEIGHT_DECAY = 0.05


def chosen_words(sources: Sequence[list[Sentence]], sentences: int) -> list[Tagged]:
    """Draw so many sentences of each source, and thin out their commonest words.

    The head would otherwise learn a word's usual tag, and miss the noun that has begun to be a verb.
    """
    generator = random.Random(0)
    alike = defaultdict(list)
    for source in sources:
        for sentence in generator.sample(source, min(sentences, len(source))):
            is_heading = generator.random() < _HEADING_SHARE
            for word in _as_heading(sentence, generator) if is_heading else sentence:
                alike[word.form.lower(), word.tag].append(word)
    ordinary = {spelling for spelling, tag in alike if tag != "PROPN"}
    chosen = []
    for (spelling, tag), words in alike.items():
        # Corpora that were tagged by a program call almost any word with a capital a name.
        if tag == "PROPN" and spelling in ordinary:
            continue
        chosen += generator.sample(words, min(len(words), ceil(sqrt(_WHOLLY_KEPT * len(words)))))
    # The encoder reads a sentence once for the words that come together.
    return sorted(chosen)


def fit_head(vectors: np.ndarray, tags: Sequence[str]) -> TagHead:
    """Return the head that is trained to give these vectors their tags."""
    names, numbers = np.unique(tags, return_inverse=True)
    inputs = torch.from_numpy(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
    mean = inputs.mean(dim=0)
    spread = inputs.sub_(mean).std()
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        hidden = nn.Linear(vectors.shape[1], _HIDDEN)
        output = nn.Linear(_HIDDEN, len(names))
        network = nn.Sequential(nn.Dropout(_DROPOUT), hidden, nn.ReLU(), nn.Dropout(_DROPOUT), output)
        _train(network, inputs.div_(spread), torch.from_numpy(numbers))
    # The hidden layer takes in the centring and the scale.
    weights = hidden.weight.T / spread
    layers = (weights, hidden.bias - mean @ weights, output.weight.T, output.bias)
    return TagHead(tuple(names.tolist()), *(layer.detach().numpy() for layer in layers))


def _as_heading(sentence: Sentence, generator: random.Random) -> Sentence:
    text, _, _ = sentence[0].usage
    heading = generator.choice([text.upper(), capwords(text, " "), capwords(text, " ")])
    # The capital of ß is two letters, which would move the spans.
    if len(heading) != len(text):
        return sentence
    return [Tagged((heading, start, end), tag) for (_, start, end), tag in sentence]


def _train(network: nn.Module, inputs: torch.Tensor, numbers: torch.Tensor) -> None:
    steps_in_epoch = ceil(len(inputs) / _BATCH)
    epochs = max(_EPOCHS, ceil(_LEAST_STEPS / steps_in_epoch))
    optimiser = torch.optim.AdamW(network.parameters(), _LEARNING_RATE, weight_decay=_WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, epochs * steps_in_epoch)
    for _ in range(epochs):
        for batch in torch.randperm(len(inputs)).split(_BATCH):
            optimiser.zero_grad()
            nn.functional.cross_entropy(network(inputs[batch]), numbers[batch]).backward()
            optimiser.step()
            schedule.step()
