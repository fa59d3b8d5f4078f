"""Choosing and ordering rows of the scores table."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from threadpoolctl import threadpool_limits

from xllexeme.change.measures import DISCOUNT, STORED
from xllexeme.common.columns import in_batches, is_among, positions_in
from xllexeme.common.threads import side_by_side
from xllexeme.queries.measuring import with_measure
from xllexeme.queries.strongest import candidate_pairs, contenders, first_of_each_word
from xllexeme.scoring.coverage import Coverage
from xllexeme.scoring.pair_scores import pair_scores, word_pair_scores
from xllexeme.scoring.score_columns import with_q
from xllexeme.scoring.stored_scores import scores_of
from xllexeme.scoring.weighted import with_change_by_pair
from xllexeme.store.samples import Pair
from xllexeme.store.snapshots import Snapshot

_PAIRS_AT_ONCE = 250_000


@dataclass
class Ranker:
    """A ranker orders a snapshot's words by one measure, within some periods.

    If `discounted`, it puts look-alikes lower than their scores would. With `places`, only so many first
    rows are sure of their flags and their order, which spares reading every word's means. With
    `modernises`, a snapshot of format 1 or 2 gets today's `change`, so that it compares with a later one.
    """

    snapshot: Snapshot
    periods: list[str]
    by: str
    discounted: bool
    places: int | None = None
    modernises: bool = False

    @classmethod
    def of(cls, snapshot: Snapshot, by: str = "change", keep_look_alikes: bool = False) -> "Ranker":
        """Return the ranker that `top` uses, over all periods. It lowers no word of a word list."""
        snapshot.require("score")
        discounted = by == "change" and not keep_look_alikes and not snapshot.manifest.settings.words
        is_modern = not snapshot.has("scores")
        return cls(snapshot, list(snapshot.manifest.periods), by, discounted, modernises=is_modern)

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
        candidates = candidate_pairs(self.snapshot, self.coverage, self._contenders(), self.by)
        counted = pc.value_counts(candidates["word"])
        has_choice = is_among(
            candidates["word"], counted.field("values").filter(pc.greater(counted.field("counts"), 1))
        )
        # A later row of one word may come first once the flags are known, so none of these can be spared.
        chosen = first_of_each_word(replace(self, places=None).ordered(candidates.filter(has_choice)))
        return self.ordered(with_q(pa.concat_tables([chosen, candidates.filter(~has_choice)])))

    def on_all_pairs(self, words: Collection[str] | None = None) -> pa.Table:
        """Return a row for every pair of these words, or of all."""
        return self.ordered(self._all_scores(words))

    def ordered(self, scores: pa.Table) -> pa.Table:
        """Complete the flags, and put the most changed first."""
        stored = scores_of(self.snapshot)
        if self.places is None:
            scores = stored.with_flags(scores)
            return scores.take(self._order(scores))
        # A flag only lowers a row. So the first places are settled once all that hold them are flagged.
        scores = scores.take(self._order(scores))
        flagged = scores[:0]
        while True:
            more = scores.slice(len(flagged), max(len(flagged), 2 * self.places, 1))
            flagged = pa.concat_tables([flagged, stored.with_flags(more)])
            leaders = pa.concat_tables([flagged, scores.slice(len(flagged), 1)])
            order = self._order(leaders).to_numpy()
            if len(flagged) not in order[: self.places]:
                return pa.concat_tables([leaders.take(order), scores[len(leaders) :]])

    def _order(self, scores: pa.Table) -> pa.Array:
        """Return the rows' numbers in order. Two models' scores do not compare, so confirmed words lead."""
        descending = {
            "confirmed": model_numbers(self.snapshot, scores),
            "measure": self._lowered(scores, self.by),
            "shift": self._lowered(scores, "shift"),
            "apd": scores["apd"],
        }
        ascending = {name: scores[name] for name in ("word", "period_a", "period_b")}
        order = [(name, "descending") for name in descending] + [(name, "ascending") for name in ascending]
        return pc.sort_indices(pa.table(descending | ascending), order)

    def _lowered(self, scores: pa.Table, measure: str) -> pa.ChunkedArray:
        values = scores[measure]
        if not self.discounted:
            return values
        is_look_alike = pc.and_(scores["flag"].is_valid(), pc.greater(values, 0))
        return pc.if_else(is_look_alike, pc.multiply(values, DISCOUNT), values)

    def _contenders(self) -> pa.Table:
        """Sift the rows of all pairs. A word of 240 periods has 28,680, so memory holds those of a few."""
        coverage = self.coverage
        groups = in_batches(coverage.pair_counts, _PAIRS_AT_ONCE, 1)
        if len(groups) < 2 or self.by not in STORED:
            return contenders(coverage, self._all_scores(), self.by)

        def sifted(group: slice) -> pa.Table:
            return contenders(coverage, self._all_scores(coverage.words[group].to_pylist()), self.by)

        with threadpool_limits(1, "blas"):
            return pa.concat_tables(side_by_side(sifted, groups))

    def _all_scores(self, words: Collection[str] | None = None) -> pa.Table:
        rows = scores_of(self.snapshot).of_words(words)
        if len(self.periods) < len(self.snapshot.manifest.periods):
            within = pc.field("period_a").isin(self.periods) & pc.field("period_b").isin(self.periods)
            rows = rows.filter(within)
        return self._measured(rows)

    def _measured(self, scores: pa.Table) -> pa.Table:
        if self.modernises and self.snapshot.has("scores"):
            scores = with_change_by_pair(scores)
        return with_measure(self.snapshot, scores, self.by)


def model_numbers(snapshot: Snapshot, scores: pa.Table) -> np.ndarray:
    """Return for each row 0 if the snapshot's first model gave it, and 1 if the second confirmed it."""
    return positions_in(scores["model"], [model.name for model in snapshot.manifest.models])
