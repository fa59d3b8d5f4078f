"""SemEval-2020's two baselines, which need no model."""

import math
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from xllexeme.evaluation.tasks import Protocol, Scores, Task

WINDOW = 10


class Baseline(NamedTuple):
    name: str
    measure: Callable[[Task], dict[str, float]]

    def score(self, task: Task, protocol: Protocol) -> list[Scores]:
        """A baseline reads the whole corpora, so one repeat stands for all."""
        return [{self.name: self.measure(task)}]


def frequency_difference(task: Task) -> dict[str, float]:
    """The absolute difference of a word's shares of the tokens."""
    earlier, later = (Counter(token for tokens in task.sentences(n) for token in tokens) for n in (0, 1))
    sizes = max(earlier.total(), 1), max(later.total(), 1)
    return {word: abs(earlier[word] / sizes[0] - later[word] / sizes[1]) for word in task.words}


def count_vector_distance(task: Task) -> dict[str, float]:
    """The cosine distance between a word's counts of its neighbours, over the words of both periods."""
    (earlier, first_words), (later, second_words) = (_neighbours(task, period) for period in (0, 1))
    shared, distances = first_words & second_words, {}
    for word in task.words:
        a, b = ({w: n for w, n in counts[word].items() if w in shared} for counts in (earlier, later))
        if a and b:
            product = sum(count * b.get(neighbour, 0) for neighbour, count in a.items())
            distances[word] = 1 - product / (math.hypot(*a.values()) * math.hypot(*b.values()))
    return distances


BASELINES = {"frequency": frequency_difference, "count-vectors": count_vector_distance}


def _neighbours(task: Task, period: int) -> tuple[dict[str, Counter[str]], set[str]]:
    counts: dict[str, Counter[str]] = {word: Counter() for word in task.words}
    vocabulary: set[str] = set()
    for tokens in task.sentences(period):
        vocabulary.update(tokens)
        for at, token in enumerate(tokens):
            if token in counts:
                counts[token].update(tokens[max(at - WINDOW, 0) : at] + tokens[at + 1 : at + 1 + WINDOW])
    return counts, vocabulary
