"""The stored usages nearest to a new one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.contexts.languages import language_code, split_language
from xllexeme.contexts.lexicon import Lexicon
from xllexeme.contexts.reading import read_usage
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.store import shards as index
from xllexeme.store.samples import with_first_numbers
from xllexeme.store.snapshots import Snapshot

if TYPE_CHECKING:
    from xllexeme.encoder.encoder import Encoder

_HITS = pa.schema(
    {"word": pa.string(), "period": pa.string(), "rank": pa.int32(), "similarity": pa.float64()}
)


def parse_marked(marked: str) -> tuple[str, int, int]:
    """The text and span of "a <t>plane</t> landed"."""
    found = re.fullmatch(r"(.*?)<t>(\s*)(.*?\S)(\s*)</t>(.*)", marked, re.DOTALL | re.IGNORECASE)
    if not found or marked.lower().count("<t>") > 1:
        raise UserError('mark one word in the sentence, as in "a <t>plane</t> landed"')
    start = len(found[1] + found[2])
    return "".join(found.groups()), start, start + len(found[3])


def lexicon_of(snapshot: Snapshot) -> Lexicon:
    """Return the lexicon with which a query is read as the store's own text was."""
    settings = snapshot.manifest.settings
    try:
        analysis = settings.analysis()
    except UserError as error:
        log.warning("the query is read without the store's --spellings: %s", error)
        analysis = replace(settings, spellings=None).analysis()
    return analysis.lexicon(analysis.language)


@dataclass
class QueryEncoder:
    """Encodes usages without their layout and in the store's spelling."""

    model: "Encoder"
    lexicon: Lexicon

    def encode(self, usages: Sequence[tuple[str, int, int]]) -> np.ndarray:
        """Return a vector for each text and span."""
        return self.model.encode(read_usage(*usage, self.lexicon) for usage in usages)


class Search:
    """Keeps the model and the shards open between queries."""

    def __init__(self, snapshot: Snapshot, model: str | None) -> None:
        snapshot.require("index")
        self._snapshot, self._model = snapshot, model
        self._shards = snapshot.manifest.shards
        self._indexes: dict[str, Any] = {}
        self._cells: dict[str, tuple[np.ndarray, pa.ChunkedArray]] = {}

    @cached_property
    def encoder(self) -> QueryEncoder:
        from xllexeme.encoder.encoder import Encoder

        stored = self._snapshot.manifest.models[0]
        checkpoint = Checkpoint.find(self._model or stored.name)
        if checkpoint.fingerprint() != stored.fingerprint:
            raise UserError(
                f"{checkpoint.name} is not the model that made these vectors: "
                "give --model the folder of that one, or run `xllexeme run` again"
            )
        return QueryEncoder(Encoder.load(checkpoint.name), lexicon_of(self._snapshot))

    def nearest(
        self, vector: np.ndarray, count: int, periods: Sequence[str], language: str | None = None
    ) -> pa.Table:
        """Rows of the usages table with their `similarity`, the nearest first."""
        spoken = self._in_language(language_code(language)) if language else {}
        hits = [
            (similarity, shard.period, shard.first + row)
            for shard in self._shards
            if shard.period in periods
            for similarity, row in index.search(
                self._index(shard.file),
                vector,
                count,
                spoken[shard.period][shard.first :] if language else None,
            )
        ]
        best = sorted(hits, reverse=True)[:count]
        places = [self._locate(period, number) | {"similarity": cosine} for cosine, period, number in best]
        wanted = pa.Table.from_pylist(places, _HITS)
        usages = self._snapshot.table("usages").lookup(wanted["word"].to_pylist())
        joined = usages.join(wanted, ["word", "period", "rank"], join_type="inner", use_threads=False)
        return joined.sort_by([("similarity", "descending"), ("word", "ascending"), ("period", "ascending")])

    def _in_language(self, code: str) -> dict[str, np.ndarray]:
        """For each period, which of its scored usages are in this language."""
        samples, main = self._samples, language_code(self._snapshot.manifest.settings.language)
        languages = np.array([split_language(word, main)[1] for word in samples["word"].to_pylist()])
        if code not in languages:
            held = ", ".join(np.unique(languages))
            raise UserError(f"the store has no words in {code}, only in {held}: see --language-field")
        depth, periods = samples["depth"].to_numpy(), samples["period"].to_numpy()
        return {p: np.repeat(languages[periods == p] == code, depth[periods == p]) for p in set(periods)}

    def _index(self, file: str) -> Any:
        if file not in self._indexes:
            self._indexes[file] = index.load(self._snapshot.folder, file, mapped=True)
        return self._indexes[file]

    def _locate(self, period: str, number: int) -> dict[str, Any]:
        if period not in self._cells:
            own = self._samples.filter(pc.equal(self._samples["period"], period))
            self._cells[period] = own["first"].to_numpy(), own["word"]
        firsts, words = self._cells[period]
        cell = int(np.searchsorted(firsts, number, "right")) - 1
        return {"word": words[cell].as_py(), "period": period, "rank": number - int(firsts[cell])}

    @cached_property
    def _samples(self) -> pa.Table:
        return with_first_numbers(self._snapshot.table("samples").read(["word", "period", "depth"]))
