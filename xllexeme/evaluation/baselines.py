"""SemEval-2020's two baselines, which need no model."""

import math
from collections import Counter
from collections.abc import Callable
from itertools import chain
from typing import NamedTuple

from xllexeme.evaluation.tasks import EARLIER, LATER, Sampling, Scores, Task

# A word's neighbours are this many tokens on either side.
WINDOW = 10


class Baseline(NamedTuple):
    """A system that gives each word of a task its change from counts alone."""

    name: str
    measure: Callable[[Task], dict[str, float]]

    def score(self, task: Task, protocol: Sampling) -> list[Scores]:
        """Return the scores of one repeat, which stands for all since it reads the whole corpora."""
        return [{self.name: self.measure(task)}]


def frequency_difference(task: Task) -> dict[str, float]:
    """Return the absolute difference between each word's shares of the two periods' tokens."""
    earlier = _shares(task, EARLIER)
    later = _shares(task, LATER)
    return {word: abs(earlier[word] - later[word]) for word in task.words}


def count_vector_distance(task: Task) -> dict[str, float]:
    """Return the cosine distance between each word's counts of its neighbours in the two periods.

    Only neighbours that occur in both periods count.
    """
    earlier, earlier_vocabulary = _neighbours(task, EARLIER)
    later, later_vocabulary = _neighbours(task, LATER)
    common = earlier_vocabulary & later_vocabulary
    distances = {}
    for word in task.words:
        before = {token: count for token, count in earlier[word].items() if token in common}
        after = {token: count for token, count in later[word].items() if token in common}
        if before and after:
            product = sum(count * after.get(token, 0) for token, count in before.items())
            distances[word] = 1 - product / (math.hypot(*before.values()) * math.hypot(*after.values()))
    return distances


BASELINES = {"frequency": frequency_difference, "count-vectors": count_vector_distance}


def _shares(task: Task, period: int) -> dict[str, float]:
    counts = Counter(chain.from_iterable(task.sentences(period)))
    total = max(counts.total(), 1)
    return {word: counts[word] / total for word in task.words}


def _neighbours(task: Task, period: int) -> tuple[dict[str, Counter[str]], set[str]]:
    """Return the counts of each task word's neighbours, and the period's vocabulary."""
    counts: dict[str, Counter[str]] = {word: Counter() for word in task.words}
    vocabulary: set[str] = set()
    for tokens in task.sentences(period):
        vocabulary.update(tokens)
        for place, token in enumerate(tokens):
            if token in counts:
                left = tokens[max(place - WINDOW, 0) : place]
                right = tokens[place + 1 : place + 1 + WINDOW]
                counts[token].update(left + right)
    return counts, vocabulary
