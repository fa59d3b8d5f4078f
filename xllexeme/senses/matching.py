"""How well a usage fits each of its senses, by the encoder."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors import safe_open
from torch import Tensor
from torch.nn.functional import linear, normalize

from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.encoder.encoder import Encoder
from xllexeme.senses.languages import Candidate
from xllexeme.senses.profiles import EXAMPLES, GLOSS, NAMES, Profiles
from xllexeme.senses.targets import Target
from xllexeme.senses.wordnet import WordNet

HEAD = Path(__file__).with_name("head.safetensors")
FORMAT = "1"
# For a model without a head: the weights of names, gloss, examples and hypernym, and that of frequency.
PLAIN = {"mix": torch.tensor([1.0, 3.8, 7.1, 1.9]), "frequency": torch.tensor(0.8)}
_ENTRIES_AT_ONCE = _PAIRS_AT_ONCE = 256

Weights = dict[str, Tensor]


class Entries(NamedTuple):
    """Synsets' unit vectors of names, gloss, examples and hypernym, and their lexicographer files."""

    vectors: Tensor
    fields: Tensor


def project_usages(usages: Tensor, weights: Weights) -> Tensor:
    return normalize(linear(usages, weights["usage"]).float())


def project_entries(entries: Entries, weights: Weights) -> Tensor:
    return normalize(linear(entries.vectors.flatten(1), weights["entry"]) + weights["field"][entries.fields])


def mix_entries(entries: Entries, weights: Weights) -> Tensor:
    """One vector, whose product with a usage is the weighted sum of its cosines with the four."""
    mix = weights["mix"].repeat(len(entries.fields), 1)
    # The names stand in for missing examples, or else having any would count as a fit.
    mix[:, NAMES] += mix[:, EXAMPLES].clone() * (entries.vectors[:, EXAMPLES, :8] == 0).all(1)
    return torch.bmm(mix[:, None], entries.vectors)[:, 0].float()


class Matcher:
    """Compares vectors as they are and, for the model that the packaged head was fitted to, through it."""

    def __init__(self, wordnet: WordNet, checkpoint: Checkpoint, encoder: Encoder, use_head: bool) -> None:
        self._wordnet, self._encoder, self._name, self._use_head = wordnet, encoder, checkpoint.name, use_head
        self.fingerprint = checkpoint.fingerprint()
        self._profiles = Profiles(wordnet, encoder, self.fingerprint)

    @cached_property
    def weights(self) -> Weights:
        if not self._use_head:
            return PLAIN
        with safe_open(HEAD, "pt") as file:
            if file.metadata()["format"] != FORMAT:
                raise UserError(f"{HEAD} is of another version of xllexeme: install it again")
            if file.metadata()["model"] == self.fingerprint:
                return {name: file.get_tensor(name).float() for name in file.offset_keys()}
        log.info("%s has no sense head, so its vectors are compared as they are", self._name)
        return PLAIN

    @property
    def has_head(self) -> bool:
        """Whether the packaged head is in use."""
        return self.weights is not PLAIN

    def usages(self, targets: Sequence[Target]) -> Tensor:
        return normalize(torch.from_numpy(self._encoder.encode(target[:3] for target in targets)))

    def entries(self, synsets: Sequence[int]) -> Iterator[Entries]:
        """A few at a time, which stay in the processor's cache."""
        found = [self._wordnet.synset(synset) for synset in synsets]
        above = [(entry.hypernyms or [synset])[0] for synset, entry in zip(synsets, found, strict=True)]
        needed, places = np.unique([synsets, above], return_inverse=True)
        profiles = torch.from_numpy(self._profiles.of(needed.tolist()))
        columns = torch.tensor([*places.reshape(2, -1).tolist(), [entry.field_number for entry in found]])
        for own, hypernyms, fields in columns.split(_ENTRIES_AT_ONCE, 1):
            hypernym = normalize(profiles[hypernyms, NAMES].float() + profiles[hypernyms, GLOSS])
            yield Entries(torch.cat([profiles[own].float(), hypernym[:, None]], 1), fields)

    def __call__(self, targets: Sequence[Target], candidates: Sequence[list[Candidate]]) -> np.ndarray:
        return self.compare(self.usages(targets), candidates)

    def compare(self, usages: Tensor, candidates: Sequence[list[Candidate]]) -> np.ndarray:
        """The log odds of each unit vector's candidates in turn, leaving their frequencies aside."""
        synsets, columns = np.unique([c.sense.synset for own in candidates for c in own], return_inverse=True)
        rows = np.repeat(np.arange(len(usages)), list(map(len, candidates)))
        weights = self.weights
        # The head's dimensions are appended to the plain ones, so that one product sums both scores.
        if self.has_head:
            usages = torch.cat([usages, weights["scale"] * project_usages(usages, weights)], 1)
        ways = (mix_entries, project_entries) if self.has_head else (mix_entries,)
        senses = [
            torch.cat([way(some, weights) for way in ways], 1) for some in self.entries(synsets.tolist())
        ]
        left, right = usages.numpy(), torch.cat(senses).numpy()
        steps = (slice(begin, begin + _PAIRS_AT_ONCE) for begin in range(0, len(rows), _PAIRS_AT_ONCE))
        return np.concatenate([np.vecdot(left[rows[step]], right[columns[step]]) for step in steps])
