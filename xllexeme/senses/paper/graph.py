"""The graph score of Patankar et al. (2022): short paths from a sense to those of the words around it."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from itertools import chain
from typing import NamedTuple

import numpy as np
import orjson
from scipy import sparse

from xllexeme.senses.languages import Candidate, CandidateLists, Language
from xllexeme.senses.paper.context_words import context_words
from xllexeme.senses.targets import Target
from xllexeme.senses.wordnet import REMEMBERED

_TARGETS_AT_ONCE = 256


def path_weights(links: sparse.csr_array, starts: np.ndarray) -> sparse.csr_array:
    """Return from each start to each other node the sum of exp(-(length - 1)) over paths of 1 to 3 links."""
    degrees = np.diff(links.indptr).astype(np.float32)
    one = links[starts]
    two = one @ links
    # A walk of three links to a neighbour is no path if it doubles back at either end.
    doubled = one * degrees + one * (degrees[starts, None] - 1)
    three = two @ links - doubled
    weights = sparse.coo_array(one + two / np.e + three / np.e**2)
    weights.data[weights.col == starts[weights.row]] = 0
    return weights.tocsr()


class _View(NamedTuple):
    """The graph as one language has it: its words for a synset, and the nodes of a word of the text."""

    words_for: Callable[[int], list[str]]
    nodes_of: Callable[[str], np.ndarray]


class Graph:
    """A scorer that gives each candidate its share of the paths, so that it can be added to a cosine."""

    def __init__(self, language: Language, graph_languages: Sequence[Language]) -> None:
        self._language = language
        rows = language.wordnet.database.execute("SELECT id, others FROM links ORDER BY id").fetchall()
        # A synset's node is its place in this array.
        self._synsets = np.array([synset for synset, _ in rows])
        neighbours = [orjson.loads(others) for _, others in rows]
        starts = np.repeat(np.arange(len(rows)), [len(others) for others in neighbours])
        ends = np.searchsorted(self._synsets, np.fromiter(chain.from_iterable(neighbours), np.int64))
        links = sparse.csr_array((np.ones(len(ends)), (starts, ends)), (len(rows), len(rows)))
        self._links = ((links + links.T) > 0).astype(np.float32)
        remembered = lru_cache(REMEMBERED)
        self._views = [
            _View(remembered(other.words_for), remembered(partial(self._word_nodes, other)))
            for other in graph_languages
        ]

    def __call__(self, targets: Sequence[Target], candidates: CandidateLists) -> np.ndarray:
        """Return the score of each target's candidates in turn."""
        scores = []
        for begin in range(0, len(targets), _TARGETS_AT_ONCE):
            batch = slice(begin, begin + _TARGETS_AT_ONCE)
            starts = np.unique(self._nodes(chain.from_iterable(candidates[batch])))
            weights = path_weights(self._links, starts)
            for target, of_target in zip(targets[batch], candidates[batch], strict=True):
                rows = np.searchsorted(starts, self._nodes(of_target))
                scores.append(self._shares(target, of_target, weights[rows]))
        return np.concatenate(scores)

    def _shares(self, target: Target, candidates: list[Candidate], weights: sparse.csr_array) -> np.ndarray:
        words = set(context_words(target))
        candidate_nodes = self._nodes(candidates)
        total = np.zeros(len(candidates))
        for view in self._views:
            in_context = np.zeros(len(self._synsets), np.float32)
            for word in words:
                in_context[view.nodes_of(word)] = 1
            # Another sense of the same word is no evidence.
            in_context[candidate_nodes] = 0
            is_in_language = [bool(view.words_for(candidate.sense.synset)) for candidate in candidates]
            total += np.where(is_in_language, weights @ in_context, 0)
        return total / (total.sum() or 1)

    def _word_nodes(self, other: Language, word: str) -> np.ndarray:
        """Return the nodes of a word's senses or, in another language, of all senses of its translations."""
        candidates = self._language.of_form(word)
        if other.code == self._language.code:
            return self._nodes(candidates)
        translations = set()
        for candidate in candidates:
            translations.update(other.words_for(candidate.sense.synset))
        return self._nodes(chain.from_iterable(map(other.of_lemma, translations)))

    def _nodes(self, candidates: Iterable[Candidate]) -> np.ndarray:
        synsets = [candidate.sense.synset for candidate in candidates]
        return np.searchsorted(self._synsets, np.array(synsets, np.int64))
