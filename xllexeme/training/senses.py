"""Pairs from a sense-tagged corpus. One pass over a sentence supervises all of its tagged words."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate, combinations
from math import ceil
from random import Random

from xllexeme.datasets.examples import Batch, Link, Pair, TaggedWord

_SENSES_A_LEMMA = 3
_USAGES_A_SENSE = 2
# A lemma is drawn, and counts in the loss, by the square root of its size, and only up to these.
_USAGES_THAT_COUNT = 100
_PAIRS_THAT_COUNT = 9


class SenseCorpus:
    def __init__(self, words: Iterable[TaggedWord]) -> None:
        self._sentences: dict[str, list[TaggedWord]] = defaultdict(list)
        senses: dict[str, dict[str, list[TaggedWord]]] = defaultdict(lambda: defaultdict(list))
        for word in words:
            self._sentences[word.usage[0]].append(word)
            senses[word.lemma][word.sense].append(word)
        self.sentence_count = len(self._sentences)
        groups = (list(lemma.values()) for lemma in senses.values())
        self.lemmas = [lemma for lemma in groups if len(lemma) > 1 and _size(lemma) >= 4 and _links_in(lemma)]
        self._weights = list(
            accumulate(min(_size(lemma), _USAGES_THAT_COUNT) ** 0.5 for lemma in self.lemmas)
        )

    def draw(self, random: Random, size: int) -> Batch:
        """About as many sentences as `size` pairs have, and every pair of one lemma within them."""
        while True:
            texts = []
            for lemma in random.choices(self.lemmas, cum_weights=self._weights, k=ceil(size * 5 / 12)):
                for sense in random.choices(lemma, [len(s) ** 0.7 for s in lemma], k=_SENSES_A_LEMMA):
                    texts += [
                        word.usage[0] for word in random.sample(sense, min(_USAGES_A_SENSE, len(sense)))
                    ]
            words = [word for text in dict.fromkeys(texts) for word in self._sentences[text]]
            if links := link_words(words):
                return Batch([word.usage for word in words], links)

    def draw_pairs(self, random: Random, size: int) -> list[Pair]:
        """For the models that need a pass for each usage."""
        usages, links = self.draw(random, size)
        chosen = random.choices(links, [link.weight for link in links], k=size)
        return [Pair("", usages[link.first], usages[link.second], link.sameness) for link in chosen]


def link_words(words: list[TaggedWord]) -> list[Link]:
    """The pairs of one lemma in two sentences, weighted so that "be" and "say" do not drown the rest."""
    positions = defaultdict(list)
    for position, word in enumerate(words):
        positions[word.lemma].append(position)
    groups = defaultdict(list)
    for lemma, own in positions.items():
        for first, second in combinations(own, 2):
            if _can_pair(words[first], words[second]):
                groups[lemma, words[first].sense == words[second].sense].append((first, second))
    return [
        Link(first, second, float(same), min(len(pairs), _PAIRS_THAT_COUNT) ** 0.5 / len(pairs))
        for (_, same), pairs in groups.items()
        for first, second in pairs
    ]


def _can_pair(one: TaggedWord, other: TaggedWord) -> bool:
    """Two senses in one field are often too close for people to call different, so they teach nothing."""
    return one.usage[0] != other.usage[0] and (one.sense == other.sense or one.field != other.field)


def _links_in(lemma: list[list[TaggedWord]]) -> bool:
    return any(_can_pair(*pair) for pair in combinations((word for sense in lemma for word in sense), 2))


def _size(lemma: list[list[TaggedWord]]) -> int:
    return sum(map(len, lemma))
