"""Which periods hold which words, and so which pairs of periods are compared and tested."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.change.thresholds import MIN_UNITS, WELL_SUPPORTED
from xllexeme.common.columns import positions_in
from xllexeme.store.cells import cell_positions
from xllexeme.store.samples import Pair
from xllexeme.store.snapshots import Snapshot

# The main pair has at least this share of the words that the fullest pair has.
_LEAST_COVERAGE = 0.5
# With so few periods, a run tests every pair.
TEST_ALL_UP_TO = 10
# The pairs that single words prefer may add as many tests as the neighbouring pairs take, or else this many.
_SPARE_TESTS = 20_000
_NO_PERIOD = -1


class Coverage:
    """Coverage counts each sampled word's units in some periods, which are numbered by their place."""

    def __init__(self, samples: pa.Table, periods: Sequence[str]) -> None:
        samples = samples.filter(positions_in(samples["period"], periods) >= 0)
        self.periods = list(periods)
        coded = samples["word"].combine_chunks().dictionary_encode()
        self.words = coded.dictionary
        rows = coded.indices.to_numpy()
        columns = positions_in(samples["period"], periods)
        self._units = np.zeros((len(self.words), len(periods)), np.int32)
        self._units[rows, columns] = samples["units"].to_numpy()

    @classmethod
    def of(cls, snapshot: Snapshot, periods: Sequence[str] | None = None) -> "Coverage":
        """Read which of these periods, or of all, hold which of the snapshot's words."""
        if periods is None:
            periods = list(snapshot.manifest.periods)
        samples = snapshot.table("samples").read(["word", "period", "units"], ordered=False)
        if snapshot.manifest.settings.pos and snapshot.has("matrices"):
            samples = samples.filter(cell_positions(samples, _scored_cells(snapshot)) >= 0)
        return cls(samples, periods)

    @property
    def pair_counts(self) -> np.ndarray:
        """For each of the `words`, the number of pairs of periods that hold it."""
        held = np.count_nonzero(self._units, axis=1)
        return held * (held - 1) // 2

    @cached_property
    def main_pair(self) -> tuple[int, int] | None:
        """The main pair is the widest that holds enough of the vocabulary, in enough units if any does."""
        needed = max(_LEAST_COVERAGE * self._words_in_both(1).max(initial=0), 1)
        for units in (WELL_SUPPORTED, MIN_UNITS, 1):
            words = self._words_in_both(units)
            pairs = np.argwhere(words >= needed).tolist()
            if pairs:
                a, b = max(pairs, key=lambda pair: (_width(pair), words[tuple(pair)]))
                return a, b
        return None

    @cached_property
    def tested(self) -> np.ndarray:
        """This matrix says for each earlier and later period whether a run tests that pair."""
        held = np.flatnonzero(self._units.any(axis=0))
        tested = np.zeros((len(self.periods), len(self.periods)), bool)
        if len(held) <= TEST_ALL_UP_TO:
            tested[np.ix_(held, held)] = True
            return np.triu(tested, 1)
        tested[held[:-1], held[1:]] = True
        costs = self._words_in_both(MIN_UNITS)
        spare = max(costs[tested].sum(), _SPARE_TESTS)
        if self.main_pair:
            tested[self.main_pair] = True
            tested[held[0], held[-1]] = True
        preferred = self._preferred[self._can_test(self._preferred)]
        codes, words = np.unique(np.ravel_multi_index(tuple(preferred.T), tested.shape), return_counts=True)
        # Ties go by the periods, so that they do not depend on the order of the words.
        for code in codes[np.argsort(-words, kind="stable")].tolist():
            a, b = divmod(code, len(self.periods))
            if not tested[a, b] and costs[a, b] <= spare:
                tested[a, b] = True
                spare -= costs[a, b]
        return tested

    def word_pairs(self) -> pa.Table:
        """Return the `period_a` and `period_b` on which each `word` is ranked, and whether they are `tested`.

        A word whose preferred pair is not tested takes the widest tested one in which it has units enough.
        """
        pairs = self._preferred.copy()
        is_tested = self.tested[pairs[:, 0], pairs[:, 1]]
        waiting = np.flatnonzero(self._can_test(pairs) & ~is_tested)
        for a, b in sorted(np.argwhere(self.tested).tolist(), key=_width, reverse=True):
            fits = np.minimum(self._units[waiting, a], self._units[waiting, b]) >= MIN_UNITS
            pairs[waiting[fits]] = a, b
            waiting = waiting[~fits]
        has_pair = pairs[:, 0] != _NO_PERIOD
        earlier, later = pairs[has_pair].T
        labels = pa.array(self.periods, pa.string())
        return pa.table(
            {
                "word": self.words.filter(has_pair),
                "period_a": labels.take(earlier),
                "period_b": labels.take(later),
                "tested": self.tested[earlier, later],
            }
        )

    def words_in(self, pair: Pair) -> pa.Table:
        """Return the `word`, `period_a` and `period_b` of each word that both periods hold."""
        a, b = pair
        units = self._units[:, [self.periods.index(a), self.periods.index(b)]]
        words = self.words.filter(units.min(axis=1) > 0)
        return pa.table(
            {"word": words, "period_a": pa.repeat(a, len(words)), "period_b": pa.repeat(b, len(words))}
        )

    def is_testable(self, pair: Pair) -> bool:
        """Say whether any word has enough units in both periods for a test."""
        units = self._units[:, [self.periods.index(period) for period in pair]]
        return bool((units.min(axis=1) >= MIN_UNITS).any())

    def lacks_test(self, scores: pa.Table) -> np.ndarray:
        """Mark the rows of scores that have no p, although their periods have enough units for one."""
        words = positions_in(scores["word"], self.words)
        units_a = self._units[words, positions_in(scores["period_a"], self.periods)]
        units_b = self._units[words, positions_in(scores["period_b"], self.periods)]
        return scores["p"].is_null().to_numpy() & (np.minimum(units_a, units_b) >= MIN_UNITS)

    @cached_property
    def _preferred(self) -> np.ndarray:
        """Each word prefers the main pair, or else its outermost one. One that allows a test goes first."""
        pairs = np.full((len(self.words), 2), _NO_PERIOD)
        if self.main_pair is None:
            return pairs
        main = np.array(self.main_pair)
        every = np.arange(len(self.periods))
        choices = ((main, MIN_UNITS), (every, WELL_SUPPORTED), (every, MIN_UNITS), (main, 1), (every, 1))
        for periods, units in choices:
            holds = self._units[:, periods] >= units
            chosen = (pairs[:, 0] == _NO_PERIOD) & (holds.sum(axis=1) >= 2)
            pairs[chosen, 0] = periods[holds[chosen].argmax(axis=1)]
            pairs[chosen, 1] = periods[::-1][holds[chosen, ::-1].argmax(axis=1)]
        return pairs

    def _can_test(self, pairs: np.ndarray) -> np.ndarray:
        units = np.take_along_axis(self._units, pairs, axis=1)
        return (pairs[:, 0] != _NO_PERIOD) & (units.min(axis=1) >= MIN_UNITS)

    def _words_in_both(self, units: int) -> np.ndarray:
        """Count, for each earlier and later period, the words with so many units in both."""
        holds = (self._units >= units).astype(np.float32)
        return np.triu(holds.T @ holds, 1).astype(np.int64)


def tested_pairs(samples: pa.Table, periods: Sequence[str]) -> list[Pair]:
    """Return in order the pairs that a run tests. The others are tested when a query asks for them."""
    return [(periods[a], periods[b]) for a, b in np.argwhere(Coverage(samples, periods).tested)]


def _scored_cells(snapshot: Snapshot) -> pa.Table:
    """Return each `word` and `period` of which --pos has left enough usages to score."""
    rows = snapshot.table("matrices").read(["word", "periods"], ordered=False).combine_chunks()
    words = rows["word"].take(pc.list_parent_indices(rows["periods"]))
    return pa.table({"word": words, "period": pc.list_flatten(rows["periods"])})


def _width(pair: Sequence[int]) -> int:
    earlier, later = pair
    return later - earlier
