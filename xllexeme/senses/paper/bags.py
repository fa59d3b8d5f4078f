"""The sense bags of Patankar et al. (2022), compared with the context by word2vec."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import numpy as np

from xllexeme.datasets.word_vectors import normalised
from xllexeme.senses.languages import CandidateLists, Language
from xllexeme.senses.lexicon.compiling import Synset
from xllexeme.senses.methods import Method
from xllexeme.senses.paper.context_words import content_words, context_words
from xllexeme.senses.paper.vector_files import load_vectors
from xllexeme.senses.paper.wiki import read_articles
from xllexeme.senses.paper.withholding import Withheld
from xllexeme.senses.targets import Target
from xllexeme.senses.wordnet import REMEMBERED


class Bags:
    """A scorer by the context's cosine with a sense's bag and, if there are articles, with its wiki bag."""

    def __init__(self, language: Language, method: Method) -> None:
        self._language = language
        self._features = method.bag_features
        self._articles = read_articles(method.wiki, method.encoding, language.wordnet)
        self._vectors = load_vectors(str(method.vectors))
        self._withheld = Withheld(method.withheld)
        self._vector_of = lru_cache(REMEMBERED)(self._sum_of_bags)

    def __call__(self, targets: Sequence[Target], candidates: CandidateLists) -> np.ndarray:
        """Return the score of each target's candidates in turn."""
        scores = []
        for target, of_target in zip(targets, candidates, strict=True):
            context = self._mean(context_words(target))
            scores += [context @ self._vector_of(candidate.sense.synset) for candidate in of_target]
        return np.array(scores)

    def words(self, synset: int, with_article: bool = False) -> set[str]:
        """Return a synset's bag: the content words of its chosen features, and of its article if asked."""
        entry = self._language.wordnet.synset(synset)
        related = self._related(entry)
        passages = list(self._glosses(entry, related))
        if with_article:
            passages += self._articles.get(synset, [])
        texts = [passage for passage in passages if passage not in self._withheld]
        if "synonyms" in self._features:
            texts += self._language.words_for(synset)
        for other in related:
            texts += self._language.words_for(other)
        return set(content_words(" ".join(texts)))

    def _related(self, entry: Synset) -> list[int]:
        related = []
        if "hypernyms" in self._features:
            related += entry.hypernyms
        if "hyponyms" in self._features:
            related += entry.hyponyms
        if "holonyms" in self._features:
            related += entry.holonyms
        return related

    def _glosses(self, entry: Synset, related: list[int]) -> Iterator[str]:
        # WordNet's prose is English, which another language's vectors would misread.
        if self._language.code != "en":
            return
        if "gloss" in self._features:
            yield entry.gloss
        if "examples" in self._features:
            yield from entry.examples
        if "related-glosses" in self._features:
            for other in related:
                yield self._language.wordnet.synset(other).gloss

    def _sum_of_bags(self, synset: int) -> np.ndarray:
        bag = self._mean(self.words(synset))
        if not self._articles:
            return bag
        return bag + self._mean(self.words(synset, with_article=True))

    def _mean(self, words: Iterable[str]) -> np.ndarray:
        """Return the normalised mean of the distinct words that have a vector."""
        row_of = self._vectors.key_to_index
        rows = {row_of[word] for word in map(str.lower, words) if word in row_of}
        return normalised(self._vectors.vectors[sorted(rows)].sum(0))
