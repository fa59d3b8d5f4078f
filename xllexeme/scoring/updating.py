"""Bringing words' rows of the matrices table up to date, with only the tests that their changes call for."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from math import comb
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import positions_in, run_lengths, run_starts
from xllexeme.common.hashing import hash_text, mix
from xllexeme.common.schemas import MATRICES
from xllexeme.common.schemas.scores import TEST_FIELDS
from xllexeme.scoring.scorer import Scorer, ScoreRow, is_short, triangles
from xllexeme.scoring.tag_filter import filter_digest
from xllexeme.scoring.words import StoredWords, Word
from xllexeme.store.manifest import Model
from xllexeme.store.samples import Pair, by_model, scored_digests
from xllexeme.store.tables import Table

# Past so many periods a word's whole matrix outweighs its vectors, and a query computes it from those.
_MOST_PERIODS_STORED = 40
_NO_SCORES: dict[str, Any] = {"confirmed": False, "periods": [], "counts": []}
_NO_SCORES |= {f"test_{name}": [] for name in TEST_FIELDS}


class _Test(NamedTuple):
    """A test is one that a word's row must have. Its `digest` is a hash of all that it depends on."""

    pair: Pair
    digest: int
    stopped_early: bool


class _Plan(NamedTuple):
    """A plan has a word's rows of the samples table, its tests, and those of them that are not stored."""

    cells: list[dict[str, Any]]
    tests: list[_Test]
    new_tests: list[_Test]

    @property
    def untested_pairs(self) -> int:
        """The number of pairs that are stored without a test."""
        return comb(len(self.cells), 2) - len(self.tests) if len(self.cells) <= _MOST_PERIODS_STORED else 0

    def needed_periods(self) -> set[str]:
        """Return the periods whose vectors must be read."""
        if self.untested_pairs:
            return {cell["period"] for cell in self.cells}
        return {period for test in self.new_tests for period in test.pair}


@dataclass
class MatrixUpdater:
    """An updater is sent to the executors. `method` is a hash of the version and the settings."""

    scorer: Scorer
    earlier: Table
    method: int

    def cell_digests(self, samples: pa.Table) -> np.ndarray:
        """Return for each row of the samples table a hash of all that it brings to its word's scores."""
        periods = self.scorer.words.periods
        period_keys = np.array([hash_text(self.method, period) for period in periods])
        model_keys = np.array([hash_text(model.table) for model in self.scorer.words.models])
        digests = mix(scored_digests(samples), period_keys[positions_in(samples["period"], periods)])
        digests = mix(digests, model_keys[samples["confirmed"].to_numpy().astype(int)])
        return mix(digests, is_short(samples)).view(np.int64) ^ filter_digest(self.scorer.words.tag_filter)

    def word_digests(self, samples: pa.Table) -> pa.Table:
        """Return each `word` of these sorted samples with the `digest` that its row must have."""
        starts = run_starts(samples["word"])
        periods = self.scorer.words.periods
        is_held = np.zeros((len(periods), len(starts)), bool)
        word_numbers = np.repeat(np.arange(len(starts)), run_lengths(starts, len(samples)))
        is_held[positions_in(samples["period"], periods), word_numbers] = True
        digests = np.add.reduceat(self.cell_digests(samples), starts)
        for (a, b), traits in self.scorer.background.pairs.items():
            has_pair = is_held[periods.index(a)] & is_held[periods.index(b)]
            digests[has_pair] += hash_text(a, b, traits.has_many_units)
        return pa.table({"word": samples["word"].take(starts), "digest": digests})

    def update(self, samples: pa.Table) -> tuple[pa.Table, int]:
        """Return the rows of these samples' words, and for how many pairs scores were computed."""
        digests = self.word_digests(samples).to_pydict()
        digest_of = dict(zip(digests["word"], digests["digest"], strict=True))
        scorer = self.scorer.for_words(digest_of)
        known = {test["digest"]: test for test in self._stored_tests(list(digest_of))}
        samples = samples.append_column("cell_digest", [self.cell_digests(samples)])
        rows = []
        computed = 0
        for model, its_samples in by_model(samples, scorer.words.models):
            its_samples = _with_counts(scorer.words, its_samples, model)
            plans = {
                word: _plan(scorer, list(cells), known)
                for word, cells in groupby(its_samples.to_pylist(), itemgetter("word"))
            }
            matrices = {}
            for word in _needed_words(scorer, its_samples, model, plans):
                plan = plans[word.word]
                for test in plan.new_tests:
                    known[test.digest] = scorer.row(word, test.pair, test.stopped_early) | {
                        "digest": test.digest
                    }
                if plan.untested_pairs:
                    matrices[word.word] = triangles(word)
                computed += len(plan.new_tests) + plan.untested_pairs
            for name, plan in plans.items():
                rows.append(_row(plan, known) | matrices.get(name, {}) | {"digest": digest_of[name]})
        # A word that --pos leaves nothing of keeps an empty row, so that a refresh sees that it is done.
        for name in digest_of.keys() - {row["word"] for row in rows}:
            rows.append(_NO_SCORES | {"word": name, "digest": digest_of[name]})
        return pa.Table.from_pylist(rows, MATRICES.schema), computed

    def _stored_tests(self, words: list[str]) -> Iterator[ScoreRow]:
        columns = [f"test_{name}" for name in TEST_FIELDS]
        for row in self.earlier.lookup(words, columns, ordered=False).to_pylist():
            for values in zip(*row.values(), strict=True):
                yield dict(zip(TEST_FIELDS, values, strict=True))


