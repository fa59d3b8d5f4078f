"""Stored usages and vectors to rows of the scores table."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import combinations, groupby
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.change.lookalikes import Flag
from xllexeme.change.racing import looks
from xllexeme.change.significance import false_discovery_rates
from xllexeme.common.columns import positions_in, with_column
from xllexeme.common.hashing import hash_text
from xllexeme.common.schemas import SCORES
from xllexeme.common.versions import version_of
from xllexeme.scoring.background import Background
from xllexeme.scoring.words import Word, Words
from xllexeme.store.manifest import Model
from xllexeme.store.samples import Pair, by_model
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.tables import Table


class _Cell(NamedTuple):
    """A row to compute. `digest` is a hash of all that it depends on, and `factor` multiplies its p."""

    word: str
    pair: Pair
    digest: int
    factor: int


@dataclass
class Scorer:
    """It tests and flags the pairs of periods that its background has. It can be sent to executors."""

    words: Words
    background: Background
    seed: int
    sample: int
    version: int

    @classmethod
    def of(cls, snapshot: Snapshot, samples: pa.Table, tested: Collection[Pair]) -> "Scorer":
        """`samples` is the whole samples table."""
        words, settings = Words.of(snapshot), snapshot.manifest.settings
        background = Background.of(words, samples, tested)
        return cls(words, background, settings.seed, settings.sample, version_of("score"))

    def score(self, samples: pa.Table, earlier: Table) -> tuple[pa.Table, int]:
        """Rows without q for every word and pair, and how many were not found among the `earlier` scores."""
        blocks, computed = [SCORES.schema.empty_table()], 0
        for model, share in by_model(samples, self.words.models):
            cells = list(self._cells(share, model))
            kept = earlier.lookup(pc.unique(share["word"]).to_pylist())
            kept = kept.filter(positions_in(kept["digest"], [cell.digest for cell in cells]) >= 0)
            known = set(kept["digest"].to_pylist())
            new = [cell for cell in cells if cell.digest not in known]
            blocks.append(with_column(kept, "model", pa.repeat(model.name, len(kept))))
            blocks.append(self._compute(share, model, new))
            computed += len(new)
        return pa.concat_tables(blocks), computed

    def score_only(self, samples: pa.Table, wanted: dict[str, Pair]) -> pa.Table:
        """Rows without q for one pair of each of these words."""
        blocks = [SCORES.schema.empty_table()]
        for model, share in by_model(samples, self.words.models):
            own = share.filter([row["period"] in wanted.get(row["word"], ()) for row in share.to_pylist()])
            blocks.append(self._compute(own, model, list(self._cells(own, model))))
        return pa.concat_tables(blocks)

    def _cells(self, samples: pa.Table, model: Model) -> Iterator[_Cell]:
        order = {period: number for number, period in enumerate(self.words.periods)}
        for word, cells in groupby(samples.to_pylist(), itemgetter("word")):
            for a, b in combinations(sorted(cells, key=lambda cell: order[cell["period"]]), 2):
                pair = (a["period"], b["period"])
                # A word that --top stopped early could have stopped at any of its looks.
                factor = looks(self.sample) if a["depth"] < a["drawn"] or b["depth"] < b["drawn"] else 1
                inputs = (
                    a["digest"],
                    a["depth"],
                    b["digest"],
                    b["depth"],
                    self.background.digest(word, pair),
                )
                digest = hash_text(self.version, model.fingerprint, self.seed, word, *pair, *inputs, factor)
                yield _Cell(word, pair, digest, factor)

    def _compute(self, samples: pa.Table, model: Model, cells: list[_Cell]) -> pa.Table:
        by_word = {word: list(own) for word, own in groupby(cells, itemgetter(0))}
        rows = [
            self._row(word, cell, model)
            for word in self.words.each(
                samples.filter(positions_in(samples["word"], list(by_word)) >= 0), model
            )
            for cell in by_word[word.word]
            if set(cell.pair) <= set(word.held)
        ]
        return pa.Table.from_pylist(rows, SCORES.schema)

    def _row(self, word: Word, cell: _Cell, model: Model) -> dict[str, Any]:
        (a, b), tested, flag = cell.pair, cell.pair in self.background.settings, Flag()
        seed = hash_text(self.seed, word.word, a, b) if tested else None
        scores = word.change.scores(word.held.index(a), word.held.index(b), seed)
        if tested and ((scores.shift or 0) if scores.change is None else scores.change) > 0:
            flag = self.background.flag(word, cell.pair, styled=model == self.words.models[0])
        row = {"word": word.word, "period_a": a, "period_b": b, "model": model.name, "digest": cell.digest}
        return row | scores._asdict() | flag._asdict() | {"p": scores.p and min(scores.p * cell.factor, 1.0)}


def with_false_discovery_rates(scores: pa.Table) -> pa.Table:
    """Fills in q for rows that share their first period and hold every word of each pair."""
    p, q = scores["p"].to_numpy(), np.full(len(scores), np.nan)
    later = positions_in(scores["period_b"], pc.unique(scores["period_b"]))
    for period in np.unique(later):
        q[later == period] = false_discovery_rates(p[later == period])
    return with_column(scores, "q", pa.array(q, mask=np.isnan(q)))
