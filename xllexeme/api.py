"""Questions to a store. None starts Spark, and only `similar` loads a model."""

import os
import sys
import weakref
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from xllexeme.common.checks import check_text, check_whole, checked_location, checked_texts, one_or_several
from xllexeme.common.columns import positions_in
from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.contexts.periods import find_period
from xllexeme.queries.omissions import on_other_pairs
from xllexeme.queries.ranking import Ranker, name_lowered, with_measure
from xllexeme.queries.status import status_of
from xllexeme.queries.top import Between, Ranking, main_pair, ranking, ranking_since
from xllexeme.queries.word_lookup import find_word
from xllexeme.scoring.pair_scores import SHOWN, coverage_of
from xllexeme.store.citations import cite, matching
from xllexeme.store.folder import Folder
from xllexeme.store.locks import pin
from xllexeme.store.parts import Parts
from xllexeme.store.samples import Pair, scored_usages
from xllexeme.store.snapshots import Snapshot

if TYPE_CHECKING:
    from xllexeme.queries.similar import Search

Period = str | int
_MOST_SEARCHED = 20_000


class Store:
    """One snapshot of a store. It stays the same while later runs publish others."""

    def __init__(self, snapshot: Snapshot, model: str | None = None) -> None:
        self._snapshot = snapshot
        self._model = model
        self.periods = list(snapshot.manifest.periods)
        self._parts = Parts(snapshot)
        self._search: Search | None = None
        if pinned := pin(snapshot):
            weakref.finalize(self, pinned.close)

    @classmethod
    def open(
        cls, store: str | os.PathLike[str], snapshot: int | None = None, model: str | None = None
    ) -> "Store":
        """The newest scored snapshot, or the given one. `model` says where the store's model is now."""
        if snapshot is not None:
            check_whole("the snapshot", snapshot)
        if model is not None:
            checked_location("--model", model)
        return cls(Snapshot.for_reading(Folder.existing(store), snapshot), model)

    @property
    def snapshot(self) -> Snapshot:
        """The snapshot, without what `forget` has taken out of it since the store was opened."""
        if self._snapshot.was_rewritten():
            self._snapshot = Snapshot(self._snapshot.folder, self._snapshot.manifest.number)
            self._search = None
        return self._snapshot

    def top(
        self,
        n: int | None = 20,
        between: Sequence[Period] | None = None,
        by: str = "change",
        all: bool = False,
        since: int | None = None,
        keep_look_alikes: bool = False,
    ) -> pa.Table:
        """The `n` most changed words. `all` gives every word, for every pair of periods if none is named.

        `between` is two periods, or "any" for each word's strongest pair. By default it is the main pair,
        and a word that is too rare there is ranked on a pair of its own.
        """
        _check_count(n)
        ranker = Ranker.of(self.snapshot, by, keep_look_alikes)
        chosen = self._between(between)
        if since is not None:
            then = Store.open(self.snapshot.folder.location, since)
            rows, notes = ranking_since(ranker, chosen, then.snapshot)
        elif all and chosen is None:
            rows, notes = Ranking(ranker.on_all_pairs(), [])
        else:
            rows, notes = ranking(ranker, chosen)
        for note in notes:
            log.info("%s", note)
        if by == "change" and len(rows) and rows["change"].null_count == len(rows):
            log.warning("too few documents to test: p, q and change are null, and words are ranked by shift")
        if all or n is None:
            return rows
        if ranker.discounted:
            name_lowered(rows, n)
        return rows.slice(0, n)

    def drift(self, word: str, by: str = "change") -> pa.Table:
        """A word's scores for each pair of periods that has enough of it. `by` "jsd" or "amd" adds those."""
        self.snapshot.require("score")
        rows = self.snapshot.table("scores").lookup([find_word(self.snapshot, word)], SHOWN)
        rows = with_measure(self.snapshot, rows, by)
        return rows.take(
            np.lexsort([positions_in(rows[side], self.periods) for side in ("period_b", "period_a")])
        )

    def profile(
        self, word: str, between: Sequence[Period] | None = None, nearest: bool = True
    ) -> dict[str, Any]:
        """A word's senses, verdict, intervals and earliest usage. Its `nearest` words take longer to find."""
        from xllexeme.queries.profile.profiles import profile_of

        self.snapshot.require("score")
        word = find_word(self.snapshot, word)
        return profile_of(self.snapshot, word, self.pair(between) if between else None, nearest)

    def turnover(self, n: int | None = 20, between: Sequence[Period] | None = None) -> pa.Table:
        """The `n` words that appear between two periods, then the `n` that disappear."""
        from xllexeme.queries.turnover import first_of_each_trend, turnover

        _check_count(n)
        pair = self.pair(between)
        rows = turnover(self.snapshot, pair, own_pairs=not between)
        for note in on_other_pairs(rows, pair):
            log.info("%s", note)
        return first_of_each_trend(rows, n)

    def report(self, out: str | os.PathLike[str], **options: Any) -> dict[str, Any]:
        """Write the static site. The options are those of the command."""
        from xllexeme.report.options import ReportOptions
        from xllexeme.report.writing import write_report

        return write_report(self, out, ReportOptions(**options))

    def export(
        self,
        out: str | os.PathLike[str],
        kinds: Sequence[str] = ("matrices",),
        words: Sequence[str] | None = None,
        text: bool = True,
    ) -> dict[str, Any]:
        """Write "matrices", "usages" or "vectors", of these words or of all.

        Without `text` the files hold no sentences, phrases or metadata.
        """
        from xllexeme.report.export import export

        return export(self, out, kinds, words, text)

    def usages(self, word: str, period: Period | None = None, where: Iterable[str] | str = ()) -> pa.Table:
        """The scored sample of a word, by period and priority."""
        samples = self.snapshot.table("samples").lookup([find_word(self.snapshot, word)])
        rows = scored_usages(self.snapshot.table("usages"), samples)
        rows = rows.filter(positions_in(rows["period"], self._periods(period)) >= 0)
        return cite(self._parts, rows.filter(matching(self._parts, rows, checked_texts("--where", where))))

    def frequencies(self, word: str) -> dict[str, int]:
        """A sampled word's usages in each period, before sampling."""
        rows = self.snapshot.table("frequencies").lookup([find_word(self.snapshot, word)]).to_pydict()
        return dict.fromkeys(self.periods, 0) | dict(zip(rows["period"], rows["count"], strict=True))

    def similar(
        self,
        text: str,
        n: int = 10,
        period: Period | None = None,
        where: Iterable[str] | str = (),
        language: str | None = None,
    ) -> pa.Table:
        """The stored usages nearest to one given as "a <t>plane</t> landed", in any language or in one."""
        from xllexeme.queries.similar import Search, parse_marked

        check_whole("-n", n)
        if not 1 <= n <= _MOST_SEARCHED:
            raise UserError(f"-n must be from 1 to {_MOST_SEARCHED}, not {n}")
        check_text("the sentence", text)
        if language is not None:
            check_text("--language", language)
        where = checked_texts("--where", where)
        usage, periods, count = parse_marked(text), self._periods(period), n
        snapshot = self.snapshot
        search = self._search = self._search or Search(snapshot, self._model)
        vector = search.encoder.encode([usage])[0]
        while True:
            # Filtered and forgotten usages are still in the index, so look further until n are left.
            found = search.nearest(vector, count, periods, language)
            rows = found.filter(matching(self._parts, found, where)).slice(0, n)
            if len(rows) == n or count >= min(
                _MOST_SEARCHED, sum(shard.vectors for shard in snapshot.manifest.shards)
            ):
                return cite(self._parts, rows).add_column(7, "similarity", rows["similarity"])
            count = min(count * 8, _MOST_SEARCHED)

    def status(self) -> dict[str, Any]:
        """What this snapshot holds, and which others are kept."""
        return status_of(self.snapshot)

    def pair(self, between: Sequence[Period] | None = None) -> Pair:
        """The labels of these periods, or of the main pair: the outermost with enough words and documents."""
        if between:
            names = _period_names(between)
            named = {find_period(name, self.periods) for name in names} if len(names) == 2 else set()
            if len(named) != 2:
                raise UserError("--between needs two different periods")
            a, b = (period for period in self.periods if period in named)
            return a, b
        pair = main_pair(coverage_of(self.snapshot, self.periods))
        log.info("comparing %s with %s", *pair)
        return pair

    def _between(self, between: Sequence[Period] | None) -> Between:
        if not between:
            return None
        return "any" if [name.lower() for name in _period_names(between)] == ["any"] else self.pair(between)

    def _periods(self, period: Period | None) -> list[str]:
        return self.periods if period is None else [find_period(_period_name(period), self.periods)]


def _period_names(between: Any) -> list[str]:
    return [_period_name(period) for period in one_or_several(between)]


def _period_name(period: Period) -> str:
    if isinstance(period, int):
        check_whole("a year", period)
    check_text("a period", str(period))
    return str(period)


def _check_count(n: int | None) -> None:
    if n is not None:
        check_whole("-n", n, 1, sys.maxsize)