def _with_counts(words: StoredWords, samples: pa.Table, model: Model) -> pa.Table:
    """Add how many usages of each sample are `scored`, and leave out those that --pos empties."""
    if words.tag_filter is None:
        return samples.append_column("scored", samples["depth"])
    counts = {
        (word.word, period): count
        for word in words.each(samples, model)
        for period, count in zip(word.held, word.change.counts.tolist(), strict=True)
    }
    cells = zip(samples["word"].to_pylist(), samples["period"].to_pylist(), strict=True)
    scored = np.array([counts.get(cell, 0) for cell in cells])
    return samples.append_column("scored", [scored]).filter(scored > 0)


def _plan(scorer: Scorer, cells: list[dict[str, Any]], known: dict[int, ScoreRow]) -> _Plan:
    word = cells[0]["word"]
    twins = scorer.background.digest(word)
    by_period = {cell["period"]: cell for cell in cells}
    tests = []
    for (a, b), traits in scorer.background.pairs.items():
        if a in by_period and b in by_period:
            both = (by_period[a], by_period[b])
            digest = hash_text(word, *(cell["cell_digest"] for cell in both), traits.has_many_units, twins)
            tests.append(_Test((a, b), digest, any(cell["depth"] < cell["drawn"] for cell in both)))
    return _Plan(cells, tests, [test for test in tests if test.digest not in known])


def _needed_words(scorer: Scorer, samples: pa.Table, model: Model, plans: dict[str, _Plan]) -> Iterator[Word]:
    """Yield the words for which something must be computed, each with only the periods that this takes."""
    is_needed = []
    for plan in plans.values():
        periods = plan.needed_periods()
        is_needed += [cell["period"] in periods for cell in plan.cells]
    return scorer.words.each(samples.filter(np.array(is_needed, bool)), model)


def _row(plan: _Plan, known: dict[int, ScoreRow]) -> dict[str, Any]:
    tests = [known[test.digest] for test in plan.tests]
    return {
        "word": plan.cells[0]["word"],
        "confirmed": plan.cells[0]["confirmed"],
        "periods": [cell["period"] for cell in plan.cells],
        "counts": [cell["scored"] for cell in plan.cells],
        **{f"test_{name}": [test[name] for test in tests] for name in TEST_FIELDS},
    }
