"""The sense bags of Patankar et al. (2022), compared with the context by word2vec."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from xllexeme.datasets.word_vectors import unit
from xllexeme.senses.languages import Candidate, English
from xllexeme.senses.methods import Method
from xllexeme.senses.targets import Target, content_words
from xllexeme.senses.wiki import read_articles
from xllexeme.senses.withholding import Withheld
from xllexeme.senses.word_vectors import load
from xllexeme.senses.wordnet import REMEMBERED, Synset

_RELATIONS = ("hypernyms", "hyponyms", "holonyms")


class Bags:
    """The cosine with the sense's bag plus, if there are articles, that with its wiki bag."""

    def __init__(self, language: English, method: Method) -> None:
        self._language, self._features = language, method.bag_features
        self._articles = read_articles(method.wiki, method.encoding, language.wordnet)
        self._vectors = load(str(method.vectors))
        self._withheld = Withheld(method.withheld)
        self._direction = lru_cache(REMEMBERED)(self._sum_of_bags)

    def __call__(self, targets: Sequence[Target], candidates: Sequence[list[Candidate]]) -> np.ndarray:
        scores = []
        for target, own in zip(targets, candidates, strict=True):
            context = self._mean(target.context())
            scores += [context @ self._direction(candidate.sense.synset) for candidate in own]
        return np.array(scores)

    def words(self, synset: int, with_article: bool = False) -> set[str]:
        entry = self._language.wordnet.synset(synset)
        related = [other for name in _RELATIONS if name in self._features for other in getattr(entry, name)]
        named = [synset, *related] if "synonyms" in self._features else related
        prose = [*self._glosses(entry, related), *(self._articles.get(synset, ()) if with_article else ())]
        texts = [text for text in prose if text not in self._withheld]
        return set(content_words(" ".join(chain(texts, *map(self._language.words_for, named)))))

    def _glosses(self, entry: Synset, related: list[int]) -> Iterator[str]:
        # WordNet's prose is English, which another language's vectors would misread.
        if self._language.code != "en":
            return
        if "gloss" in self._features:
            yield entry.gloss
        if "examples" in self._features:
            yield from entry.examples
        if "related-glosses" in self._features:
            yield from (self._language.wordnet.synset(other).gloss for other in related)

    def _sum_of_bags(self, synset: int) -> np.ndarray:
        bag = self._mean(self.words(synset))
        return bag + self._mean(self.words(synset, with_article=True)) if self._articles else bag

    def _mean(self, words: Iterable[str]) -> np.ndarray:
        rows = sorted(set(map(self._vectors.key_to_index.get, map(str.lower, words))) - {None})
        return unit(self._vectors.vectors[rows].sum(0))
