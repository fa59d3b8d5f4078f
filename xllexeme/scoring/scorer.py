"""Stored usages and vectors to rows of the scores table."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import combinations, groupby
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.change.lookalikes import Flag
from xllexeme.change.racing import looks
from xllexeme.change.scores import PairScores
from xllexeme.change.significance import false_discovery_rates
from xllexeme.common.columns import positions_in, with_column
from xllexeme.common.hashing import hash_text
from xllexeme.common.schemas import SCORES
from xllexeme.common.versions import version_of
from xllexeme.scoring.background import Background
from xllexeme.scoring.score_columns import nullable
from xllexeme.scoring.words import StoredWords, Word
from xllexeme.store.manifest import Model
from xllexeme.store.samples import Pair, by_model
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.tables import Table


class _Cell(NamedTuple):
    """A cell is a row to compute. `digest` is a hash of all that it depends on, and `looks` multiplies p."""

    word: str
    pair: Pair
    digest: int
    looks: int


@dataclass
class Scorer:
    """A scorer scores every pair of periods, and tests and flags those that its background has.

    It can be sent to executors.
    """

    words: StoredWords
    background: Background
    seed: int
    sample: int
    version: int

    @classmethod
    def of(cls, snapshot: Snapshot, samples: pa.Table, tested: Collection[Pair]) -> "Scorer":
        """Return a scorer that tests these pairs. `samples` is the whole samples table."""
        words = StoredWords.of(snapshot)
        settings = snapshot.manifest.settings
        background = Background.of(words, samples, tested)
        return cls(words, background, settings.seed, settings.sample, version_of("score"))

    def score(self, samples: pa.Table, earlier: Table) -> tuple[pa.Table, int]:
        """Return rows without q for every word and pair, and how many the `earlier` scores did not have."""
        tables = [SCORES.schema.empty_table()]
        computed = 0
        for model, its_samples in by_model(samples, self.words.models):
            cells = list(self._cells(its_samples, model))
            kept = earlier.lookup(pc.unique(its_samples["word"]).to_pylist())
            kept = kept.filter(positions_in(kept["digest"], [cell.digest for cell in cells]) >= 0)
            known = set(kept["digest"].to_pylist())
            new = [cell for cell in cells if cell.digest not in known]
            tables.append(with_column(kept, "model", pa.repeat(model.name, len(kept))))
            tables.append(self._compute(its_samples, model, new))
            computed += len(new)
        return pa.concat_tables(tables), computed

    def score_only(self, samples: pa.Table, wanted: dict[str, Pair]) -> pa.Table:
        """Return rows without q for one pair of each of these words."""
        tables = [SCORES.schema.empty_table()]
        for model, its_samples in by_model(samples, self.words.models):
            is_wanted = [row["period"] in wanted.get(row["word"], ()) for row in its_samples.to_pylist()]
            chosen = its_samples.filter(is_wanted)
            tables.append(self._compute(chosen, model, list(self._cells(chosen, model))))
        return pa.concat_tables(tables)

    def _cells(self, samples: pa.Table, model: Model) -> Iterator[_Cell]:
        order = {period: number for number, period in enumerate(self.words.periods)}
        for word, rows in groupby(samples.to_pylist(), itemgetter("word")):
            for a, b in combinations(sorted(rows, key=lambda row: order[row["period"]]), 2):
                pair = (a["period"], b["period"])
                # A word that --top stopped early could have stopped at any of its looks.
                stopped_early = a["depth"] < a["drawn"] or b["depth"] < b["drawn"]
                its_looks = looks(self.sample) if stopped_early else 1
                method = (self.version, model.fingerprint, self.seed)
                usages = (a["digest"], a["depth"], b["digest"], b["depth"])
                background = self.background.digest(word, pair)
                digest = hash_text(*method, word, *pair, *usages, background, its_looks)
                yield _Cell(word, pair, digest, its_looks)

    def _compute(self, samples: pa.Table, model: Model, cells: list[_Cell]) -> pa.Table:
        by_word = {word: list(its_cells) for word, its_cells in groupby(cells, attrgetter("word"))}
        samples = samples.filter(positions_in(samples["word"], list(by_word)) >= 0)
        rows = []
        for word in self.words.each(samples, model):
            rows += [self._row(word, cell, model) for cell in by_word[word.word] if word.is_in(cell.pair)]
        return pa.Table.from_pylist(rows, SCORES.schema)

    def _row(self, word: Word, cell: _Cell, model: Model) -> dict[str, Any]:
        a, b = cell.pair
        is_tested = cell.pair in self.background.pairs
        seed = hash_text(self.seed, word.word, a, b) if is_tested else None
        scores = word.change.scores(*word.numbers_of(cell.pair), seed)
        if scores.p is not None:
            scores = scores._replace(p=min(scores.p * cell.looks, 1.0))
        flag = Flag()
        if is_tested and _has_moved(scores):
            flag = self.background.flag(word, cell.pair, styled=model == self.words.models[0])
        row = {"word": word.word, "period_a": a, "period_b": b, "model": model.name, "digest": cell.digest}
        return row | scores._asdict() | flag._asdict()


def with_q_by_pair(scores: pa.Table) -> pa.Table:
    """Fill in q, pair by pair, for rows that have one first period and hold every word of each pair."""
    p = scores["p"].to_numpy()
    q = np.full(len(scores), np.nan)
    later = positions_in(scores["period_b"], pc.unique(scores["period_b"]))
    for period in np.unique(later):
        q[later == period] = false_discovery_rates(p[later == period])
    return with_column(scores, "q", nullable(q))


def _has_moved(scores: PairScores) -> bool:
    """Say whether there is anything for a look-alike to explain. Without a test, the shift decides."""
    score = scores.shift if scores.change is None else scores.change
    return score is not None and score > 0
