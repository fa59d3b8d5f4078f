"""A snapshot's matrices as rows of scores, one for each word and pair of periods, with q and `change`."""

from collections.abc import Collection
from functools import cached_property
from weakref import WeakKeyDictionary, proxy

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.change.significance import false_discovery_rates
from xllexeme.change.weighing import bar_of
from xllexeme.common.columns import is_among, positions_in, with_column
from xllexeme.common.schemas.scores import TEST_FIELDS
from xllexeme.scoring.score_columns import SHOWN, as_shown, nullable, rows_by_pair
from xllexeme.scoring.style import with_style_flags
from xllexeme.scoring.weighted import with_change
from xllexeme.store.cells import cell_names
from xllexeme.store.samples import Pair
from xllexeme.store.snapshots import Snapshot

_TEST_COLUMNS = {name: f"test_{name}" for name in TEST_FIELDS if name != "digest"}
_TESTED = ["word", "confirmed", *_TEST_COLUMNS.values()]
# So few words are looked up, and for more the whole table is read once.
_LOOKED_UP = 10
_TRIANGLES = ("apd", "prt", "shift")
_PAIR = ("word", "period_a", "period_b")


class StoredScores:
    """These are the scores of a snapshot of format 3. Rows come in no order, and without the flag `style`."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._table = snapshot.table("matrices")
        self._model_names = pa.array([model.name for model in snapshot.manifest.models])

    def of_words(self, words: Collection[str] | None = None) -> pa.Table:
        """Return the rows of every pair of periods, for these words or for all."""
        matrices = self._table.read(ordered=False) if words is None else self._table.lookup(words)
        tests = self._tests(matrices)
        others = self._untested(matrices)
        if not len(others):
            return tests
        is_tested = is_among(cell_names(others, _PAIR), cell_names(tests, _PAIR))
        return pa.concat_tables([tests, others.filter(~is_tested)])

    def on_pairs(self, word_pairs: pa.Table) -> pa.Table:
        """Return the row of the one `period_a` and `period_b` of each `word`, if it has one."""
        if len(word_pairs) <= _LOOKED_UP:
            matrices = self._table.lookup(word_pairs["word"].to_pylist(), _TESTED, ordered=False)
        else:
            matrices = self._every_test
        tests = self._tests(matrices, word_pairs)
        rest = word_pairs.filter(~is_among(word_pairs["word"], tests["word"]))
        if not len(rest):
            return tests
        others = self._untested(self._table.lookup(rest["word"].to_pylist()), rest)
        return pa.concat_tables([tests, others])

    def has_tests(self, pair: Pair) -> bool:
        """Say whether the run tested any word on this pair."""
        return pair in self._rates

    def with_flags(self, rows: pa.Table) -> pa.Table:
        """Complete the flags of some of these rows. It costs a mean vector for each word and period."""
        return with_style_flags(self._snapshot, rows)

    @cached_property
    def _every_test(self) -> pa.Table:
        return self._table.read(_TESTED, ordered=False)

    @cached_property
    def _rates(self) -> dict[Pair, tuple[np.ndarray, np.ndarray]]:
        """For each pair of periods, the sorted p of all its words and their q."""
        columns = [_TEST_COLUMNS[name] for name in ("period_a", "period_b", "p")]
        lists = self._table.read(columns, ordered=False)
        tests = pa.table([pc.list_flatten(lists[name]) for name in columns], ["period_a", "period_b", "p"])
        tests = tests.filter(tests["p"].is_valid())
        p = tests["p"].to_numpy()
        sorted_p = {pair: np.sort(p[rows]) for pair, rows in rows_by_pair(tests).items()}
        return {pair: (values, false_discovery_rates(values)) for pair, values in sorted_p.items()}

    @cached_property
    def _bars(self) -> dict[Pair, float]:
        return {pair: bar_of(every_p) for pair, (every_p, _) in self._rates.items()}

    def _tests(self, matrices: pa.Table, word_pairs: pa.Table | None = None) -> pa.Table:
        columns = {name: pc.list_flatten(matrices[column]) for name, column in _TEST_COLUMNS.items()}
        parents = np.repeat(np.arange(len(matrices)), pc.list_value_length(matrices["test_p"]))
        if word_pairs is not None:
            places = positions_in(matrices["word"], word_pairs["word"])
            kept = places[parents] >= 0
            periods = list(self._snapshot.manifest.periods)
            for side in ("period_a", "period_b"):
                wanted = np.append(positions_in(word_pairs[side], periods), -1)[places]
                kept &= positions_in(columns[side], periods) == wanted[parents]
            parents = parents[kept]
            columns = {name: column.filter(kept) for name, column in columns.items()}
        return self._among_all_words(as_shown(columns | self._names(matrices, parents)))

    def _among_all_words(self, rows: pa.Table) -> pa.Table:
        """Return the rows with q and `change`, which depend on the p of all words of their pair."""
        p = rows["p"].to_numpy()
        q = np.full(len(rows), np.nan)
        bars = np.full(len(rows), np.nan)
        for pair, numbers in rows_by_pair(rows).items():
            numbers = numbers[~np.isnan(p[numbers])]
            if len(numbers):
                every_p, every_q = self._rates[pair]
                q[numbers] = every_q[np.searchsorted(every_p, p[numbers])]
                bars[numbers] = self._bars[pair]
        return with_change(with_column(rows, "q", nullable(q)), bars)

    def _untested(self, matrices: pa.Table, word_pairs: pa.Table | None = None) -> pa.Table:
        """Return rows without tests, for all pairs or for these, of the words that have untested pairs."""
        sizes = pc.list_value_length(matrices["periods"]).to_numpy()
        has_untested = sizes * (sizes - 1) // 2 > pc.list_value_length(matrices["test_p"]).to_numpy()
        is_stored = matrices["apd"].is_valid().to_numpy()
        rows = self._from_triangles(matrices.filter(is_stored))
        if word_pairs is not None:
            rows = rows.filter(is_among(cell_names(rows, _PAIR), cell_names(word_pairs, _PAIR)))
        unstored = matrices["word"].filter(has_untested & ~is_stored)
        if not len(unstored):
            return rows
        # Scoring needs SciPy, which a query that only reads scores does not wait for.
        from xllexeme.scoring.scorer import Scorer, untested_rows

        samples = self._snapshot.table("samples").lookup(unstored.to_pylist())
        scorer = Scorer.of(self._snapshot, samples, tested=())
        if word_pairs is None:
            return pa.concat_tables([rows, *untested_rows(scorer.words, samples)])
        return pa.concat_tables(
            [rows, scorer.on_pairs(samples, word_pairs.filter(is_among(word_pairs["word"], unstored)))]
        )

    def _from_triangles(self, matrices: pa.Table) -> pa.Table:
        sizes = pc.list_value_length(matrices["periods"]).to_numpy()
        pairs_by_size = {size: np.triu_indices(size, 1) for size in set(sizes.tolist())}
        pairs = np.hstack([np.empty((2, 0), np.int64), *(pairs_by_size[size] for size in sizes.tolist())])
        parents = np.repeat(np.arange(len(matrices)), sizes * (sizes - 1) // 2)
        earlier, later = pairs + (np.cumsum(sizes) - sizes)[parents]
        periods = pc.list_flatten(matrices["periods"])
        counts = pc.list_flatten(matrices["counts"])
        columns = {
            "period_a": periods.take(earlier),
            "period_b": periods.take(later),
            "n_a": counts.take(earlier),
            "n_b": counts.take(later),
            **{name: nullable(pc.list_flatten(matrices[name]).to_numpy()) for name in _TRIANGLES},
        }
        return as_shown(columns | self._names(matrices, parents))

    def _names(self, matrices: pa.Table, parents: np.ndarray) -> dict[str, object]:
        models = matrices["confirmed"].to_numpy().astype(np.int8)[parents]
        return {"word": matrices["word"].take(parents), "model": self._model_names.take(models)}


class EarlierScores:
    """These are the scores of a snapshot of format 1 or 2, which has a whole row for each word and pair.

    Its `change` is shown as its release defined it.
    """

    def __init__(self, snapshot: Snapshot) -> None:
        self._table = snapshot.table("scores")

    def of_words(self, words: Collection[str] | None = None) -> pa.Table:
        """Return the rows of every pair of periods, for these words or for all."""
        return self._table.read(SHOWN) if words is None else self._table.lookup(words, SHOWN)

    def on_pairs(self, word_pairs: pa.Table) -> pa.Table:
        """Return the row of the one `period_a` and `period_b` of each `word`, if it has one."""
        rows = self._table.read(SHOWN, ordered=False)
        return rows.filter(is_among(cell_names(rows, _PAIR), cell_names(word_pairs, _PAIR)))

    def has_tests(self, pair: Pair) -> bool:
        """Say whether the run tested any word on this pair."""
        rows = self._table.read(["period_a", "period_b", "p"], ordered=False)
        return pair in rows_by_pair(rows.filter(rows["p"].is_valid()))

    def with_flags(self, rows: pa.Table) -> pa.Table:
        """Return the rows as they are, since they hold all their flags."""
        return rows


_OPEN: WeakKeyDictionary[Snapshot, StoredScores | EarlierScores] = WeakKeyDictionary()


def scores_of(snapshot: Snapshot) -> StoredScores | EarlierScores:
    """Return the scores of a published snapshot. What they have read is kept for as long as the snapshot."""
    if snapshot not in _OPEN:
        _OPEN[snapshot] = EarlierScores(snapshot) if snapshot.has("scores") else StoredScores(proxy(snapshot))
    return _OPEN[snapshot]
