"""Choosing and ordering rows of the scores table."""

from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.change.measures import DISCOUNT, MEASURES, STORED
from xllexeme.common.checks import check_text
from xllexeme.common.columns import positions_in
from xllexeme.common.errors import UserError, did_you_mean
from xllexeme.common.progress import log
from xllexeme.queries.omissions import NAMED, some_of
from xllexeme.scoring.coverage import Coverage
from xllexeme.scoring.pair_scores import SHOWN, coverage_of, own_scores, pair_scores
from xllexeme.store.samples import Pair
from xllexeme.store.snapshots import Snapshot


@dataclass
class Ranker:
    """Ranks a snapshot's words by one measure, within these periods. `discounted` lowers look-alikes."""

    snapshot: Snapshot
    periods: list[str]
    by: str
    discounted: bool

    @classmethod
    def of(cls, snapshot: Snapshot, by: str = "change", keep_look_alikes: bool = False) -> "Ranker":
        """The ranker that `top` uses, over all periods."""
        snapshot.require("score")
        discounted = by == "change" and not (keep_look_alikes or snapshot.manifest.settings.words)
        return cls(snapshot, list(snapshot.manifest.periods), by, discounted)

    @cached_property
    def coverage(self) -> Coverage:
        """Which of the periods hold which words."""
        return coverage_of(self.snapshot, self.periods)

    def on_own_pairs(self, pairs: pa.Table | None = None) -> pa.Table:
        """One row for each word, on its pair in `pairs`, which is by default the one that suits it."""
        pairs = self.coverage.word_pairs() if pairs is None else pairs
        return self._rank(self._measured(own_scores(self.snapshot, self.coverage, pairs)))

    def on_pair(self, pair: Pair) -> pa.Table:
        """One row for each word that both periods hold."""
        return self._rank(self._measured(pair_scores(self.snapshot, self.coverage, pair)))

    def on_strongest_pairs(self) -> pa.Table:
        """One row for each word, on the pair between which it changed most."""
        from xllexeme.queries.strongest import strongest

        return strongest(self.snapshot, self.coverage, self._all_scores(), self.by, self._rank)

    def on_all_pairs(self) -> pa.Table:
        """A row for every word and pair."""
        return self._rank(self._all_scores())

    def _all_scores(self) -> pa.Table:
        rows = self.snapshot.table("scores").read(SHOWN)
        if len(self.periods) < len(self.snapshot.manifest.periods):
            rows = rows.filter(
                pc.field("period_a").isin(self.periods) & pc.field("period_b").isin(self.periods)
            )
        return self._measured(rows)

    def _measured(self, scores: pa.Table) -> pa.Table:
        return with_measure(self.snapshot, scores, self.by)

    def _rank(self, scores: pa.Table) -> pa.Table:
        return ranked(scores, self.by, self.snapshot, self.discounted)


def with_measure(snapshot: Snapshot, scores: pa.Table, measure: str) -> pa.Table:
    """The rows with a column for the measure, which is computed if a run does not store it."""
    check_text("--by", measure)
    if measure not in MEASURES:
        hint = did_you_mean(measure, MEASURES)
        raise UserError(f"cannot rank by {measure!r}{hint}: use {', '.join(MEASURES)}")
    if measure in STORED:
        return scores
    from xllexeme.scoring.usage_scores import with_further_scores

    return with_further_scores(snapshot, scores)


def ranked(scores: pa.Table, by: str, snapshot: Snapshot, discounted: bool) -> pa.Table:
    """Most changed first. Two models' scores are not comparable, so confirmed words precede screened ones."""
    models = [model.name for model in snapshot.manifest.models]
    keys = {"confirmed": positions_in(scores["model"], models)}
    for name in (by, "shift"):
        lowered = pc.and_(scores["flag"].is_valid(), pc.greater(scores[name], 0))
        keys[name] = pc.multiply(scores[name], pc.if_else(lowered, DISCOUNT if discounted else 1.0, 1.0))
    order = [
        *((name, "descending") for name in (*keys, "apd")),
        ("word", "ascending"),
        ("period_a", "ascending"),
    ]
    plain = {name: scores[name] for name in ("apd", "word", "period_a")}
    return scores.take(pc.sort_indices(pa.table(plain | keys), list(dict.fromkeys(order))))


def name_lowered(ranking: pa.Table, n: int) -> None:
    """Say which look-alikes would have been among the first `n`."""
    if len(ranking) > n and (last := ranking["change"][n - 1].as_py()) is not None:
        lowered = ranking[n:].filter(pc.field("flag").is_valid() & (pc.field("change") > last))
        if named := [f"{row['word']} ({row['flag']})" for row in lowered[:NAMED].to_pylist()]:
            log.info("ranked lower as look-alikes: %s", some_of(named, len(lowered)))
