"""From a vector to the nearest rows of the usages table, through a snapshot's index."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.errors import UserError
from xllexeme.contexts.languages import language_code, split_language
from xllexeme.store import shards
from xllexeme.store.samples import with_first_numbers
from xllexeme.store.snapshots import Snapshot

_PLACES = pa.schema(
    {"word": pa.string(), "period": pa.string(), "rank": pa.int32(), "similarity": pa.float64()}
)


class _Hit(NamedTuple):
    """The index knows a usage by its `number` among all scored usages of its period."""

    similarity: float
    period: str
    number: int


class _PeriodWords(NamedTuple):
    """These are a period's words, and the number of the first usage of each."""

    words: pa.ChunkedArray
    firsts: np.ndarray


class IndexSearch:
    """This searches a snapshot's shards, and keeps them open between queries."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._open_shards: dict[str, Any] = {}
        self._period_words: dict[str, _PeriodWords] = {}

    def nearest(
        self, vector: np.ndarray, count: int, periods: Sequence[str], language: str | None = None
    ) -> pa.Table:
        """Return at most `count` rows of the usages table with their `similarity`, the nearest first."""
        best = sorted(self._hits(vector, count, periods, language), reverse=True)[:count]
        places = pa.Table.from_pylist([self._place_of(hit) for hit in best], _PLACES)
        usages = self._snapshot.table("usages").lookup(places["word"].to_pylist())
        joined = usages.join(places, ["word", "period", "rank"], join_type="inner", use_threads=False)
        return joined.sort_by([("similarity", "descending"), ("word", "ascending"), ("period", "ascending")])

    def _hits(
        self, vector: np.ndarray, count: int, periods: Sequence[str], language: str | None
    ) -> list[_Hit]:
        """Return the best hits of each shard of these periods."""
        in_language = self._in_language(language_code(language)) if language else None
        hits = []
        for shard in self._snapshot.manifest.shards:
            if shard.period not in periods:
                continue
            among = None if in_language is None else in_language[shard.period][shard.first :]
            for similarity, row in shards.search(self._open(shard.file), vector, count, among):
                hits.append(_Hit(similarity, shard.period, shard.first + row))
        return hits

    def _in_language(self, code: str) -> dict[str, np.ndarray]:
        """Mark, for each period, which of its scored usages are in this language."""
        main = language_code(self._snapshot.manifest.settings.language)
        split = (split_language(word, main) for word in self._samples["word"].to_pylist())
        languages = np.array([language for _, language in split])
        if code not in languages:
            held = ", ".join(np.unique(languages))
            raise UserError(f"the store has no words in {code}, only in {held}: see --language-field")
        depths = self._samples["depth"].to_numpy()
        periods = self._samples["period"].to_numpy()
        marks = {}
        for period in set(periods):
            in_period = periods == period
            marks[period] = np.repeat(languages[in_period] == code, depths[in_period])
        return marks

    def _open(self, file: str) -> Any:
        if file not in self._open_shards:
            self._open_shards[file] = shards.load(self._snapshot.folder, file, mapped=True)
        return self._open_shards[file]

    def _place_of(self, hit: _Hit) -> dict[str, Any]:
        """Return the word, period and rank under which the usages table has a hit."""
        if hit.period not in self._period_words:
            samples = self._samples.filter(pc.equal(self._samples["period"], hit.period))
            self._period_words[hit.period] = _PeriodWords(samples["word"], samples["first"].to_numpy())
        words, firsts = self._period_words[hit.period]
        row = int(np.searchsorted(firsts, hit.number, "right")) - 1
        rank = hit.number - int(firsts[row])
        return {"word": words[row].as_py(), "period": hit.period, "rank": rank, "similarity": hit.similarity}

    @cached_property
    def _samples(self) -> pa.Table:
        return with_first_numbers(self._snapshot.table("samples").read(["word", "period", "depth"]))
