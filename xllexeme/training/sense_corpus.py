"""Pairs from a sense-tagged corpus. One pass over a sentence supervises all of its tagged words."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate, chain, combinations
from math import ceil
from random import Random

from xllexeme.datasets.examples import Batch, Link, Pair, TaggedWord

# The tagged words of one lemma, in a list for each sense.
Lemma = list[list[TaggedWord]]

_FEWEST_USAGES = 4
_SENSES_A_LEMMA = 3
_USAGES_A_SENSE = 2
# A lemma is drawn, and counts in the loss, by the square root of its size, and only up to these.
_USAGES_THAT_COUNT = 100
_PAIRS_THAT_COUNT = 9


class SenseCorpus:
    """Tagged words, from which batches are drawn by lemma and sense."""

    def __init__(self, words: Iterable[TaggedWord]) -> None:
        self._words_by_text: dict[str, list[TaggedWord]] = defaultdict(list)
        by_lemma: dict[str, dict[str, list[TaggedWord]]] = defaultdict(lambda: defaultdict(list))
        for word in words:
            self._words_by_text[word.text].append(word)
            by_lemma[word.lemma][word.sense].append(word)
        self.sentence_count = len(self._words_by_text)
        lemmas = [list(by_sense.values()) for by_sense in by_lemma.values()]
        self.lemmas = [lemma for lemma in lemmas if _is_worth_drawing(lemma)]
        weights = [min(_size(lemma), _USAGES_THAT_COUNT) ** 0.5 for lemma in self.lemmas]
        self._cumulative_weights = list(accumulate(weights))

    def draw(self, random: Random, size: int) -> Batch:
        """Draw about as many sentences as `size` pairs have, and link every pair of one lemma in them."""
        while True:
            words = []
            for text in dict.fromkeys(self._draw_texts(random, size)):
                words += self._words_by_text[text]
            links = link_words(words)
            if links:
                return Batch([word.usage for word in words], links)

    def draw_pairs(self, random: Random, size: int) -> list[Pair]:
        """Draw `size` pairs, for the models that need a pass for each usage."""
        usages, links = self.draw(random, size)
        chosen = random.choices(links, [link.weight for link in links], k=size)
        return [Pair("", usages[link.first], usages[link.second], link.sameness) for link in chosen]

    def _draw_texts(self, random: Random, size: int) -> list[str]:
        texts = []
        lemma_count = ceil(size * 5 / 12)
        for lemma in random.choices(self.lemmas, cum_weights=self._cumulative_weights, k=lemma_count):
            weights = [len(sense) ** 0.7 for sense in lemma]
            for sense in random.choices(lemma, weights, k=_SENSES_A_LEMMA):
                words = random.sample(sense, min(_USAGES_A_SENSE, len(sense)))
                texts += [word.text for word in words]
        return texts


def link_words(words: list[TaggedWord]) -> list[Link]:
    """Link the words of one lemma in two sentences, weighted so that "be" and "say" do not drown the rest."""
    positions_by_lemma = defaultdict(list)
    for position, word in enumerate(words):
        positions_by_lemma[word.lemma].append(position)
    groups = defaultdict(list)
    for lemma, positions in positions_by_lemma.items():
        for first, second in combinations(positions, 2):
            if _can_pair(words[first], words[second]):
                is_same = words[first].sense == words[second].sense
                groups[lemma, is_same].append((first, second))
    links = []
    for (_, is_same), pairs in groups.items():
        weight = min(len(pairs), _PAIRS_THAT_COUNT) ** 0.5 / len(pairs)
        links += [Link(first, second, float(is_same), weight) for first, second in pairs]
    return links


def _can_pair(one: TaggedWord, other: TaggedWord) -> bool:
    if one.text == other.text:
        return False
    # Two senses in one field are often too close for people to call different, so they teach nothing.
    return one.sense == other.sense or one.field != other.field


def _is_worth_drawing(lemma: Lemma) -> bool:
    if len(lemma) < 2 or _size(lemma) < _FEWEST_USAGES:
        return False
    return any(_can_pair(one, other) for one, other in combinations(chain.from_iterable(lemma), 2))


def _size(lemma: Lemma) -> int:
    return sum(len(sense) for sense in lemma)
