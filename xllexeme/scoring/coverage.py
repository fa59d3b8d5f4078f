"""Which periods hold which words, and so which pairs of periods are compared and tested."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import positions_in

# A period needs about this many units before a permutation test can say much.
WELL_SUPPORTED = 5
# This is `change.scores.MIN_UNITS`, whose import would make `top` wait for SciPy.
_TESTABLE = 3
# The main pair has at least this share of the words that the fullest pair has.
_LEAST_COVERAGE = 0.5
_TEST_ALL_UP_TO = 10
# The words' own pairs may add as many tests to a run as the neighbouring pairs take, or else this many.
_SPARE_TESTS = 20_000
_NO_PERIOD = -1


class Coverage:
    """The units of each sampled word in each of these periods. A period's number is its place among them."""

    def __init__(self, samples: pa.Table, periods: Sequence[str]) -> None:
        samples = samples.filter(positions_in(samples["period"], periods) >= 0)
        self.periods = list(periods)
        self.words = pc.unique(samples["word"])
        self._units = np.zeros((len(self.words), len(periods)), np.int32)
        cells = positions_in(samples["word"], self.words), positions_in(samples["period"], periods)
        self._units[cells] = samples["units"]

    @cached_property
    def main_pair(self) -> tuple[int, int] | None:
        """The widest pair that holds enough of the vocabulary, in enough units if any pair does."""
        needed = max(_LEAST_COVERAGE * self._shared(1).max(initial=0), 1)
        for enough in (WELL_SUPPORTED, _TESTABLE, 1):
            shared = self._shared(enough)
            if pairs := np.argwhere(shared >= needed).tolist():
                a, b = max(pairs, key=lambda pair: (pair[1] - pair[0], shared[pair[0], pair[1]]))
                return a, b
        return None

    @cached_property
    def tested(self) -> np.ndarray:
        """For each earlier and later period, whether a run tests that pair."""
        held = np.flatnonzero(self._units.any(0))
        tested = np.zeros((len(self.periods), len(self.periods)), bool)
        if len(held) <= _TEST_ALL_UP_TO:
            tested[np.ix_(held, held)] = True
            return np.triu(tested, 1)
        tested[held[:-1], held[1:]] = True
        costs = self._shared(_TESTABLE)
        spare = max(costs[tested].sum(), _SPARE_TESTS)
        if self.main_pair:
            tested[self.main_pair] = tested[held[0], held[-1]] = True
        preferred = self._preferred[self._can_test(self._preferred)]
        for (a, b), _ in Counter(map(tuple, preferred.tolist())).most_common():
            if not tested[a, b] and costs[a, b] <= spare:
                tested[a, b] = True
                spare -= costs[a, b]
        return tested

    def word_pairs(self) -> pa.Table:
        """The `period_a` and `period_b` on which each `word` is ranked, and whether that pair is `tested`."""
        pairs = self._preferred.copy()
        waiting = np.flatnonzero(self._can_test(pairs) & ~self.tested[pairs[:, 0], pairs[:, 1]])
        for a, b in sorted(np.argwhere(self.tested).tolist(), key=lambda pair: pair[0] - pair[1]):
            fits = np.minimum(self._units[waiting, a], self._units[waiting, b]) >= _TESTABLE
            pairs[waiting[fits]] = a, b
            waiting = waiting[~fits]
        paired = pairs[:, 0] != _NO_PERIOD
        earlier, later = pairs[paired].T
        labels = pa.array(self.periods, pa.string())
        columns = {"period_a": labels.take(earlier), "period_b": labels.take(later)}
        return pa.table({"word": self.words.filter(paired), **columns, "tested": self.tested[earlier, later]})

    def lacks_test(self, scores: pa.Table) -> np.ndarray:
        """Which of these rows of scores have no p, although their periods have enough units for one."""
        words = positions_in(scores["word"], self.words)
        units = [self._units[words, positions_in(scores[s], self.periods)] for s in ("period_a", "period_b")]
        return scores["p"].is_null().to_numpy() & (np.minimum(*units) >= _TESTABLE)

    @cached_property
    def _preferred(self) -> np.ndarray:
        """For each word the main pair or else its own outermost one. A pair that allows a test goes first."""
        pairs = np.full((len(self.words), 2), _NO_PERIOD)
        if self.main_pair is None:
            return pairs
        main, every = np.array(self.main_pair), np.arange(len(self.periods))
        choices = ((main, _TESTABLE), (every, WELL_SUPPORTED), (every, _TESTABLE), (main, 1), (every, 1))
        for periods, enough in choices:
            holds = self._units[:, periods] >= enough
            chosen = (pairs[:, 0] == _NO_PERIOD) & (holds.sum(1) >= 2)
            pairs[chosen, 0] = periods[holds[chosen].argmax(1)]
            pairs[chosen, 1] = periods[::-1][holds[chosen, ::-1].argmax(1)]
        return pairs

    def _can_test(self, pairs: np.ndarray) -> np.ndarray:
        units = np.take_along_axis(self._units, pairs, axis=1)
        return (pairs[:, 0] != _NO_PERIOD) & (units.min(1) >= _TESTABLE)

    def _shared(self, enough: int) -> np.ndarray:
        """For each earlier and later period, the number of words with so many units in both."""
        holds = (self._units >= enough).astype(np.float32)
        return np.triu(holds.T @ holds, 1).astype(np.int64)


def tested_pairs(samples: pa.Table, periods: Sequence[str]) -> set[tuple[str, str]]:
    """Return the pairs that a run tests. The others are tested when a query asks for them."""
    return {(periods[a], periods[b]) for a, b in np.argwhere(Coverage(samples, periods).tested)}
