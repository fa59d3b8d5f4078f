"""How well a usage fits each of its senses, by the encoder."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from xllexeme.common.progress import log
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.encoder.encoder import Encoder
from xllexeme.senses.languages import CandidateLists
from xllexeme.senses.matching.head import (
    PLAIN,
    Entries,
    Weights,
    load_head,
    mix_entries,
    project_entries,
    project_usages,
)
from xllexeme.senses.matching.synset_vectors import GLOSS, NAMES, SynsetVectors
from xllexeme.senses.targets import Target
from xllexeme.senses.wordnet import WordNet

# So few stay in the processor's cache.
_ENTRIES_AT_ONCE = 256
_PAIRS_AT_ONCE = 256


class Matcher:
    """A scorer that compares vectors as they are and, for the packaged head's model, through the head."""

    def __init__(self, wordnet: WordNet, checkpoint: Checkpoint, encoder: Encoder, use_head: bool) -> None:
        self._wordnet = wordnet
        self._encoder = encoder
        self._model_name = checkpoint.name
        self._use_head = use_head
        self.fingerprint = checkpoint.fingerprint()
        self._synset_vectors = SynsetVectors(wordnet, encoder, self.fingerprint)

    @cached_property
    def weights(self) -> Weights:
        """The head's weights if they are wanted and fit the model, and else the plain ones."""
        if not self._use_head:
            return PLAIN
        head = load_head(self.fingerprint)
        if head is None:
            log.info("%s has no sense head, so its vectors are compared as they are", self._model_name)
            return PLAIN
        return head

    @property
    def has_head(self) -> bool:
        """Whether the packaged head is in use."""
        return self.weights is not PLAIN

    def __call__(self, targets: Sequence[Target], candidates: CandidateLists) -> np.ndarray:
        """Encode the targets, and return the fit of each one's candidates in turn."""
        return self.compare(self.usages(targets), candidates)

    def usages(self, targets: Sequence[Target]) -> Tensor:
        """Return the targets' normalised vectors."""
        vectors = self._encoder.encode(target.usage for target in targets)
        return normalize(torch.from_numpy(vectors))

    def entries(self, synsets: Sequence[int]) -> Iterator[Entries]:
        """Yield the synsets' vectors a few at a time. A synset without a hypernym stands in for one."""
        hypernyms = []
        fields = []
        for synset in synsets:
            entry = self._wordnet.synset(synset)
            hypernyms.append(entry.hypernyms[0] if entry.hypernyms else synset)
            fields.append(entry.field_number)
        needed, places = np.unique([synsets, hypernyms], return_inverse=True)
        vectors = torch.from_numpy(self._synset_vectors.of(needed.tolist()))
        synset_rows, hypernym_rows = torch.from_numpy(places.reshape(2, -1))
        for begin in range(0, len(synsets), _ENTRIES_AT_ONCE):
            batch = slice(begin, begin + _ENTRIES_AT_ONCE)
            above = hypernym_rows[batch]
            of_hypernyms = normalize(vectors[above, NAMES].float() + vectors[above, GLOSS])
            of_synsets = vectors[synset_rows[batch]].float()
            yield Entries(torch.cat([of_synsets, of_hypernyms[:, None]], 1), torch.tensor(fields[batch]))

    def compare(self, usages: Tensor, candidates: CandidateLists) -> np.ndarray:
        """Return the log odds of each normalised vector's candidates in turn, leaving frequencies aside."""
        synsets = [candidate.sense.synset for candidate in chain.from_iterable(candidates)]
        distinct, sense_rows = np.unique(synsets, return_inverse=True)
        usage_rows = np.repeat(np.arange(len(usages)), [len(of_usage) for of_usage in candidates])
        usage_side = self._usage_side(usages).numpy()
        sense_side = torch.cat([self._sense_side(batch) for batch in self.entries(distinct.tolist())]).numpy()
        products = []
        for begin in range(0, len(synsets), _PAIRS_AT_ONCE):
            pairs = slice(begin, begin + _PAIRS_AT_ONCE)
            products.append(np.vecdot(usage_side[usage_rows[pairs]], sense_side[sense_rows[pairs]]))
        return np.concatenate(products)

    def _usage_side(self, usages: Tensor) -> Tensor:
        """Append the head's dimensions to the plain ones, so that one product sums both scores."""
        if not self.has_head:
            return usages
        return torch.cat([usages, self.weights["scale"] * project_usages(usages, self.weights)], 1)

    def _sense_side(self, entries: Entries) -> Tensor:
        plain = mix_entries(entries, self.weights)
        if not self.has_head:
            return plain
        return torch.cat([plain, project_entries(entries, self.weights)], 1)
