"""Choosing and ordering rows of the scores table."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.change.measures import DISCOUNT
from xllexeme.common.columns import positions_in
from xllexeme.queries.measuring import with_measure
from xllexeme.queries.strongest import candidate_pairs, first_of_each_word
from xllexeme.scoring.coverage import Coverage
from xllexeme.scoring.pair_scores import pair_scores, word_pair_scores
from xllexeme.scoring.score_columns import SHOWN, with_q
from xllexeme.store.samples import Pair
from xllexeme.store.snapshots import Snapshot


@dataclass
class Ranker:
    """A ranker orders a snapshot's words by one measure, within some periods.

    If `discounted`, it puts look-alikes lower than their scores would.
    """

    snapshot: Snapshot
    periods: list[str]
    by: str
    discounted: bool

    @classmethod
    def of(cls, snapshot: Snapshot, by: str = "change", keep_look_alikes: bool = False) -> "Ranker":
        """Return the ranker that `top` uses, over all periods. It lowers no word of a word list."""
        snapshot.require("score")
        discounted = by == "change" and not keep_look_alikes and not snapshot.manifest.settings.words
        return cls(snapshot, list(snapshot.manifest.periods), by, discounted)

    @cached_property
    def coverage(self) -> Coverage:
        """The coverage says which of the ranker's periods hold which words."""
        return Coverage.of(self.snapshot, self.periods)

    def on_word_pairs(self, word_pairs: pa.Table) -> pa.Table:
        """Return one row for each word, on the pair that `word_pairs` gives it."""
        return self.ordered(self._measured(word_pair_scores(self.snapshot, self.coverage, word_pairs)))

    def on_pair(self, pair: Pair) -> pa.Table:
        """Return one row for each word that both periods hold."""
        return self.ordered(self._measured(pair_scores(self.snapshot, self.coverage, pair)))

    def on_strongest_pairs(self) -> pa.Table:
        """Return one row for each word, on the pair between which it changed most."""
        candidates = candidate_pairs(self.snapshot, self.coverage, self._all_scores(), self.by)
        return with_q(first_of_each_word(self.ordered(candidates)))

    def on_all_pairs(self) -> pa.Table:
        """Return a row for every word and pair."""
        return self.ordered(self._all_scores())

    def ordered(self, scores: pa.Table) -> pa.Table:
        """Put the most changed first. Two models' scores do not compare, so confirmed words lead."""
        descending = {
            "confirmed": model_numbers(self.snapshot, scores),
            "measure": self._lowered(scores, self.by),
            "shift": self._lowered(scores, "shift"),
            "apd": scores["apd"],
        }
        ascending = {"word": scores["word"], "period_a": scores["period_a"]}
        order = [(name, "descending") for name in descending] + [(name, "ascending") for name in ascending]
        return scores.take(pc.sort_indices(pa.table(descending | ascending), order))

    def _lowered(self, scores: pa.Table, measure: str) -> pa.ChunkedArray:
        values = scores[measure]
        if not self.discounted:
            return values
        is_look_alike = pc.and_(scores["flag"].is_valid(), pc.greater(values, 0))
        return pc.if_else(is_look_alike, pc.multiply(values, DISCOUNT), values)

    def _all_scores(self) -> pa.Table:
        rows = self.snapshot.table("scores").read(SHOWN)
        if len(self.periods) < len(self.snapshot.manifest.periods):
            within = pc.field("period_a").isin(self.periods) & pc.field("period_b").isin(self.periods)
            rows = rows.filter(within)
        return self._measured(rows)

    def _measured(self, scores: pa.Table) -> pa.Table:
        return with_measure(self.snapshot, scores, self.by)


def model_numbers(snapshot: Snapshot, scores: pa.Table) -> np.ndarray:
    """Return for each row 0 if the snapshot's first model gave it, and 1 if the second confirmed it."""
    return positions_in(scores["model"], [model.name for model in snapshot.manifest.models])
